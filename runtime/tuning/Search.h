/// Finds the fastest variant of a kernel, and trusts no gain that may be luck.
#ifndef CUKE_RUNTIME_TUNING_SEARCH_H
#define CUKE_RUNTIME_TUNING_SEARCH_H

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace cuke::runtime::tuning {

/// Something that can change a kernel's speed, and no bit of its result.
struct Knob {
  std::string_view Name;
  /// The default comes first.
  std::vector<int> Values;
};

inline constexpr size_t MaxKnobs = 4;
/// A value for each knob.
using Variant = std::array<int, MaxKnobs>;

Variant defaultOf(std::span<const Knob> Knobs);

class Trials {
public:
  virtual ~Trials() = default;
  /// The seconds of one run, on the same inputs each time.
  virtual double time(const Variant &Tried) = 0;
  virtual double secondsLeft() const = 0;
  /// Whether the runs so far have depended on a knob.
  virtual bool heeds(size_t) const { return true; }
};

/// Turns one knob at a time. What comes of that wins only if it then beats the
/// default clearly, in runs that take turns. Allocates nothing.
Variant search(std::span<const Knob> Knobs, Trials &Runs);

} // namespace cuke::runtime::tuning

#endif
