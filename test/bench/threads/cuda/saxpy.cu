#include "peer.h"

__global__ void saxpy(int n, float a, const float *x, float *y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = a * x[i] + y[i];
}

int main(int argc, char **argv) {
  peer<float> bench(argc, argv);
  const int n = bench.scalar<int>(0);
  const float a = bench.scalar<float>(1), *x = bench.input<float>(2);
  float *y = bench.input<float>(3);
  bench.run(y, [&] { saxpy<<<(n + 255) / 256, 256>>>(n, a, x, y); });
}
