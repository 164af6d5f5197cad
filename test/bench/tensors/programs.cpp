// The programs of the tensor benchmark, under cuke. See driver.h.
#include "driver.h"

using cuke::all;
using cuke::keep_dims;
using cuke::new_axis;

[[cuke::kernel]] vector chain(const vector &a, const vector &b,
                              const vector &c) {
  const vector affine = a * b + c;
  return maximum(affine, 0) / sqrt(a * a + b * b + 1) - 0.5F * affine;
}

[[cuke::kernel]] matrix softmax(const matrix &x) {
  const matrix weights = exp(x - cuke::max<1>(x, keep_dims));
  return weights / cuke::sum<1>(weights, keep_dims);
}

[[cuke::kernel]] matrix layer_norm(const matrix &x, const vector &gamma,
                                   const vector &beta) {
  const matrix centred = x - cuke::mean<1>(x, keep_dims);
  const matrix variance = cuke::mean<1>(centred * centred, keep_dims);
  return centred / sqrt(variance + 1e-5F) * gamma + beta;
}

[[cuke::kernel]] matrix perceptron(const matrix &x, const matrix &w1,
                                   const vector &b1, const matrix &w2,
                                   const vector &b2) {
  return matmul(maximum(matmul(x, w1) + b1, 0), w2) + b2;
}

[[cuke::kernel]] auto nearest(const matrix &points, const matrix &centres) {
  return cuke::argmin<1>(cuke::sum<2>(square(points(all, new_axis) - centres)));
}

[[cuke::kernel]] matrix stencil(const matrix &start) {
  matrix u = start;
  for (int step = 0; step < stencil_steps; ++step)
    u = cuke::stencil(u, cuke::border::constant(0.0F), [](auto v) {
      return 0.25F * (v(-1, 0) + v(1, 0) + v(0, -1) + v(0, 1));
    });
  return u;
}

[[cuke::kernel]] vector filter_sum(const vector &x) {
  return cuke::full(cuke::shape(1), sum(x[x > 0.25F]));
}

[[cuke::kernel]] cube attention(const cube &q, const cube &k, const cube &v) {
  const cube scores =
      cuke::einsum<"hid,hjd->hij">(q, k) / std::sqrt(float(q.extent(2)));
  const cube weights = exp(scores - cuke::max<2>(scores, keep_dims));
  return matmul(weights / cuke::sum<2>(weights, keep_dims), v);
}

int main(int argc, char **argv) {
  const driver bench(argc, argv);
  bench.offer("chain", chain);
  bench.offer("softmax", softmax);
  bench.offer("layer_norm", layer_norm);
  bench.offer("perceptron", perceptron);
  bench.offer("nearest", nearest);
  bench.offer("stencil", stencil);
  bench.offer("filter_sum", filter_sum);
  bench.offer("attention", attention);
}
