// What the MPI examples share: the job, and how rows are dealt to its ranks.
#ifndef CUKE_EXAMPLES_MPI_WORLD_H
#define CUKE_EXAMPLES_MPI_WORLD_H

#include <mpi.h>

struct world {
  world() {
    // cuke's threads make no calls of MPI.
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
  }
  world(const world &) = delete;
  world &operator=(const world &) = delete;
  ~world() { MPI_Finalize(); }

  // This rank has the rows from `first` on, and `count` of them.
  int first(int rows) const { return rows * rank / size; }
  int count(int rows) const { return rows * (rank + 1) / size - first(rows); }

  int rank = 0, size = 1;
};

// The same scrambled number for a place, whichever rank asks.
inline unsigned noise(unsigned place) {
  place *= 2654435761U;
  return (place ^ place >> 15) * 2246822519U >> 16;
}

#endif
