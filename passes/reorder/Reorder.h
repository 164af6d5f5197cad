/// Rewrites that ready loops to be raised. Each works on a guarded copy. It
/// gives the block that holds the new loops, or null if it changed nothing.
#ifndef CUKE_PASSES_REORDER_REORDER_H
#define CUKE_PASSES_REORDER_REORDER_H

#include "passes/Report.h"
#include "passes/loops/Stretch.h"

namespace cuke::passes {

class Rewrite;

struct Reordering {
  Function &F;
  Report &Log;
  bool OnDevice;
};

/// Merges neighbours that have one trip count and share an array, where the
/// merged loop is still parallel, and then the loops within them. A local array
/// that only passed values between them goes.
Block *fuse(const Reordering &Task, const LoopRun &Run);

/// Merges two loops of one block of \p Trial, whatever their trip counts and
/// whatever it gains, or says which dependence forbids that.
std::optional<Obstacle> fuseAsAsked(Rewrite &Trial, Report &Log, Op &First,
                                    Op &Second);

/// Gives \p Copy, of a run of loops, \p Temporaries of its own. Those can go,
/// although the original still needs its.
void renewTemporaries(Function &F, Op &Copy,
                      llvm::ArrayRef<Value *> Temporaries);

/// Splits a sequential loop into one for each cycle of dependences.
///
///   for i: a[i] = f(i); b[i] = b[i - 1] * a[i]
///     =>   for i: a[i] = f(i);  for i: b[i] = b[i - 1] * a[i]
Block *distribute(const Reordering &Task, Op &Loop);

/// Swaps a sequential loop with the one within it, if that walks memory in
/// order or, for a device, lets one launch do the whole nest.
Block *interchange(const Reordering &Task, Op &Loop);

/// Where each step computes a local array and copies it back, lets the two
/// arrays change places instead.
Block *swapBuffers(const Reordering &Task, Op &Loop);

/// Leaves out the first values of a local vector, where all that is read of it
/// has been set since. Needs no guard.
bool skipFills(Function &F, const LoopRun &Run);

/// Computes again what a variable keeps from the iteration before.
///
///   for i: y[i] = x[i] - last; last = x[i]   =>   y[i] = x[i] - x[i - 1]
Block *recomputeCarried(const Reordering &Task, Op &Loop);

/// Gives each iteration its own copy of an array that it sets before it reads.
Block *privatize(const Reordering &Task, Op &Loop);

/// Brings what looks like a contraction to one form: a perfect nest of the
/// output's loops, round loops that sum in a register.
///
///   for i: scale row i; for k: for j: C[i][j] += A[i][k] * B[k][j]
///     =>   for i: scale row i
///          for i: for j: s = C[i][j]; for k: s += ...; C[i][j] = s
Block *exposeContraction(const Reordering &Task, Op &Loop);

} // namespace cuke::passes

#endif
