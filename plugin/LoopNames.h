#ifndef CUKE_PLUGIN_LOOPNAMES_H
#define CUKE_PLUGIN_LOOPNAMES_H

#include "plugin/Kernel.h"

namespace clang {
class SourceManager;
} // namespace clang

namespace cuke::plugin {

/// Numbers the loops of \p Found that share a name, across all its regions and
/// instantiations. Loops that were not lifted count too, so that a user can
/// tell the numbers from the source.
void nameLoops(Kernel &Found, const clang::SourceManager &Sources);

} // namespace cuke::plugin

#endif
