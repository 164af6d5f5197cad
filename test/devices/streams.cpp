// With the user's stream, a call on device memory only queues its kernels.
// GPU-BUNDLE: no, since a GPU may finish before the stream is asked.
// RUN: %sim_cxx %cuke_include -DUSE_DRIVER %s -lcuke_sim -o %t
// RUN: env CUKE_DEVICE=sim %t | FileCheck %s
#include "Inputs/driver.h"
#include <cstdio>
#include <cuke/device.h>

[[cuke::kernel]] void increment(int n, int *y) {
  for (int i = 0; i < n; ++i)
    ++y[i];
}

int main() {
#ifdef USE_DRIVER
  start_cuda();
  void *stream = nullptr;
  must(cuStreamCreate(&stream, 1));
  std::vector<int> on_host(100, 10);
  {
    device_array y(on_host);
    const cuke::stream_scope scope(stream);
    increment(100, y.data());
    // CHECK: busy 1
    std::printf("busy %d\n", cuStreamQuery(stream) != 0);
    must(cuStreamSynchronize(stream));
    increment(100, on_host.data());
    // CHECK-NEXT: 11 11 busy 0
    std::printf("%d %d busy %d\n", y.fetch()[99], on_host[99],
                cuStreamQuery(stream) != 0);
  }
  // CHECK-NEXT: restored 1
  std::printf("restored %d\n", cuke::set_stream(nullptr) == nullptr);

  // What cuke has cached goes with the context.
  must(cuDevicePrimaryCtxReset_v2(0));
  increment(100, on_host.data());
  // CHECK-NEXT: after a reset 12
  std::printf("after a reset %d\n", on_host[0]);
#endif
}
