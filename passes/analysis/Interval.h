#ifndef CUKE_PASSES_ANALYSIS_INTERVAL_H
#define CUKE_PASSES_ANALYSIS_INTERVAL_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Holds any sum or difference of 64-bit values, signed or not.
__extension__ using Wide = __int128;

/// The integers from `Low` to `High`, both included. Arithmetic saturates far
/// outside the range of any type.
struct Interval {
  Wide Low = 0, High = 0;

  static Interval of(Type Ty);
  bool within(Interval Other) const {
    return Low >= Other.Low && High <= Other.High;
  }
  bool fits(Type Ty) const { return within(of(Ty)); }
};

Interval operator+(Interval A, Interval B);
Interval operator-(Interval A, Interval B);
Interval operator*(Interval A, Interval B);

/// What the integer, bool or pointer \p V can be, whatever the inputs.
Interval rangeOf(const Value *V);

/// Whether \p Cast is between integers, and gives the number that it is given.
bool keepsValue(const Op &Cast);

/// \p Count without what only raises it to 0, as a loop would do anyway.
Value *withoutFloor(Value *Count);

} // namespace cuke::passes

#endif
