/// Turns the nests that <cuke/cuke.h> runs one after another, each into a
/// tensor of its own, into the loops that a person would write.
#ifndef CUKE_PASSES_TENSOR_FUSEPRODUCERS_H
#define CUKE_PASSES_TENSOR_FUSEPRODUCERS_H

#include "passes/Report.h"
#include "passes/tensor/Temporary.h"

namespace cuke::passes {

/// Computes a tensor's elements where they are read, so it is never stored.
///
///   for i: t[i] = a[i] * b[i];  for j: s += t[j]
///   =>   for j: s += a[j] * b[j]
///
/// Keeps each element's arithmetic in its order, so it also serves strict
/// kernels. Leaves a producer alone if its inputs may change before the read,
/// or recomputing would cost more. Works by the steps below.
void fuseProducers(Function &F, Report &Log, bool OnDevice);

// Each step returns whether it changed anything.

/// Decides each `regroups`, and carries out each `keep`.
bool settleHints(Function &F);

/// Makes each tensor scoped that lives no longer than its block.
bool dropFrees(Function &F);

/// Moves a check of shapes ahead of the loops in which it never changes.
bool hoistChecks(Function &F);

/// Takes out of a loop's carried values the extents that its steps keep.
bool fixExtents(Function &F);

/// Removes a nest whose elements the next one overwrites.
bool dropFills(Function &F);

/// Computes one temporary's elements where they are used, if that is cheaper
/// than to store them.
bool fuseOneProducer(Function &F, Report &Log, bool OnDevice);

/// Lets a reduction of a filter's result take the elements as they pass.
bool fuseOneFilter(Function &F, Report &Log);

/// Lets the steps of `u = f(u)` take turns with two arrays.
void rotateBuffers(Function &F);

/// Turns what describes tensors into plain arithmetic and plain allocas.
void lowerTensors(Function &F);

/// Whether \p O lies in a nest that makes a tensor, as the body of a user's
/// function does, rather than at most in a loop over steps.
bool isInLoopOverElements(const Op &O);

/// The tensors of \p F that are scoped and not kept, and that only accesses
/// use.
llvm::SmallVector<Op *> findTemporaries(Function &F);

} // namespace cuke::passes

#endif
