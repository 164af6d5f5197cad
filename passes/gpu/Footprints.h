#ifndef CUKE_PASSES_GPU_FOOTPRINTS_H
#define CUKE_PASSES_GPU_FOOTPRINTS_H

#include "passes/raise/Nest.h"
#include "passes/raise/RaiseLoops.h"

namespace cuke::passes {

/// Whether \p Access is to a local of \p Root, of which each thread or block
/// has its own.
bool isPrivate(const Op &Access, const Op &Root);

/// The pointer to the whole object that holds \p Address, if known.
Value *objectHolding(const Function &F, Value *Address);
/// The offsets from its base between which such an object lies.
std::pair<Value *, Value *> buildLimits(Builder &B, Value *Object);

/// Bounds on what some accesses through one base touch, as i64 offsets from it.
struct BuiltHull {
  /// Unless this holds, the bounds mean nothing.
  Value *Known, *Low, *High;
};

/// Builds, ahead of the nest, the bounds of \p Accesses if all have them.
std::optional<BuiltHull> buildHull(Nest &Analysis, Builder &B,
                                   llvm::ArrayRef<const Access *> Accesses);

/// Puts a `need` ahead of the nest for the bytes that the host can work out,
/// and gives the accesses for which it cannot.
///
///   generate i < n: y[2 * i] = x[i]   =>   need x, 0, 4, (4, n) reads
///                                          need y, 0, 4, (8, n) writes
///
/// No need covers a page that the nest would not touch, unless a vector, a span
/// or a variable vouches for it.
llvm::SmallVector<const Access *> declareFootprints(Nest &Analysis,
                                                    const DeviceChecks &Checks);

} // namespace cuke::passes

#endif
