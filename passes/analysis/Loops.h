/// The parts of loops, and how they nest.
#ifndef CUKE_PASSES_ANALYSIS_LOOPS_H
#define CUKE_PASSES_ANALYSIS_LOOPS_H

#include "passes/analysis/Walk.h"

namespace cuke::passes {

/// Whether \p O is a loop of the tensor level.
inline bool isRaised(const Op &O) {
  return O.is(OpKind::Generate) || O.is(OpKind::Reduce);
}

bool containsLoop(const Block &Body);
/// The loops within \p Body that no other loop within it holds, nor any
/// `threads`.
llvm::SmallVector<Op *> outermostLoops(Block &Body);
/// The raised loops within \p Body that no other holds, nor any `parallel` or
/// `launch`.
llvm::SmallVector<Op *> outermostRaised(Block &Body);
/// How deep the loops from \p Loop inwards are nested; 1 for a flat one.
unsigned depthOf(Op &Loop);
/// The loop in the body of \p Loop, if nothing else there is a loop or has side
/// effects.
Op *perfectlyNested(Op &Loop);

/// The counted loop whose index \p V is, if any.
Op *loopOfIndex(const Value *V);

inline Value *indexOf(const Op &Loop) { return Loop.block().argument(0); }

/// Whether \p V is computed from \p Source, which may be a loop's argument.
bool dependsOn(const Value *V, const Value *Source);

/// A loop's carried values, as its first block takes them, as they enter the
/// loop, and as each iteration leaves them.
Values carriedArguments(const Op &Loop);
llvm::ArrayRef<Value *> initialValues(const Op &Loop);
Op &backEdge(const Op &Loop);

/// Gives the counted \p Loop one more carried value, and returns its argument.
/// Each iteration passes it on unchanged until the caller says otherwise.
Value *addCarried(Op &Loop, Value *Initial);

/// What an iteration of the counted \p Loop passes on as \p Carried.
inline Value *nextValueOf(const Op &Loop, const Value *Carried) {
  return backEdge(Loop).operand(Carried->index() - 1);
}

} // namespace cuke::passes

#endif
