// Reaction and diffusion of two chemicals on a torus, by Gray and Scott's
// model.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so gray_scott.cpp -lcuke_rt
//
// The steps reuse their arrays. On a GPU, the tensors stay there from step to
// step and from call to call, until the checksum reads one.
#include "measure.h"
#include <cuke/cuke.h>

using field = cuke::tensor<float, 2>;

field laplacian(const field &a) {
  return cuke::stencil(a, cuke::border::wrap, [](auto v) {
    return v(-1, 0) + v(1, 0) + v(0, -1) + v(0, 1) - 4 * v(0, 0);
  });
}

[[cuke::kernel]] void advance(field &u, field &v, int steps) {
  constexpr float feed = 0.035F, kill = 0.06F;
  for (int step = 0; step < steps; ++step) {
    const field reaction = u * v * v;
    u = u + 0.16F * laplacian(u) - reaction + feed * (1 - u);
    v = v + 0.08F * laplacian(v) + reaction - (feed + kill) * v;
  }
}

int main() {
  field u = cuke::full(cuke::shape(384, 384), 1.0F), v(u.shape());
  const cuke::slice seed(170, 210);
  u(seed, seed) = 0.5F;
  v(seed, seed) = 0.25F;
  u.release_references(); // The slices would keep the host's copies current.
  v.release_references();
  print_time([&] { advance(u, v, 10); });
  print_checksum(v);
}
