#ifndef CUKE_RUNTIME_DEVICE_DRIVER_H
#define CUKE_RUNTIME_DEVICE_DRIVER_H

#include "runtime/device/Fault.h"
#include "runtime/device/Range.h"
#include <optional>

namespace cuke::runtime::device {

/// The driver's functions, loaded if need be. Throws a Fault without them.
const cuda::Api &driver();

/// Null unless the process has a driver already.
const cuda::Api *driverIfLoaded();

/// Device memory, managed or not, that belongs to the program.
struct Allocation {
  Range Bytes;
  /// Null for memory of a pool, which belongs to no one context.
  void *Owner;
  int Ordinal;
  bool IsManaged;
};

/// It neither loads nor starts CUDA.
std::optional<Allocation> allocationAt(Address At);

} // namespace cuke::runtime::device

#endif
