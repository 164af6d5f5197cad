#include "runtime/opencl/Device.h"
#include <cstdio>
#include <cstdlib>

int main() {
  std::printf("rank %s: %s\n", std::getenv("OMPI_COMM_WORLD_LOCAL_RANK"),
              cuke::runtime::opencl::chooseDevice(false).Name.c_str());
}
