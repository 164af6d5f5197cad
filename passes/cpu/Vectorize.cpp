#include "passes/cpu/Vectorize.h"

#include "passes/cpu/Cost.h"
#include "passes/cpu/MaskedLoop.h"
#include "passes/cpu/VectorLoop.h"
#include "passes/cpu/VectorPlan.h"
#include "passes/cpu/VectorScan.h"
#include "passes/raise/Runs.h"

namespace cuke::passes {

static void vectorizeWithin(Function &F, Block &Body, unsigned Width,
                            Report *Log) {
  for (Op *Loop : outermostLoops(Body)) {
    const VectorPlanner::Choice Best =
        VectorPlanner::isCandidate(*Loop)
            ? VectorPlanner(F, Width).choose(*Loop)
            : VectorPlanner::Choice{};
    if (Log && Best.WhyNot && isRaised(*Loop))
      Log->notVectorized(*Loop, *Best.WhyNot);
    if (Best.Shape) {
      if (Log)
        Log->vectorized(*Loop);
      if (replaceByMaskedLoop(F, *Loop, *Best.Shape, Width, Best.MaskPays))
        continue;
      Builder B(F, Loop);
      const VectorLoop Vectors = buildVectorLoop(B, *Loop, *Best.Shape, Width);
      Op *Rest = buildRun(B, *Loop, Vectors.FirstLeft, Vectors.CountLeft,
                          Vectors.Carried);
      Loop->replaceWith(Rest->results());
      Loop = Rest;
    }
    // What is left over of an outer loop may be all that there is of it.
    for (Block &Inner : Loop->blocks())
      vectorizeWithin(F, Inner, Width, Best.Shape ? nullptr : Log);
  }
}

void vectorize(Function &F, Report &Log) {
  for (const Op *Launch : collect(F.body(), OpKind::Parallel))
    for (auto [Body, Width] :
         llvm::zip(Launch->blocks(), Launch->Attrs.Integers)) {
      for (Op *Scan : collect(Body, OpKind::Scan))
        lowerScan(F, *Scan, Width);
      vectorizeWithin(
          F, Body, Width,
          Width == TypicalWidth || Launch->numBlocks() == 1 ? &Log : nullptr);
    }

  F.body().walk([](Op &O) {
    if (isRaised(O)) {
      O.Kind = OpKind::For;
      O.Attrs.Combiners.clear();
    }
  });
}

} // namespace cuke::passes
