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

/// The ranges of bytes in a \p T, other than an array, that lie in no part.
SmallVector<std::pair<uint64_t, uint64_t>> gapsIn(const ASTContext &Context,
                                                  QualType T) {
  constexpr uint64_t ExtendedFloatBytes = 10;
  const auto SizeOf = [&](QualType Each) -> uint64_t {
    return Context.getTypeSizeInChars(Each).getQuantity();
  };
  SmallVector<std::pair<uint64_t, uint64_t>> Gaps;
  uint64_t Covered = 0;
  if (livesInMemory(T)) {
    Parts Pieces = partsOf(Context, T);
    llvm::sort(Pieces, [](const Part &A, const Part &B) {
      return A.Offset < B.Offset;
    });
    for (const Part &Piece : Pieces) {
      if (isEmptyClass(Piece.Type))
        continue;
      if (Covered < Piece.Offset)
        Gaps.emplace_back(Covered, Piece.Offset);
      Covered = std::max(Covered, Piece.Offset + SizeOf(Piece.Type));
    }
  } else {
    const bool IsExtended =
        T->isRealFloatingType() && &Context.getFloatTypeSemantics(T) ==
                                       &llvm::APFloat::x87DoubleExtended();
    Covered = IsExtended ? ExtendedFloatBytes : SizeOf(T);
  }
  if (Covered < SizeOf(T))
    Gaps.emplace_back(Covered, SizeOf(T));
  return Gaps;
}

bool hasPadding(const ASTContext &Context, QualType T) {
  T = Context.getBaseElementType(T);
  return !gapsIn(Context, T).empty() ||
         (livesInMemory(T) &&
          llvm::any_of(partsOf(Context, T), [&](const Part &Piece) {
            return !isEmptyClass(Piece.Type) && hasPadding(Context, Piece.Type);
          }));
}

} // namespace

void Lifter::forEachPaddingByte(
    QualType T, const ir::Values &Objects,
    llvm::function_ref<void(const ir::Values &)> Visit) {
  // std::copy and its like stand for assignments, which may skip padding.
  if (frame().Function->getEnclosingNamespaceContext()->isStdNamespace() ||
      !hasPadding(Context, T))
    return;
  const auto Each = [&](auto AddressIn) {
    ir::Values Addresses;
    for (Value *Object : Objects)
      Addresses.push_back(AddressIn(Object));
    return Addresses;
  };
  const auto Elements = [&](Value *Index, QualType Element) {
    return Each([&](Value *Object) { return advance(Object, Index, Element); });
  };
  if (const auto *Array = Context.getAsConstantArrayType(T))
    return forEachElement(0, Array->getZExtSize(), [&](Value *Index) {
      const QualType Element = Array->getElementType();
      forEachPaddingByte(Element, Elements(Index, Element), Visit);
    });
  for (const auto &[Begin, End] : gapsIn(Context, T))
    forEachElement(Begin, End, [&](Value *Index) {
      Visit(Elements(Index, Context.UnsignedCharTy));
    });
  if (livesInMemory(T))
    for (const Part &Piece : partsOf(Context, T))
      if (!isEmptyClass(Piece.Type) && hasPadding(Context, Piece.Type))
        forEachPaddingByte(Piece.Type, Each([&](Value *Object) {
                             return partAddress(Object, Piece);
                           }),
                           Visit);
}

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
    Value *Place = advance(To, Index, Element);
    copy(Place, Source, Element);
    forEachPaddingByte(Element, {Place, Source}, [&](const ir::Values &Byte) {
      copy(Byte[0], Byte[1], Context.UnsignedCharTy);
    });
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
    if (!Clears)
      return store(convert(Pattern, irType(Element)), Address, Element);
    zero(Address, Element);
    forEachPaddingByte(Element, {Address}, [&](const ir::Values &Padding) {
      zero(Padding[0], Context.UnsignedCharTy);
    });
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
