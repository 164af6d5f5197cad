/// cuke-devices: lists the devices that CUKE_OPENCL_DEVICE can name.
#include "runtime/opencl/Device.h"
#include <cstdio>

int main(int Argc, char **) {
  using namespace cuke::runtime;
  if (Argc > 1) {
    std::fputs("usage: cuke-devices\n"
               "Lists the devices that CUKE_OPENCL_DEVICE can name.\n",
               stderr);
    return 2;
  }
  try {
    std::puts(opencl::describe(opencl::listDevices()).c_str());
    return 0;
  } catch (const device::Fault &Cause) {
    std::fprintf(stderr, "cuke-devices: error: cannot %s: %s\n", Cause.Action,
                 opencl::describe(Cause.Code).first);
    if (Cause.Detail)
      std::fprintf(stderr, "%s\n", Cause.Detail);
    return 1;
  }
}
