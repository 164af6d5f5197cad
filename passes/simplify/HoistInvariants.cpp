#include "passes/analysis/Alias.h"
#include "passes/analysis/Reachability.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

class Hoister {
public:
  Hoister(const Scope &Within, Op &Loop)
      : F(Within.F), Loop(Loop), Stores(collect(Loop, writesMemory)),
        Guarded(Within.Guarded && Loop.parent() == &Within.Body) {}

  bool run();

private:
  bool isInvariant(const Op &O) const;
  bool isInChunk(const Op &O) const;
  bool mayMoveLoad(const Op &Load) const;
  bool isInDoubt(const Value *V);
  bool hoistConditionally(Op &O);
  bool hoist(Op &O);

  Function &F;
  Op &Loop;
  llvm::SmallVector<Op *> Stores;
  bool Guarded;
  /// The stores that come before the operation at hand.
  llvm::SmallVector<Op *> EarlierStores;
  llvm::DenseMap<const Value *, bool> Doubted;
};

bool Hoister::isInvariant(const Op &O) const {
  // A load's mask is part of the condition under which it runs.
  const auto Operands =
      O.is(OpKind::Load) ? O.operands().take_front() : O.operands();
  return llvm::none_of(Operands, [&](Value *V) { return Loop.defines(V); });
}

/// Each body of a `parallel` is compiled for an instruction set of its own.
bool Hoister::isInChunk(const Op &O) const {
  for (const Op *Outer = O.parentOp(); Outer != &Loop;
       Outer = Outer->parentOp())
    if (Outer->is(OpKind::Parallel))
      return true;
  return false;
}

bool Hoister::mayMoveLoad(const Op &Load) const {
  const FixedOffset At = splitFixedOffset(addressOf(Load));
  return llvm::all_of(Stores, [&](const Op *Store) {
    if (!mayAlias(F, Load, *Store))
      return true;
    // Threads write bytes of data, and not those of a vector's pointers.
    if (Loop.is(OpKind::Threads) && accessedType(Load).isPointer() &&
        !accessedType(*Store).isPointer() && bufferOf(addressOf(*Store)) &&
        F.factsOf(At.Stem).Record)
      return true;
    if (!Guarded || splitFixedOffset(addressOf(*Store)).Stem == At.Stem)
      return false;
    // Within one array, dependence analysis does better than a guard.
    return baseOf(addressOf(*Store)) != baseOf(At.Stem) ||
           F.factsOf(At.Stem).Record;
  });
}

/// Whether \p V stems from a load that the first iteration may have overwritten
/// by now. Nothing that can fault may use it ahead of the guard.
bool Hoister::isInDoubt(const Value *V) {
  const Op *Source = V->definition();
  if (!Guarded || !Source || Source->parent() != Loop.parent())
    return false;
  if (const auto Found = Doubted.find(V); Found != Doubted.end())
    return Found->second;
  const bool Result =
      (Source->is(OpKind::Load) &&
       llvm::any_of(EarlierStores,
                    [&](Op *Store) { return mayAlias(F, *Source, *Store); })) ||
      llvm::any_of(Source->operands(), [&](Value *X) { return isInDoubt(X); });
  return Doubted[V] = Result;
}

bool Hoister::hoistConditionally(Op &O) {
  const std::optional<EntryCondition> Runs = EntryCondition::of(O, Loop);
  const auto InDoubt = [&](const Value *V) { return isInDoubt(V); };
  if (!Runs || llvm::any_of(Runs->inputs(), InDoubt) ||
      llvm::any_of(O.operands(), InDoubt))
    return false;
  Builder B(F, &Loop);
  if (Value *Condition = Runs->build(B)) {
    if (O.is(OpKind::Load))
      addMask(B, O, Condition);
    else
      O.setOperand(1, B.select(Condition, O.operand(1),
                               B.constant(O.result()->type(), 1)));
  }
  O.moveBefore(&Loop);
  return true;
}

bool Hoister::hoist(Op &O) {
  const bool IsLoad = O.is(OpKind::Load);
  if (O.numResults() != 1 || O.numBlocks() || !isInvariant(O) ||
      (IsLoad && !mayMoveLoad(O)))
    return false;
  if (isSpeculatable(F, O)) {
    if (IsLoad && maskOf(O))
      O.eraseOperand(1);
    O.moveBefore(&Loop);
    return true;
  }
  return (IsLoad || isIntegerDivision(O)) && !O.result()->type().isVector() &&
         hoistConditionally(O);
}

bool Hoister::run() {
  const auto Opaque = [](const Op &O) {
    return effectOf(O.Kind) == Effect::Writes && !O.is(OpKind::Store);
  };
  // No barrier of a launch shows it any stores but its own.
  const bool LoadsStay = Loop.isLoop() && holds(Loop, Opaque);
  bool Changed = false;
  for (Op *O : collect(Loop, [&](const Op &O) { return &O != &Loop; })) {
    if (O->is(OpKind::Store)) {
      EarlierStores.push_back(O);
      Doubted.clear();
    } else if ((!LoadsStay || !O->is(OpKind::Load)) && !isInChunk(*O)) {
      Changed |= hoist(*O);
    }
  }
  return Changed;
}

bool hoistWithin(const Scope &Within, Block &Body) {
  bool Changed = false;
  for (Op &O : Body) {
    for (Block &Inner : O.blocks())
      Changed |= hoistWithin(Within, Inner);
    if (O.isLoop())
      Changed |= Hoister(Within, O).run();
    else if (O.is(OpKind::Threads))
      Changed |= hoistFromThreads(Within.F, O);
  }
  return Changed;
}

} // namespace

bool hoistFromThreads(Function &F, Op &Threads) {
  return Hoister(Scope{F, F.body()}, Threads).run();
}

bool hoistInvariants(const Scope &Within) {
  return hoistWithin(Within, Within.Body);
}

} // namespace cuke::passes
