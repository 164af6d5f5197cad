#include "runtime/verify/Number.h"

#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstring>

namespace cuke::runtime::verify {

Number::Number(cuke_rt_type Type, const char *Bytes) : Type(Type) {
  std::memcpy(Bits.data(), Bytes, Type.bytes);
}

template <typename T> T Number::as() const {
  T Value;
  std::memcpy(&Value, Bits.data(), sizeof Value);
  return Value;
}

long double Number::value() const {
  if (isFloat())
    return Type.bytes == 4   ? as<float>()
           : Type.bytes == 8 ? as<double>()
                             : as<long double>();
  const int Unused = 64 - 8 * Type.bytes;
  if (Type.kind == 'i')
    return as<long long>() << Unused >> Unused;
  return as<unsigned long long>();
}

long double Number::epsilon() const {
  return Type.bytes == 4   ? FLT_EPSILON
         : Type.bytes == 8 ? DBL_EPSILON
                           : LDBL_EPSILON;
}

std::string Number::text() const {
  const int Digits = !isFloat() || Type.bytes > 8 ? 21
                     : Type.bytes == 8            ? 17
                                                  : 9;
  char Text[64];
  std::snprintf(Text, sizeof Text, "%.*Lg", Digits, value());
  return Text;
}

bool Number::isSameAs(const Number &Other) const {
  if (Bits == Other.Bits || !isFloat())
    return Bits == Other.Bits;
  const long double A = value(), B = Other.value();
  return std::isnan(A) ? std::isnan(B)
                       : A == B && std::signbit(A) == std::signbit(B);
}

} // namespace cuke::runtime::verify
