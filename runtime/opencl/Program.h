#ifndef CUKE_RUNTIME_OPENCL_PROGRAM_H
#define CUKE_RUNTIME_OPENCL_PROGRAM_H

#include "runtime/opencl/Device.h"
#include <memory>
#include <mutex>

namespace cuke::runtime::opencl {

/// Compiles \p Source, or takes it from the cache on disk.
ProgramId buildProgram(ContextId In, const Device &For, const char *Source);

/// The `kernel` functions for one cuke_rt_kernel called NAME.
struct KernelSet {
  /// NAME takes a buffer and an offset for each array, eight bytes for each
  /// other argument, the scratch buffer and its address, and if the user chose
  /// the grid, dynamic shared memory.
  KernelId Main = nullptr;
  /// NAME_in_teams takes the same. If there is one, a team of `Main` is a
  /// single thread.
  KernelId InTeams = nullptr;
  /// NAME_finish merges what the groups of a reduction leave. It takes the
  /// scratch buffer and the number of groups.
  KernelId Finish = nullptr;
  /// The most threads in a group, and the local memory, that will do for all.
  size_t GroupLimit = SIZE_MAX;
  uint64_t LocalBytes = 0;
  /// A kernel holds its arguments, so one thread at a time may launch it.
  std::mutex Lock;
};

/// Null if OpenCL cannot express it. Throws a Fault if there is a kernel
/// NAME_needs_FEATURE in its place.
std::unique_ptr<KernelSet> findKernels(ProgramId In, const Device &For,
                                       const std::string &Name);

} // namespace cuke::runtime::opencl

#endif
