// Any text is refused, or gives a schedule that prints and parses back the same.
#include "ir/Schedule.h"
#include <cassert>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  using namespace cuke::ir;
  auto schedule = llvm::expectedToOptional(parseSchedule({bytes, size}));
  if (!schedule)
    return 0;
  const std::string text = spellingOf(*schedule);
  assert(spellingOf(llvm::cantFail(parseSchedule(text))) == text);
  llvm::consumeError(resolveNames(*schedule, {"i#1", "j", "k", "i#2"}));
  return 0;
}
