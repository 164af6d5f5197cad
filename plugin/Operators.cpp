/// The built-in operators on scalars. Clang has already made the promotions and
/// conversions explicit, except in compound assignments and increments.
#include "plugin/Lifter.h"

using namespace clang;

namespace cuke::plugin {
namespace {

OpKind opFor(BinaryOperatorKind Kind) {
  switch (Kind) {
  case BO_Add:
    return OpKind::Add;
  case BO_Sub:
    return OpKind::Sub;
  case BO_Mul:
    return OpKind::Mul;
  case BO_Div:
    return OpKind::Div;
  case BO_Rem:
    return OpKind::Rem;
  case BO_And:
    return OpKind::And;
  case BO_Or:
    return OpKind::Or;
  case BO_Xor:
    return OpKind::Xor;
  case BO_Shl:
    return OpKind::Shl;
  case BO_Shr:
    return OpKind::Shr;
  case BO_EQ:
    return OpKind::Eq;
  case BO_NE:
    return OpKind::Ne;
  case BO_LT:
  case BO_GT:
    return OpKind::Lt;
  case BO_LE:
  case BO_GE:
    return OpKind::Le;
  default:
    llvm_unreachable("not an arithmetic operator");
  }
}

} // namespace

Value *Lifter::convert(Value *V, ir::Type To) {
  if (V->type() == To)
    return V;
  if (const std::optional<int64_t> Known = V->asInteger();
      Known && !To.isFloat())
    return Code->integer(To, *Known);
  if (!To.isBool())
    return B.cast(V, To);
  if (V->type().isPointer() && Origins[V].Function)
    return Code->boolean(true);
  return B.binary(OpKind::Ne, V, B.constant(V->type(), 0));
}

Value *Lifter::arithmetic(BinaryOperatorKind Kind, Value *Left, Value *Right) {
  // Only an enumeration is still a bool here.
  const ir::Type Ty = Left->type().isBool() ? Scalar::I32 : Left->type();
  if (Kind == BO_GT || Kind == BO_GE)
    std::swap(Left, Right);
  const bool Wraps = Ty.isInteger() && Ty.isSigned() &&
                     Context.getLangOpts().isSignedOverflowDefined() &&
                     (Kind == BO_Add || Kind == BO_Sub || Kind == BO_Mul);
  const ir::Type Computed = Wraps ? Ty.asUnsigned() : Ty;
  Left = convert(Left, Computed);
  Right = convert(Right, Computed);
  Value *V = B.binary(opFor(Kind), Left, Right);
  return Wraps ? B.cast(V, Ty) : V;
}

Value *Lifter::advance(Value *Pointer, Value *Index, QualType Element,
                       bool Backwards) {
  const auto Size = static_cast<int64_t>(sizeOf(Element));
  const int64_t Stride = Backwards ? -Size : Size;
  Index = convert(Index, Scalar::I64);
  if (const std::optional<int64_t> Known = Index->asInteger())
    return offset(Pointer, static_cast<int64_t>(uint64_t(*Known) * Stride));
  Value *Moved = B.offset(Pointer, B.mul(Index, B.i64(Stride)));
  inheritOrigin(Moved, Pointer);
  return Moved;
}

Value *Lifter::unaryOperator(const UnaryOperator &E, Value *Into) {
  const Expr *Operand = E.getSubExpr();
  const QualType T = Operand->getType();
  if (E.isIncrementDecrementOp())
    return increment(E);
  switch (E.getOpcode()) {
  case UO_AddrOf:
    irType(E.getType());
    [[fallthrough]];
  case UO_Deref:
  case UO_Plus:
    return evaluate(Operand, Into);
  case UO_LNot: {
    Value *Truth = evaluate(Operand);
    return Truth->isConstant() ? Code->boolean(!Truth->bits())
                               : B.negation(Truth);
  }
  case UO_Minus:
  case UO_Not: {
    auto Negate = [&](Value *V) { return B.value(OpKind::Neg, V, V->type()); };
    if (Into) {
      const auto [Re, Im] = complexOperand(Operand);
      return storeComplex(
          {E.getOpcode() == UO_Minus ? Negate(Re) : Re, Negate(Im)}, Into, T);
    }
    if (Value *Known = fold(E))
      return Known;
    Value *V = evaluate(Operand);
    if (E.getOpcode() == UO_Not)
      return B.binary(OpKind::Xor, V, B.constant(V->type(), -1));
    return V->type().isFloat()
               ? Negate(V)
               : arithmetic(BO_Sub, B.constant(V->type(), 0), V);
  }
  case UO_Real:
  case UO_Imag:
    if (T->isAnyComplexType()) {
      Value *Half = partAddress(evaluate(Operand),
                                partsOf(Context, T)[E.getOpcode() == UO_Imag]);
      return E.isGLValue() ? Half : load(Half, E.getType());
    }
    [[fallthrough]];
  default:
    decline(Cause::Unsupported, "this operator");
  }
}

Value *Lifter::increment(const UnaryOperator &E) {
  const QualType T = E.getSubExpr()->getType();
  Value *Address = evaluate(E.getSubExpr());
  Value *Old = load(Address, T), *New = nullptr;
  if (T->isPointerType()) {
    New = advance(Old, B.i64(1), T->getPointeeType(), E.isDecrementOp());
  } else {
    const ir::Type Promoted = Old->type().bits() < 32 ? Scalar::I32 : irType(T);
    New = arithmetic(E.isIncrementOp() ? BO_Add : BO_Sub,
                     convert(Old, Promoted), B.constant(Promoted, 1));
  }
  store(convert(New, Old->type()), Address, T);
  return E.isPrefix() ? Address : Old;
}

Value *Lifter::binaryOperator(const BinaryOperator &E, Value *Into) {
  const Expr *Left = E.getLHS(), *Right = E.getRHS();
  const BinaryOperatorKind Kind = E.getOpcode();
  switch (Kind) {
  case BO_Comma:
    evaluate(Left);
    return evaluate(Right, Into);
  case BO_LAnd:
    return choose(
        foldOrEvaluate(Left), [&] { return foldOrEvaluate(Right); },
        [&] { return Code->boolean(false); });
  case BO_LOr:
    return choose(
        foldOrEvaluate(Left), [&] { return Code->boolean(true); },
        [&] { return foldOrEvaluate(Right); });
  case BO_Cmp:
    return threeWay(E, Into);
  case BO_PtrMemD:
  case BO_PtrMemI:
    decline(Cause::Unsupported, "a pointer to a member");
  default:
    break;
  }
  if (Left->getType()->isAnyComplexType() ||
      Right->getType()->isAnyComplexType())
    return complexOperator(E, Into);
  if (E.isAssignmentOp())
    return assignment(E);

  Value *First = evaluate(Left);
  Value *Second = evaluate(Right);
  if (E.getType()->isPointerType()) {
    if (!First->type().isPointer())
      std::swap(First, Second);
    return advance(First, Second, E.getType()->getPointeeType(),
                   Kind == BO_Sub);
  }
  if (Kind == BO_Sub && First->type().isPointer()) {
    First = B.cast(First, Scalar::I64);
    Value *Bytes = B.sub(First, B.cast(Second, Scalar::I64));
    const auto Size =
        static_cast<int64_t>(sizeOf(Left->getType()->getPointeeType()));
    return Size == 1 ? Bytes : B.binary(OpKind::Div, Bytes, B.i64(Size));
  }
  return arithmetic(Kind, First, Second);
}

Value *Lifter::assignment(const BinaryOperator &E) {
  const QualType T = E.getLHS()->getType();
  Value *New = evaluate(E.getRHS());
  Value *Address = evaluate(E.getLHS());
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&E)) {
    const BinaryOperatorKind Kind =
        BinaryOperator::getOpForCompoundAssignment(E.getOpcode());
    Value *Old = load(Address, T);
    if (T->isPointerType()) {
      New = advance(Old, New, T->getPointeeType(), Kind == BO_Sub);
    } else {
      Old = convert(Old, irType(Compound->getComputationLHSType()));
      New = convert(arithmetic(Kind, Old, New), irType(T));
    }
  }
  store(New, Address, T);
  return Address;
}

Value *Lifter::threeWay(const BinaryOperator &E, Value *Into) {
  using Order = ComparisonCategoryResult;
  const ComparisonCategoryInfo &Category =
      Context.CompCategories.getInfoForType(E.getType());
  const FieldDecl &Field = **Category.Record->field_begin();
  auto Encoding = [&](Order Outcome) {
    return Code->integer(
        irType(Field.getType()),
        Category.getValueInfo(Category.makeWeakResult(Outcome))
            ->getIntValue()
            .getExtValue());
  };
  Value *Left = evaluate(E.getLHS());
  Value *Right = evaluate(E.getRHS());
  Value *Chosen =
      Encoding(Category.isPartial() ? Order::Unordered : Order::Equal);
  for (auto [Test, Outcome] : {std::pair{BO_EQ, Order::Equal},
                               {BO_GT, Order::Greater},
                               {BO_LT, Order::Less}})
    Chosen = B.select(arithmetic(Test, Left, Right), Encoding(Outcome), Chosen);
  store(Chosen, fieldAddress(Into, Field), Field.getType());
  return Into;
}

} // namespace cuke::plugin
