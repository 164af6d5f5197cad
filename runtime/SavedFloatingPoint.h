#ifndef CUKE_RUNTIME_SAVEDFLOATINGPOINT_H
#define CUKE_RUNTIME_SAVEDFLOATINGPOINT_H

#include <cfenv>

namespace cuke::runtime {

/// Hides from the user's program the flags and traps that a scope raises.
class SavedFloatingPoint {
public:
  SavedFloatingPoint() { std::feholdexcept(&Programs); }
  SavedFloatingPoint(const SavedFloatingPoint &) = delete;
  SavedFloatingPoint &operator=(const SavedFloatingPoint &) = delete;
  ~SavedFloatingPoint() { std::fesetenv(&Programs); }

private:
  std::fenv_t Programs;
};

} // namespace cuke::runtime

#endif
