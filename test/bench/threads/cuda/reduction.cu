#include "peer.h"

constexpr unsigned threads = 256;

__global__ void reduction(unsigned n, const int *x, int *sum) {
  __shared__ int parts[threads];
  const unsigned me = threadIdx.x, i = blockIdx.x * 2 * threads + me;
  parts[me] = (i < n ? x[i] : 0) + (i + threads < n ? x[i + threads] : 0);
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (me < half)
      parts[me] += parts[me + half];
  }
  if (me == 0)
    atomicAdd(sum, parts[0]);
}

int main(int argc, char **argv) {
  peer<int> bench(argc, argv);
  const unsigned n = bench.length<int>(0),
                 blocks = (n + 2 * threads - 1) / (2 * threads);
  const int *x = bench.input<int>(0);
  int *sum = bench.output();
  bench.run(sum, [&] {
    must(cudaMemsetAsync(sum, 0, sizeof(int)));
    reduction<<<blocks, threads>>>(n, x, sum);
    // The example returns its sum, also where its array is resident.
    int returned = 0;
    must(cudaMemcpy(&returned, sum, sizeof(int), cudaMemcpyDeviceToHost));
  });
}
