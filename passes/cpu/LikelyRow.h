#ifndef CUKE_PASSES_CPU_LIKELYROW_H
#define CUKE_PASSES_CPU_LIKELYROW_H

#include "passes/cpu/Widen.h"

namespace cuke::passes {

/// An index that is clamped, mirrored or wrapped round still grows evenly in
/// nearly every vector. This builds the scalar tests which show that it does.
class LikelyRow {
public:
  /// For the \p Lanes iterations that \p Known describes.
  LikelyRow(Builder B, const llvm::DenseMap<const Value *, Widened> &Known,
            int64_t Lanes)
      : B(B), Known(Known), Lanes(Lanes), Holds(B.function().boolean(true)) {}

  struct Line {
    /// The value in the first lane, whether or not the tests hold.
    Value *First;
    int64_t Step;
  };
  /// What \p V is if the tests hold.
  std::optional<Line> lineOf(Value *V);
  Value *tests() const { return Holds; }
  /// The operations that do not always grow evenly, each after its operands.
  llvm::ArrayRef<const Op *> uneven() const { return Uneven; }

private:
  std::optional<Line> follow(Value *V);
  std::optional<int64_t> stepOf(const Op &O, llvm::ArrayRef<Line> In,
                                Value *First);
  std::optional<int64_t> stepOfPeriodic(const Op &O, Line X, Value *Period);
  Value *lastOf(Line Of);
  void require(Value *Test) { Holds = B.both(Holds, Test); }

  Builder B;
  const llvm::DenseMap<const Value *, Widened> &Known;
  int64_t Lanes;
  Value *Holds;
  llvm::DenseMap<const Value *, std::optional<Line>> Lines;
  llvm::SmallVector<const Op *> Uneven;
};

} // namespace cuke::passes

#endif
