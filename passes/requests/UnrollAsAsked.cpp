#include "passes/requests/UnrollAsAsked.h"

#include "passes/analysis/Interval.h"
#include "passes/loops/Code.h"
#include "passes/raise/Runs.h"
#include "passes/requests/Requests.h"

namespace cuke::passes {
namespace {

/// A longer body takes the compiler minutes.
constexpr int64_t MaxUnrolledOps = 20'000;

void unrollBy(Function &F, Op &Loop, int64_t Factor) {
  Code C(Builder(F, &Loop));
  const Int Count = most(C(Loop.operand(0)), 0), Rounds = Count / Factor;
  Op *Main = C.loop(Code::Serial, Rounds, initialValues(Loop),
                    [&](Int Round, llvm::ArrayRef<Value *> Start) {
                      Values Carried(Start);
                      for (int64_t Step = 0; Step < Factor; ++Step) {
                        ValueMap Map;
                        Map.set(indexOf(Loop), Round * Factor + Step);
                        Map.set(carriedArguments(Loop), Carried);
                        Carried = C.B.cloneBody(Loop.block(), Map);
                      }
                      return Carried;
                    });
  const Int Done = Rounds * Factor;
  Op *Rest = buildRun(C.B, Loop, Done, Count % Factor, Main->results());
  Main->Attrs.Size = Rest->Attrs.Size = 1;
  Loop.replaceWith(Rest->results());
}

bool isOnDevice(const Op &O) {
  return O.is(OpKind::Launch) || (O.parentOp() && isOnDevice(*O.parentOp()));
}

} // namespace

void unrollAsAsked(Function &F, Report &Log) {
  Choices &Chosen = Log.choices();
  const auto OuterFirst = collect(F.body(), OpKind::For);
  for (Op *Loop : llvm::reverse(OuterFirst)) {
    const Request *Asked = requestOn(F, *Loop, RequestKind::Unroll);
    if (!Asked || Loop->Attrs.Tiles || Loop->Attrs.Cold ||
        (Chosen.ForDevice && !isOnDevice(*Loop)))
      continue;
    const auto Factor = static_cast<int64_t>(std::min<Wide>(
        Asked->Loops.front().Size, rangeOf(Loop->operand(0)).High));
    if (Factor * countOps(Loop->block()) > MaxUnrolledOps) {
      Chosen.refused(*Asked, {"the unrolled body would be too large",
                              "choose a smaller factor"});
      continue;
    }
    Chosen.followed(*Asked);
    if (Factor > 1)
      Log.reordered(*Loop, "unrolled " +
                               std::to_string(Asked->Loops.front().Size) +
                               " times");
    // A thread's share of a loop is for the GPU's compiler to unroll.
    if (Factor <= 1 || Loop->Attrs.Role != Role::None)
      Loop->Attrs.Size = std::max<int64_t>(Factor, 1);
    else
      unrollBy(F, *Loop, Factor);
  }
}

} // namespace cuke::passes
