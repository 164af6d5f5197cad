// TransR for a batch of knowledge-graph triples: (E[h] - E[t])^T Proj[r] + R[r].
// RUN: %right_on_sim
// RUN: %grouped_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <vector>

[[cuke::kernel]] void transr(int batch, int dim, const float *E, const float *R,
                             const float *Proj, const int *h, const int *t,
                             const int *r, float *out) {
  for (int b = 0; b < batch; ++b)
    for (int j = 0; j < dim; ++j) {
      float sum = 0;
      for (int i = 0; i < dim; ++i)
        sum += (E[h[b] * dim + i] - E[t[b] * dim + i]) *
               Proj[(r[b] * dim + i) * dim + j];
      out[b * dim + j] = sum + R[r[b] * dim + j];
    }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int batch = bench.size("batch", 203, 4096, 16'384),
            dim = bench.size("dim", 45, 256, 256),
            entities = bench.size("entities", 503, 50'000, 50'000),
            relations = bench.size("relations", 7, 50, 50);
  random_numbers random;
  const auto E = random.reals(entities * dim),
             R = random.reals(relations * dim),
             Proj = random.reals(relations * dim * dim, -0.125, 0.125);
  const auto h = random.indices(batch, entities),
             t = random.indices(batch, entities),
             r = random.indices(batch, relations);
  std::vector<float> out(batch * dim);
  bench.run(transr, batch, dim, E, R, Proj, h, t, r, out);
  bench.report({.bytes = 4.0 * (batch * (3 * dim + 3) + R.size() + Proj.size()),
                .flops = 2.0 * batch * dim * dim},
               out);
}
