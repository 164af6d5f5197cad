#include "passes/cpu/PrefetchStreams.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/cpu/Prefetch.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"

namespace cuke::passes {

static constexpr int64_t BytesAhead = 3072;
/// With at most this many instructions for each vector, a loop waits for
/// memory.
static constexpr double LightCost = 8;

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

namespace {
struct ArrayWalk {
  Op *Access;
  /// The bytes that it moves on in an iteration.
  int64_t Stride;
};
} // namespace

static llvm::SmallVector<ArrayWalk> streamsOf(Op &Loop, const Op &Launch) {
  Atoms Table;
  llvm::SmallVector<ArrayWalk> Streams;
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
    Streams.push_back({Access, Stride});
  }
  return Streams;
}

/// Several streams that nothing interrupts keep memory busy by themselves.
/// Hints then cost Zen 3 up to a fifth, while a Xeon with AVX-512 still gains.
static bool saturatesMemory(Op &Loop, llvm::ArrayRef<ArrayWalk> Streams,
                            const Block &Body, unsigned Width) {
  const auto IsAnotherLoop = [&](const Op &O) {
    return O.isLoop() && O.Loc != Loop.Loc;
  };
  int64_t Bytes = 0;
  for (const ArrayWalk &Each : Streams)
    Bytes += Each.Stride;
  return Width <= TypicalWidth && Streams.size() > 1 &&
         !holds(Body, IsAnotherLoop) &&
         blockCost(Loop.block(), Width) * Width <=
             LightCost * static_cast<double>(Bytes);
}

/// Returns whether there were any.
static bool prefetchStreamsIn(Function &F, Op &Launch) {
  bool Any = false;
  for (auto [Body, Width] : llvm::zip(Launch.blocks(), Launch.Attrs.Integers))
    for (Op *Loop : collect(Body, OpKind::For)) {
      if (containsLoop(Loop->block()) || isRagged(*Loop))
        continue;
      const llvm::SmallVector<ArrayWalk> Streams = streamsOf(*Loop, Launch);
      if (saturatesMemory(*Loop, Streams, Body, Width))
        continue;
      for (const auto [Access, Stride] : Streams) {
        Builder B(F, Access);
        prefetchLines(B, addressOf(*Access), B.i64(BytesAhead), Stride);
        Any = true;
      }
    }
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
