// RESCAL scores of a batch of knowledge-graph triples: E[h]^T Proj[r] E[t].
// RUN: %right_on_sim
// RUN: %grouped_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <vector>

[[cuke::kernel]] void rescal(int batch, int dim, const float *E,
                             const float *Proj, const int *h, const int *t,
                             const int *r, float *score) {
  for (int b = 0; b < batch; ++b) {
    float sum = 0;
    for (int i = 0; i < dim; ++i)
      for (int j = 0; j < dim; ++j)
        sum += E[h[b] * dim + i] * Proj[(r[b] * dim + i) * dim + j] *
               E[t[b] * dim + j];
    score[b] = sum;
  }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int batch = bench.size("batch", 203, 2048, 8192),
            dim = bench.size("dim", 45, 384, 384),
            entities = bench.size("entities", 503, 50'000, 50'000),
            relations = bench.size("relations", 7, 50, 50);
  random_numbers random;
  const auto E = random.reals(entities * dim),
             Proj = random.reals(relations * dim * dim);
  const auto h = random.indices(batch, entities),
             t = random.indices(batch, entities),
             r = random.indices(batch, relations);
  std::vector<float> score(batch);
  bench.run(rescal, batch, dim, E, Proj, h, t, r, score);
  bench.report({.bytes = 4.0 * (batch * (2 * dim + 4) + Proj.size()),
                .flops = 3.0 * batch * dim * dim},
               score);
}
