#include "passes/requests/SelectRequests.h"

#include "ir/Parser.h"
#include "passes/Pipeline.h"
#include "passes/requests/Requests.h"

namespace cuke::passes {
namespace {

bool isNeverChosenUnasked(const Request &Asked) {
  return Asked.What == RequestKind::Buffer ||
         Asked.What == RequestKind::Serial || Asked.Loops.front().Size != 0;
}

/// Those of \p Open that the CPU's code lacks under the schedule of \p F.
std::vector<Request> findUnmet(const Function &F, std::vector<Request> Open) {
  const std::unique_ptr<Function> Copy = copyOf(F);
  Report Log(*Copy);
  // The first pass is this one. A fault will show again in the real run.
  llvm::consumeError(runPasses(*Copy, cpuPipeline().drop_front(), Log, {}));
  llvm::erase_if(
      Open, [&](const Request &Asked) { return Log.choices().lists(Asked); });
  return Open;
}

/// Imposing one request may cost another, so it goes on until all are met.
void dropNeedlessRequests(Function &F) {
  const std::vector<Request> All = F.Schedule;
  std::vector<Request> Open = All;
  llvm::erase_if(Open, isNeverChosenUnasked);
  while (true) {
    F.Schedule = All;
    llvm::erase_if(F.Schedule, [&](const Request &Asked) {
      return llvm::is_contained(Open, Asked);
    });
    const std::vector<Request> Unmet = Open.empty() ? Open : findUnmet(F, Open);
    if (Unmet.empty())
      return;
    // Once loops have their new places, what is to run how may follow.
    const bool MovesLoops = Unmet.front().What <= RequestKind::Reorder;
    llvm::erase_if(Open, [&](const Request &Asked) {
      return llvm::is_contained(Unmet, Asked) &&
             (!MovesLoops || Asked.What <= RequestKind::Reorder);
    });
  }
}

/// Empty if a GPU follows the request.
llvm::StringRef whyNotOnGpu(RequestKind Kind) {
  switch (Kind) {
  case RequestKind::Fuse:
  case RequestKind::Unroll:
    return "";
  case RequestKind::Tile:
  case RequestKind::Buffer:
    return "cuke chooses its blocks and their shared memory";
  case RequestKind::Reorder:
    return "cuke orders its threads by the addresses that they use";
  case RequestKind::Parallel:
  case RequestKind::Serial:
  case RequestKind::Vectorize:
    return "cuke spreads all the loops that it can over its threads";
  default:
    return "it is a method for the CPU";
  }
}

} // namespace

void selectRequests(Function &F, Report &Log, bool ForDevice) {
  Choices &Chosen = Log.choices();
  Chosen.ForDevice = ForDevice;
  sortByKind(F.Schedule);
  // The size of blocks is an option of the back end.
  llvm::erase_if(F.Schedule, [&](const Request &Asked) {
    const bool InLaunch = llvm::any_of(Asked.Loops, [&](const NamedLoop &Loop) {
      return Chosen.isInLaunch(Loop.Where);
    });
    if (InLaunch)
      Chosen.refused(Asked, {"the loops of a launch run as they are written",
                             "change the launch itself"});
    return InLaunch || Asked.What == RequestKind::BlockSize;
  });
  if (!ForDevice)
    return dropNeedlessRequests(F);

  const std::vector<Request> All = F.Schedule;
  if (!All.empty() && All.front().What == RequestKind::Fuse)
    dropNeedlessRequests(F);
  for (const Request &Asked : All)
    if (const llvm::StringRef Why = whyNotOnGpu(Asked.What); !Why.empty()) {
      Chosen.leftToCpu(Asked, Why);
      llvm::erase(F.Schedule, Asked);
    }
}

} // namespace cuke::passes
