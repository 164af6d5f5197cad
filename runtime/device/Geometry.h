#ifndef CUKE_RUNTIME_DEVICE_GEOMETRY_H
#define CUKE_RUNTIME_DEVICE_GEOMETRY_H

#include <cuke/device_abi.h>

namespace cuke::runtime::device {

struct Dim3 {
  long long X = 1, Y = 1, Z = 1;

  long long volume() const { return X * Y * Z; }
};

struct Hardware {
  /// How many threads its multiprocessors hold at once.
  long long ResidentThreads;
  bool IsSimulated;
  /// Without them, a team is one thread or a whole block.
  bool HasWarps = true;
  /// Each thread takes a run of a loop, so a few serve better than many.
  bool IsCpu = false;
};

struct Geometry {
  Dim3 Grid, Block;
  unsigned SharedBytes = 0;
};

/// It depends on nothing but its operands, since a reduction's rounding depends
/// on it. \p GridPercent scales the most blocks that it may have.
Geometry chooseGeometry(const cuke_rt_kernel &Kernel, Dim3 Iterations,
                        Hardware Device, int GridPercent = 100);

} // namespace cuke::runtime::device

#endif
