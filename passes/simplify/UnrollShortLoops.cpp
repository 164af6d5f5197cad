#include "ir/Builder.h"
#include "passes/requests/Requests.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

/// Enough for filter taps, coordinates and small matrices. Unrolled, they leave
/// the loop round them innermost, and their local arrays become values.
constexpr int64_t MaxCount = 16;
constexpr int64_t MaxOps = 640;

bool isShort(const Op &Loop, int64_t Most) {
  const std::optional<int64_t> Count = Loop.operand(0)->asInteger();
  return Count &&
         (*Count <= 1 || (*Count <= Most && !containsLoop(Loop.block()) &&
                          *Count * countOps(Loop.block()) <= MaxOps));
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

bool unrollWithin(Function &F, Block &Body, int64_t Most) {
  bool Changed = false;
  for (Op &O : llvm::make_early_inc_range(Body)) {
    bool Inner = false;
    for (Block &Part : O.blocks())
      Inner |= unrollWithin(F, Part, Most);
    Changed |= Inner;
    if (!Inner && O.is(OpKind::For) && isShort(O, Most) && !isMentioned(F, O)) {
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
