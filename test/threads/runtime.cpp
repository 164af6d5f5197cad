// Launches use the streams, pools, resident tensors and logs that loops use.
// RUN: %right_everywhere
// RUN: FileCheck %s --check-prefix=TRACE < %t.sim.trace
// RUN: FileCheck %s --check-prefix=CUDA < %t.cu
//
// RUN: %sim_cxx -O1 %cuke_include -DUSE_DRIVER -fplugin-arg-cuke-report %s -lcuke_sim -o %t.driver 2> %t.report
// RUN: FileCheck %s --check-prefix=REPORT < %t.report
// The calls together need far more memory than this.
// RUN: env CUKE_DEVICE=sim CUKE_SIM_MEMORY=8000000 %t.driver | diff %t.want -
#include "../devices/Inputs/driver.h"
#include "Inputs/check.h"
#include <cuke/device.h>

// REPORT: reverse_pairs
// CUDA: __global__
// CUDA: __shared__
// CUDA: __syncthreads
[[cuke::kernel]] void reverse_pairs(int n, int *x) {
  launch(grid{n / 2, 2}, [&](thread t) {
    auto pair = t.shared<int, 2>();
    pair[t.thread_idx.x] = x[t.global_x()];
    t.sync();
    x[t.global_x()] = pair[1 - t.thread_idx.x];
  });
}

[[cuke::kernel]] void increment(cuke::tensor<int, 1> &x) {
  launch(grid{2, 32}, [&](thread t) {
    for (cuke::index_t i = t.global_x(); i < x.size(); i += 64)
      ++x(i);
  });
}

void check_stream() {
  start_cuda();
  void *stream = nullptr;
#ifdef USE_DRIVER
  must(cuStreamCreate(&stream, 1));
#endif
  const auto x = numbers(100);
  device_array y(x);
  const cuke::stream_scope scope(stream);
  // TRACE: reverse_pairs device=sim launches=1 to_device=400 to_host=400
  reverse_pairs(100, y.data());
#ifdef USE_DRIVER
  if (cuStreamQuery(stream) == 0)
    expect("the call only queues its kernel", false);
  must(cuStreamSynchronize(stream));
#endif
  expect("on a stream", y.fetch(), [&](int i) { return x[i ^ 1]; });
}

int main() {
  check_stream();

  cuke::tensor<int, 1> x(1000);
  // TRACE-NEXT:    increment device=sim launches=1 to_device=4000 to_host=0
  // TRACE-COUNT-2: increment device=sim launches=1 to_device=0 to_host=0
  for (int call = 0; call < 3; ++call)
    increment(x);
  expect("resident", x, [](int) { return 3; });

  long sum = 0;
  for (int call = 0; call < 40; ++call) {
    cuke::tensor<int, 1> fresh(100'000 + call);
    increment(fresh);
    sum += cuke::sum(fresh);
  }
  expect("pooled", sum == 40 * 100'000 + 780);
}
