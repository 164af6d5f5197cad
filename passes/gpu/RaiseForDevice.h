#ifndef CUKE_PASSES_GPU_RAISEFORDEVICE_H
#define CUKE_PASSES_GPU_RAISEFORDEVICE_H

#include "passes/raise/RaiseLoops.h"

namespace cuke::passes {

/// Readies the raised nest \p Root, which a `try` holds or will hold, for a
/// device: skips it if it is empty, checks what a device assumes, and says what
/// memory it needs. If that cannot be done, what is left is fit only to erase.
///
/// Afterwards, an access of the nest is aligned unless it is `may_alias`.
std::optional<Obstacle> offload(ir::Function &F, ir::Op &Root,
                                const DeviceChecks &Checks);

/// The same, without looking for contractions in it.
std::optional<Obstacle> offloadNest(ir::Function &F, ir::Op &Root,
                                    const DeviceChecks &Checks);

/// raiseLoops, for only the nests that a device can run. Each gets `need`s and
/// inspectors, and a sequential copy to fall back on.
void raiseForDevice(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
