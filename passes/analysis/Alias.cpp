#include "passes/analysis/Alias.h"

#include "llvm/ADT/SetVector.h"

namespace cuke::passes {
namespace {

bool derivesPointer(const Op *O) {
  return O && (O->is(OpKind::Offset) || O->is(OpKind::Buffer));
}

int64_t sizeOf(const Op &Access) {
  const Type Ty = accessedType(Access);
  return int64_t{Ty.bytes()} * Ty.Lanes;
}

bool aliasesAnyType(const Op &Access) {
  const Type Ty = accessedType(Access);
  return Access.Attrs.MayAlias || (Ty.isInteger() && Ty.bytes() == 1);
}

bool typesMayAlias(const Op &A, const Op &B) {
  const auto ClassOf = [](const Op &Access) {
    const Type Ty = accessedType(Access).scalar();
    return Ty.isInteger() ? Ty.asUnsigned() : Ty;
  };
  return aliasesAnyType(A) || aliasesAnyType(B) || ClassOf(A) == ClassOf(B);
}

/// Whether a pointer with another base may have been derived from \p Pointer.
bool escapes(const Value *Pointer) {
  return llvm::any_of(Pointer->users(), [&](const Op *User) {
    if (derivesPointer(User))
      return User->operand(0) == Pointer && escapes(User->result());
    if (User->is(OpKind::Store))
      return User->operand(0) == Pointer;
    return User->is(OpKind::Select) || User->isLoop() ||
           (User->is(OpKind::Yield) && User->parentOp());
  });
}

/// Whether no access through \p Other, a different base, reaches \p Base.
bool isPrivateFrom(const Function &F, const Value *Base, const Value *Other) {
  if (!definedBy(Base, OpKind::Alloca) && !F.factsOf(Base).NoAlias)
    return false;
  if (Other->argumentOf() == &F.body() || definedBy(Other, OpKind::Alloca))
    return true;
  // A pointer that was there before the memory is no way into it.
  if (Base->definition() && Base->definition()->Attrs.Owned && Other->block() &&
      (Other->definition()
           ? precedes(*Other->definition(), *Base->definition())
           : Other->block()->parent()->contains(Base->definition())))
    return true;
  return !definedBy(Other, OpKind::Cast) && !escapes(Base);
}

/// Whether the object \p Base cannot lie in the vector that \p Other reaches.
bool isOutsideVector(const Function &F, const Value *Base, const Op &Other) {
  const Op *Buffer = bufferOf(addressOf(Other));
  if (!Buffer || Buffer->operands().size() < 3)
    return false;
  // A vector of bytes may be storage for any object.
  const PointerFacts Facts = F.factsOf(Base);
  return Facts.Record && Buffer->Attrs.OfNumbers && !aliasesAnyType(Other);
}

} // namespace

Value *baseOf(Value *Pointer) {
  while (derivesPointer(Pointer->definition()))
    Pointer = Pointer->definition()->operand(0);
  return Pointer;
}

Op *bufferOf(Value *Pointer) {
  while (const Op *Offset = definedBy(Pointer, OpKind::Offset))
    Pointer = Offset->operand(0);
  return definedBy(Pointer, OpKind::Buffer);
}

bool findAccesses(const Value *Pointer, llvm::SmallVectorImpl<Op *> &Accesses) {
  return llvm::all_of(Pointer->users(), [&](Op *User) {
    if (llvm::count(User->operands(), Pointer) > 1)
      return false;
    if (isAccess(*User) && addressOf(*User) == Pointer) {
      Accesses.push_back(User);
      return true;
    }
    if (User->is(OpKind::Free) ||
        (User->is(OpKind::Buffer) && User->operand(1) == Pointer))
      return true;
    return derivesPointer(User) && User->operand(0) == Pointer &&
           findAccesses(User->result(), Accesses);
  });
}

/// All that the alloca \p Table may hold, or none if that is not known.
static Values pointersStoredIn(const Value *Table) {
  llvm::SmallVector<Op *> Accesses;
  if (!definedBy(Table, OpKind::Alloca) || !findAccesses(Table, Accesses))
    return {};
  Values Stored;
  for (const Op *Access : Accesses)
    if (Access->is(OpKind::Store)) {
      if (!accessedType(*Access).isPointer())
        return {};
      Stored.push_back(Access->operand(0));
    }
  return Stored;
}

/// The values among which \p V is chosen, if it is.
static Values choicesOf(const Value *V) {
  const Op *Source = V->definition();
  if (!Source) {
    const Op *Loop = V->argumentOf() ? V->argumentOf()->parent() : nullptr;
    if (!Loop || !Loop->isLoop())
      return {};
    const unsigned Slot = V->index() - Loop->isCounted();
    return {initialValues(*Loop)[Slot], backEdge(*Loop).operand(Slot)};
  }
  if (Source->is(OpKind::Load))
    return pointersStoredIn(baseOf(addressOf(*Source)));
  if (Source->is(OpKind::Select))
    return Values(Source->operands().drop_front());
  if (Source->is(OpKind::If))
    return {Source->block(0).yield().operand(V->index()),
            Source->block(1).yield().operand(V->index())};
  if (Source->is(OpKind::While))
    return {Source->block().yield().operand(V->index() + 1)};
  return Source->isCounted() ? Values{carriedArguments(*Source)[V->index()]}
                             : Values{};
}

bool leadsOnlyTo(Value *Pointer, llvm::function_ref<bool(const Op &)> Wanted) {
  llvm::SetVector<Value *> Bases;
  Bases.insert(baseOf(Pointer));
  for (size_t Next = 0; Next < Bases.size(); ++Next) {
    const Values Choices = choicesOf(Bases[Next]);
    const Op *Alloca = definedBy(Bases[Next], OpKind::Alloca);
    if (Choices.empty() && !Bases[Next]->isUndef() &&
        !(Alloca && Wanted(*Alloca)))
      return false;
    for (Value *Choice : Choices)
      Bases.insert(baseOf(Choice));
  }
  return true;
}

FixedOffset splitFixedOffset(Value *Pointer) {
  uint64_t Bytes = 0;
  while (derivesPointer(Pointer->definition())) {
    const Op &Step = *Pointer->definition();
    if (Step.is(OpKind::Offset)) {
      if (!Step.operand(1)->isConstant())
        break;
      Bytes += Step.operand(1)->bits();
    }
    Pointer = Step.operand(0);
  }
  return {Pointer, static_cast<int64_t>(Bytes)};
}

bool isDereferenceable(const Function &F, const Op &Access) {
  const auto [Stem, Bytes] = splitFixedOffset(addressOf(Access));
  uint64_t Size = F.factsOf(Stem).Dereferenceable;
  if (const Op *Alloca = definedBy(Stem, OpKind::Alloca))
    Size = isShared(*Alloca) ? 0 : Alloca->Attrs.Size; // A load could race.
  else if (const Op *Table = definedBy(Stem, OpKind::Table))
    Size = Table->Attrs.Text.size();
  return Bytes >= 0 && static_cast<uint64_t>(Bytes) + sizeOf(Access) <= Size;
}

bool mayShareObject(const Function &F, const Op &A, const Op &B) {
  const Value *BaseA = baseOf(addressOf(A)), *BaseB = baseOf(addressOf(B));
  // Storage that is reused for another type is still the same storage.
  if (BaseA == BaseB)
    return typesMayAlias(A, B) || definedBy(BaseA, OpKind::Alloca);
  if (!typesMayAlias(A, B) || definedBy(BaseA, OpKind::Table) ||
      definedBy(BaseB, OpKind::Table))
    return false;
  return !(F.factsOf(BaseA).Variable && F.factsOf(BaseB).Variable) &&
         !isPrivateFrom(F, BaseA, BaseB) && !isPrivateFrom(F, BaseB, BaseA) &&
         !isOutsideVector(F, BaseA, B) && !isOutsideVector(F, BaseB, A);
}

bool mayAlias(const Function &F, const Op &A, const Op &B) {
  const FixedOffset AtA = splitFixedOffset(addressOf(A));
  const FixedOffset AtB = splitFixedOffset(addressOf(B));
  if (AtA.Stem == AtB.Stem)
    return AtA.Bytes - AtB.Bytes < sizeOf(B) &&
           AtB.Bytes - AtA.Bytes < sizeOf(A);
  return mayShareObject(F, A, B);
}

bool nothingWrittenBefore(Op &O) {
  const auto ChangesProgramsMemory = [](const Op &Inner) {
    if (Inner.is(OpKind::Free))
      return !definedBy(Inner.operand(0), OpKind::Alloca);
    return writesMemory(Inner) &&
           !definedBy(baseOf(addressOf(Inner)), OpKind::Alloca);
  };
  for (Op *Before = O.previous(); Before; Before = Before->previous())
    if (holds(*Before, ChangesProgramsMemory))
      return false;
  return !O.parentOp() || nothingWrittenBefore(*O.parentOp());
}

} // namespace cuke::passes
