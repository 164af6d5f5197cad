#include "passes/cpu/MaskedLoop.h"

#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"

namespace cuke::passes {
namespace {

/// In vectors. A shorter loop loses more to one more masked step than it gains.
constexpr int64_t MinAlignedLength = 12;

/// How many iterations come before the first that stores a vector in one piece.
Int buildHead(Code &C, Op &Loop, Int Count, int64_t Lanes) {
  // The rows of a launch are short, and mostly whole vectors as they stand.
  // With a loop in it, one more step costs more than any unaligned store.
  if (Loop.Attrs.Role == Role::AlongX || containsLoop(Loop.block()))
    return C(0);
  Atoms Table;
  for (const Op *Store : collect(Loop, OpKind::Store)) {
    const int64_t Size = accessedType(*Store).bytes();
    if (likelyStrideOf(Table, *Store, Loop) != Size ||
        !isArithmetic(addressOf(*Store), Loop))
      continue;
    Rebuilder AtStart(C, Loop);
    AtStart.Map.set(indexOf(Loop), C(0));
    const Int Address = C(C.B.cast(AtStart(addressOf(*Store)), Scalar::I64));
    const Int Bytes = (Address & (Lanes * Size - 1)) / Size;
    return C.select(Count < MinAlignedLength * Lanes, 0,
                    (Lanes - Bytes) & (Lanes - 1));
  }
  return C(0);
}

void buildMaskedStep(Code &C, const Op &Loop, Int First, Int Count,
                     unsigned Lanes, unsigned Width) {
  Value *Active = buildFirstLanes(C.B, Count, Lanes, Width);
  Widener(C.B, {Lanes, 1}, {Active}).run(Loop, First, {});
}

} // namespace

Value *buildFirstLanes(Builder &B, Value *Count, unsigned Lanes,
                       unsigned Width) {
  const Type Index = Type::integer(8 * std::min(Width / Lanes, 8U), true);
  const Values Positions =
      Widener::ramp(B, {Lanes, 1}, B.constant(Index, 0), B.constant(Index, 1));
  Value *Limit = B.cast(B.binary(OpKind::Min, Count, B.i64(Lanes)), Index);
  return B.lt(Positions.front(), B.splat(Limit, Lanes));
}

bool goesByLane(Op &Step, unsigned Width) {
  return holds(Step, [&](const Op &O) {
    if (!isAccess(O) || !accessedType(O).isVector())
      return O.is(OpKind::Gather) || O.is(OpKind::Scatter);
    const Type Ty = accessedType(O);
    const unsigned Bytes = Ty.bytes() * Ty.Lanes;
    return Width == 64 ? Bytes < 16 : Ty.bytes() < 4 || Bytes < 32;
  });
}

bool replaceByMaskedLoop(Function &F, Op &Loop, VectorShape Shape,
                         unsigned Width, bool MaskPays) {
  // A scalar remainder has other math functions, and other orders of sums.
  const bool MustMask = Loop.Attrs.Exact && holds(Loop, [](const Op &O) {
                          return O.numResults() &&
                                 O.result()->type().isFloat() &&
                                 !O.is(OpKind::Load);
                        });
  if (Loop.numResults() || (!MustMask && (Width < 32 || !MaskPays)))
    return false;
  Code C(Builder(F, &Loop));
  const int64_t Lanes = Shape.Lanes, Stride = Shape.iterations();
  const Int Count = most(C(Loop.operand(0)), 0);
  const Int Head = buildHead(C, Loop, Count, Lanes);
  const Int Whole = most(Count - Head, 0) / Stride,
            Tail = Head + Whole * Stride;
  const Int HasHead = least(Head, 1);
  const Int Left = (Count - Head) & (Stride - 1);
  Op *Ends =
      C.loop(Code::Serial, HasHead + divideUp(Left, Lanes), [&](Int Step) {
        const Int IsHead = Step < HasHead;
        const Int First = C.select(IsHead, 0, Tail + (Step - HasHead) * Lanes);
        buildMaskedStep(C, Loop, First, C.select(IsHead, Head, Count - First),
                        Shape.Lanes, Width);
      });
  if (!MustMask && goesByLane(*Ends, Width)) {
    Ends->erase();
    return false;
  }
  C.B = Builder(F, Ends);
  C.loop(Code::Serial, Whole, [&](Int Step) {
    Value *First = Head + Step * Stride;
    Widener(C.B, Shape).run(Loop, First, {});
  });
  Loop.erase();
  return true;
}

} // namespace cuke::passes
