#ifndef CUKE_RUNTIME_SIM_MEMORY_H
#define CUKE_RUNTIME_SIM_MEMORY_H

#include "runtime/sim/Errors.h"
#include <map>
#include <memory>
#include <span>

namespace cuke::runtime::sim {

/// In every byte that nothing has written: a NaN, or -1.
inline constexpr char Poison = '\xff';

/// Pages of their own, between two that cannot be touched.
class GuardedPages {
public:
  explicit GuardedPages(size_t AtLeast);
  GuardedPages(const GuardedPages &) = delete;
  GuardedPages &operator=(const GuardedPages &) = delete;
  ~GuardedPages();

  std::span<char> bytes() const { return Usable; }
  void setAccessible(bool Accessible) const;

private:
  std::span<char> Usable;
};

/// What the simulated driver has allocated.
class Memory {
public:
  enum Kind { Device, Managed, Pinned };
  struct Allocation {
    Allocation(size_t Size, Kind Is);

    GuardedPages Pages;
    /// As close to the end of its pages as alignment lets it be.
    std::span<char> Bytes;
    Kind Is;
  };

  explicit Memory(unsigned long long Capacity) : Capacity(Capacity) {}

  char *allocate(size_t Size, Kind Is);
  void free(const char *Start);
  void freeAll();
  /// The allocation that holds all \p Size bytes from \p Start, if any.
  const Allocation *find(const void *Start, size_t Size = 1) const;
  /// Unless it is open, host code that touches device memory crashes, as it
  /// would with a GPU.
  void openDevice() { setDeviceOpen(true); }
  void closeDevice();

  unsigned long long PeakBytes = 0;

private:
  void setDeviceOpen(bool Open);

  std::map<const char *, std::unique_ptr<Allocation>> ByStart;
  unsigned long long Capacity, UsedBytes = 0, Closings = 0;
  bool IsOpen = false;
};

} // namespace cuke::runtime::sim

#endif
