/// memcpy, memmove, memset and memcmp as loops: over elements where the type
/// and the count are plain, and otherwise over bytes.
#include "plugin/Lifter.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// What \p Pointer pointed to before it became a `void *`; unsigned char if
/// that is unknown or cannot be copied piece by piece.
QualType elementOf(const ASTContext &Context, const Expr *Pointer) {
  while (Pointer->getType()->isVoidPointerType()) {
    const auto *Cast = dyn_cast<CastExpr>(Pointer->IgnoreParens());
    if (!Cast || !Cast->getSubExpr()->getType()->isPointerType())
      return Context.UnsignedCharTy;
    Pointer = Cast->getSubExpr();
  }
  const QualType T =
      Context.getBaseElementType(Pointer->getType()->getPointeeType());
  if (T->isIncompleteType() || !T.isTriviallyCopyableType(Context) ||
      (!livesInMemory(T) && !scalarTypeOf(Context, T)))
    return Context.UnsignedCharTy;
  return T.getUnqualifiedType();
}

bool holdsPointers(const ASTContext &Context, QualType T) {
  return containsType(Context, T, [](QualType Inner) {
    return Inner->isPointerType() || Inner->isReferenceType();
  });
}

} // namespace

/// \p Bytes in units of \p Element, as i64; null unless it evidently divides.
Value *Lifter::elementCount(Value *Bytes, QualType Element) {
  const auto Size = static_cast<int64_t>(sizeOf(Element));
  if (Size == 1)
    return convert(Bytes, Scalar::I64);
  if (const std::optional<int64_t> Known = Bytes->asInteger())
    return *Known % Size == 0 ? B.i64(*Known / Size) : nullptr;
  if (const ir::Op *Product = ir::definedBy(Bytes, OpKind::Mul))
    for (const unsigned Side : {0U, 1U})
      if (Value *Factor = elementCount(Product->operand(Side), Element)) {
        Value *Other = convert(Product->operand(1 - Side), Scalar::I64);
        return Factor == B.i64(1) ? Other : B.mul(Factor, Other);
      }
  return nullptr;
}

Value *Lifter::copyMemory(const CallExpr &E, bool MayOverlap) {
  Value *const Destination = evaluate(E.getArg(0));
  Value *To = Destination, *From = evaluate(E.getArg(1));
  Value *Bytes = foldOrEvaluate(E.getArg(2));
  const QualType Written = elementOf(Context, E.getArg(0));
  const QualType Read = elementOf(Context, E.getArg(1));

  QualType Element = Written;
  if (!Context.hasSameType(Written, Read)) {
    // A pun: one value of either type, moved whole.
    auto IsWhole = [&](QualType T) {
      return Bytes->asInteger() == int64_t(sizeOf(T)) && T->isScalarType() &&
             !T->isBooleanType();
    };
    Element = IsWhole(Written) ? Written
              : IsWhole(Read)  ? Read
                               : Context.UnsignedCharTy;
    To = punned(To);
    From = punned(From);
  }
  Value *Count = elementCount(Bytes, Element);
  if (!Count) {
    Element = Context.UnsignedCharTy;
    Count = elementCount(Bytes, Element);
  }
  if (Element->isCharType() &&
      (holdsPointers(Context, Written) || holdsPointers(Context, Read)))
    decline(Cause::Unsupported, "copying pointers as bytes");

  auto CopyElement = [&](Value *Index) {
    Value *Source = advance(From, Index, Element);
    copy(advance(To, Index, Element), Source, Element);
  };
  if (!Count->isConstant())
    Result.Loops.push_back(E.getBeginLoc());
  auto Forwards = [&] {
    if (Count->isConstant())
      forEachElement(0, Count->bits(), CopyElement);
    else
      repeat(Count, CopyElement);
  };
  if (!MayOverlap || Count == B.i64(1)) {
    Forwards();
    return Destination;
  }
  Value *End = B.offset(From, convert(Bytes, Scalar::I64));
  Value *Ahead = B.lt(From, To);
  branch(
      B.both(Ahead, B.lt(To, End)),
      [&] {
        Value *Last = B.sub(Count, B.i64(1));
        repeat(Count, [&](Value *Index) { CopyElement(B.sub(Last, Index)); });
      },
      Forwards);
  return Destination;
}

Value *Lifter::setMemory(const CallExpr &E) {
  Value *To = evaluate(E.getArg(0));
  Value *Byte = convert(foldOrEvaluate(E.getArg(1)), Scalar::U8);
  Value *Bytes = foldOrEvaluate(E.getArg(2));
  QualType Element = elementOf(Context, E.getArg(0));
  const bool Clears = Byte->asInteger() == 0;
  const bool Repeats = Element->isIntegerType() && !Element->isBooleanType();
  Value *Count = Clears || Repeats ? elementCount(Bytes, Element) : nullptr;
  if (!Count) {
    Element = Context.UnsignedCharTy;
    Count = elementCount(Bytes, Element);
  }
  Value *Pattern = Byte;
  if (!Clears && sizeOf(Element) > 1)
    Pattern = arithmetic(BO_Mul, convert(Byte, Scalar::U64),
                         B.i64(0x0101010101010101));
  auto SetElement = [&](Value *Index) {
    Value *Address = advance(To, Index, Element);
    if (Clears)
      zero(Address, Element);
    else
      store(convert(Pattern, irType(Element)), Address, Element);
  };
  if (Count->isConstant()) {
    forEachElement(0, Count->bits(), SetElement);
  } else {
    Result.Loops.push_back(E.getBeginLoc());
    repeat(Count, SetElement);
  }
  return To;
}

Value *Lifter::compareMemory(const CallExpr &E) {
  const QualType Byte = Context.UnsignedCharTy;
  Value *Left = evaluate(E.getArg(0));
  Value *Right = evaluate(E.getArg(1));
  Value *Count = convert(evaluate(E.getArg(2)), Scalar::I64);
  Value *Answer = B.allocate(4, "difference");
  B.store(B.constant(Scalar::I32, 0), Answer);
  repeat(Count, [&](Value *Index) {
    Value *First = convert(load(advance(Left, Index, Byte), Byte), Scalar::I32);
    Value *Difference =
        arithmetic(BO_Sub, First, load(advance(Right, Index, Byte), Byte));
    branch(convert(Difference, Scalar::Bool), [&] {
      B.store(Difference, Answer);
      jump(*Break);
    });
  });
  return B.load(Scalar::I32, Answer);
}

} // namespace cuke::plugin
