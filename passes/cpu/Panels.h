#ifndef CUKE_PASSES_CPU_PANELS_H
#define CUKE_PASSES_CPU_PANELS_H

#include "passes/loops/Code.h"
#include "passes/loops/Contraction.h"

namespace cuke::passes {

/// How a contraction lies in the caches and registers. The columns' inputs are
/// packed, a block at a time, into panels that stay in the second cache. A
/// strip of rows is packed for the first, and passes each panel with its sums
/// in registers. Every sum takes its steps in their order.
struct PanelLayout {
  explicit PanelLayout(const Contraction &Nest);

  /// What each packed input and each sum takes.
  int64_t ElementBytes;
  int64_t StripRows, MostSteps;
};

/// The part of a contraction that one thread does at a time.
struct PanelTask {
  Int Batch, FirstRow, Rows, FirstColumn, Columns;
  Int Steps, StepsPerBlock;
  /// For a contraction with a key: its value, and the i64 indices of the root
  /// in the order in which the rows are numbered.
  Value *Key = nullptr, *Order = nullptr;
};

/// The columns of \p Row that need their sums, from the first up to the second.
std::pair<Int, Int> columnsOf(Code &C, const Contraction &Nest, Int Row);

/// Builds \p Task for vectors of \p Width bytes.
void buildPanelTask(Code &C, const Contraction &Nest, const PanelTask &Task,
                    unsigned Width);

} // namespace cuke::passes

#endif
