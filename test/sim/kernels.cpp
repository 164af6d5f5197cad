// sim runs CUDA source as a GPU would, and stops at what a GPU leaves undefined.
// RUN: %cxx %cuke_include -I%S/../.. %s %cuke_link -lcuke_sim -o %t
// RUN: %t 2>&1 | FileCheck %s
// RUN: %t barrier 2>&1 | FileCheck %s --check-prefix=BARRIER
// RUN: %t mask 2>&1 | FileCheck %s --check-prefix=MASK
// RUN: not --crash %t host
// RUN: not --crash %t overrun
#include "runtime/include/cuke/device_abi.h"

#include "runtime/sim/embedded/begin.h"

__global__ void reverse(int *x) {
  __shared__ int tile[64];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void sum_warps(int *x) {
  int sum = x[threadIdx.x];
  for (unsigned away = 16; away > 0; away /= 2)
    sum += __shfl_xor_sync(~0u, sum, away);
  x[threadIdx.x] = sum;
}

__global__ void arrive(int *x) {
  x[1 + atomicAdd(x, 1) % 63] = int(threadIdx.x);
}

__global__ void read_unset(int *x) {
  __shared__ int tile[64];
  x[threadIdx.x] = tile[threadIdx.x];
  tile[threadIdx.x] = 1;
}

__global__ void barrier(int *x) {
  if (int(threadIdx.x) < x[5]) // NOLINT(bugprone-branch-clone)
    // BARRIER: cuke: sim: barrier, line {{.*}}: other threads wait at the
    __syncthreads();
  else
    __syncthreads();
}

__global__ void mask(int *x) {
  // MASK: cuke: sim: mask, line [[@LINE+1]], block (0, 0, 0), thread
  x[threadIdx.x] = __shfl_sync(1u, 1, 0);
}

__global__ void overrun(int *x) { x[threadIdx.x + 1] = 0; }

#include "runtime/sim/embedded/end.h"

#define USE_DRIVER
#include "test/devices/Inputs/driver.h"
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <string>

extern "C" {
int cuModuleLoadData(void **module, const void *image);
int cuModuleGetFunction(void **function, void *module, const char *name);
int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y,
                   unsigned grid_z, unsigned block_x, unsigned block_y,
                   unsigned block_z, unsigned shared, void *stream,
                   void **arguments, void **extra);
}

#define ENTRY(name) __cuke::sim::table_entry<__cuke::sim::name>(#name)
static const cuke_rt_sim_kernel kernels[] = {
    ENTRY(reverse), ENTRY(sum_warps), ENTRY(arrive),  ENTRY(read_unset),
    ENTRY(barrier), ENTRY(mask),      ENTRY(overrun), {}};

// Runs on the numbers from 0 to 63.
static std::vector<int> run(const char *name, unsigned grid_y = 1,
                            unsigned block_x = 64) {
  std::vector<int> values(64);
  std::iota(values.begin(), values.end(), 0);
  device_array x(values);
  void *module = nullptr, *function = nullptr, *first = x.data();
  void *arguments[] = {static_cast<void *>(&first)};
  must(cuModuleLoadData(&module, kernels));
  must(cuModuleGetFunction(&function, module, name));
  if (const int error = cuLaunchKernel(function, 1, grid_y, 1, block_x, 1, 1, 0,
                                       nullptr, arguments, nullptr))
    return {error};
  if (const int error = cuCtxSynchronize()) {
    // BARRIER-NEXT: error 719
    // MASK-NEXT: error 719
    std::printf("error %d\n", error);
    std::exit(0);
  }
  return x.fetch();
}

int main(int argc, char **argv) {
  start_cuda();
  void *memory = nullptr;
  must(cuMemAlloc_v2(&memory, sizeof(int)));
  if (argc > 1)
    return argv[1] == std::string("host") ? *static_cast<int *>(memory)
                                          : run(argv[1])[0];

  int unset = 0;
  must(cuMemcpyDtoH_v2(&unset, memory, sizeof unset));
  // CHECK: unset -1 -1
  std::printf("unset %d %d\n", unset, run("read_unset", 2)[9]);
  // CHECK-NEXT: reversed 63 0
  std::printf("reversed %d %d\n", run("reverse")[0], run("reverse")[63]);
  // CHECK-NEXT: sums 496 1520
  std::printf("sums %d %d\n", run("sum_warps")[3], run("sum_warps")[40]);
  const std::vector<int> order = run("arrive");
  // CHECK-NEXT: 64 arrived, in order 0
  std::printf("%d arrived, in order %d\n", order[0],
              std::is_sorted(order.begin() + 2, order.end()));
  // CHECK-NEXT: past the limits 1 1
  std::printf("past the limits %d %d\n", run("reverse", 65536)[0],
              run("reverse", 1, 1025)[0]);
}
