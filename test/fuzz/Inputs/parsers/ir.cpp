// Any text is refused, or gives functions that print and parse back the same.
#include "ir/Parser.h"
#include "ir/Printer.h"
#include "ir/Verifier.h"
#include <cassert>

static std::string text_of(const cuke::ir::Function &function) {
  std::string text;
  llvm::raw_string_ostream out(text);
  cuke::ir::print(function, out);
  return text;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  const auto functions =
      llvm::expectedToOptional(cuke::ir::parse({bytes, size}, "input"));
  if (!functions)
    return 0;
  for (const auto &function : *functions) {
    if (llvm::errorToBool(cuke::ir::verify(*function)))
      continue;
    const std::string text = text_of(*function);
    const auto again = llvm::cantFail(cuke::ir::parse(text, "input"));
    assert(again.size() == 1 && text_of(*again.front()) == text);
  }
  return 0;
}
