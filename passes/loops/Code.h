#ifndef CUKE_PASSES_LOOPS_CODE_H
#define CUKE_PASSES_LOOPS_CODE_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

class Code;

/// An i64 or a bool of the code being written. Its operators write more.
struct Int {
  Code *In = nullptr;
  Value *V = nullptr;

  operator Value *() const { return V; }
};

/// Lets a pass write loops and index arithmetic as they would read in C++.
class Code {
public:
  explicit Code(Builder B) : B(B) {}
  Code(const Code &) = delete;
  Code &operator=(const Code &) = delete;

  /// Always at the place being written.
  Builder B;

  Int operator()(Int Number) { return Number; }
  Int operator()(Value *V) { return {this, V}; }
  Int operator()(std::integral auto Number) { return {this, B.i64(Number)}; }
  Int machine(MachineFact Fact);
  /// The bytes of \p Cache, for tiles whose size changes no rounding. In a
  /// tuned function, they vary from call to call.
  Int roomForTiles(MachineFact Cache);
  Int select(Int Condition, auto A, auto Otherwise) {
    return (*this)(B.select(Condition, (*this)(A), (*this)(Otherwise)));
  }
  /// On the heap, unless the size is a small constant.
  Value *allocate(Int Bytes, llvm::StringRef Name);
  /// Roughly how many simple instructions one iteration of \p Loop takes, from
  /// values outside \p Scope. At least 1.
  Int workOf(Op &Loop, const Op &Scope);
  Value *element(Value *Array, Int Index, Type Ty);

  enum Order : uint8_t {
    Serial,
    Independent, ///< To be raised.
    Coarse,      ///< The same, and each iteration is worth a thread.
    Raised,
  };
  Op *loop(Order Kind, Int Count, llvm::function_ref<void(Int)> Body);
  using Step = llvm::function_ref<Values(Int, llvm::ArrayRef<Value *>)>;
  Op *loop(Order Kind, Int Count, llvm::ArrayRef<Value *> Initial, Step Body);
  /// Visits the pieces of at most \p Size that make up \p Total.
  Op *pieces(Order Kind, Int Total, Int Size,
             llvm::function_ref<void(Int First, Int Count)> Body);
  /// Runs \p Body from \p First while below \p End. It gives the next value.
  void advance(Int First, Int End, llvm::function_ref<Int(Int)> Body);
  void when(Int Condition, llvm::function_ref<void()> Then,
            llvm::function_ref<void()> Else = nullptr);
  /// Writes into \p Other for the length of \p Body.
  void within(Block &Other, llvm::function_ref<void()> Body);
};

template <typename A, typename B>
concept Operands = std::same_as<A, Int> || std::same_as<B, Int>;

template <typename A, typename B>
Int combine(OpKind Kind, const A &Left, const B &Right) {
  Code *C = nullptr;
  if constexpr (std::same_as<A, Int>)
    C = Left.In;
  else
    C = Right.In;
  return (*C)(C->B.binary(Kind, (*C)(Left), (*C)(Right)));
}

#define CUKE_OPERATOR(Name, Kind)                                              \
  template <typename A, typename B>                                            \
    requires Operands<A, B>                                                    \
  Int Name(A Left, B Right) {                                                  \
    return combine(OpKind::Kind, Left, Right);                                 \
  }
CUKE_OPERATOR(operator+, Add)
CUKE_OPERATOR(operator-, Sub)
CUKE_OPERATOR(operator*, Mul)
CUKE_OPERATOR(operator/, Div)
CUKE_OPERATOR(operator%, Rem)
CUKE_OPERATOR(operator<, Lt)
CUKE_OPERATOR(operator<=, Le)
CUKE_OPERATOR(operator&, And)
CUKE_OPERATOR(operator|, Or)
CUKE_OPERATOR(equal, Eq)
CUKE_OPERATOR(least, Min)
CUKE_OPERATOR(most, Max)
#undef CUKE_OPERATOR

/// These three need a positive \p Unit and no negative \p Amount.
Int divideUp(Int Amount, auto Unit) { return (Amount + Unit - 1) / Unit; }
Int roundUp(Int Amount, auto Unit) { return divideUp(Amount, Unit) * Unit; }
/// The size of the fewest equal pieces that are no larger than \p Unit.
Int evenPiece(Int Amount, auto Unit) {
  return most(divideUp(Amount, most(divideUp(Amount, Unit), 1)), 1);
}
/// \p Low wins over \p High.
Int clamp(Int Number, auto Low, auto High) {
  return most(least(Number, High), Low);
}

/// Copies, on demand, what a value within some operation is computed from.
class Rebuilder {
public:
  Rebuilder(Code &Into, const Op &Scope) : Into(Into), Scope(Scope) {}

  /// Must cover the arguments of loops that are not copied.
  ValueMap Map;

  Value *operator()(Value *V);
  Op *copy(Op &O);
  /// Copies all of \p Body that `Map` does not cover, and gives what it yields.
  Values copyBody(Block &Body);
  /// Copies \p Loop for \p Count of its indices from \p First.
  Op *copyRun(Op &Loop, Int First, Int Count, llvm::ArrayRef<Value *> Initial);

private:
  Code &Into;
  const Op &Scope;
};

/// The product of the trip counts of \p Loops.
Int countOf(Code &C, llvm::ArrayRef<Op *> Loops);
/// Sets the indices of \p Loops to the point that is \p Flat in their order.
void setPoint(Code &C, Rebuilder &Copy, llvm::ArrayRef<Op *> Loops, Int Flat);

} // namespace cuke::passes

#endif
