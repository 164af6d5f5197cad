/// Finds a region's outputs from the tables that generated code has of them.
#ifndef CUKE_RUNTIME_VERIFY_OUTPUTS_H
#define CUKE_RUNTIME_VERIFY_OUTPUTS_H

#include "runtime/rehearsal/Mapping.h"
#include <cuke/abi.h>
#include <optional>
#include <span>

namespace cuke::runtime::verify {

std::span<const cuke_rt_array> arraysOf(const cuke_rt_signature &Region);
std::span<const cuke_rt_result> resultsOf(const cuke_rt_signature &Region);

/// False, rather than a fault, if \p From cannot be read. A table names what a
/// region may use, and this call may have null or freed memory there.
bool readSafely(void *To, Addresses From);

/// Where \p Array starts now, given the address of each of the region's
/// \p Values. Zero if nowhere.
uintptr_t startOf(const cuke_rt_array &Array, const void *const *Values);

/// The elements of the tensor at \p Start, or none.
Addresses tensorAt(uintptr_t Start);

/// If the byte at \p Offset in \p Array belongs to a number of its type, the
/// offset of that number.
std::optional<long long> numberAt(const cuke_rt_array &Array, long long Offset);

} // namespace cuke::runtime::verify

#endif
