#include "passes/tensor/Temporary.h"

#include "passes/analysis/Alias.h"

namespace cuke::passes {

Temporary::Temporary(Op &Alloca) : Alloca(Alloca) {
  findUses(Alloca.result());
  llvm::sort(Accesses, [](Op *A, Op *B) { return precedes(*A, *B); });
}

void Temporary::findUses(const Value *Pointer) {
  for (Op *User : Pointer->users())
    if (User->is(OpKind::Offset))
      findUses(User->result());
    else if (isAccess(*User) && addressOf(*User) == Pointer &&
             llvm::count(User->operands(), Pointer) == 1)
      Accesses.push_back(User);
    else if (!User->is(OpKind::Free))
      OtherUses.push_back(User);
}

llvm::SmallVector<unsigned, 4> Temporary::axes() const {
  llvm::SmallVector<unsigned, 4> Found;
  for (auto [Axis, Extent] : llvm::enumerate(extents()))
    if (Extent->asInteger() != 1)
      Found.push_back(Axis);
  return Found;
}

std::optional<Temporary::Element> Temporary::elementOf(const Op &Access) {
  const Polynomial Bytes = Forms.offsetOf(addressOf(Access));
  Element Found{.Offset = Bytes.constantTerm()};
  Found.Indices.resize(extents().size());
  if (!Bytes.isValid() || Found.Offset < 0 || Found.Offset >= elementBytes())
    return std::nullopt;
  const auto StrideOf = [&](Atom Factor) {
    return definedBy(Table[Factor].Source, OpKind::Stride);
  };
  for (const auto &[Product, Coefficient] : Bytes.terms()) {
    if (Product.empty())
      continue;
    if (llvm::count_if(Product, StrideOf) != 1 || Coefficient % elementBytes())
      return std::nullopt;
    Monomial Rest = Product;
    auto *Marker = llvm::find_if(Rest, StrideOf);
    const Op &Stride = *StrideOf(*Marker);
    if (Stride.operands() != extents())
      return std::nullopt;
    Rest.erase(Marker);
    Polynomial &Index = Found.Indices[Stride.Attrs.Integers.front()];
    Index = Index + Polynomial::term(Rest, Coefficient / elementBytes());
  }
  return Found;
}

bool Temporary::isExtent(Value *Count, unsigned Axis) {
  return Forms.exact(withoutFloor(Count)) ==
         Forms.exact(withoutFloor(extents()[Axis]));
}

Op *Temporary::loopOver(const Polynomial &Index, unsigned Axis) {
  if (Index.terms().size() != 1 || Index.terms().begin()->second != 1)
    return nullptr;
  Op *Loop = nullptr;
  llvm::SmallVector<const Op *> Stretches;
  for (const Atom Factor : Index.leadingMonomial()) {
    const Value *V = Table[Factor].Source;
    if (const Op *Stretch = definedBy(V, OpKind::Broadcast))
      Stretches.push_back(Stretch);
    else if (Op *Indexed = loopOfIndex(V); Indexed && !Loop)
      Loop = Indexed;
    else
      return nullptr;
  }
  if (!Loop)
    return nullptr;
  const bool Fits = Stretches.empty()
                        ? isExtent(Loop->operand(0), Axis)
                        : llvm::any_of(Stretches, [&](const Op *Stretch) {
                            return isExtent(Stretch->operand(0), Axis);
                          });
  return Fits ? Loop : nullptr;
}

Op &Temporary::outermost(Op &Inner) const {
  return Inner.parent() == Alloca.parent() ? Inner
                                           : outermost(*Inner.parentOp());
}

std::optional<Temporary::Producer> Temporary::asProducer(Op &Root) {
  Producer Found;
  for (Op *Access : Accesses) {
    if (!Root.contains(Access))
      continue;
    const std::optional<Element> At = elementOf(*Access);
    if (!At)
      return std::nullopt;
    llvm::SmallVector<Op *, 4> Loops;
    for (const unsigned Axis : axes()) {
      Op *Loop = loopOver(At->Indices[Axis], Axis);
      if (!Loop || At->Indices[Axis].leadingMonomial().size() != 1 ||
          Loop->numResults() ||
          (Loops.empty() ? Loop != &Root : Loop->parentOp() != Loops.back()))
        return std::nullopt;
      Loops.push_back(Loop);
    }
    if (Loops.empty() || (!Found.Loops.empty() && Loops != Found.Loops))
      return std::nullopt;
    Found.Loops = Loops;
    if (Access->is(OpKind::Store))
      Found.Stores.push_back(Access);
  }
  return Found.Stores.empty() ? std::nullopt : std::optional(Found);
}

Value *buildTemporary(Builder &B, llvm::ArrayRef<Value *> Extents,
                      int64_t ElementBytes) {
  if (Extents.empty())
    return B.allocate(ElementBytes);
  Value *Bytes = B.i64(ElementBytes);
  for (Value *Extent : Extents)
    Bytes = B.mul(Bytes, Extent);
  Values Operands = {Bytes};
  Operands.append(Extents.begin(), Extents.end());
  Op *Alloca = B.create(OpKind::Alloca, Operands, {Scalar::Ptr});
  Alloca->Attrs.Owned = Alloca->Attrs.Scoped = true;
  Alloca->Attrs.Integers = {ElementBytes};
  return Alloca->result();
}

Value *buildElement(Builder &B, Value *Temporary,
                    llvm::ArrayRef<Value *> Indices, int64_t Offset) {
  const Op &Alloca = *Temporary->definition();
  Value *Address = Temporary;
  for (auto [Axis, Index] : llvm::enumerate(Indices)) {
    Value *Stride =
        B.value(OpKind::Stride, Alloca.operands().drop_front(), Scalar::I64);
    Stride->definition()->Attrs.Integers = {int64_t(Axis)};
    Address = B.offset(Address, B.mul(B.mul(Index, Stride),
                                      B.i64(Alloca.Attrs.Integers.front())));
  }
  return B.offset(Address, B.i64(Offset));
}

bool isLocalTo(const Op &Access, const Op &Root) {
  const Value *Base = baseOf(addressOf(Access));
  return definedBy(Base, OpKind::Alloca) && Root.defines(Base);
}

bool readsSameAt(const Function &F, Op &Root, const Op &Later) {
  const auto Loads = collect(Root, [&](const Op &O) {
    return O.is(OpKind::Load) && !isLocalTo(O, Root);
  });
  const auto Disturbs = [&](const Op &O) {
    if (!writesMemory(O) && !O.is(OpKind::Free))
      return false;
    return llvm::any_of(Loads, [&](const Op *Load) {
      if (writesMemory(O))
        return mayShareObject(F, O, *Load);
      const Value *Base = baseOf(addressOf(*Load));
      return Base == O.operand(0) ||
             (!definedBy(Base, OpKind::Table) &&
              (!definedBy(Base, OpKind::Alloca) ||
               !definedBy(O.operand(0), OpKind::Alloca)));
    });
  };
  const Op *End = &Later;
  for (const Op *Outer = &Later; Outer != Root.parentOp();
       Outer = Outer->parentOp())
    if (Outer->isLoop())
      End = Outer;
  for (Op *Next = Root.next();; Next = Next->next()) {
    for (const Op *O : collect(*Next, Disturbs))
      if (End->contains(O) || precedes(*O, *End))
        return false;
    if (Next->contains(&Later))
      return true;
  }
}

} // namespace cuke::passes
