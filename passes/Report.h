#ifndef CUKE_PASSES_REPORT_H
#define CUKE_PASSES_REPORT_H

#include "ir/IR.h"
#include "ir/Remark.h"

namespace cuke::passes {

/// Why something was not done, in the user's terms.
struct Obstacle {
  std::string Reason, Remedy;
  /// The two ends of the dependence in the way, if it is one.
  struct End {
    ir::Location Where;
    /// Such as "'a' is written".
    std::string What;
  };
  std::vector<End> Ends;
};

class Choices;

/// Gathers what the passes have to say about each of the user's loops. A loop
/// is known by its location, which its copies share.
class Report {
public:
  /// Notes the loops of \p F, so that none goes unmentioned.
  explicit Report(ir::Function &F);

  void sequential(const ir::Op &Loop, const Obstacle &Why);
  /// \p As is what the loop was recognised as: "a map", "a sum".
  void raised(const ir::Op &Loop, llvm::StringRef As);
  void raised(ir::Location Loop, llvm::StringRef As);
  /// \p What was done to the loop before it was raised: "distributed".
  void reordered(const ir::Op &Loop, const std::string &What);
  void fused(const ir::Op &Loop, const ir::Op &Into);
  void guarded(const ir::Op &Loop, llvm::StringRef Checks);
  void threaded(const ir::Op &Loop);
  void keptOnOneThread(const ir::Op &Loop);
  void vectorized(const ir::Op &Loop);
  void notVectorized(const ir::Op &Loop, const Obstacle &Why);
  /// \p How is the mapping: "a thread for each iteration".
  void onDevice(const ir::Op &Loop, llvm::StringRef How);
  void tiledOnDevice(const ir::Op &Loop, llvm::StringRef How);
  void notOnDevice(const ir::Op &Loop, const Obstacle &Why);
  /// Adds what became of the same loops in a copy that was made for a device.
  void addDeviceNotes(const Report &OfCopy);

  /// The same story in the notation of schedules.
  Choices &choices() const { return *Chosen; }
  /// Why \p Loop has no threads, or no vectors, if a pass has said.
  std::optional<Obstacle> whySequential(ir::Location Loop) const;
  std::optional<Obstacle> whyScalar(ir::Location Loop) const;

  /// In source order.
  std::vector<ir::Remark> remarks() const;

private:
  struct Entry {
    std::string RaisedAs, Checks, OnDevice, DeviceTiles;
    std::vector<std::string> Changes;
    /// The loop that does its work now, if another does.
    std::optional<ir::Location> Into;
    std::optional<Obstacle> Sequential, Scalar, NotOnDevice;
    bool Threaded = false, Vectorized = false, OnOneThread = false;

    void describeCpu(ir::Remark &Line) const;
    void describeDevice(ir::Remark &Line) const;
  };

  const ir::Function &F;
  std::map<ir::Location, Entry> Loops;
  std::shared_ptr<Choices> Chosen;
};

/// `'name'`, or \p Otherwise if there is no name.
std::string quoted(llvm::StringRef Name, llvm::StringRef Otherwise);

} // namespace cuke::passes

#endif
