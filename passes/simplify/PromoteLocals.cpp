#include "ir/Builder.h"
#include "passes/analysis/Alias.h"
#include "passes/simplify/Simplify.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {
namespace {

/// Whether no value can flow from \p Access out to where \p Alloca is.
bool isSetApart(const Op &Access, const Op &Alloca) {
  for (const Op *Outer = Access.parentOp(); Outer != Alloca.parentOp();
       Outer = Outer->parentOp())
    if (!Outer->is(OpKind::If) && !Outer->is(OpKind::For) &&
        !Outer->is(OpKind::While))
      return true;
  return false;
}

bool canReinterpret(Type A, Type B) {
  const auto IsNumber = [](Type Ty) { return Ty.isInteger() || Ty.isFloat(); };
  return A == B || (A.bytes() == B.bytes() && (A.isInteger() || B.isInteger() ||
                                               (IsNumber(A) && IsNumber(B))));
}

Value *reinterpret(Builder &B, Value *V, Type To) {
  if (V->type().isFloat() != To.isFloat())
    return B.value(OpKind::Bitcast, V, To);
  return B.cast(V, To);
}

class Promoter {
public:
  explicit Promoter(Function &F) : F(F) {}

  /// Plans to promote \p Alloca, if it can be.
  void consider(Op &Alloca);
  bool hasWork() const { return !SlotOf.empty() || !Unread.empty(); }
  void run(Block &Body);

private:
  struct Slot {
    Type Ty;
    llvm::StringRef Name;
    Value *Current;
  };

  void rewrite(Block &Body);
  void rewriteAccess(Op &Access, Slot &Field);
  void rewriteIf(Op &If, llvm::ArrayRef<unsigned> Changing);
  void rewriteLoop(Op &Loop, llvm::ArrayRef<unsigned> Changing);
  void yieldCurrent(Block &From, llvm::ArrayRef<unsigned> Changing);
  void addResults(Op &O, llvm::ArrayRef<unsigned> Changing);

  Function &F;
  std::vector<Slot> Slots;
  llvm::DenseMap<const Op *, unsigned> SlotOf;
  /// For an `if` or a loop, the slots from outside that it stores to.
  llvm::DenseMap<const Op *, llvm::SetVector<unsigned>> Written;
  llvm::SmallVector<Op *> Unread;
};

void Promoter::consider(Op &Alloca) {
  llvm::SmallVector<Op *> Accesses;
  // A checked launch must keep the accesses that may be faults.
  const Op *Threads = threadsRound(Alloca);
  const bool IsChecked = Threads && Threads->Attrs.Checked;
  if ((IsChecked && isShared(Alloca)) ||
      !findAccesses(Alloca.result(), Accesses))
    return;
  if (llvm::none_of(Accesses, [](Op *O) { return O->is(OpKind::Load); })) {
    Unread.append(Accesses);
    return;
  }
  if (isShared(Alloca))
    return;

  std::map<int64_t, Type> Fields;
  for (const Op *Access : Accesses) {
    const auto [Stem, Bytes] = splitFixedOffset(addressOf(*Access));
    const Type Ty = accessedType(*Access);
    if (Stem != Alloca.result() ||
        (Access->is(OpKind::Store) && isSetApart(*Access, Alloca)) ||
        Ty.isVector() ||
        !canReinterpret(Fields.try_emplace(Bytes, Ty).first->second, Ty))
      return;
  }
  int64_t End = INT64_MIN;
  for (const auto &[Bytes, Ty] : Fields) {
    if (Bytes < End)
      return;
    End = Bytes + Ty.bytes();
  }
  if (IsChecked &&
      (Fields.begin()->first < 0 || End > int64_t(Alloca.Attrs.Size)))
    return;

  std::map<int64_t, unsigned> Numbers;
  for (const auto &[Bytes, Ty] : Fields) {
    Numbers[Bytes] = Slots.size();
    Slots.push_back({Ty, Alloca.result()->Name, F.undef(Ty)});
  }
  for (const Op *Access : Accesses) {
    const unsigned Number = Numbers[splitFixedOffset(addressOf(*Access)).Bytes];
    SlotOf[Access] = Number;
    if (!Access->is(OpKind::Store))
      continue;
    // A while's body sees the header's allocas.
    for (const Op *Inner = Access; Inner->parentOp() != Alloca.parentOp();
         Inner = Inner->parentOp())
      Written[Inner->parentOp()].insert(Number);
  }
}

void Promoter::run(Block &Body) {
  for (Op *Store : Unread)
    Store->erase();
  rewrite(Body);
}

void Promoter::rewrite(Block &Body) {
  for (Op &O : llvm::make_early_inc_range(Body)) {
    if (const auto Found = SlotOf.find(&O); Found != SlotOf.end()) {
      Slot &Field = Slots[Found->second];
      SlotOf.erase(Found);
      rewriteAccess(O, Field);
      continue;
    }
    const auto Changing = Written.lookup(&O).takeVector();
    if (O.is(OpKind::If))
      rewriteIf(O, Changing);
    else if (O.isLoop())
      rewriteLoop(O, Changing);
    else
      for (Block &Inner : O.blocks())
        rewrite(Inner);
  }
}

void Promoter::rewriteAccess(Op &Access, Slot &Field) {
  Builder B(F, &Access);
  if (Access.is(OpKind::Load)) {
    Access.replaceWith(reinterpret(B, Field.Current, accessedType(Access)));
    return;
  }
  Value *Stored = reinterpret(B, Access.operand(0), Field.Ty);
  if (Value *Mask = maskOf(Access))
    Stored = B.select(Mask, Stored, Field.Current);
  if (!Stored->isConstant() && Stored->Name.empty())
    Stored->Name = Field.Name;
  Field.Current = Stored;
  Access.erase();
}

void Promoter::yieldCurrent(Block &From, llvm::ArrayRef<unsigned> Changing) {
  for (const unsigned Number : Changing)
    From.yield().addOperand(Slots[Number].Current);
}

void Promoter::addResults(Op &O, llvm::ArrayRef<unsigned> Changing) {
  for (const unsigned Number : Changing) {
    Slot &Field = Slots[Number];
    Field.Current = O.addResult(Field.Ty);
    Field.Current->Name = Field.Name;
  }
}

void Promoter::rewriteIf(Op &If, llvm::ArrayRef<unsigned> Changing) {
  Values Before;
  for (const unsigned Number : Changing)
    Before.push_back(Slots[Number].Current);
  for (Block &Arm : If.blocks()) {
    for (auto [Number, V] : llvm::zip(Changing, Before))
      Slots[Number].Current = V;
    rewrite(Arm);
    yieldCurrent(Arm, Changing);
  }
  addResults(If, Changing);
}

void Promoter::rewriteLoop(Op &Loop, llvm::ArrayRef<unsigned> Changing) {
  for (const unsigned Number : Changing) {
    Slot &Field = Slots[Number];
    Loop.addOperand(Field.Current);
    Field.Current = Loop.block().addArgument(Field.Ty, Field.Name);
  }
  for (Block &Part : Loop.blocks()) {
    rewrite(Part);
    yieldCurrent(Part, Changing);
  }
  addResults(Loop, Changing);
}

} // namespace

bool promoteLocals(const Scope &Within) {
  Promoter Promote(Within.F);
  Within.Body.walk([&](Op &O) {
    if (O.is(OpKind::Alloca))
      Promote.consider(O);
  });
  if (!Promote.hasWork())
    return false;
  Promote.run(Within.Body);
  return true;
}

} // namespace cuke::passes
