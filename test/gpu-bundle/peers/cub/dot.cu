#include "with_scratch.h"
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

struct product_at {
  const double *x, *y;
  __host__ __device__ double operator()(int i) const { return x[i] * y[i]; }
};

int main(int argc, char **argv) {
  peer<double> bench(argc, argv);
  const int n = bench.scalar<int>(0);
  const auto products = thrust::make_transform_iterator(
      thrust::make_counting_iterator(0),
      product_at{bench.input<double>(1), bench.input<double>(2)});
  double *sum = bench.output();
  const auto reduce = [&](void *scratch, std::size_t &size) {
    return cub::DeviceReduce::Sum(scratch, size, products, sum, n);
  };
  bench.run(sum, with_scratch(reduce));
}
