// Link prediction in a knowledge graph whose entities are dealt to ranks: for
// each (head, relation), the tail with the best TransE score.
//
//   export OMPI_CXX=clang++-19
//   mpicxx -std=c++20 -O2 -fplugin=libcuke.so sharded_scores.cpp -lcuke_rt
//
//   mpirun -n 4 ./a.out
#include "world.h"
#include <cmath>
#include <cstdio>
#include <cuke/cuke.h>
#include <vector>

using cuke::index_t;
using cuke::shape;
using matrix = cuke::tensor<float, 2>;

// A row for each query, and a column for each entity of the shard.
[[cuke::kernel]] matrix distances(const matrix &heads, const matrix &relation,
                                  const cuke::tensor<int, 1> &r,
                                  const matrix &shard) {
  return cuke::sum<2>(
      abs((heads + relation[r])(cuke::all, cuke::new_axis) - shard));
}

constexpr int entities = 4001, relations = 12, dim = 64, queries = 16;

// Sixteenths, so that each sum is exact in any order.
static matrix embeddings(int first_row, int rows) {
  return cuke::generate(shape(rows, dim), [=](index_t row, index_t k) {
    return static_cast<float>(noise((first_row + row) * dim + k) % 32) / 16 - 1;
  });
}

int main() {
  const world job;
  const int first = job.first(entities), count = job.count(entities);
  const matrix shard = embeddings(first, count),
               relation = embeddings(entities, relations);

  // Each head comes from the rank that has it.
  matrix heads(queries, dim);
  cuke::tensor<int, 1> r(queries);
  for (int q = 0; q < queries; ++q) {
    r(q) = q % relations;
    const int head = static_cast<int>(noise(q) % entities) - first;
    for (int k = 0; 0 <= head && head < count && k < dim; ++k)
      heads(q, k) = shard(head, k);
  }
  MPI_Allreduce(MPI_IN_PLACE, heads.data(), queries * dim, MPI_FLOAT, MPI_SUM,
                MPI_COMM_WORLD);

  const matrix scores = distances(heads, relation, r, shard);
  struct candidate {
    float distance = INFINITY;
    int entity = 0;
  };
  std::vector<candidate> best(queries);
  for (int q = 0; q < queries; ++q)
    for (int e = 0; e < count; ++e)
      if (scores(q, e) < best[q].distance)
        best[q] = {scores(q, e), first + e};
  MPI_Allreduce(MPI_IN_PLACE, best.data(), queries, MPI_FLOAT_INT, MPI_MINLOC,
                MPI_COMM_WORLD);
  if (job.rank == 0)
    for (const candidate &tail : best)
      std::printf("entity %d at %g\n", tail.entity, tail.distance);
}
