#ifndef CUKE_PASSES_RAISE_ATTEMPT_H
#define CUKE_PASSES_RAISE_ATTEMPT_H

#include "passes/raise/CheckedReads.h"
#include "passes/raise/RaiseLoops.h"
#include "passes/raise/Trial.h"
#include "passes/requests/Blocking.h"

namespace cuke::passes {

class Method;

/// One try at raising a loop, as it is or by a method.
class Attempt : Trial {
public:
  Attempt(Function &F, Op &Original, Report &Log, Offload ToDevice,
          Method *Plan = nullptr)
      : Trial(F, Original), Log(Log), ToDevice(ToDevice), Plan(Plan) {}

  /// Replaces the loop, or leaves all as it was and says why. With
  /// \p OrdersRows, the guard checks that any rows lie in order.
  std::optional<Obstacle> run(bool OrdersRows = false);
  /// Whether the loop was fit to raise, but the device would not take it.
  bool refusedByDevice() const { return Refused; }
  /// Whether the loop goes over segments, as over the rows of a sparse matrix.
  bool foundRows() const { return FoundRows; }
  /// The copy that runs if the guard fails, if there is one.
  Op *FallBack = nullptr;

private:
  std::optional<Obstacle> tryToRaise(bool OrdersRows);
  std::optional<Obstacle> tryMethod();
  std::optional<Obstacle> offloadEach();
  std::optional<Obstacle> analyse(Nest &Analysis, Op &Loop,
                                  AccessList Accesses);
  std::optional<Obstacle> findConflict(Nest &Analysis, Op &Loop,
                                       const AccessList &Accesses);
  void leaveChecksToDevice(const Nest &Analysis);
  void buildEntry(Nest &Analysis);
  std::optional<Obstacle> raise(Op &Loop);

  Report &Log;
  Offload ToDevice;
  Method *Plan;
  DeviceChecks LeftToDevice;
  bool Refused = false, FoundRows = false;
  std::optional<Blocking> Blocks;
  /// Whether the schedule has work for the loop even if it stays sequential.
  bool MayStaySequential = false;
  std::optional<Segments> Ordered;
  std::optional<CheckedReads> Checks;
  Values SavedCopies;
  std::string CheckText;
  std::map<Location, Obstacle> InnerObstacles;
};

} // namespace cuke::passes

#endif
