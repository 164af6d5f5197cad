#include "passes/Pipeline.h"

#include "ir/Differential.h"
#include "ir/Parser.h"
#include "ir/Printer.h"
#include "ir/Verifier.h"
#include "passes/cpu/NarrowIntegers.h"
#include "passes/cpu/PackContractions.h"
#include "passes/cpu/Parallelize.h"
#include "passes/cpu/PrefetchGathers.h"
#include "passes/cpu/PrefetchRows.h"
#include "passes/cpu/PrefetchStreams.h"
#include "passes/cpu/SplitBorders.h"
#include "passes/cpu/SplitWindows.h"
#include "passes/cpu/TileColumns.h"
#include "passes/cpu/Vectorize.h"
#include "passes/gpu/IndexArrays.h"
#include "passes/gpu/MapThreads.h"
#include "passes/gpu/OffloadStores.h"
#include "passes/gpu/RaiseForDevice.h"
#include "passes/gpu/TileContractions.h"
#include "passes/gpu/TileStencils.h"
#include "passes/raise/RaiseLoops.h"
#include "passes/requests/ArrangeLoops.h"
#include "passes/requests/CheckSchedule.h"
#include "passes/requests/SelectRequests.h"
#include "passes/requests/UnrollAsAsked.h"
#include "passes/simplify/CollapseLoops.h"
#include "passes/simplify/Simplify.h"
#include "passes/tensor/FuseProducers.h"
#include "passes/threads/LaunchThreads.h"
#include "passes/threads/SplitThreads.h"
#include "llvm/Support/PrettyStackTrace.h"

namespace cuke::passes {

static constexpr PassInfo Simplify = {
    "simplify", [](Function &F, Report &) { simplify(F); }};

static constexpr PassInfo ArrangeLoops = {"arrange-loops", arrangeLoops},
                          UnrollAsAsked = {"unroll-as-asked", unrollAsAsked},
                          CheckSchedule = {"check-schedule", checkSchedule};

static constexpr PassInfo CpuPipeline[] = {
    // First, since it tries the rest on copies.
    {"select-requests",
     [](Function &F, Report &Log) { selectRequests(F, Log, false); }},
    {"settle-for-cpu", [](Function &F, Report &) { settleTarget(F, false); }},
    {"fuse-producers",
     [](Function &F, Report &Log) { fuseProducers(F, Log, false); }},
    Simplify,
    ArrangeLoops,
    {"raise-loops", [](Function &F, Report &Log) { raiseLoops(F, Log); }},
    {"pack-contractions", packContractions},
    {"tile-columns", tileColumns},
    {"collapse-rows", [](Function &F, Report &) { collapseRows(F); }},
    {"split-windows", [](Function &F, Report &) { splitWindows(F); }},
    {"split-borders", [](Function &F, Report &) { splitBorders(F); }},
    {"tidy", [](Function &F, Report &) { tidy(F); }},
    {"narrow-integers", [](Function &F, Report &) { narrowIntegers(F); }},
    {"split-threads", splitThreads},
    {"parallelize", parallelize},
    {"vectorize", vectorize}, // After parallelize, which gives it the widths.
    UnrollAsAsked,
    Simplify,
    CheckSchedule,
    // Last, since nothing is moved across a prefetch.
    {"prefetch-rows", [](Function &F, Report &) { prefetchRows(F); }},
    {"prefetch-gathers", [](Function &F, Report &) { prefetchGathers(F); }},
    {"prefetch-streams", [](Function &F, Report &) { prefetchStreams(F); }},
};

static constexpr PassInfo GpuPipeline[] = {
    {"select-for-device",
     [](Function &F, Report &Log) { selectRequests(F, Log, true); }},
    {"settle-for-gpu", [](Function &F, Report &) { settleTarget(F, true); }},
    {"fuse-for-device",
     [](Function &F, Report &Log) { fuseProducers(F, Log, true); }},
    Simplify,
    ArrangeLoops,
    {"raise-for-device", raiseForDevice},
    {"launch-threads", launchThreads},
    {"offload-stores", [](Function &F, Report &) { offloadStores(F); }},
    {"tile-contractions", tileContractions},
    {"tile-stencils", [](Function &F, Report &) { tileStencils(F); }},
    {"map-threads", mapThreads},
    UnrollAsAsked,
    CheckSchedule,
    // Not simplify, which would move loads between the host and the device.
    {"tidy", [](Function &F, Report &) { tidy(F); }},
    {"index-arrays", [](Function &F, Report &) { indexArrays(F); }},
};

llvm::ArrayRef<PassInfo> cpuPipeline() { return CpuPipeline; }
llvm::ArrayRef<PassInfo> gpuPipeline() { return GpuPipeline; }

llvm::ArrayRef<PassInfo> loopPipeline() {
  const PassInfo *Last = llvm::find_if(CpuPipeline, [](const PassInfo &Pass) {
    return Pass.Name == "raise-loops";
  });
  return {std::begin(CpuPipeline), Last + 1};
}

/// What those mean, only sim and the plain build can check.
static bool hasThreads(Function &F) {
  return holds(F.body(), [](const Op &O) {
    return O.is(OpKind::Launch) || O.is(OpKind::Threads) ||
           O.is(OpKind::Atomic) || O.is(OpKind::Check) || O.is(OpKind::ForGpu);
  });
}

static llvm::Error runPass(Function &F, const PassInfo &Pass, Report &Log,
                           const PipelineOptions &Options) {
  // The driver looks for these words after a crash.
  const llvm::PrettyStackTraceFormat Place("cuke is in the pass '%s'",
                                           Pass.Name.str().c_str());
  const std::unique_ptr<Function> Before = Options.Check ? copyOf(F) : nullptr;
  // An exception is to end the process here, while the place is known.
  [&]() noexcept { Pass.Run(F, Log); }();
  if (Options.Dump) {
    *Options.Dump << "// After " << Pass.Name << "\n";
    print(F, *Options.Dump, /*Locations=*/false);
  }
  if (llvm::Error Malformed = verify(F);
      Malformed || !Options.Check || hasThreads(*Before) || hasThreads(F))
    return Malformed;
  return compareRuns(*Before, F);
}

llvm::Error runPasses(Function &F, llvm::ArrayRef<PassInfo> Passes, Report &Log,
                      const PipelineOptions &Options) {
  for (const PassInfo &Pass : Passes)
    if (llvm::Error Fault = runPass(F, Pass, Log, Options))
      return llvm::createStringError("after " + Pass.Name + " on @" + F.Name +
                                     ": " + toString(std::move(Fault)));
  return llvm::Error::success();
}

} // namespace cuke::passes
