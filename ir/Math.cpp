#include "ir/Math.h"

#include <iterator>

namespace cuke::ir {

static constexpr MathInfo Functions[] = {
#define EXACT(Name, Spelling, Operands) {#Spelling, Operands, MathClass::Exact},
#define ROUNDED(Name, Spelling, Operands)                                      \
  {#Spelling, Operands, MathClass::Rounded},
#define VECTOR(Name, Spelling, Operands)                                       \
  {#Spelling, Operands, MathClass::Vector},
#define COMPLEX(Name, Spelling, Operands)                                      \
  {#Spelling, Operands, MathClass::Complex},
#define BITS(Name, Spelling, Operands) {#Spelling, Operands, MathClass::Bits},
#include "ir/Math.def"
};

const MathInfo &infoOf(MathFn Fn) {
  return Functions[static_cast<unsigned>(Fn)];
}

std::optional<MathFn> mathFnNamed(llvm::StringRef Name) {
  for (unsigned Index = 0; Index < std::size(Functions); ++Index)
    if (Functions[Index].Name == Name)
      return static_cast<MathFn>(Index);
  return std::nullopt;
}

bool maySetErrno(MathFn Fn) {
  const MathClass Class = infoOf(Fn).Class;
  return Fn == MathFn::Sqrt ||
         (Class != MathClass::Exact && Class != MathClass::Bits);
}

} // namespace cuke::ir
