#ifndef CUKE_PASSES_CPU_VECTORPLAN_H
#define CUKE_PASSES_CPU_VECTORPLAN_H

#include "passes/cpu/Widen.h"

namespace cuke::passes {

/// Chooses which loops of a nest to vectorize, by building each candidate and
/// costing what comes out.
class VectorPlanner {
public:
  VectorPlanner(Function &F, unsigned Width) : F(F), Width(Width) {}

  struct Choice {
    /// Set if the loop itself is best vectorized.
    std::optional<VectorShape> Shape;
    /// Otherwise why not, unless it is that loops within it do better.
    std::optional<Obstacle> WhyNot;
    /// Of one iteration, with the best choices for the loop and those within.
    double Cost = 0;
    /// Whether a masked vector beats a few iterations left over.
    bool MaskPays = false;
  };
  Choice choose(Op &Loop);
  /// The shape that `choose` gives, at no cost where there can be none.
  std::optional<VectorShape> shapeOf(Op &Loop);

  static bool isCandidate(const Op &Loop) {
    return isRaised(Loop) && !Loop.Attrs.Coarse && !Loop.Attrs.Tiles &&
           Loop.Attrs.Role != Role::Blocks;
  }

private:
  struct Trial {
    std::optional<Obstacle> Failure;
    double Cost = 0;
    unsigned WidestElement = 1, Size = 0;
    bool Gathers = false;
  };
  Trial tryShape(Op &Loop, unsigned Lanes);

  Function &F;
  unsigned Width;
};

} // namespace cuke::passes

#endif
