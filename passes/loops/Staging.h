#ifndef CUKE_PASSES_LOOPS_STAGING_H
#define CUKE_PASSES_LOOPS_STAGING_H

#include "passes/loops/Code.h"

namespace cuke::passes {

/// Sums that one nest computes and another uses, since a product of matrices
/// runs at its speed only in a nest of its own.
class StagedSums {
public:
  /// \p Sum lies directly in the last of \p Loops, each of which lies directly
  /// in the one before. None of their trip counts may vary in the first.
  StagedSums(llvm::ArrayRef<Op *> Loops, Op &Sum) : Loops(Loops), Sum(Sum) {}

  /// The size of the sums of \p Count of them.
  Int bytes(Code &C, Int Count) const;
  /// Builds the nest that stores in \p Array the sums of \p Count iterations
  /// from \p First. Its loops are of the kind \p Kind.
  Op *produce(Code &C, Code::Order Kind, Value *Array, Int First,
              Int Count) const;
  using RoundBody = llvm::function_ref<Values(
      Value *Array, Int First, Int Count, llvm::ArrayRef<Value *> Carried)>;
  /// Builds a loop over rounds of the first loop's iterations, in each of which
  /// \p Body may use an array for their sums.
  Op *inRounds(Code &C, RoundBody Body) const;
  /// Lets \p Copy of the first loop read its sums from \p Array, where
  /// \p Iteration counts from the round's start.
  void consume(Function &F, Op &Copy, Value *Iteration, Value *Array) const;

  llvm::SmallVector<Op *> Loops;
  Op &Sum;
};

/// The sums of a contraction whose matrix an index selects, where \p Root does
/// more with them than a contraction's nest may.
std::optional<StagedSums> findStagedSums(Function &F, Op &Root);

/// Puts ahead of the raised nest \p Root a copy that has taken a factor out of
/// a double sum, or gives null.
///
///   sum i, j: x[i] * m[i][j] * y[j]  =>  sum j: (sum i: x[i] * m[i][j]) * y[j]
///
/// Where that sum is not finite, the copy computes it again as it was written.
Op *factorDoubleSum(Function &F, Op &Root);

} // namespace cuke::passes

#endif
