#ifndef CUKE_LIBRARY_ENTRY_H
#define CUKE_LIBRARY_ENTRY_H

#include "rewriter/Optimizer.h"

namespace cuke::library {

/// The function that programs call. It offers the work to a device, then to the
/// CPU's code, and then to a plain copy, which stands in for the user's own
/// text where a guard fails.
struct Entry {
  std::string Name;
  std::vector<std::string> ParameterTypes;
  /// The generated functions, and their names.
  const rewriter::Optimized *Fast, *Plain;
  std::string FastName, PlainName;

  std::string definition() const;
};

/// Whether \p Name is an identifier that C++ leaves to programs.
bool canNameEntry(llvm::StringRef Name);

} // namespace cuke::library

#endif
