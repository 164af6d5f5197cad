#ifndef CUKE_PLUGIN_REGIONS_H
#define CUKE_PLUGIN_REGIONS_H

#include "plugin/Run.h"

namespace cuke::plugin {

/// Fills in the `BodyStart`, `Regions` and `Declines` of \p Found.
///
/// The regions are the longest runs of statements that can be lifted and hold a
/// loop. A statement that cannot be lifted is searched for smaller ones.
void chooseRegions(Kernel &Found, const Setting &Given);

} // namespace cuke::plugin

#endif
