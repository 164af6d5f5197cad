#include "passes/requests/CheckSchedule.h"

#include "passes/requests/Requests.h"

namespace cuke::passes {
namespace {

/// What a method needs; empty for other requests.
llvm::StringRef formNeededBy(RequestKind Method) {
  switch (Method) {
  case RequestKind::Pack:
    return "the outermost loop of a product of matrices or a convolution";
  case RequestKind::TileColumns:
    return "a parallel loop round one that walks down a column";
  case RequestKind::Bands:
    return "a parallel loop that reads nearby rows of a local array, which the "
           "loops just before it fill";
  case RequestKind::Distribute:
    return "a loop whose statements can run one after another";
  case RequestKind::TimeTile:
    return "a loop over steps, each a series of parallel sweeps";
  case RequestKind::Wavefront:
    return "a sweep in which each point needs those before it, in two loops";
  case RequestKind::Pivot:
    return "a loop whose iterations all read what one of them writes";
  case RequestKind::Scan:
    return "a running total that may be regrouped";
  case RequestKind::Filter:
    return "a loop that appends what passes a test";
  case RequestKind::Scatter:
    return "a loop whose updates of an array may be regrouped";
  default:
    return "";
  }
}

/// A loop goes if its result is known, or if its guard can never pass.
bool remains(Function &F, const NamedLoop &Loop) {
  return holds(F.body(),
               [&](const Op &O) { return isCalled(O, Loop) && !O.Attrs.Cold; });
}

bool isMet(Function &F, const Request &Asked, const Choices &Chosen) {
  if (Asked.What == RequestKind::Serial)
    return !Chosen.did({RequestKind::Parallel, Asked.Loops});
  return Chosen.did(Asked) &&
         (!reshapesNest(Asked.What) ||
          llvm::any_of(Asked.Loops, [&](const NamedLoop &Loop) {
            return remains(F, Loop);
          }));
}

Obstacle whyUnmet(Function &F, const Request &Asked, const Report &Log) {
  for (const NamedLoop &Loop : Asked.Loops)
    if (!Log.whySequential(Loop.Where) && !remains(F, Loop))
      return {"no loop " + quoted(spellingOf(Loop), "") +
                  " is left in the optimized code",
              ""};
  const Location Where = Asked.Loops.front().Where;
  if (isMethod(Asked.What))
    return {quoted(Asked.Loops.front().Name, "") + " is not " +
                formNeededBy(Asked.What).str(),
            ""};
  if (Asked.What == RequestKind::Fuse)
    return {
        "its loops do not follow one another in one block, with only simple "
        "statements between",
        ""};
  if (Asked.What == RequestKind::Unroll && Log.choices().ForDevice)
    return {"no thread runs that loop", ""};
  if (const auto Why = Log.whyScalar(Where);
      Why && Asked.What == RequestKind::Vectorize)
    return *Why;
  if (const auto Why = Log.whySequential(Where))
    return *Why;
  if (Asked.What == RequestKind::Parallel)
    return {"only one loop of a nest can have the threads", "name only one"};
  if (Asked.What == RequestKind::Vectorize)
    return {"only one loop of a nest can have the vectors", "name only one"};
  return {"its loops do not lie one directly within another", ""};
}

} // namespace

void checkSchedule(Function &F, Report &Log) {
  Choices &Chosen = Log.choices();
  // Whatever else is unmet may only follow from that error.
  if (!Chosen.ForDevice && llvm::any_of(F.Schedule, [&](const Request &Asked) {
        return Chosen.hasRefused(Asked);
      }))
    return;
  for (const Request &Asked : F.Schedule) {
    if (isMet(F, Asked, Chosen))
      Chosen.followed(Asked);
    else
      Chosen.refused(Asked, whyUnmet(F, Asked, Log));
  }
}

} // namespace cuke::passes
