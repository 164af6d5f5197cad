#include "ir/Builder.h"
#include "passes/analysis/Interval.h"
#include "passes/requests/Requests.h"
#include "passes/simplify/CollapseLoops.h"
#include "passes/simplify/Simplify.h"
#include <cmath>

namespace cuke::passes {
namespace {

/// Enough for filter taps, coordinates and small matrices. Unrolled, they leave
/// the loop round them innermost, and their local arrays become values.
constexpr int64_t MaxCount = 16;
constexpr int64_t MaxOps = 640;

/// Whether \p V is a constant once the indices in \p Nest are.
bool followsFromIndices(const Value *V, const Op &Nest, unsigned Depth = 8) {
  if (V->isConstant() || !Nest.defines(V))
    return V->isConstant();
  const Op *Source = V->definition();
  return Source ? Depth && effectOf(Source->Kind) == Effect::Pure &&
                      llvm::all_of(Source->operands(),
                                   [&](const Value *Operand) {
                                     return followsFromIndices(Operand, Nest,
                                                               Depth - 1);
                                   })
                : loopOfIndex(V) != nullptr;
}

/// About how many operations \p Loop makes in the triangular \p Nest. Infinite
/// unless all its loops unroll.
double unrolledSize(const Function &F, Op &Loop, const Op &Nest) {
  if (!Loop.is(OpKind::For) || isMentioned(F, Loop) ||
      !followsFromIndices(Loop.operand(0), Nest))
    return HUGE_VAL;
  const Interval Count = rangeOf(Loop.operand(0));
  if (Count.High > MaxCount)
    return HUGE_VAL;
  double Size = countOps(Loop.block());
  for (Op *Inner : outermostLoops(Loop.block()))
    Size += unrolledSize(F, *Inner, Nest) - countOps(Inner->block());
  return Size *
         std::max(
             static_cast<double>(std::max<Wide>(Count.Low, 0) + Count.High) / 2,
             1.0);
}

bool isShort(const Function &F, Op &Loop, int64_t Most) {
  const std::optional<int64_t> Count = Loop.operand(0)->asInteger();
  if (!Count || *Count <= 1 || *Count > Most)
    return Count && *Count <= 1;
  // A loop within it that has a constant count has been found too long.
  const auto IsFixed = [](const Op *Inner) {
    return Inner->isCounted() && Inner->operand(0)->isConstant();
  };
  return llvm::none_of(outermostLoops(Loop.block()), IsFixed) &&
         unrolledSize(F, Loop, Loop) <=
             (containsLoop(Loop.block()) ? 2 * MaxOps : MaxOps);
}

void unroll(Function &F, Op &Loop) {
  Builder B(F, &Loop);
  Values Carried(initialValues(Loop));
  const auto Count = static_cast<int64_t>(Loop.operand(0)->bits());
  for (int64_t Index = 0; Index < Count; ++Index) {
    ValueMap Map;
    Map.set(Loop.block().argument(0), B.i64(Index));
    Map.set(carriedArguments(Loop), Carried);
    Carried = B.cloneBody(Loop.block(), Map);
  }
  Loop.replaceWith(Carried);
}

/// Unrolled, the short loop in \p Loop would leave gaps between its accesses.
bool absorbsShortLoop(Function &F, Op &Loop, int64_t Most) {
  const Op *Inner = Loop.is(OpKind::For) ? perfectlyNested(Loop) : nullptr;
  if (!Inner || !Inner->isCounted() || !(Inner->operand(0)->asInteger() > 1) ||
      Inner->operand(0)->asInteger() > Most)
    return false;
  // Both may unroll, as one loop of their product would not.
  if (rangeOf(Loop.operand(0)).High <= Most)
    return false;
  const Location Place = Loop.Loc;
  const std::string Name = indexOf(Loop)->Name;
  Op *Flat = collapseLoops(F, Loop);
  if (Flat) {
    Flat->Loc = Place;
    indexOf(*Flat)->Name = Name;
  }
  return Flat;
}

bool unrollWithin(Function &F, Block &Body, int64_t Most) {
  bool Changed = false;
  for (Op &O : llvm::make_early_inc_range(Body)) {
    if (absorbsShortLoop(F, O, Most)) {
      Changed = true;
      continue;
    }
    bool Inner = false;
    for (Block &Part : O.blocks())
      Inner |= unrollWithin(F, Part, Most);
    Changed |= Inner;
    if (!Inner && O.is(OpKind::For) && isShort(F, O, Most) &&
        !isMentioned(F, O)) {
      unroll(F, O);
      Changed = true;
    }
  }
  return Changed;
}

} // namespace

bool unrollShortLoops(const Scope &Within) {
  return unrollWithin(Within.F, Within.Body, Within.Unrolls ? MaxCount : 1);
}

} // namespace cuke::passes
