#include "Toy.h"
#include "emit/PlainFunction.h"
#include "passes/analysis/Effects.h"

using namespace cuke;
using namespace cuke::passes;

namespace {

/// A `generate` promises independent iterations. But no thread may jump out of
/// OpenMP's loop or throw, as an allocation can.
bool getsThreads(Op &Loop) {
  const auto MayLeave = [](const Op &O) {
    return O.is(OpKind::Abandon) || O.is(OpKind::Fail) ||
           (O.is(OpKind::Alloca) && !O.operands().empty());
  };
  return Loop.is(OpKind::Generate) && collect(Loop, MayLeave).empty();
}

llvm::SmallVector<Op *> threadedLoops(Function &F) {
  llvm::SmallVector<Op *> Loops = outermostRaised(F.body());
  llvm::erase_if(Loops, [](Op *Loop) { return !getsThreads(*Loop); });
  return Loops;
}

void reportThreads(Function &F, Report &Log) {
  for (const Op *Loop : threadedLoops(F))
    Log.threaded(*Loop);
}

llvm::ArrayRef<PassInfo> pipeline() {
  static const std::vector<PassInfo> Passes = [] {
    std::vector<PassInfo> List = loopPipeline();
    List.push_back({"report-threads", reportThreads});
    return List;
  }();
  return Passes;
}

class OpenMPFunction : public emit::PlainFunction {
public:
  OpenMPFunction(Function &F, llvm::ArrayRef<Op *> Threaded)
      : PlainFunction(F), Threaded(Threaded) {}

private:
  void openLoop(const Op &Loop) override {
    if (llvm::is_contained(Threaded, &Loop)) {
      countLaunch();
      line("#pragma omp parallel for");
    }
    PlainFunction::openLoop(Loop);
  }

  llvm::ArrayRef<Op *> Threaded;
};

emit::Output emitOpenMP(Function &F, const emit::EmitOptions &) {
  emit::Output Generated;
  if (const llvm::SmallVector<Op *> Threaded = threadedLoops(F);
      !Threaded.empty())
    Generated.Host.Code = OpenMPFunction(F, Threaded).definition();
  return Generated;
}

} // namespace

const emit::Backend toy::OpenMP = {"openmp", pipeline, emitOpenMP};
