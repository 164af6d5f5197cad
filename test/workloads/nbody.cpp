// Gravitational accelerations from all pairs of bodies, with softening.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <cmath>
#include <vector>

[[cuke::kernel]] void nbody(int n, const float *x, const float *y,
                            const float *z, const float *mass, float *ax,
                            float *ay, float *az) {
  for (int i = 0; i < n; ++i) {
    float sum_x = 0, sum_y = 0, sum_z = 0;
    for (int j = 0; j < n; ++j) {
      float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      float r2 = dx * dx + dy * dy + dz * dz + 1e-3f;
      float pull = mass[j] / (r2 * std::sqrt(r2));
      sum_x += pull * dx;
      sum_y += pull * dy;
      sum_z += pull * dz;
    }
    ax[i] = sum_x;
    ay[i] = sum_y;
    az[i] = sum_z;
  }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int n = bench.size("n", 1009, 8000, 32'768, 0.5);
  random_numbers random;
  const auto x = random.reals(n), y = random.reals(n), z = random.reals(n),
             mass = random.reals(n, 0.5, 1.5);
  std::vector<float> ax(n), ay(n), az(n);
  bench.run(nbody, n, x, y, z, mass, ax, ay, az);
  bench.report({.bytes = 28.0 * n, .flops = 18.0 * n * n}, ax, ay, az);
}
