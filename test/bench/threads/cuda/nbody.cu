#include "peer.h"

constexpr unsigned threads = 256;
constexpr float softening = 0.01F;

__global__ void nbody(unsigned n, const float4 *bodies, float4 *accelerations) {
  __shared__ float4 tile[threads];
  const unsigned me = threadIdx.x, i = blockIdx.x * threads + me;
  const float4 own = i < n ? bodies[i] : float4{};
  float ax = 0, ay = 0, az = 0;
  for (unsigned first = 0; first < n; first += threads) {
    tile[me] = first + me < n ? bodies[first + me] : float4{};
    __syncthreads();
    for (unsigned k = 0; k < threads; ++k) {
      const float4 other = tile[k];
      const float dx = other.x - own.x, dy = other.y - own.y,
                  dz = other.z - own.z;
      const float squared = dx * dx + dy * dy + dz * dz + softening;
      const float pull = other.w / (squared * sqrtf(squared));
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    __syncthreads();
  }
  if (i < n)
    accelerations[i] = float4{ax, ay, az, 0};
}

int main(int argc, char **argv) {
  peer<float> bench(argc, argv);
  const unsigned n = bench.length<float>(0) / 4;
  const float *in = bench.input<float>(0);
  float *out = bench.output();
  bench.run(out, [&] {
    nbody<<<(n + threads - 1) / threads, threads>>>(
        n, reinterpret_cast<const float4 *>(in),
        reinterpret_cast<float4 *>(out));
  });
}
