#include "with_scratch.h"
#include <cub/device/device_histogram.cuh>
#include <thrust/iterator/transform_iterator.h>

// CUB would drop the samples that are out of range, so it is given their bins.
struct bin_of {
  float low, high;
  int bins;
  __host__ __device__ int operator()(float x) const {
    const int bin = int((x - low) / (high - low) * bins);
    return bin < 0 ? 0 : bin < bins ? bin : bins - 1;
  }
};

int main(int argc, char **argv) {
  peer<int> bench(argc, argv);
  const int n = bench.scalar<int>(0), bins = bench.scalar<int>(4);
  const auto samples = thrust::make_transform_iterator(
      bench.input<float>(1),
      bin_of{bench.scalar<float>(2), bench.scalar<float>(3), bins});
  int *counts = bench.output();
  const auto count = [&](void *scratch, std::size_t &size) {
    return cub::DeviceHistogram::HistogramEven(scratch, size, samples, counts,
                                               bins + 1, 0, bins, n);
  };
  bench.run(counts, with_scratch(count));
}
