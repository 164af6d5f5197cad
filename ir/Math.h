#ifndef CUKE_IR_MATH_H
#define CUKE_IR_MATH_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace cuke::ir {

enum class MathFn : uint8_t {
#define MATH(Name, Spelling, Operands) Name,
#include "ir/Math.def"
};

/// The groups of Math.def.
enum class MathClass : uint8_t { Exact, Rounded, Vector, Complex, Bits };

struct MathInfo {
  llvm::StringLiteral Name;
  unsigned Operands;
  MathClass Class;
};

const MathInfo &infoOf(MathFn Fn);
std::optional<MathFn> mathFnNamed(llvm::StringRef Name);
bool maySetErrno(MathFn Fn);

} // namespace cuke::ir

#endif
