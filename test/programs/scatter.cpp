// Updates of arrays that are too large to copy for each thread, with indices
// that repeat. No sum here is exact, so each must be made in the order written.
// RUN: %cxx -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %cuke_cxx -fplugin-arg-cuke-report %s -o %t 2>&1 | FileCheck %s
// RUN: env OMP_DYNAMIC=false OMP_NUM_THREADS=3 CUKE_TRACE=1 %t 2> %t.trace | diff %t.want -
// RUN: FileCheck %s --check-prefix=TRACE < %t.trace
// RUN: env OMP_DYNAMIC=false OMP_NUM_THREADS=8 %t | diff %t.want -
// RUN: env OMP_NUM_THREADS=1 %t | diff %t.want -
// RUN: %sim_cxx -O1 -fplugin-arg-cuke-dump-cuda=%t.cu %s -o %t.sim
// RUN: env CUKE_DEVICE=sim CUKE_TRACE=1 %t.sim 2> %t.trace | diff %t.want -
// RUN: FileCheck %s --check-prefix=SIM < %t.trace
// RUN: %if cuda %{ %nvcc -c %t.cu -o %t.cu.o %}
#include "Inputs/data.h"

// CHECK: embeddings: threaded{{.*}}by the thread that owns their place
[[cuke::kernel]] void embeddings(int count, int dim, int pitch, const int *head,
                                 const int *tail, const float *step,
                                 float *table) {
  for (int b = 0; b < count; ++b)
    for (int j = 0; j < dim; ++j) {
      table[head[b] * pitch + j] += step[b * dim + j];
      table[tail[b] * pitch + j] -= step[b * dim + j] / 3;
    }
}

// CHECK: mesh: threaded{{.*}}by the thread that owns their place
[[cuke::kernel]] void mesh(int edges, const int *from, const int *to,
                           const double *level, double *change) {
  for (int e = 0; e < edges; ++e) {
    const double flow = (level[from[e]] - level[to[e]]) / 7;
    change[from[e]] -= flow;
    change[to[e]] += flow;
  }
}

// The inner loops keep a read, or else an update, in a register.
[[cuke::kernel]] void fixed_read(int n, int m, const unsigned char *bin,
                                 const unsigned *weight, unsigned *total) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < m; ++j)
      total[bin[i * m + j] % 61] += weight[3 * i + 1];
}

[[cuke::kernel]] void fixed_update(int n, int m, const unsigned char *bin,
                                   const unsigned *weight, unsigned *total) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < m; ++j)
      total[bin[i] % 61] += weight[j] / 3;
}

// The distances of a row are found in vectors, a block at a time.
// REPORT: pair_counts: threaded{{.*}}: updates of an array
// REPORT: pair_counts: {{.*}}vectorized
[[cuke::kernel]] void pair_counts(int n, const float *x, int *counts) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < i; ++j)
      if (const float gap = x[i] - x[j]; gap * gap < 200)
        ++counts[int(gap * gap / 4) % 64];
}

int main() {
  constexpr int count = 4000, dim = 37, rows = 40'000;
  std::vector<int> head = numbers<int>(count, 0, 300),
                   tail = numbers<int>(count, 0, rows - 1);
  auto step = numbers<float>(count * dim), table = numbers<float>(rows * dim);
  // SIM: embeddings device=sim launches={{.. }}
  // TRACE: embeddings device=cpu launches={{[1-9]}}
  embeddings(count, dim, dim, head.data(), tail.data(), step.data(),
             table.data());
  show("embeddings", table);
  // The rows overlap.
  embeddings(count, dim, dim - 5, head.data(), tail.data(), step.data(),
             table.data());
  show("narrow", table);

  constexpr int edges = 60'000, nodes = 700'000;
  const auto from = numbers<int>(edges, 0, nodes - 1),
             to = numbers<int>(edges, 0, 5000);
  auto level = numbers<double>(nodes), change = level;
  // SIM: mesh device=sim launches={{.. }}
  // TRACE: mesh device=cpu launches={{[1-9]}}
  mesh(edges, from.data(), to.data(), level.data(), change.data());
  show("mesh", change);
  mesh(edges, from.data(), to.data(), level.data(), level.data());
  show("in place", level);

  const auto bin = numbers<unsigned char>(count * dim, 0, 255);
  for (const auto kernel : {fixed_read, fixed_update}) {
    auto weight = numbers<unsigned>(3 * count, 0, 9), total = weight;
    kernel(count, dim, bin.data(), weight.data(), total.data());
    kernel(count, dim, bin.data(), weight.data(), weight.data());
    show("fixed", total, weight);
  }

  std::vector<int> counts(64);
  // TRACE: pair_counts device=cpu launches={{[1-9]}}
  pair_counts(1500, step.data(), counts.data());
  show("pairs", counts);
}
