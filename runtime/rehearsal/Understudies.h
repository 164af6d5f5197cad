/// A rehearsal has none of OpenMP's threads, so others take their places.
#ifndef CUKE_RUNTIME_REHEARSAL_UNDERSTUDIES_H
#define CUKE_RUNTIME_REHEARSAL_UNDERSTUDIES_H

#include <functional>
#include <sched.h>
#include <span>

namespace cuke::runtime {

/// Calls \p Work while OpenMP's other threads sleep rather than spin. It gets
/// the processors that each of them may run on.
void whileThreadsSleep(
    const std::function<void(std::span<const cpu_set_t>)> &Work);

/// In a rehearsal whose journal is not yet open, starts a thread for each of
/// \p Places, and makes the runtime use them.
void startUnderstudies(std::span<const cpu_set_t> Places);

} // namespace cuke::runtime

#endif
