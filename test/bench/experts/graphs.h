/// Experts' forms of the workloads on graphs.
#ifndef CUKE_TEST_BENCH_EXPERTS_GRAPHS_H
#define CUKE_TEST_BENCH_EXPERTS_GRAPHS_H

#include <algorithm>
#include <cblas.h>
#include <span>
#include <vector>

namespace expert {

// Sorts a batch by relation, and multiplies each group's rows by its matrix.
// `gather(b, row)` makes a triple's row, and `finish(b, row)` takes its product.
inline void by_relation(int batch, long dim, const float *matrices,
                        const int *r, auto gather, auto finish) {
  std::vector<std::vector<int>> groups;
  for (int b = 0; b < batch; ++b) {
    groups.resize(std::max<std::size_t>(groups.size(), r[b] + 1));
    groups[r[b]].push_back(b);
  }
#pragma omp parallel for schedule(dynamic)
  for (std::size_t relation = 0; relation < groups.size(); ++relation) {
    const std::vector<int> &group = groups[relation];
    thread_local std::vector<float> rows;
    rows.resize(2 * group.size() * dim);
    float *const products = rows.data() + group.size() * dim;
    for (std::size_t k = 0; k < group.size(); ++k)
      gather(group[k], rows.data() + k * dim);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, int(group.size()),
                int(dim), int(dim), 1, rows.data(), int(dim),
                matrices + relation * dim * dim, int(dim), 0, products,
                int(dim));
    for (std::size_t k = 0; k < group.size(); ++k)
      finish(group[k], products + k * dim);
  }
}

inline void transr(int batch, int dim, const float *E, const float *R,
                   const float *Proj, const int *h, const int *t, const int *r,
                   float *out) {
  const long pitch = dim;
  by_relation(
      batch, dim, Proj, r,
      [=](int b, float *row) {
#pragma omp simd
        for (int i = 0; i < dim; ++i)
          row[i] = E[h[b] * pitch + i] - E[t[b] * pitch + i];
      },
      [=](int b, const float *product) {
#pragma omp simd
        for (int j = 0; j < dim; ++j)
          out[b * pitch + j] = product[j] + R[r[b] * pitch + j];
      });
}

inline void rescal(int batch, int dim, const float *E, const float *Proj,
                   const int *h, const int *t, const int *r, float *score) {
  const long pitch = dim;
  by_relation(
      batch, dim, Proj, r,
      [=](int b, float *row) { cblas_scopy(dim, E + h[b] * pitch, 1, row, 1); },
      [=](int b, const float *product) {
        score[b] = cblas_sdot(dim, product, 1, E + t[b] * pitch, 1);
      });
}

// A merge with no branch but the loop's.
inline long triangles(int nodes, std::span<const int> start,
                      std::span<const int> to) {
  long found = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : found)
  for (int a = 0; a < nodes; ++a)
    for (int edge = start[a]; edge < start[a + 1]; ++edge) {
      const int *x = to.data() + edge + 1, *const x_end =
                                               to.data() + start[a + 1];
      const int *y = to.data() + start[to[edge]], *const y_end =
                                                      to.data() +
                                                      start[to[edge] + 1];
      while (x < x_end && y < y_end) {
        const int left = *x, right = *y;
        found += left == right;
        x += left <= right;
        y += right <= left;
      }
    }
  return found;
}

} // namespace expert

#endif
