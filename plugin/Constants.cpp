/// The values that Clang computes at compile time.
#include "plugin/Lifter.h"

#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace cuke::plugin {
namespace {

constexpr uint64_t MaxTableBytes = 1 << 18;
/// An object with no more scalars is stored in an alloca, where the passes turn
/// it into constants whichever way its address travels.
constexpr unsigned MaxStoredScalars = 4;

using ScalarVisitor = llvm::function_ref<void(const Part &, const APValue &)>;

/// Visits the numbers in \p Known. False if it holds anything else.
bool forEachNumber(const ASTContext &Context, const APValue &Known,
                   const Part &Whole, ScalarVisitor Visit) {
  auto Descend = [&](const APValue &Inner, Part Piece) {
    Piece.Offset += Whole.Offset;
    return forEachNumber(Context, Inner, Piece, Visit);
  };
  if (Whole.Raw || Whole.Type.isVolatileQualified() ||
      (Whole.Field && Whole.Field->isMutable()))
    return false;
  switch (Known.getKind()) {
  case APValue::Int:
  case APValue::Float:
    if (!scalarTypeOf(Context, Whole.Type))
      return false;
    Visit(Whole, Known);
    return true;
  case APValue::ComplexFloat: {
    const Parts Halves = partsOf(Context, Whole.Type);
    return Descend(APValue(Known.getComplexFloatReal()), Halves[0]) &&
           Descend(APValue(Known.getComplexFloatImag()), Halves[1]);
  }
  case APValue::Array: {
    const QualType Element =
        Context.getAsArrayType(Whole.Type)->getElementType();
    const uint64_t Size = Context.getTypeSizeInChars(Element).getQuantity();
    return llvm::all_of(llvm::seq(Known.getArraySize()), [&](unsigned Index) {
      return Descend(Index < Known.getArrayInitializedElts()
                         ? Known.getArrayInitializedElt(Index)
                         : Known.getArrayFiller(),
                     {Index * Size, Element});
    });
  }
  case APValue::Struct: {
    unsigned Base = 0;
    return !Whole.Type->getAsCXXRecordDecl()->isDynamicClass() &&
           llvm::all_of(partsOf(Context, Whole.Type), [&](const Part &Piece) {
             if (Piece.Field)
               return Descend(
                   Known.getStructField(Piece.Field->getFieldIndex()), Piece);
             return !Piece.Raw && Descend(Known.getStructBase(Base++), Piece);
           });
  }
  default:
    return false;
  }
}

} // namespace

Value *Lifter::fold(const Expr &E) {
  Expr::EvalResult Known;
  if (!E.isPRValue() || !scalarTypeOf(Context, E.getType()) ||
      !E.EvaluateAsRValue(Known, Context) || Known.HasSideEffects ||
      Known.HasUndefinedBehavior)
    return nullptr;
  return scalarConstant(Known.Val, E.getType());
}

/// Null for a pointer to an object.
Value *Lifter::scalarConstant(const APValue &Known, QualType T) {
  if (Known.isInt()) {
    const ir::Type Ty = irType(T);
    return Code->integer(Ty, Known.getInt().extOrTrunc(64).getSExtValue());
  }
  if (Known.isFloat())
    return floatConstant(Known.getFloat(), irType(T));
  if (!Known.isLValue())
    return nullptr;
  if (Known.isNullPointer())
    return Code->integer(Scalar::Ptr, 0);
  const auto *Function = dyn_cast_or_null<FunctionDecl>(
      Known.getLValueBase().dyn_cast<const ValueDecl *>());
  return Function ? variable(*Function) : nullptr;
}

Value *Lifter::floatConstant(const llvm::APFloat &Number, ir::Type Ty) {
  constexpr auto Nearest = llvm::APFloat::rmNearestTiesToEven;
  llvm::APFloat High = Number;
  bool Inexact = false;
  High.convert(llvm::APFloat::IEEEdouble(), Nearest, &Inexact);
  if (!Inexact || Number.isNaN())
    return Code->floating(Ty, High.convertToDouble());

  // A long double is a sum of doubles, scaled if it is out of their range.
  int Exponent = 0;
  const llvm::APFloat Fraction = frexp(Number, Exponent, Nearest);
  if (std::abs(Exponent) > 900)
    return B.math(ir::MathFn::Ldexp, {floatConstant(Fraction, Ty),
                                      Code->integer(Scalar::I32, Exponent)});
  Value *Leading = Code->floating(Ty, High.convertToDouble());
  High.convert(Number.getSemantics(), Nearest, &Inexact);
  return B.add(Leading, floatConstant(Number - High, Ty));
}

Value *Lifter::constantObject(const APValue &Known, QualType T,
                              StringRef Name) {
  if (sizeOf(T) > MaxTableBytes)
    return nullptr;
  std::string Bytes(sizeOf(T), '\0');
  auto Encode = [&](const Part &Piece, const APValue &Number) {
    const llvm::APInt Bits = Number.isInt()
                                 ? llvm::APInt(Number.getInt())
                                 : Number.getFloat().bitcastToAPInt();
    llvm::StoreIntToMemory(Bits,
                           reinterpret_cast<uint8_t *>(&Bytes[Piece.Offset]),
                           (Bits.getBitWidth() + 7) / 8);
  };
  if (!forEachNumber(Context, Known, {0, T}, Encode))
    return nullptr;
  auto HasArray = [&](QualType Inner) {
    const CXXRecordDecl *Class = Inner->getAsCXXRecordDecl();
    return Class && llvm::any_of(Class->fields(), [](const FieldDecl *Field) {
             return Field->getType()->isArrayType();
           });
  };
  if (!scalarsOf(Context, T, MaxStoredScalars) || T->isArrayType() ||
      containsType(Context, T, HasArray))
    return table(std::move(Bytes), Name);

  const llvm::SaveAndRestore Entry(B, atFront(Code->body()));
  Value *Address = allocate(B, T, Name);
  forEachNumber(Context, Known, {0, T},
                [&](const Part &Piece, const APValue &Number) {
                  store(scalarConstant(Number, Piece.Type),
                        partAddress(Address, Piece), Piece.Type);
                });
  return Address;
}

Value *Lifter::table(std::string Bytes, StringRef Name) {
  Value *Address = atFront(Code->body()).value(OpKind::Table, {}, Scalar::Ptr);
  Address->definition()->Attrs.Text = std::move(Bytes);
  Address->Name = Name;
  Origins[Address] = {.Name = Name.str()};
  return Address;
}

Value *Lifter::stringLiteral(const clang::StringLiteral &Literal) {
  std::string Bytes = Literal.getBytes().str();
  Bytes.resize(sizeOf(Literal.getType()));
  return addStandIn(StandIn::Constant, nullptr, table(std::move(Bytes), ""));
}

} // namespace cuke::plugin
