// Heat on a plate whose rows are dealt to ranks. Before each step, neighbours
// exchange the rows along their border.
//
//   export OMPI_CXX=clang++-19
//   mpicxx -std=c++20 -O2 -fplugin=libcuke.so halo.cpp -lcuke_rt
//
//   mpirun -n 4 ./a.out
#include "world.h"
#include <bit>
#include <cstdio>
#include <vector>

// Rows 0 and rows + 1 are the halo. Strict, so that no bit depends on the
// ranks.
[[cuke::kernel, cuke::strict]] void step(int rows, int columns,
                                         const float *now, float *next) {
  for (int i = 1; i <= rows; ++i)
    for (int j = 1; j < columns - 1; ++j) {
      const int at = i * columns + j;
      const float around =
          now[at - columns] + now[at - 1] + now[at + 1] + now[at + columns];
      next[at] = now[at] + 0.2F * (around - 4 * now[at]);
    }
}

static void exchange(const world &job, int rows, int columns, float *plate) {
  const int above = job.rank > 0 ? job.rank - 1 : MPI_PROC_NULL;
  const int below = job.rank + 1 < job.size ? job.rank + 1 : MPI_PROC_NULL;
  const auto pass = [&](int row, int to, int halo, int from) {
    MPI_Sendrecv(plate + row * columns, columns, MPI_FLOAT, to, 0,
                 plate + halo * columns, columns, MPI_FLOAT, from, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  };
  pass(1, above, rows + 1, below);
  pass(rows, below, 0, above);
}

int main() {
  const world job;
  constexpr int all_rows = 1023, columns = 515, steps = 10;
  const int rows = job.count(all_rows), start = job.first(all_rows) * columns;
  std::vector<float> now((rows + 2) * columns);
  for (unsigned at = 0; at < now.size(); ++at)
    now[at] = static_cast<float>(noise(start + at) % 100);
  std::vector<float> next = now;
  for (int time = 0; time < steps; ++time) {
    exchange(job, rows, columns, now.data());
    step(rows, columns, now.data(), next.data());
    now.swap(next);
  }

  unsigned own = 0, checksum = 0;
  for (int at = columns; at < (rows + 1) * columns; ++at)
    own += std::bit_cast<unsigned>(now[at]) * (2 * noise(start + at) + 1);
  MPI_Reduce(&own, &checksum, 1, MPI_UNSIGNED, MPI_SUM, 0, MPI_COMM_WORLD);
  if (job.rank == 0)
    std::printf("checksum %08x\n", checksum);
}
