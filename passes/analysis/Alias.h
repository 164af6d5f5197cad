#ifndef CUKE_PASSES_ANALYSIS_ALIAS_H
#define CUKE_PASSES_ANALYSIS_ALIAS_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// The pointer that \p Pointer is derived from by any offsets.
Value *baseOf(Value *Pointer);

/// The `buffer` that \p Pointer is derived from, if any.
Op *bufferOf(Value *Pointer);

/// Adds the loads and stores through \p Pointer. False if it has another use,
/// so that there may be more.
bool findAccesses(const Value *Pointer, llvm::SmallVectorImpl<Op *> &Accesses);

/// A pointer as another one plus a constant.
struct FixedOffset {
  Value *Stem = nullptr;
  int64_t Bytes = 0;
  friend bool operator==(const FixedOffset &, const FixedOffset &) = default;
};
FixedOffset splitFixedOffset(Value *Pointer);

/// Whether the bytes of the load or store \p Access can be read at any time.
bool isDereferenceable(const Function &F, const Op &Access);

/// Whether two loads or stores may touch the same byte, where the values that
/// both use are the same. Assumes nothing that needs a check at run time.
bool mayAlias(const Function &F, const Op &A, const Op &B);

/// As mayAlias, but for any two runs of them, as in different iterations.
bool mayShareObject(const Function &F, const Op &A, const Op &B);

/// Whether the user's code can still start afresh when \p O is first reached.
bool nothingWrittenBefore(Op &O);

/// Whether \p Pointer can only lead into allocas that satisfy \p Wanted.
bool leadsOnlyTo(Value *Pointer, llvm::function_ref<bool(const Op &)> Wanted);

} // namespace cuke::passes

#endif
