#include "passes/cpu/NarrowIntegers.h"

#include "passes/analysis/Interval.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

constexpr Type Narrow = Scalar::U16;

/// The 16-bit type that holds both operands of \p O whole.
std::optional<Type> holderOf(const Op &O) {
  for (const Type Ty : {Narrow.asSigned(), Narrow})
    if (llvm::all_of(O.operands(),
                     [&](const Value *V) { return rangeOf(V).fits(Ty); }))
      return Ty;
  return std::nullopt;
}

bool isWideInteger(const Value *V) {
  return V->type().isInteger() && V->type().bytes() > Narrow.bytes();
}

class Narrower {
public:
  Narrower(Function &F, const Op &Loop) : F(F), Loop(Loop) {}
  void rewrite(Op &O);

private:
  Value *lowBits(Value *V);
  Value *computeLowBits(Op &O);
  Value *rebuild(Op &O, Type In);

  Function &F;
  const Op &Loop;
  llvm::DenseMap<const Value *, Value *> Done;
};

/// The binary \p O, with its operands in the type \p In.
Value *Narrower::rebuild(Op &O, Type In) {
  Value *Left = lowBits(O.operand(0)), *Right = lowBits(O.operand(1));
  if (!Left || !Right)
    return nullptr;
  Builder B(F, &O);
  Left = B.cast(Left, In);
  return B.binary(O.Kind, Left, B.cast(Right, In));
}

Value *Narrower::computeLowBits(Op &O) {
  Builder B(F, &O);
  switch (O.Kind) {
  case OpKind::Cast: {
    Value *From = O.operand(0);
    if (isWideInteger(From))
      return lowBits(From);
    return From->type().isInteger() || From->type().isBool()
               ? B.cast(From, Narrow)
               : nullptr;
  }
  case OpKind::Select: {
    Value *Then = lowBits(O.operand(1)), *Else = lowBits(O.operand(2));
    return Then && Else ? B.select(O.operand(0), Then, Else) : nullptr;
  }
  case OpKind::Shl:
  case OpKind::Shr:
    if (!rangeOf(O.operand(1)).within({0, Narrow.bits() - 1}))
      return nullptr;
    if (O.is(OpKind::Shl))
      return rebuild(O, Narrow);
    break;
  case OpKind::Add:
  case OpKind::Sub:
  case OpKind::Mul:
  case OpKind::And:
  case OpKind::Or:
  case OpKind::Xor:
    return rebuild(O, Narrow);
  case OpKind::Div:
  case OpKind::Rem:
  case OpKind::Min:
  case OpKind::Max:
    if (!isSpeculatable(F, O))
      return nullptr;
    break;
  default:
    return nullptr;
  }
  // These look at the high bits too, so there must be none.
  const std::optional<Type> Holder = holderOf(O);
  Value *Result = Holder ? rebuild(O, *Holder) : nullptr;
  return Result ? B.cast(Result, Narrow) : nullptr;
}

/// Null if they cannot be had without a wide value from within the loop.
Value *Narrower::lowBits(Value *V) {
  if (V->isConstant())
    return F.integer(Narrow, static_cast<int64_t>(V->bits()));
  if (const auto Found = Done.find(V); Found != Done.end())
    return Found->second;
  Value *Result = nullptr;
  if (!Loop.defines(V))
    Result = Builder(F, &Loop.block().front()).cast(V, Narrow);
  else if (V->definition())
    Result = computeLowBits(*V->definition());
  return Done[V] = Result;
}

void Narrower::rewrite(Op &O) {
  if (O.numResults() != 1 || O.operands().empty() ||
      !isWideInteger(O.operand(0)))
    return;
  const Type Ty = O.result()->type();
  Value *Result = nullptr;
  if (O.is(OpKind::Cast) && Ty.isInteger() && !isWideInteger(O.result())) {
    if (Value *Bits = lowBits(O.operand(0)))
      Result = Builder(F, &O).cast(Bits, Ty);
  } else if (llvm::is_contained(
                 {OpKind::Eq, OpKind::Ne, OpKind::Lt, OpKind::Le}, O.Kind)) {
    if (const std::optional<Type> Holder = holderOf(O))
      Result = rebuild(O, *Holder);
  }
  if (Result)
    O.result()->replaceAllUsesWith(Result);
}

} // namespace

void narrowIntegers(Function &F) {
  const auto IsFlat = [](const Op &O) {
    return isRaised(O) && !containsLoop(O.block());
  };
  for (Op *Loop : collect(F.body(), IsFlat)) {
    // With any wide element, the lanes stay few, and narrowing only adds work.
    if (llvm::any_of(collect(*Loop, isAccess), [](const Op *Access) {
          return accessedType(*Access).bytes() > Narrow.bytes();
        }))
      continue;
    Narrower Rewriter(F, *Loop);
    for (Op *O : collect(*Loop, [&](const Op &O) { return &O != Loop; }))
      Rewriter.rewrite(*O);
  }
  removeDeadCode({F, F.body()});
}

} // namespace cuke::passes
