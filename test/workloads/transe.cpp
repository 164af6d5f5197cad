// TransE scores of a batch of knowledge-graph triples: ||E[h] - E[t] + R[r]||.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <cmath>
#include <vector>

[[cuke::kernel]] void transe(int batch, int dim, const float *E, const float *R,
                             const int *h, const int *t, const int *r,
                             float *score) {
  for (int b = 0; b < batch; ++b) {
    float sum = 0;
    for (int i = 0; i < dim; ++i) {
      float d = E[h[b] * dim + i] - E[t[b] * dim + i] + R[r[b] * dim + i];
      sum += d * d;
    }
    score[b] = std::sqrt(sum);
  }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int batch = bench.size("batch", 203, 16'384, 200'000, 1),
            dim = bench.size("dim", 77, 512, 512),
            entities = bench.size("entities", 503, 50'000, 500'000),
            relations = bench.size("relations", 7, 50, 50);
  random_numbers random;
  const auto E = random.reals(entities * dim),
             R = random.reals(relations * dim);
  const auto h = random.indices(batch, entities),
             t = random.indices(batch, entities),
             r = random.indices(batch, relations);
  std::vector<float> score(batch);
  bench.run(transe, batch, dim, E, R, h, t, r, score);
  bench.report({.bytes = 4.0 * (batch * (2 * dim + 4) + R.size()),
                .flops = 4.0 * batch * dim},
               score);
}
