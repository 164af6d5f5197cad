#include "passes/cpu/PrefetchGathers.h"

#include "passes/analysis/Alias.h"
#include "passes/cpu/Prefetch.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"

namespace cuke::passes {

/// Enough rows are on their way to keep the memory busy.
static constexpr int64_t BytesInFlight = 4096, FewestAhead = 2, MostAhead = 16;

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

/// How many iterations of \p Rows to look ahead. If it is an inner loop, and so
/// may be no longer than that, its first rows are fetched before it starts.
static Value *buildLead(Function &F, Op &Rows, Op &Loop, Value *Stem,
                        int64_t Stride) {
  Code C(Builder(F, &Rows));
  if (Rows.defines(Loop.operand(0)))
    return C(FewestAhead);
  const Int Bytes = clamp(C(Loop.operand(0)), 1, BytesInFlight) * Stride;
  const Int Lead = clamp(BytesInFlight / Bytes, FewestAhead, MostAhead);
  const Op *Outer = Rows.parentOp();
  while (!Outer->isLoop() && !Outer->is(OpKind::Parallel))
    Outer = Outer->parentOp();
  if (Outer->isLoop())
    C.loop(Code::Serial,
           C.select(0 < C(Loop.operand(0)), least(Lead, C(Rows.operand(0))), 0),
           [&](Int Row) {
             Rebuilder First(C, Rows);
             First.Map.set(indexOf(Loop), C(0));
             First.Map.set(indexOf(Rows), Row);
             Value *Start = First(Stem);
             // One more, since a row seldom starts where a line does.
             C.loop(Code::Serial,
                    least(Bytes, BytesInFlight / FewestAhead) / CacheLine + 1,
                    [&](Int Line) {
                      prefetchLines(C.B, Start, Line * CacheLine, CacheLine);
                    })
                 ->Attrs.Cold = true;
           });
  return Lead;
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
    Later.Map.set(
        indexOf(Rows),
        least(C(indexOf(Rows)) + buildLead(F, Rows, Loop, Stem, Stride),
              C(Rows.operand(0)) - 1));
    const Int From = C(C.B.cast(Now(Stem), Scalar::I64));
    const Int Distance = C(C.B.cast(Later(Stem), Scalar::I64)) - From;
    prefetchLines(C.B, Now(Stem), Distance + C(Loop.operand(0)) * Stride, 1);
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
