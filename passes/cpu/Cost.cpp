#include "passes/cpu/Cost.h"

#include "passes/analysis/Interval.h"

namespace cuke::passes {
namespace {

constexpr double LibraryCall = 40, IntegerDivision = 16, FloatDivision = 8;
/// Moving a lane in or out of a vector, with its own load or store.
constexpr double PerLane = 2;
/// A branch on data, with its share of mispredictions.
constexpr double Branch = 4;
constexpr double UnknownCount = 128, RaggedCount = 12;

bool isUniformConstant(const Value *V) {
  const Op *Splat = definedBy(V, OpKind::Splat);
  return (Splat ? Splat->operand(0) : V)->isConstant();
}

double mathCost(const Op &O, unsigned Width) {
  if (O.Attrs.Callee == MathFn::Sqrt)
    return FloatDivision;
  const MathClass Class = infoOf(O.Attrs.Callee).Class;
  if (Class == MathClass::Vector)
    return LibraryCall;
  if (const unsigned Lanes = O.result()->type().Lanes;
      Class == MathClass::Rounded || Class == MathClass::Complex)
    return Lanes == 1 ? LibraryCall : Lanes * (LibraryCall + PerLane);
  return Width > 16 || O.Attrs.Callee == MathFn::Fabs ? 1 : LibraryCall / 4;
}

double accessCost(const Op &O, unsigned Width) {
  const Type Ty = accessedType(O);
  if (!maskOf(O))
    return 1;
  if (!Ty.isVector())
    return Branch / 2;
  const bool HasInstruction = Width == 64 || (Width == 32 && Ty.bytes() >= 4);
  if (!HasInstruction)
    return Ty.Lanes * (Branch + 1) / 2;
  return O.is(OpKind::Store) ? 8 : 2;
}

double castCost(Type From, Type To, unsigned Width) {
  if (From.isFloat() == To.isFloat())
    return From.bytes() == To.bytes() || !To.isVector() ? 0.25 : 1.5;
  const Type Integer = From.isFloat() ? To : From;
  return Integer.bits() == 64 && Width < 64 ? To.Lanes * PerLane : 2;
}

bool isPredictable(const Op &If) {
  return If.Attrs.Cold || definedBy(If.operand(0), OpKind::Any) ||
         llvm::any_of(If.blocks(), onlyExits);
}

bool dependsOnLoad(const Value *V, const Op &Within, unsigned Depth) {
  const Op *Source = V->definition();
  return Source && Within.contains(Source) &&
         (Source->is(OpKind::Load) ||
          (Depth && llvm::any_of(Source->operands(), [&](const Value *From) {
             return dependsOnLoad(From, Within, Depth - 1);
           })));
}

} // namespace

double ownCost(const Op &O, unsigned Width) {
  const Type Ty = O.numResults() ? O.result()->type() : Type();
  // Scalar index arithmetic mostly folds into addresses.
  const bool IsIndex = Ty == Scalar::I64 || Ty == Scalar::Ptr;
  switch (O.Kind) {
  case OpKind::Yield:
  case OpKind::Alloca:
  case OpKind::Bitcast:
    return 0;
  case OpKind::Add:
  case OpKind::Offset:
    return IsIndex ? 0.25 : 1;
  case OpKind::Mul:
    if (Ty.isInteger() && Ty.isVector())
      return Ty.bits() == 16 || (Ty.bits() == 32 && Width > 16) ? 1.5 : 5;
    return IsIndex ? 0.25 : 1;
  case OpKind::Div:
  case OpKind::Rem:
    if (Ty.isFloat())
      return FloatDivision;
    if (!isUniformConstant(O.operand(1)))
      return Ty.Lanes * (IntegerDivision + Ty.isVector() * PerLane);
    return Ty.bits() == 64 ? 5.0 * Ty.Lanes : Ty.isVector() ? 8 : 4;
  case OpKind::Shl:
  case OpKind::Shr:
    return Ty.isVector() && Width == 16 &&
                   !definedBy(O.operand(1), OpKind::Splat)
               ? Ty.Lanes * PerLane
               : 1;
  case OpKind::Call:
    return LibraryCall;
  case OpKind::Math:
    return mathCost(O, Width);
  case OpKind::Cast:
    return castCost(O.operand(0)->type(), Ty, Width);
  case OpKind::Load:
  case OpKind::Store:
    return accessCost(O, Width);
  case OpKind::Gather:
    return Ty.Lanes * (O.operands().size() > 2 ? Branch + PerLane : PerLane);
  case OpKind::Scatter:
    return O.operand(0)->type().Lanes *
           (O.operands().size() > 3 ? Branch + PerLane : PerLane + 1);
  case OpKind::Pack:
    return Ty.Lanes * PerLane / 2;
  case OpKind::Shuffle:
    return 2;
  case OpKind::If:
    return isPredictable(O) ? 1 : 2 * Branch;
  default:
    return 1;
  }
}

double blockCost(const Block &Body, unsigned Width,
                 llvm::function_ref<double(const Op &)> LoopCost) {
  double Total = 0;
  for (const Op &O : Body) {
    if (O.isLoop()) {
      Total += LoopCost(O);
      continue;
    }
    // A branch on `any` is nearly always taken; another, half the time.
    const bool Alternatives =
        O.is(OpKind::If) && !definedBy(O.operand(0), OpKind::Any);
    Total += ownCost(O, Width);
    if (O.is(OpKind::If) && O.Attrs.Cold) {
      Total += blockCost(O.block(0), Width, LoopCost);
      continue;
    }
    for (const Block &Inner : O.blocks())
      if (!onlyExits(Inner))
        Total += blockCost(Inner, Width, LoopCost) * (Alternatives ? 0.5 : 1);
  }
  return Total;
}

double blockCost(const Block &Body, unsigned Width) {
  return blockCost(Body, Width, [&](const Op &Loop) {
    double Iteration = 1;
    for (const Block &Inner : Loop.blocks())
      Iteration += blockCost(Inner, Width);
    return expectedCount(Loop) * Iteration;
  });
}

bool isRagged(const Op &Loop) {
  const Op *Outer = Loop.parentOp();
  while (Outer && !Outer->isLoop() && !Outer->is(OpKind::Parallel))
    Outer = Outer->parentOp();
  return Outer && Outer->isLoop() && Loop.isCounted() &&
         dependsOnLoad(Loop.operand(0), *Outer, 4);
}

llvm::SmallVector<Op *> usualVectorAccesses(Op &Loop) {
  return collect(Loop, [&](const Op &O) {
    const Op &Owner = O.parentOp() ? *O.parentOp() : O;
    return isAccess(O) && accessedType(O).isVector() && !maskOf(O) &&
           (&Owner == &Loop || (Owner.Attrs.Cold && Owner.parentOp() == &Loop &&
                                O.parent() == &Owner.block(0)));
  });
}

double expectedCount(const Op &Loop) {
  if (!Loop.isCounted() || isRagged(Loop))
    return RaggedCount;
  if (Loop.Attrs.Cold && Loop.is(OpKind::For)) // It mostly has little to do.
    return 1;
  const auto Most = static_cast<double>(rangeOf(Loop.operand(0)).High);
  return Loop.operand(0)->isConstant() ? Most : std::min(Most, UnknownCount);
}

} // namespace cuke::passes
