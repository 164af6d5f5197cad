#ifndef CUKE_PASSES_GPU_GROUPROWS_H
#define CUKE_PASSES_GPU_GROUPROWS_H

#include "passes/loops/Code.h"
#include "passes/loops/Contraction.h"

namespace cuke::passes {

/// An inspector and its executor, on a device. The first sorts the rows of a
/// contraction by their key, into tiles that each have one. The second is then
/// a batch of plain contractions, so that a block stages each matrix once for
/// all the rows of a tile.
class RowGroups {
public:
  /// Builds the inspector with \p C, as raised nests that it adds to \p Nests.
  RowGroups(Code &C, const Contraction &Nest,
            llvm::SmallVectorImpl<Op *> &Nests);

  /// Runs the executor in the place of the contraction where there is reuse
  /// enough. They use the same bytes, so call this once those are declared.
  void buildExecutor(Function &F);

private:
  Int sortIntoTiles(Code &C, Value *Keys, Int Lowest, Int Range);

  Op &Root;
  Value *Key;
  llvm::SmallVectorImpl<Op *> &Nests;
  /// For each row of each tile, an iteration or else -1.
  Value *Order = nullptr;
  /// 0 if the rows are not grouped.
  Value *Tiles = nullptr;
};

} // namespace cuke::passes

#endif
