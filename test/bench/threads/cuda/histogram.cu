#include "peer.h"

constexpr unsigned bins = 256, bytes_per_block = 32 * bins;

__global__ void histogram(unsigned n, const unsigned char *bytes,
                          unsigned *counts) {
  __shared__ unsigned own[bins];
  const unsigned me = threadIdx.x, stride = gridDim.x * bins;
  own[me] = 0;
  __syncthreads();
  for (unsigned i = blockIdx.x * bins + me; i < n; i += stride)
    atomicAdd(&own[bytes[i]], 1);
  __syncthreads();
  atomicAdd(&counts[me], own[me]);
}

int main(int argc, char **argv) {
  peer<unsigned> bench(argc, argv);
  const unsigned n = bench.length<unsigned char>(0);
  const unsigned char *bytes = bench.input<unsigned char>(0);
  unsigned *counts = bench.input<unsigned>(1);
  const unsigned blocks = (n + bytes_per_block - 1) / bytes_per_block;
  bench.run(counts, [&] { histogram<<<blocks, bins>>>(n, bytes, counts); });
}
