#include "passes/cpu/PrefetchStreams.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/cpu/Prefetch.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"

namespace cuke::passes {

static constexpr int64_t BytesAhead = 3072;

/// Whether what lies ahead of \p Access is likely to be wanted too.
static bool goesOn(Atoms &Table, const Op &Access, const Op &Loop,
                   const Op &Launch) {
  if (llvm::any_of(sliceOf(addressOf(Access), Launch),
                   [](Op *O) { return touchesMemory(*O); }))
    return false;
  if (rangeOf(Loop.operand(0)).High * likelyStrideOf(Table, Access, Loop) >=
      BytesAhead)
    return true;
  const Op *Outer = Loop.parentOp();
  while (Outer != &Launch && !Outer->isLoop())
    Outer = Outer->parentOp();
  if (!Outer->isCounted())
    return false;
  // Where aligned vectors begin moves with it too, but not far.
  const Atom Index = Table.leaf(indexOf(*Outer)).atoms().front();
  const int64_t Next =
      likelyValueOf(
          Table,
          IndexForms(Table).offsetOf(addressOf(Access)).coefficientOf(Index))
          .value_or(0);
  return Next > 0 && Next <= BytesAhead;
}

/// Returns whether there were any.
static bool prefetchStreamsOf(Function &F, Op &Loop, const Op &Launch) {
  Atoms Table;
  llvm::SmallVector<const Value *> Fetched;
  // The last access to an array tends to be the furthest ahead.
  const auto Usual = usualVectorAccesses(Loop);
  for (Op *Access : llvm::reverse(Usual)) {
    const Value *Base = baseOf(addressOf(*Access));
    const int64_t Stride = likelyStrideOf(Table, *Access, Loop);
    const Op *Local = definedBy(Base, OpKind::Alloca);
    if ((Local && !Local->Attrs.Owned) || llvm::is_contained(Fetched, Base) ||
        Stride < CacheLine / 2 || Stride > 4 * CacheLine ||
        !goesOn(Table, *Access, Loop, Launch))
      continue;
    Fetched.push_back(Base);
    Builder B(F, Access);
    prefetchLines(B, addressOf(*Access), B.i64(BytesAhead), Stride);
  }
  return !Fetched.empty();
}

/// Returns whether there were any.
static bool prefetchStreamsIn(Function &F, Op &Launch) {
  bool Any = false;
  for (Op *Loop : collect(Launch, OpKind::For))
    if (!containsLoop(Loop->block()) && !isRagged(*Loop))
      Any |= prefetchStreamsOf(F, *Loop, Launch);
  return Any;
}

/// Any choice within \p Launch would slow the usual case, so tuning chooses
/// between it and a copy without prefetches.
static void prefetchIfTuningAgrees(Function &F, Op &Launch) {
  ValueMap Map;
  Op *Bare = Builder(F, &Launch).clone(Launch, Map);
  if (!prefetchStreamsIn(F, Launch))
    return Bare->erase();
  Code C(Builder(F, &Launch));
  const auto Nothing = [](Builder &) { return Values{}; };
  Op *Choice =
      C.B.ifElse(1 < C.machine(MachineFact::Lookahead), Nothing, Nothing);
  Launch.moveBefore(&Choice->block(0).yield());
  Bare->moveBefore(&Choice->block(1).yield());
}

void prefetchStreams(Function &F) {
  for (Op *Launch : collect(F.body(), OpKind::Parallel))
    if (F.Tuned)
      prefetchIfTuningAgrees(F, *Launch);
    else
      prefetchStreamsIn(F, *Launch);
}

} // namespace cuke::passes
