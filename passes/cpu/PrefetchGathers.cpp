#include "passes/cpu/PrefetchGathers.h"

#include "passes/analysis/Alias.h"
#include "passes/cpu/Prefetch.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"

namespace cuke::passes {

static constexpr int64_t RowsAhead = 2;

/// Whether index arrays pick the row of \p Access, by loads that each iteration
/// of \p Rows makes whatever the others do.
static bool isGathered(const Op &Access, Op &Rows) {
  bool Picked = false;
  for (Op *O : sliceOf(addressOf(Access), Rows)) {
    if (O->is(OpKind::Load) && O->parentOp() == &Rows &&
        isArithmetic(addressOf(*O), Rows))
      Picked = true;
    else if (effectOf(O->Kind) != Effect::Pure || mayTrap(*O))
      return false;
  }
  return Picked && llvm::none_of(carriedArguments(Rows), [&](const Value *V) {
           return dependsOn(addressOf(Access), V);
         });
}

static void prefetchIn(Function &F, Op &Rows, Op &Loop) {
  Atoms Table;
  llvm::SmallVector<const Op *> Fetched;
  for (Op *Load : usualVectorAccesses(Loop)) {
    const int64_t Stride = likelyStrideOf(Table, *Load, Loop);
    Value *Stem = splitFixedOffset(addressOf(*Load)).Stem;
    const auto Covers = [&](const Op *Earlier) {
      return isLikelyNear(Table, *Load, *Earlier, Stride);
    };
    if (!Load->is(OpKind::Load) || Stride < CacheLine / 2 ||
        llvm::any_of(Fetched, Covers) || !isGathered(*Load, Rows) ||
        llvm::any_of(
            carriedArguments(Loop),
            [&](const Value *V) { return dependsOn(Stem, V); }))
      continue;
    Fetched.push_back(Load);
    Code C(Builder(F, &Loop));
    Rebuilder Now(C, Loop), Later(C, Rows);
    Now.Map.set(indexOf(Loop), C(0));
    Later.Map.set(indexOf(Loop), C(0));
    Later.Map.set(indexOf(Rows),
                  least(C(indexOf(Rows)) + RowsAhead, C(Rows.operand(0)) - 1));
    const Int From = C(C.B.cast(Now(Stem), Scalar::I64));
    const Int Distance = C(C.B.cast(Later(Stem), Scalar::I64)) - From;
    C.B = Builder(F, Load);
    prefetchLines(C.B, Stem, Distance, std::min(Stride, 4 * CacheLine));
  }
}

void prefetchGathers(Function &F) {
  for (Op *Launch : collect(F.body(), OpKind::Parallel))
    for (Op *Rows : collect(*Launch, OpKind::For))
      if (depthOf(*Rows) == 2 && !holds(*Rows, OpKind::Fail))
        for (Op *Loop : outermostLoops(Rows->block()))
          if (Loop->isCounted() && !isRagged(*Loop))
            prefetchIn(F, *Rows, *Loop);
}

} // namespace cuke::passes
