#ifndef CUKE_PLUGIN_POINTSTO_H
#define CUKE_PLUGIN_POINTSTO_H

#include "ir/IR.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SparseBitVector.h"

namespace cuke::plugin {

/// Which allocas and tables each pointer of freshly lifted IR may point into,
/// without regard to order or offsets. It tells whether a copy may stand in for
/// one of the user's objects.
class PointsTo {
public:
  /// \p Shared are the allocas that stand for memory which outlives \p Code.
  /// Each of \p Watched is a pointer that counts as an object too.
  PointsTo(ir::Function &Code, llvm::ArrayRef<ir::Value *> Shared,
           llvm::ArrayRef<ir::Value *> Watched);

  bool isWritten(const ir::Value *Object) const;
  /// Whether its address may outlive the code.
  bool escapes(const ir::Value *Object) const;
  /// Whether its address may be kept in an alloca that outlives it.
  bool outlivesItsBlock(const ir::Value *Object) const;
  bool mayPointOutside(const ir::Value *Pointer) const;
  /// Whether its address may be compared with one from outside.
  bool isCompared(const ir::Value *Object) const;

private:
  using Objects = llvm::SparseBitVector<>;
  /// The number of all memory that is no alloca or table.
  static constexpr unsigned Outside = 0;

  bool propagate(const ir::Op &Op);
  void noteEffects(const ir::Op &Op);
  void noteComparison(const ir::Value *A, const ir::Value *B);

  llvm::DenseMap<const ir::Value *, unsigned> Numbers;
  llvm::DenseMap<const ir::Value *, Objects> Targets;
  /// By number, what the pointers stored in each object may point into.
  std::vector<Objects> Contents;
  Objects Written, Escaped, Compared;
};

} // namespace cuke::plugin

#endif
