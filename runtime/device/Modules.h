#ifndef CUKE_RUNTIME_DEVICE_MODULES_H
#define CUKE_RUNTIME_DEVICE_MODULES_H

#include "runtime/device/Gpu.h"

namespace cuke::runtime::device {

/// Whether \p Module was built for the driver in use, be that CUDA's or sim.
bool hasTarget(const cuke_rt_module &Module);

/// The newest cubin, or PTX, that \p Architecture can run. Null if none.
const cuke_rt_image *bestImage(const cuke_rt_image *Images,
                               unsigned Architecture, bool IsPtx);

/// Loads \p Module into \p On, which is current, the first time.
cuda::Function findFunction(cuke_rt_module &Module, const Gpu &On,
                            const char *Name);

} // namespace cuke::runtime::device

#endif
