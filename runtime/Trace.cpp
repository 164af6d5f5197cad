#include "runtime/SavedErrno.h"
#include <cstdio>
#include <cstring>
#include <cuke/abi.h>
#include <iterator>
#include <sys/uio.h>
#include <unistd.h>

static iovec piece(const char *Text) {
  return {const_cast<char *>(Text), std::strlen(Text)};
}

void cuke_rt_trace_device(const char *Kernel, const char *Device,
                          unsigned long long Launches,
                          unsigned long long ToDevice,
                          unsigned long long ToHost) noexcept {
  const cuke::runtime::SavedErrno Errno;
  char Counts[128];
  std::snprintf(Counts, sizeof Counts,
                " device=%s launches=%llu to_device=%llu to_host=%llu\n",
                Device, Launches, ToDevice, ToHost);
  // One system call, so that the lines of two threads do not mix.
  const iovec Line[] = {piece("cuke: "), piece(Kernel), piece(Counts)};
  while (writev(STDERR_FILENO, Line, std::size(Line)) < 0 && errno == EINTR) {
  }
}

void cuke_rt_trace(const char *Kernel, bool RanGeneratedCode,
                   unsigned long long Launches) noexcept {
  cuke_rt_trace_device(Kernel, RanGeneratedCode ? "cpu" : "original", Launches,
                       0, 0);
}
