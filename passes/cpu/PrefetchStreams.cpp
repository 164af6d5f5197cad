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

static void prefetchStreamsOf(Function &F, Op &Loop, const Op &Launch,
                              llvm::function_ref<Value *()> Distance) {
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
    prefetchLines(B, addressOf(*Access), Distance(), Stride);
  }
}

void prefetchStreams(Function &F) {
  for (Op *Launch : collect(F.body(), OpKind::Parallel)) {
    Value *Ahead = F.Tuned ? nullptr : F.integer(Scalar::I64, BytesAhead);
    const auto Distance = [&] {
      if (!Ahead)
        Ahead = Code(Builder(F, Launch)).machine(MachineFact::Lookahead).V;
      return Ahead;
    };
    for (Op *Loop : collect(*Launch, OpKind::For))
      if (!containsLoop(Loop->block()) && !isRagged(*Loop))
        prefetchStreamsOf(F, *Loop, *Launch, Distance);
  }
}

} // namespace cuke::passes
