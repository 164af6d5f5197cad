#ifndef CUKE_PASSES_METHODS_SWAPPEDFIELDS_H
#define CUKE_PASSES_METHODS_SWAPPEDFIELDS_H

#include "passes/analysis/Alias.h"
#include "passes/loops/Code.h"
#include "passes/raise/Nest.h"

namespace cuke::passes {

/// The places in memory whose values each iteration of a loop passes round, as
/// `u.swap(next)` does with the pointers of two vectors. The loop can carry
/// those values instead, and leave the swaps until it has ended.
///
///   for t: f(*p, *q); swap(*p, *q)
///     =>   a = *p; b = *q; for t: f(a, b); swap(a, b)
///          if the count is odd: swap(*p, *q)
class SwappedFields {
public:
  /// Makes the counted \p Loop carry them, if it has any. It then lacks their
  /// stores, so its trial must end with `writeBack`, or be dropped.
  void carry(Function &F, Op &Loop);
  /// Adds to the guard that nothing else in its trial touches them.
  bool keepApart(Nest &Analysis) const;
  /// Leaves them as the loop would have.
  void writeBack(Code &C) const;

private:
  struct Field {
    FixedOffset At;
    Type Ty;
    Attributes Attrs;
    /// The field whose first value it holds after one iteration.
    size_t Source;

    Value *address(Builder &B) const;
    Value *load(Builder &B) const;
  };

  std::optional<size_t> fieldOf(const Op &Access) const;
  bool find(const Function &F, Op &Loop);

  llvm::SmallVector<Field> Fields;
  Value *Steps = nullptr;
  int64_t Period = 1;
};

} // namespace cuke::passes

#endif
