#ifndef CUKE_PASSES_RAISE_ATTEMPT_H
#define CUKE_PASSES_RAISE_ATTEMPT_H

#include "passes/raise/CheckedReads.h"
#include "passes/raise/RaiseLoops.h"
#include "passes/raise/Trial.h"
#include "passes/requests/Blocking.h"

namespace cuke::passes {

class Schedule;

/// One try at raising a loop, as it is or by a schedule.
class Attempt : Trial {
public:
  Attempt(Function &F, Op &Original, Report &Log, Offload ToDevice,
          Schedule *Plan = nullptr)
      : Trial(F, Original), Log(Log), ToDevice(ToDevice), Plan(Plan) {}

  /// Replaces the loop, or leaves all as it was and says why.
  std::optional<Obstacle> run();
  /// Whether the loop was fit to raise, but the device would not take it.
  bool refusedByDevice() const { return Refused; }
  /// Set by a try that failed on a loop over segments. A new try that starts
  /// with it set has the guard check that they lie in order.
  bool OverSegments = false;
  /// The copy that runs if the guard fails, if there is one.
  Op *FallBack = nullptr;

private:
  std::optional<Obstacle> tryToRaise();
  std::optional<Obstacle> trySchedule();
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
  Schedule *Plan;
  DeviceChecks LeftToDevice;
  bool Refused = false;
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
