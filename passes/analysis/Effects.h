#ifndef CUKE_PASSES_ANALYSIS_EFFECTS_H
#define CUKE_PASSES_ANALYSIS_EFFECTS_H

#include "ir/Builder.h"

namespace cuke::passes {

/// Passes speak the IR's language throughout.
using namespace ir;

inline bool isAccess(const Op &O) {
  return O.is(OpKind::Load) || O.is(OpKind::Store);
}

inline bool isAccessOrUpdate(const Op &O) {
  return isAccess(O) || O.is(OpKind::Update) || O.is(OpKind::Atomic);
}

inline bool writesMemory(const Op &O) {
  return isAccessOrUpdate(O) && !O.is(OpKind::Load);
}

/// Whether \p O gives memory that the threads of a block share.
inline bool isShared(const Op &O) {
  return O.is(OpKind::Alloca) && O.Attrs.Role == Role::Blocks;
}

/// The `threads` that holds \p O, if any.
const Op *threadsRound(const Op &O);

/// Whether \p O is a loop of the tensor level.
inline bool isRaised(const Op &O) {
  return O.is(OpKind::Generate) || O.is(OpKind::Reduce);
}

/// The parts of a load, store or update.
unsigned addressIndex(const Op &Access);
Value *addressOf(const Op &Access);
Value *maskOf(const Op &Access);
Type accessedType(const Op &Access);

Values undefsLike(Function &F, llvm::ArrayRef<Value *> Models);

/// Makes \p Access depend on \p Condition as well.
void addMask(Builder &B, Op &Access, Value *Condition);

/// Puts the contents of \p Taken, one of its blocks, in the place of \p O.
void replaceWithBlock(Op &O, Block &Taken);

/// The operations that satisfy \p Wanted, among \p Root and those within it.
llvm::SmallVector<Op *> collect(Op &Root,
                                llvm::function_ref<bool(const Op &)> Wanted);
llvm::SmallVector<Op *> collect(Op &Root, OpKind Kind);
llvm::SmallVector<Op *> collect(Block &Body,
                                llvm::function_ref<bool(const Op &)> Wanted);
llvm::SmallVector<Op *> collect(Block &Body, OpKind Kind);

/// The values that \p O or those within it use, and that come from outside it.
Values capturesOf(Op &O);

/// Whether \p A comes before \p B in the text.
bool precedes(const Op &A, const Op &B);

/// Whether \p O, or anything within it, writes memory or may exit.
bool hasSideEffects(const Op &O);
/// Whether \p Arm does no more than decide whether to fail or abandon.
bool onlyExits(const Block &Arm);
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
unsigned countOps(Block &Body);

bool isIntegerDivision(const Op &O);
inline bool mayTrap(const Op &O) {
  return isIntegerDivision(O) || O.is(OpKind::Call);
}

/// Whether \p O may run where the program would not have run it.
bool isSpeculatable(const Function &F, const Op &O);

/// The conditions that `and` joins into \p Condition; none if it is null.
Values conjunctsOf(Value *Condition);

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

} // namespace cuke::passes

#endif
