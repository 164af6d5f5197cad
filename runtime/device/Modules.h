#ifndef CUKE_RUNTIME_DEVICE_MODULES_H
#define CUKE_RUNTIME_DEVICE_MODULES_H

#include "runtime/device/Gpu.h"

namespace cuke::runtime::device {

/// Loads \p Module into \p On, which is current, the first time. Null if the
/// host is to run the nest.
Function findFunction(cuke_rt_module &Module, const Gpu &On,
                      const cuke_rt_kernel &Kernel);

} // namespace cuke::runtime::device

#endif
