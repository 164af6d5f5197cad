#ifndef CUKE_PASSES_CPU_VECTORLOOP_H
#define CUKE_PASSES_CPU_VECTORLOOP_H

#include "passes/cpu/Widen.h"

namespace cuke::passes {

/// What builds the vector iterations of a `generate` or `reduce`.
struct VectorLoop {
  /// The values that the loop carries once the vector iterations are done.
  Values Carried;
  /// The indices that are left to run one by one.
  Value *FirstLeft = nullptr, *CountLeft = nullptr;
  /// The loop whose iterations have the full shape.
  Op *Main = nullptr;
  std::optional<Obstacle> Failure;
};

/// Builds as many whole vectors of \p Loop's iterations as there are. A flat
/// reduction ends in a masked one, if a processor with vectors of \p Width
/// bytes has masks for all its accesses. The order of a reduction depends on
/// \p Shape, \p Width and the trip count alone.
VectorLoop buildVectorLoop(Builder B, const Op &Loop, VectorShape Shape,
                           unsigned Width = 0);

} // namespace cuke::passes

#endif
