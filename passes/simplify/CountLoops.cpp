#include "passes/simplify/Induction.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

bool closeInductions(Function &F, Op &For) {
  bool Changed = false;
  for (unsigned Slot = 0; Slot < For.numResults(); ++Slot) {
    const std::optional<Induction> Moves = Induction::of(For, Slot);
    if (!Moves)
      continue;
    Value *Initial = initialValues(For)[Slot];
    Value *Argument = For.block().argument(Slot + 1);
    Builder Inside(F, &For.block().front()), Outside(F, &For);
    Value *Current =
        Moves->buildValue(Inside, Initial, For.block().argument(0));
    Current->Name = Argument->Name;
    Argument->replaceAllUsesWith(Current);
    Value *Count = Outside.binary(OpKind::Max, For.operand(0), Outside.i64(0));
    For.result(Slot)->replaceAllUsesWith(
        Moves->buildValue(Outside, Initial, Count));
    Changed = true;
  }
  return Changed;
}

bool isFixed(const Value *V, unsigned Depth) {
  const Op *Source = V->definition();
  return V->isConstant() ||
         (Depth && Source && effectOf(Source->Kind) == Effect::Pure &&
          llvm::all_of(Source->operands(), [&](const Value *From) {
            return isFixed(From, Depth - 1);
          }));
}

/// Whether the test of \p While starts from constants alone.
bool hasFixedLength(Function &F, Op &While) {
  const Op *Before = While.previous();
  const Value *Count = buildTripCount(F, While, /*MayAssume=*/false);
  const bool Fixed = Count && isFixed(Count, 8);
  while (While.previous() != Before)
    While.previous()->erase();
  return Fixed;
}

bool countWithin(const Scope &Within, Block &Body, bool KeepsCounters) {
  bool Changed = false;
  for (Op &O : llvm::make_early_inc_range(Body)) {
    for (Block &Inner : O.blocks())
      Changed |=
          countWithin(Within, Inner, KeepsCounters || O.is(OpKind::Threads));
    if (O.is(OpKind::For)) {
      Changed |= closeInductions(Within.F, O);
    } else if (O.is(OpKind::While) &&
               (!KeepsCounters || hasFixedLength(Within.F, O))) {
      if (Value *Count = buildTripCount(Within.F, O, Within.Guarded)) {
        replaceWithFor(Within.F, O, Count);
        Changed = true;
      }
    }
  }
  return Changed;
}

} // namespace

/// The header runs again after the loop, to give the results.
void replaceWithFor(Function &F, Op &While, Value *Count) {
  const auto RunHeader = [&](Builder &B, llvm::ArrayRef<Value *> Carried,
                             ValueMap &Map) {
    Map.set(While.block(0).arguments(), Carried);
    return B.cloneBody(While.block(0), Map);
  };
  Builder B(F, &While);
  const Op *For = B.forLoop(
      Count, While.operands(),
      [&](Builder &Inner, Value *Index, llvm::ArrayRef<Value *> Carried) {
        for (auto [New, Old] : llvm::zip(Carried, While.block(0).arguments()))
          New->Name = Old->Name;
        ValueMap Map;
        RunHeader(Inner, Carried, Map);
        return Inner.cloneBody(While.block(1), Map);
      });
  ValueMap Map;
  const Values Last = RunHeader(B, For->results(), Map);
  While.replaceWith(llvm::ArrayRef(Last).drop_front());
}

bool countLoops(const Scope &Within) {
  return countWithin(Within, Within.Body, Within.KeepsCounters);
}

} // namespace cuke::passes
