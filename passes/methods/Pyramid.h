#ifndef CUKE_PASSES_METHODS_PYRAMID_H
#define CUKE_PASSES_METHODS_PYRAMID_H

#include "passes/loops/Code.h"

namespace cuke::passes {

/// Running totals for a device, as a series of raised loops with a thread for
/// each element. Sums of groups, and of groups of those, go up; what comes
/// before each group comes down.
class Pyramid {
public:
  /// \p Terms is an array of \p Count, which must be positive.
  Pyramid(Code &C, Combiner::Kind How, Value *Start, Value *Terms, Int Count);

  /// Builds the merge of the start and the terms ahead of \p Index.
  Value *before(Int Index) { return before(0, Index); }
  /// The same with all the terms, for the host.
  Value *total();

private:
  Value *before(size_t Level, Int Index);
  Value *merge(Code::Order Kind, Value *Initial, Value *Array, Int First,
               Int Count);

  Code &C;
  Combiner::Kind How;
  Value *Start;
  struct Level {
    Value *Sums;
    Int Count;
    /// For each element, and for one more at the top.
    Value *Before = nullptr;
  };
  std::vector<Level> Levels;
};

} // namespace cuke::passes

#endif
