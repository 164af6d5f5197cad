#include "runtime/device/Platform.h"

#include "runtime/device/DriverLibrary.h"

namespace cuke::runtime::device {

Platform &platform() {
  return usesOpenCl() ? openClPlatform() : cudaPlatform();
}

} // namespace cuke::runtime::device
