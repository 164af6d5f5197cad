#ifndef CUKE_IR_TYPE_H
#define CUKE_IR_TYPE_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace cuke::ir {

enum class Scalar : uint8_t {
  Bool,
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F32,
  F64,
  LongDouble,
  Ptr,
};

/// A scalar or a vector of scalars. Structs and arrays live in memory only.
struct Type {
  Scalar Element = Scalar::Bool;
  uint16_t Lanes = 1;

  constexpr Type() = default;
  constexpr Type(Scalar Element, unsigned Lanes = 1)
      : Element(Element), Lanes(Lanes) {}
  static Type integer(unsigned Bits, bool Signed);

  bool isVector() const { return Lanes > 1; }
  // These look at the element, so they hold for vectors too.
  bool isBool() const { return Element == Scalar::Bool; }
  bool isPointer() const { return Element == Scalar::Ptr; }
  bool isInteger() const {
    return Element >= Scalar::I8 && Element <= Scalar::U64;
  }
  bool isFloat() const {
    return Element >= Scalar::F32 && Element <= Scalar::LongDouble;
  }
  bool isSigned() const;

  /// The size of one element in memory.
  unsigned bytes() const;
  unsigned bits() const { return 8 * bytes(); }

  Type scalar() const { return Element; }
  Type withLanes(unsigned Count) const { return {Element, Count}; }
  Type asUnsigned() const { return integer(bits(), false).withLanes(Lanes); }
  Type asSigned() const { return integer(bits(), true).withLanes(Lanes); }

  friend bool operator==(Type A, Type B) = default;
};

llvm::StringRef nameOf(Scalar Element);
std::optional<Scalar> scalarNamed(llvm::StringRef Name);

} // namespace cuke::ir

#endif
