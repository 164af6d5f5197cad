#include "ir/Type.h"

#include "llvm/Support/ErrorHandling.h"
#include <iterator>

namespace cuke::ir {
namespace {

struct ScalarInfo {
  llvm::StringLiteral Name;
  unsigned Bytes;
  bool Signed;
};

// In the order of `Scalar`.
constexpr ScalarInfo Scalars[] = {
    {"bool", 1, false}, {"i8", 1, true},   {"u8", 1, false},
    {"i16", 2, true},   {"u16", 2, false}, {"i32", 4, true},
    {"u32", 4, false},  {"i64", 8, true},  {"u64", 8, false},
    {"f32", 4, false},  {"f64", 8, false}, {"flong", 16, false},
    {"ptr", 8, false},
};

const ScalarInfo &infoOf(Scalar Element) {
  return Scalars[static_cast<unsigned>(Element)];
}

} // namespace

Type Type::integer(unsigned Bits, bool Signed) {
  switch (Bits) {
  case 8:
    return Signed ? Scalar::I8 : Scalar::U8;
  case 16:
    return Signed ? Scalar::I16 : Scalar::U16;
  case 32:
    return Signed ? Scalar::I32 : Scalar::U32;
  case 64:
    return Signed ? Scalar::I64 : Scalar::U64;
  default:
    llvm_unreachable("no integer type has this width");
  }
}

bool Type::isSigned() const { return infoOf(Element).Signed; }

unsigned Type::bytes() const { return infoOf(Element).Bytes; }

llvm::StringRef nameOf(Scalar Element) { return infoOf(Element).Name; }

std::optional<Scalar> scalarNamed(llvm::StringRef Name) {
  for (unsigned Index = 0; Index < std::size(Scalars); ++Index)
    if (Scalars[Index].Name == Name)
      return static_cast<Scalar>(Index);
  return std::nullopt;
}

} // namespace cuke::ir
