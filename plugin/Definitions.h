#ifndef CUKE_PLUGIN_DEFINITIONS_H
#define CUKE_PLUGIN_DEFINITIONS_H

#include "plugin/Clang.h"
#include <vector>

namespace cuke::plugin {

/// Every function that has a body and one of cuke's attributes: templates as
/// written, their instantiations, members, friends and lambdas.
std::vector<const clang::FunctionDecl *>
markedDefinitions(const clang::ASTContext &Context);

} // namespace cuke::plugin

#endif
