/// Loops whose steps replace a tensor, as in `u = f(u)`.
#include "passes/analysis/Alias.h"
#include "passes/raise/Trial.h"
#include "passes/tensor/FuseProducers.h"

namespace cuke::passes {
namespace {

/// Whether \p Next is \p Extent, perhaps broadcast with what \p Loop does not
/// change. Adds those others to \p Joined.
bool isJoinOf(Value *Next, const Value *Extent, const Op &Loop,
              Values &Joined) {
  const Op *Source = Next->definition();
  if (Next == Extent || !Source || !Loop.contains(Source))
    return Next == Extent;
  if (Source->is(OpKind::Max))
    return Source->operand(1)->asInteger() == 0 &&
           isJoinOf(Source->operand(0), Extent, Loop, Joined);
  if (!Source->is(OpKind::Join))
    return false;
  return llvm::all_of(Source->operands(), [&](Value *Part) {
    if (Loop.defines(Part))
      return isJoinOf(Part, Extent, Loop, Joined);
    Joined.push_back(Part);
    return true;
  });
}

bool fixExtent(Function &F, Op &Loop, unsigned Slot) {
  Value *Extent = carriedArguments(Loop)[Slot],
        *Initial = initialValues(Loop)[Slot];
  Values Joined;
  if (Extent->type() != Scalar::I64 || Extent->users().empty() ||
      rangeOf(Initial).Low < 0 ||
      !isJoinOf(backEdge(Loop).operand(Slot), Extent, Loop, Joined))
    return false;
  // It is rare that the first step stretches the tensor.
  if (!Joined.empty() && (isRepeated(Loop) || !nothingWrittenBefore(Loop)))
    return false;
  Builder B(F, &Loop);
  for (Value *Other : Joined)
    B.abandonIf(
        B.both(B.eq(Initial, B.i64(1)), B.binary(OpKind::Ne, Other, B.i64(1))));
  backEdge(Loop).setOperand(Slot, Initial);
  Extent->replaceAllUsesWith(Initial);
  return true;
}

void rotate(Function &F, Op &Loop, unsigned Slot) {
  Value *Current = carriedArguments(Loop)[Slot];
  const Op *First = definedBy(initialValues(Loop)[Slot], OpKind::Alloca);
  Op *Next = definedBy(backEdge(Loop).operand(Slot), OpKind::Alloca);
  const auto Frees = collect(Loop, [&](const Op &O) {
    return O.is(OpKind::Free) && O.operand(0) == Current;
  });
  if (!First || !Next || !First->Attrs.Owned || !Next->Attrs.Owned ||
      Next->parentOp() != &Loop || First->operands() != Next->operands() ||
      Frees.size() != 1 || Frees[0]->parentOp() != &Loop)
    return;
  Frees[0]->erase();
  Next->moveBefore(&Loop);
  Value *Spare = addCarried(Loop, Next->result());
  for (Op *User : llvm::to_vector(Next->result()->users()))
    if (User != &Loop)
      User->setOperand(llvm::find(User->operands(), Next->result()) -
                           User->operands().begin(),
                       Spare);
  backEdge(Loop).setOperand(Loop.numResults() - 1, Current);
  Builder(F, Loop.next()).create(OpKind::Free, Loop.results().back());
  // They differ from step to step, which would hide where an access goes.
  for (Op *Buffer : collect(Loop, OpKind::Buffer))
    if (Buffer->operand(0) == Current)
      Buffer->replaceWith(Current);
}

} // namespace

bool fixExtents(Function &F) {
  bool Changed = false;
  for (Op *Loop : collect(F.body(), [](const Op &O) { return O.isLoop(); }))
    if (holds(*Loop, OpKind::Free))
      for (unsigned Slot = 0; Slot < initialValues(*Loop).size(); ++Slot)
        Changed |= fixExtent(F, *Loop, Slot);
  return Changed;
}

void rotateBuffers(Function &F) {
  for (Op *Loop : collect(F.body(), OpKind::For))
    for (unsigned Slot = Loop->numResults(); Slot-- > 0;)
      rotate(F, *Loop, Slot);
}

} // namespace cuke::passes
