/// The meaning of the pure scalar operations, for the interpreter and for
/// constant folding.
#ifndef CUKE_IR_EVALUATE_H
#define CUKE_IR_EVALUATE_H

#include "ir/IR.h"
#include <array>
#include <cstring>

namespace cuke::ir {

/// The bits of a scalar whose type is known from elsewhere. Integers, bools and
/// pointers are extended to 64 bits, as their type says.
class Datum {
public:
  template <typename T> static Datum of(T Number) {
    static_assert(std::is_floating_point_v<T> || sizeof(T) == 8);
    Datum Result;
    std::memcpy(Result.Words.data(), &Number, sizeof Number);
    return Result;
  }
  /// \p Number wrapped to \p Ty, which is not a float.
  static Datum integer(Type Ty, uint64_t Number);
  /// \p Number rounded to \p Ty.
  static Datum floating(Type Ty, long double Number);
  static Datum ofConstant(const Value &Constant);
  static Datum load(Type Ty, const void *From);

  template <typename T> T as() const {
    T Number;
    std::memcpy(&Number, Words.data(), sizeof Number);
    return Number;
  }
  bool isTrue() const { return Words[0] != 0; }
  /// The number that this is in \p Ty.
  long double number(Type Ty) const;
  void store(Type Ty, void *To) const {
    std::memcpy(To, Words.data(), Ty.bytes());
  }

private:
  std::array<uint64_t, 2> Words{};
};

/// A value at run time. A scalar has one lane.
using Lanes = llvm::SmallVector<Datum, 1>;
using Tuple = llvm::SmallVector<Lanes, 2>;

/// A scalar stands for every lane.
inline Datum laneOf(const Lanes &Data, unsigned Lane) {
  return Data[Data.size() == 1 ? 0 : Lane];
}

/// Whether `evaluate` knows operations of this kind.
bool isLanewise(OpKind Kind);

/// Applies a two-operand arithmetic operation or comparison to scalars of type
/// \p Ty. Gives nothing where an integer division traps.
std::optional<Datum> evaluateBinary(OpKind Kind, Type Ty, Datum A, Datum B);

Datum evaluateMath(MathFn Callee, Type Ty, llvm::ArrayRef<Datum> Operands);

/// One lane of the result of \p O, from that lane of each operand. Gives
/// nothing where an integer division traps.
std::optional<Datum> evaluate(const Op &O, llvm::ArrayRef<Datum> Operands);

/// The result of \p O if it is a pure scalar operation on constants other than
/// undef. Null where the result belongs to run time: a trap, long double, an
/// address, a function that the C library rounds, or a change to errno.
Value *foldConstants(Function &F, const Op &O);

} // namespace cuke::ir

#endif
