// Ranks on one host have one thread for each processor between them.
// REQUIRES: mpi
// RUN: %cxx %cuke_include %s %cuke_link -o %t && CORES=$(nproc)
// DEFINE: %{total} = awk '{ threads += $1 } END { print threads }'
// DEFINE: %{unbound} = %mpirun --bind-to none
// RUN: %{unbound} -n 1 %t | grep -x $CORES
// RUN: %{unbound} -n 2 %t | %{total} | grep -x $((CORES < 2 ? 2 : CORES))
// RUN: %{unbound} -n 3 %t | %{total} | grep -x $((CORES < 3 ? 3 : CORES))

// The user has the last word.
// RUN: %{unbound} -n 2 -x OMP_NUM_THREADS=5 %t | %{total} | grep -x 10

// Other launchers have other variables, and nonsense in them means no job.
// RUN: env MPI_LOCALRANKID=1 MPI_LOCALNRANKS=$((CORES + 1)) %t | grep -x 1
// RUN: env MPI_LOCALRANKID=0 MPI_LOCALNRANKS=0 %t | grep -x $CORES
// RUN: env MPI_LOCALRANKID=1x MPI_LOCALNRANKS=99 %t | grep -x $CORES
#include <cstdio>
#include <cuke/abi.h>
#include <filesystem>

int main() {
  cuke_rt_parallel([](const void *, long long) { return true; }, nullptr, 4096);
  const std::filesystem::directory_iterator threads("/proc/self/task");
  std::printf("%td\n", std::distance(threads, {}));
}
