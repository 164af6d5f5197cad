#ifndef CUKE_PASSES_RAISE_RUNS_H
#define CUKE_PASSES_RAISE_RUNS_H

/// Splitting a `generate` or `reduce` into runs of its indices, and merging
/// what the runs give. Threads and vector lanes share this.
#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// The values with which a run of \p Loop starts.
Values startOfRun(Builder &B, const Op &Loop);

/// Builds a copy of \p Loop for \p Count of its indices from \p First.
Op *buildRun(Builder &B, const Op &Loop, Value *First, Value *Count,
             llvm::ArrayRef<Value *> Start);

/// What two runs give together. The values may be vectors.
///
/// Runs whose indices are interleaved have no order, so there each Taken must
/// be an integer instead: the index of the last replacement, or -1.
Values mergeRuns(Builder &B, llvm::ArrayRef<Combiner> Combiners,
                 llvm::ArrayRef<Value *> Earlier,
                 llvm::ArrayRef<Value *> Later);

/// The same for one value. \p How is no selection.
Value *mergeNumbers(Builder &B, Combiner::Kind How, Value *X, Value *Y);

/// What changes no merge by \p How, which is not fmin or fmax.
Value *identityOf(Builder &B, Combiner::Kind How, Type Ty);

/// fmin or fmax, from comparisons.
Value *buildFloatExtremum(Builder &B, bool Minimum, Value *X, Value *Y);

} // namespace cuke::passes

#endif
