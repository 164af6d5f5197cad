#ifndef CUKE_PASSES_LOOPS_CONTRACTION_H
#define CUKE_PASSES_LOOPS_CONTRACTION_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// A raised nest in the shape of a product of matrices:
///
///   generate batch, rows, columns:
///     s = start
///     for steps: s = f(s, inputs of (row, step), inputs of (step, column))
///     anything with s
///
/// Each of the four is any number of loops, taken as one index, and the first
/// three may be nested in any order. So a convolution is one too: its columns
/// are the pixels, and its steps the channels and the window.
struct Contraction {
  Op *Root = nullptr;
  /// The innermost `generate`.
  Op *Home = nullptr;
  llvm::SmallVector<Op *> Batch, Rows, Columns, Steps;
  Values RowInputs, ColumnInputs;
  /// What `f` does with a sum, in order.
  llvm::SmallVector<Op *> Updates;

  /// If set, the columns' inputs also depend on the root's index, but through
  /// this integer alone. Rows with equal keys then make up a product.
  Value *Key = nullptr;

  /// The size of the widest value that `f` handles.
  int64_t ElementBytes = 1;

  enum Shape : uint8_t {
    Rectangle,
    Ragged,    ///< A row's length grows or shrinks with its index.
    Shifted,   ///< The same, and row i begins at column i.
    Symmetric, ///< A square whose sums at (i, j) and (j, i) are equal.
  };
  Shape Is = Rectangle;

  /// The only row input, if it is a load along the rows of a matrix.
  Op *PlainLoad = nullptr;
  /// The store that puts the sums in a matrix, if nothing else is done.
  Op *PlainStore = nullptr;

  Values sums() const { return carriedArguments(*Steps.back()); }
};

/// The loop to which \p Loop leaves its sums, if it does nothing else.
Op *innerSteps(Op &Loop);

std::optional<Contraction> matchContraction(const Function &F, Op &Root);

} // namespace cuke::passes

#endif
