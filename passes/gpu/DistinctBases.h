#ifndef CUKE_PASSES_GPU_DISTINCTBASES_H
#define CUKE_PASSES_GPU_DISTINCTBASES_H

#include "ir/Builder.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {

/// Pairs of bases that a device needs to differ. A nest's guard has shown each
/// to be disjoint or equal, and allows the second for the sake of `y == x`.
class DistinctBases {
public:
  void add(ir::Value *A, ir::Value *B) {
    if (A != B && !Pairs.contains({B, A}))
      Pairs.insert({A, B});
  }
  void add(const DistinctBases &More) {
    for (const auto &[A, B] : More.Pairs)
      add(A, B);
  }

  /// Abandons the nest if any pair is equal.
  void buildCheck(ir::Builder B) const {
    for (const auto &[First, Second] : Pairs)
      B.abandonIf(B.eq(First, Second));
  }

private:
  llvm::SetVector<std::pair<ir::Value *, ir::Value *>> Pairs;
};

} // namespace cuke::passes

#endif
