#ifndef CUKE_PLUGIN_OBSTACLE_H
#define CUKE_PLUGIN_OBSTACLE_H

#include "plugin/Kernel.h"

namespace cuke::plugin {

enum class Cause : uint8_t {
#define CAUSE(Name, Weight, Predicate, Remedy) Name,
#include "plugin/Causes.def"
};

/// When an obstacle deserves a warning. One in an innermost loop always does.
enum class Gravity : uint8_t {
  /// Not round lifted loops, nor in the loops of a function that is called.
  Routine,
  /// Not round lifted loops.
  Call,
  Serious,
};

/// Why a statement cannot be lifted. It is thrown from deep in the lifter's
/// recursion and caught in `liftRun`, so it never crosses Clang's own frames.
struct Obstacle {
  Obstacle(Cause Why, llvm::StringRef Subject, clang::SourceRange Construct);

  /// The user asked for threads, so nothing in their way is routine.
  void placeInLaunch();

  Cause Why;
  Gravity Weight;
  /// Whether it was met in or after a loop, which may be that of a called
  /// function.
  bool InLoop = false;
  /// Whether it was met in a call to another kernel, which reports it itself.
  bool InOtherKernel = false;
  /// All but `Loop` and `Quiet` are filled in.
  Decline Report;
};

} // namespace cuke::plugin

#endif
