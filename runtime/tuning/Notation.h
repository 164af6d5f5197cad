/// Variants as text, such as `threads=2,tiles=50`: in the cache, in CUKE_TUNE
/// and in the trace.
#ifndef CUKE_RUNTIME_TUNING_NOTATION_H
#define CUKE_RUNTIME_TUNING_NOTATION_H

#include "runtime/tuning/Search.h"
#include <optional>
#include <string>

namespace cuke::runtime::tuning {

struct Assignment {
  std::string Knob;
  int Value = 0;
};

std::optional<std::vector<Assignment>> parseAssignments(std::string_view Text);

/// Each knob at the value nearest to what is asked of it, or at its default.
Variant nearestVariant(std::span<const Knob> Knobs,
                       std::span<const Assignment> Asked);

std::string spell(std::span<const Knob> Knobs, const Variant &Values);
/// Nothing unless \p Text is what `spell` gives for values that \p Knobs offer.
std::optional<Variant> parseVariant(std::span<const Knob> Knobs,
                                    std::string_view Text);

} // namespace cuke::runtime::tuning

#endif
