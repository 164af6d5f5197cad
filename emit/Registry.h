#ifndef CUKE_EMIT_REGISTRY_H
#define CUKE_EMIT_REGISTRY_H

#include "emit/Backend.h"

namespace cuke::emit {

/// The passes, and the back ends for the host, that options can name.
class Registry {
public:
  /// Starts with cuke's own.
  Registry();

  void add(const passes::PassInfo &Pass) { Passes.push_back(Pass); }
  void add(const Backend &Target) { Backends.push_back(Target); }

  /// Fails if two passes or two back ends share a name, or one is incomplete.
  llvm::Error verify() const;

  /// An error lists the names that there are.
  llvm::Expected<passes::PassInfo> passNamed(llvm::StringRef Name) const;
  llvm::Expected<Backend> backendNamed(llvm::StringRef Name) const;

private:
  std::vector<passes::PassInfo> Passes;
  std::vector<Backend> Backends;
};

} // namespace cuke::emit

#endif
