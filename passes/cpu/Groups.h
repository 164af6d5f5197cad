#ifndef CUKE_PASSES_CPU_GROUPS_H
#define CUKE_PASSES_CPU_GROUPS_H

#include "passes/loops/Code.h"

namespace cuke::passes {

/// An inspector: code that sorts the iterations of a loop by a key, by
/// counting, and keeps those with equal keys in their order.
class Groups {
public:
  /// Builds \p Use for the case that groups have a few iterations on average,
  /// and that the keys lie close enough together to be counted.
  static void ifWorthwhile(Code &C, Op &Loop, Value *Key,
                           llvm::function_ref<void(const Groups &)> Use);

  /// The i64 indices of the iterations, group after group.
  Value *order() const { return Order; }

  struct Pieces {
    Int Count;
    /// Where in the order each begins, and then where the last ends.
    Value *Starts;
  };
  /// Cuts each group evenly into pieces of at most \p Size.
  Pieces cut(Int Size) const;

  struct Piece {
    Int First, Count;
    Value *Key;
  };
  Piece piece(const Pieces &All, Int Number) const;

private:
  Groups(Code &C, Op &Loop, Value *Key)
      : C(C), Loop(Loop), Key(Key), Count(C(Loop.operand(0))) {}
  void findKeys();
  Int countMembers();
  void sort();

  Int load(Value *Array, Int At) const;
  void store(Int Number, Value *Array, Int At) const;

  Code &C;
  Op &Loop;
  Value *Key;
  Int Count, Lowest, Highest;
  Value *Keys = nullptr, *Order = nullptr;
  /// For each key from the lowest: how many have it, and once sorted, where
  /// they end.
  Value *Ends = nullptr;
};

} // namespace cuke::passes

#endif
