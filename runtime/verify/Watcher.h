#ifndef CUKE_RUNTIME_VERIFY_WATCHER_H
#define CUKE_RUNTIME_VERIFY_WATCHER_H

#include "runtime/verify/Transcript.h"

namespace cuke::runtime::verify {

/// In a rehearsal that is to run the user's code for \p Region: once that ends,
/// writes what it has done and finishes.
void prepareWatch(const void *Call, const cuke_rt_signature &Region,
                  const void *const *Values, int Rounding, Scribe Into);

/// The last step before that code, since all stores from here count as its own.
void beginWatch();

} // namespace cuke::runtime::verify

#endif
