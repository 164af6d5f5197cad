// Any text is refused, or gives subscripts in which each letter has a place.
#include <algorithm>
#include <cassert>
#include <cuke/tensor/einsum.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *bytes, std::size_t size) {
  using cuke_detail::subscripts;
  char text[400] = {};
  std::copy_n(bytes, std::min(size, sizeof text - 1), text);
  const subscripts parsed(text);
  if (parsed.fault != subscripts::fine)
    return 0;
  assert(parsed.outer <= parsed.letters);
  for (int label = 0; label < parsed.letters; ++label)
    assert(parsed.first_use(label) / subscripts::most < parsed.operands);
  return 0;
}
