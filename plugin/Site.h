#ifndef CUKE_PLUGIN_SITE_H
#define CUKE_PLUGIN_SITE_H

#include "plugin/Clang.h"

namespace cuke::plugin {

/// One statement of a kernel's text, and what each instantiation made of it.
struct Site {
  const clang::Stmt *Written = nullptr;
  /// Null where `if constexpr` discards it.
  llvm::SmallVector<const clang::Stmt *, 2> Instances;

  /// The statements of a block, with each label apart from what it labels. For
  /// anything else, the statement itself.
  std::vector<Site> asSequence() const;
  /// The branches, bodies and handlers that lie directly within.
  std::vector<Site> substatements(const clang::ASTContext &Context) const;
  bool isDiscarded() const;
};

} // namespace cuke::plugin

#endif
