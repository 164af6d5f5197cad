// Pointers to device memory are used where they are. On sim, host code that
// touched one would crash.
// LINK: driver
// RUN: %same_on_sim
// RUN: FileCheck %s < %t.trace
//
// Without kernels, the loops run on the host, over staged copies.
// RUN: env CUKE_SIM_AS_GPU=1 CUKE_DEVICE=cpu %t | diff %t.want -
// RUN: env CUKE_SIM_AS_GPU=1 CUKE_TRACE=1 %t 2> %t.auto | diff %t.want -
// RUN: FileCheck %s < %t.auto
#include "../programs/Inputs/data.h"
#include "Inputs/driver.h"
#include <cuke/device.h>

[[cuke::kernel]] void add(int n, const int *x, int *y) {
  for (int i = 0; i < n; ++i)
    y[i] += x[i];
}

[[cuke::kernel]] int gathered_sum(int n, const int *at, const int *x) {
  int sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[at[i]];
  return sum;
}

[[cuke::kernel]] void mix(int n, int *y) {
  for (int i = 1; i < n; ++i)
    y[i] = (y[i] ^ y[i - 1]) % 1000;
}

int main() {
  start_cuda();
  const int n = 3000;
  auto on_host = numbers<int>(n);
  device_array x(numbers<int>(n)), y(numbers<int>(n));
  device_array at(numbers<int>(n, 0, n - 1));

  // CHECK: add device=sim launches=1 to_device=0 to_host=0
  add(n, x.data(), y.data());
  show("resident", y.fetch());

  // CHECK-NEXT: add device=sim launches=1 to_device=12000 to_host=0
  add(n, on_host.data(), y.data());
  // CHECK-NEXT: add device=sim launches=1 to_device=12000 to_host=12000
  add(n, y.data(), on_host.data());
  show("mixed", y.fetch(), on_host);

  // CHECK-NEXT: gathered_sum device=sim launches={{[12]}} to_device=0 to_host=0
  show("gathered", gathered_sum(n, at.data(), x.data()));

  // A sequential loop, and a failed guard, are staged to the host.
  // CHECK-NEXT: mix device=cpu {{.*}} to_host={{[1-9]}}
  mix(n, y.data());
  // CHECK-NEXT: add device=cpu {{.*}} to_host={{[1-9]}}
  add(40, x.data(), x.data() + 1);
  show("staged", x.fetch(), y.fetch());

  // CHECK-NEXT: add device=sim launches=1 to_device=0 to_host=0
  device_array managed(on_host, true);
  add(n, x.data(), managed.data());
  show("managed", managed.data()[n - 1]);

  void *stream = nullptr;
#ifdef USE_DRIVER
  must(cuStreamCreate(&stream, 1));
#endif
  const cuke::stream_scope scope(stream);
  for (int round = 0; round < 3; ++round)
    add(n, x.data(), y.data());
  show("ordered", gathered_sum(n, at.data(), y.data()));
}
