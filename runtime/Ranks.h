/// How the ranks of an MPI job on one host share it out. All that this needs is
/// in the launcher's environment variables, so cuke links no MPI.
#ifndef CUKE_RUNTIME_RANKS_H
#define CUKE_RUNTIME_RANKS_H

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <sched.h>
#include <unistd.h>

namespace cuke::runtime {

/// A process's place among the ranks on its host.
struct LocalRank {
  int Index = 0, Count = 1;

  /// The first and only one, outside such a job.
  static LocalRank ofThisProcess() {
    // Open MPI's, those of MPICH and Intel MPI, and MVAPICH's.
    static constexpr const char *Variables[][2] = {
        {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
        {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
        {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"}};
    for (const auto &Names : Variables)
      if (const LocalRank Own{numberIn(Names[0]), numberIn(Names[1])};
          0 <= Own.Index && Own.Index < Own.Count)
        return Own;
    return {};
  }

  /// Its part of \p Processors, and at least one.
  int shareOf(int Processors) const {
    return std::max(Processors / Count + (Index < Processors % Count), 1);
  }

  /// Which of \p Devices it takes.
  int choiceAmong(int Devices) const { return Index % Devices; }

private:
  /// Negative unless the variable holds just a number.
  static int numberIn(const char *Variable) {
    const char *Text = std::getenv(Variable);
    if (!Text)
      return -1;
    const char *End = Text + std::strlen(Text);
    int Number = -1;
    return std::from_chars(Text, End, Number).ptr == End ? Number : -1;
  }
};

/// The most threads that this process should use. It may change errno.
inline int threadLimitOfRank() {
  const LocalRank Own = LocalRank::ofThisProcess();
  // A rank may be bound to some processors, but its launcher has all the job's.
  cpu_set_t Ranks, Launchers;
  if (Own.Count == 1 || std::getenv("OMP_NUM_THREADS") ||
      sched_getaffinity(0, sizeof Ranks, &Ranks) != 0)
    return INT_MAX;
  if (sched_getaffinity(getppid(), sizeof Launchers, &Launchers) == 0)
    CPU_OR(&Ranks, &Ranks, &Launchers);
  return Own.shareOf(CPU_COUNT(&Ranks));
}

} // namespace cuke::runtime

#endif
