/// Finding operations and values, and their order.
#ifndef CUKE_PASSES_ANALYSIS_WALK_H
#define CUKE_PASSES_ANALYSIS_WALK_H

#include "ir/Builder.h"

namespace cuke::passes {

/// Passes speak the IR's language throughout.
using namespace ir;

/// The `threads` that holds \p O, if any.
const Op *threadsRound(const Op &O);

/// The operations that satisfy \p Wanted, among \p Root and those within it.
llvm::SmallVector<Op *> collect(Op &Root,
                                llvm::function_ref<bool(const Op &)> Wanted);
llvm::SmallVector<Op *> collect(Op &Root, OpKind Kind);
llvm::SmallVector<Op *> collect(Block &Body,
                                llvm::function_ref<bool(const Op &)> Wanted);
llvm::SmallVector<Op *> collect(Block &Body, OpKind Kind);

/// Whether `collect` would find any. It stops at the first.
bool holds(const Op &Root, llvm::function_ref<bool(const Op &)> Wanted);
bool holds(const Op &Root, OpKind Kind);
bool holds(const Block &Body, llvm::function_ref<bool(const Op &)> Wanted);
bool holds(const Block &Body, OpKind Kind);

/// The values that \p O or those within it use, and that come from outside it.
Values capturesOf(Op &O);

/// Whether \p A comes before \p B in the text.
bool precedes(const Op &A, const Op &B);

unsigned countOps(Block &Body);

/// The conditions that `and` joins into \p Condition; none if it is null.
Values conjunctsOf(Value *Condition);

} // namespace cuke::passes

#endif
