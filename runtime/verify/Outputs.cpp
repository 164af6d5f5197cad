#include "runtime/verify/Outputs.h"

#include "runtime/SavedErrno.h"
#include "runtime/Tensors.h"
#include <cstring>
#include <sys/uio.h>
#include <unistd.h>

namespace cuke::runtime::verify {

template <typename Row>
static std::span<const Row> untilUnnamed(const Row *Rows) {
  const Row *End = Rows;
  while (End->name)
    ++End;
  return {Rows, End};
}

std::span<const cuke_rt_array> arraysOf(const cuke_rt_signature &Region) {
  return untilUnnamed(Region.effects->arrays);
}

std::span<const cuke_rt_result> resultsOf(const cuke_rt_signature &Region) {
  return untilUnnamed(Region.results);
}

bool readSafely(void *To, Addresses From) {
  const SavedErrno Errno;
  const iovec Here = {To, From.size()}, There = {From.bytes(), From.size()};
  return process_vm_readv(getpid(), &Here, 1, &There, 1, 0) ==
         static_cast<ssize_t>(From.size());
}

uintptr_t startOf(const cuke_rt_array &Array, const void *const *Values) {
  if (Array.value < 0 || !Values[Array.value])
    return 0;
  uintptr_t Start = 0;
  std::memcpy(&Start, Values[Array.value], sizeof Start);
  for (const long long Step : std::span(Array.steps, Array.step_count))
    if (!readSafely(&Start, {Start + Step, Start + Step + sizeof Start}))
      return 0;
  return Start;
}

Addresses tensorAt(uintptr_t Start) {
  TensorBlock Header;
  if (!Start || !readSafely(&Header, {Start - sizeof Header, Start}))
    return {};
  return {Start, Start + Header.bytes};
}

std::optional<long long> numberAt(const cuke_rt_array &Array,
                                  long long Offset) {
  long long Within = Offset - Array.offset;
  if (Array.period)
    Within = (Within % Array.period + Array.period) % Array.period;
  if (Within < 0 || Within >= Array.width)
    return std::nullopt;
  return Offset - Within % Array.type.bytes;
}

} // namespace cuke::runtime::verify
