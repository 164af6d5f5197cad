#ifndef CUKE_PASSES_GPU_INSPECTORS_H
#define CUKE_PASSES_GPU_INSPECTORS_H

#include "passes/gpu/DistinctBases.h"
#include "passes/gpu/Footprints.h"

namespace cuke::passes {

/// Puts inspectors ahead of the nest: copies of it that compute no more than
/// where \p Unknown go. They run on the device, where the indices may well be.
///
///   generate i: y[i] = x[at[i]]   =>   reach x reads
///                                      generate i: touch 4 * at[i], ... + 4
///                                      generate i: y[i] = x[at[i]]
///
/// An inspector reads only what a `need` or an earlier one has covered. Fails
/// where an address depends on what the nest stores, or on the same access.
std::optional<Obstacle> addInspectors(Nest &Analysis,
                                      llvm::ArrayRef<const Access *> Unknown,
                                      const DeviceChecks &Checks,
                                      DistinctBases &Distinct);

/// Whether \p Loop, or the launch that holds it, is an inspector.
inline bool isInspector(Op &Loop) { return holds(Loop, OpKind::Touch); }

} // namespace cuke::passes

#endif
