#ifndef CUKE_PASSES_REQUESTS_CHOICES_H
#define CUKE_PASSES_REQUESTS_CHOICES_H

#include "ir/Schedule.h"
#include "passes/Report.h"
#include <set>

namespace cuke::passes {

/// What was done with a function's loops, in the notation of schedules, and
/// what became of the user's requests.
class Choices {
public:
  explicit Choices(ir::Function &F);

  /// Whether the code is for a GPU, where a refusal is no error.
  bool ForDevice = false;

  /// Notes what a pass did, whether or not it was asked to.
  void chose(ir::RequestKind What, llvm::ArrayRef<ir::Location> Loops);
  void followed(const ir::Request &Asked);
  /// The first reason stands, even if other copies of the loops comply.
  void refused(const ir::Request &Asked, const Obstacle &Why);
  /// \p Asked is no error on a GPU, but has no effect there.
  void leftToCpu(const ir::Request &Asked, llvm::StringRef Why);
  /// Adds what a copy that was made for a device has to say.
  void addDeviceNotes(const Choices &OfCopy);

  /// Whether it was done to some copy of the loops.
  bool did(const ir::Request &Asked) const;
  /// Whether it is part of the schedule that the report prints.
  bool lists(const ir::Request &Asked) const;
  bool hasRefused(const ir::Request &Asked) const;
  bool isInLaunch(ir::Location Loop) const { return InLaunch.contains(Loop); }

  /// Fills in what concerns the loop at \p Where.
  void annotate(ir::Location Where, ir::Remark &Line) const;

private:
  struct Deed {
    ir::Request What;
    bool WasAsked = false;
  };
  const Deed *find(const ir::Request &Asked) const;
  bool isPartOfMethod(const ir::Request &Done) const;

  const ir::Function &F;
  /// As the loops were written.
  std::map<ir::Location, ir::Location> OuterLoops;
  std::set<ir::Location> InLaunch;
  std::vector<Deed> Deeds;
  std::vector<std::pair<ir::Request, Obstacle>> Refusals;
  std::vector<std::pair<ir::Request, std::string>> ForCpuOnly;
};

} // namespace cuke::passes

#endif
