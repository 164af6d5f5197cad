#ifndef CUKE_RUNTIME_VERIFY_NUMBER_H
#define CUKE_RUNTIME_VERIFY_NUMBER_H

#include <array>
#include <cuke/abi.h>
#include <string>

namespace cuke::runtime::verify {

/// A scalar whose type is known only as the program runs.
class Number {
public:
  Number(cuke_rt_type Type, const char *Bytes);

  bool isFloat() const { return Type.kind == 'f'; }
  long double value() const;
  /// Of a float: the gap between 1 and the next number.
  long double epsilon() const;
  std::string text() const;

  /// The two zeros differ, and no two NaNs do.
  bool isSameAs(const Number &Other) const;

private:
  template <typename T> T as() const;

  cuke_rt_type Type;
  std::array<char, 16> Bits{};
};

} // namespace cuke::runtime::verify

#endif
