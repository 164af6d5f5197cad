/// Small questions about statements.
#ifndef CUKE_PLUGIN_SYNTAX_H
#define CUKE_PLUGIN_SYNTAX_H

#include "plugin/Clang.h"

namespace cuke::plugin {

using Statements = llvm::SmallVector<const clang::Stmt *>;

/// `do ... while (0)` is no loop.
bool isLoop(const clang::Stmt &S);

/// The body of a loop other than `do`, or what a label or attribute is put on.
const clang::Stmt *lastChild(const clang::Stmt &S);

/// The statements of a block, with each label apart from what it labels. For
/// anything else, the statement itself.
Statements withLabelsApart(const clang::Stmt &Block);

/// Whether \p Holds is true of \p S, which may be null, or of a node within it.
bool anyWithin(const clang::Stmt *S,
               llvm::function_ref<bool(const clang::Stmt &)> Holds);

} // namespace cuke::plugin

#endif
