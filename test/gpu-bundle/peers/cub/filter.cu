#include "with_scratch.h"
#include <cub/device/device_select.cuh>

struct above {
  float threshold;
  __host__ __device__ bool operator()(float x) const { return x > threshold; }
};

int main(int argc, char **argv) {
  peer<float> bench(argc, argv);
  const int n = bench.scalar<int>(0);
  const float *x = bench.input<float>(1);
  const above keep{bench.scalar<float>(2)};
  float *out = bench.output();
  int *kept = nullptr;
  must(cudaMalloc(&kept, sizeof *kept));
  const auto select = [&](void *scratch, std::size_t &size) {
    return cub::DeviceSelect::If(scratch, size, x, out, kept, n, keep);
  };
  bench.run(out, with_scratch(select));
}
