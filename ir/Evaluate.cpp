#include "ir/Evaluate.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>
#include <complex>

using llvm::ArrayRef;

namespace cuke::ir {
namespace {

Datum truth(bool Holds) { return Datum::of<uint64_t>(Holds); }

/// Calls \p Use with a zero of the C++ type that holds a Datum of \p Ty.
template <typename Fn> auto withHostType(Type Ty, Fn Use) {
  switch (Ty.Element) {
  case Scalar::F32:
    return Use(0.0F);
  case Scalar::F64:
    return Use(0.0);
  case Scalar::LongDouble:
    return Use(0.0L);
  default:
    return Ty.isSigned() ? Use(int64_t{0}) : Use(uint64_t{0});
  }
}

template <typename T> Datum floatArithmetic(OpKind Kind, T A, T B) {
  switch (Kind) {
  case OpKind::Add:
    return Datum::of(A + B);
  case OpKind::Sub:
    return Datum::of(A - B);
  case OpKind::Mul:
    return Datum::of(A * B);
  case OpKind::Div:
    return Datum::of(A / B);
  default:
    llvm_unreachable("not an operation on two floats");
  }
}

template <typename T>
std::optional<uint64_t> integerArithmetic(OpKind Kind, Type Ty, T A, T B) {
  const auto BitsA = static_cast<uint64_t>(A), BitsB = static_cast<uint64_t>(B);
  switch (Kind) {
  case OpKind::Add:
    return BitsA + BitsB;
  case OpKind::Sub:
    return BitsA - BitsB;
  case OpKind::Mul:
    return BitsA * BitsB;
  case OpKind::Div:
  case OpKind::Rem:
    if (B == 0 ||
        (Ty.isSigned() && B == T(-1) && A == T(llvm::minIntN(Ty.bits()))))
      return std::nullopt;
    return Kind == OpKind::Div ? A / B : A % B;
  case OpKind::And:
    return BitsA & BitsB;
  case OpKind::Or:
    return BitsA | BitsB;
  case OpKind::Xor:
    return BitsA ^ BitsB;
  case OpKind::Shl:
    return BitsA << (BitsB % Ty.bits());
  case OpKind::Shr:
    return A >> (BitsB % Ty.bits());
  case OpKind::Min:
    return std::min(A, B);
  case OpKind::Max:
    return std::max(A, B);
  default:
    llvm_unreachable("not an operation on two integers");
  }
}

template <typename T>
std::optional<Datum> binary(OpKind Kind, Type Ty, T A, T B) {
  switch (Kind) {
  case OpKind::Eq:
    return truth(A == B);
  case OpKind::Ne:
    return truth(A != B);
  case OpKind::Lt:
    return truth(A < B);
  case OpKind::Le:
    return truth(A <= B);
  default:
    break;
  }
  if constexpr (std::is_floating_point_v<T>)
    return floatArithmetic(Kind, A, B);
  else if (const std::optional<uint64_t> Bits =
               integerArithmetic(Kind, Ty, A, B))
    return Datum::integer(Ty, *Bits);
  else
    return std::nullopt;
}

template <typename T> Datum convert(T Number, Type To) {
  if (To.isBool())
    return truth(Number != 0);
  if (To.isFloat())
    return withHostType(
        To, [&]<typename U>(U) { return Datum::of(static_cast<U>(Number)); });
  if constexpr (std::is_floating_point_v<T>) {
    // The IR leaves these unspecified, and C++ leaves them undefined.
    if (std::isnan(Number) || Number < -0x1p63 || Number >= 0x1p64)
      return Datum::integer(To, 0);
    if (Number < 0)
      return Datum::integer(To, static_cast<int64_t>(Number));
  }
  return Datum::integer(To, static_cast<uint64_t>(Number));
}

template <typename T> T floatMath(MathFn Callee, ArrayRef<Datum> Operands) {
  auto Real = [&](unsigned Index) { return Operands[Index].as<T>(); };
  auto Complex = [&](unsigned Index) {
    return std::complex<T>(Real(2 * Index), Real(2 * Index + 1));
  };
  if (Callee == MathFn::Ldexp)
    return std::ldexp(Real(0), static_cast<int>(Operands[1].as<int64_t>()));
  switch (Callee) {
#define ARGUMENTS1 Real(0)
#define ARGUMENTS2 Real(0), Real(1)
#define ARGUMENTS3 Real(0), Real(1), Real(2)
#define MATH(Name, Spelling, Count)                                            \
  case MathFn::Name:                                                           \
    return std::Spelling(ARGUMENTS##Count);
#define COMPLEX(Name, Spelling, Count)
#define BITS(Name, Spelling, Count)
#include "ir/Math.def"
  case MathFn::CmulRe:
    return (Complex(0) * Complex(1)).real();
  case MathFn::CmulIm:
    return (Complex(0) * Complex(1)).imag();
  case MathFn::CdivRe:
    return (Complex(0) / Complex(1)).real();
  case MathFn::CdivIm:
    return (Complex(0) / Complex(1)).imag();
  case MathFn::CexpRe:
    return std::exp(Complex(0)).real();
  case MathFn::CexpIm:
    return std::exp(Complex(0)).imag();
  case MathFn::ClogRe:
    return std::log(Complex(0)).real();
  case MathFn::ClogIm:
    return std::log(Complex(0)).imag();
  case MathFn::CsqrtRe:
    return std::sqrt(Complex(0)).real();
  case MathFn::CsqrtIm:
    return std::sqrt(Complex(0)).imag();
  default:
    llvm_unreachable("not a function of floats");
  }
}

uint64_t bitMath(MathFn Callee, unsigned Width, uint64_t Bits) {
  switch (Callee) {
  case MathFn::Popcount:
    return llvm::popcount(Bits);
  case MathFn::CountlZero:
    return Width - llvm::bit_width(Bits);
  case MathFn::CountrZero:
    return Bits == 0 ? Width : llvm::countr_zero(Bits);
  default:
    llvm_unreachable("not a function of integers");
  }
}

Datum extent(Type Ty, Datum Low, Datum High, int64_t Step) {
  const bool Empty = Ty.isSigned() ? High.as<int64_t>() <= Low.as<int64_t>()
                                   : High.as<uint64_t>() <= Low.as<uint64_t>();
  if (Empty)
    return {};
  const uint64_t Span = High.as<uint64_t>() - Low.as<uint64_t>();
  return Datum::of<uint64_t>((Span - 1) / std::max<int64_t>(Step, 1) + 1);
}

bool isFoldable(const Op &O) {
  // A stride says more than its value.
  if (!isLanewise(O.Kind) || O.is(OpKind::Stride))
    return false;
  const bool TestsEquality = O.is(OpKind::Eq) || O.is(OpKind::Ne);
  auto Suits = [&](const Value *V) {
    const Type Ty = V->type();
    return !Ty.isVector() && Ty != Scalar::LongDouble &&
           (!Ty.isPointer() || TestsEquality);
  };
  if (!Suits(O.result()) || !llvm::all_of(O.operands(), [&](const Value *V) {
        return V->isConstant() && !V->isUndef() && Suits(V);
      }))
    return false;
  if (!O.is(OpKind::Math) || !maySetErrno(O.Attrs.Callee))
    return true;
  return O.Attrs.Callee == MathFn::Sqrt && O.operand(0)->asFloat() >= 0.0;
}

} // namespace

Datum Datum::integer(Type Ty, uint64_t Number) {
  if (Ty.isBool())
    return truth(Number != 0);
  return Ty.isSigned() ? of(llvm::SignExtend64(Number, Ty.bits()))
                       : of(Number & llvm::maxUIntN(Ty.bits()));
}

Datum Datum::floating(Type Ty, long double Number) {
  return convert(Number, Ty);
}

Datum Datum::ofConstant(const Value &Constant) {
  const Type Ty = Constant.type();
  return Ty.isFloat() ? convert(llvm::bit_cast<double>(Constant.bits()), Ty)
                      : of(Constant.bits());
}

Datum Datum::load(Type Ty, const void *From) {
  Datum Loaded;
  std::memcpy(Loaded.Words.data(), From, Ty.bytes());
  return Ty.isFloat() ? Loaded : integer(Ty, Loaded.Words[0]);
}

long double Datum::number(Type Ty) const {
  return withHostType(Ty,
                      [&]<typename T>(T) -> long double { return as<T>(); });
}

bool isLanewise(OpKind Kind) { return Kind <= OpKind::Offset; }

std::optional<Datum> evaluateBinary(OpKind Kind, Type Ty, Datum A, Datum B) {
  return withHostType(Ty, [&]<typename T>(T) {
    return binary(Kind, Ty, A.as<T>(), B.as<T>());
  });
}

Datum evaluateMath(MathFn Callee, Type Ty, ArrayRef<Datum> Operands) {
  return withHostType(Ty, [&]<typename T>(T) {
    if constexpr (std::is_floating_point_v<T>)
      return Datum::of(floatMath<T>(Callee, Operands));
    else
      return Datum::of(bitMath(Callee, Ty.bits(), Operands[0].as<uint64_t>()));
  });
}

std::optional<Datum> evaluate(const Op &O, ArrayRef<Datum> Operands) {
  const Type From = O.operand(0)->type().scalar();
  const Type To = O.result()->type().scalar();
  const Datum A = Operands[0];
  int64_t Ignored = 0;
  switch (O.Kind) {
  case OpKind::Neg:
    return withHostType(From,
                        [&]<typename T>(T) { return Datum::of(-A.as<T>()); });
  case OpKind::Not:
    return truth(!A.isTrue());
  case OpKind::Select:
    return Operands[A.isTrue() ? 1 : 2];
  case OpKind::Cast:
    return withHostType(From,
                        [&]<typename T>(T) { return convert(A.as<T>(), To); });
  case OpKind::Bitcast:
    return Datum::load(To, &A);
  case OpKind::Math:
    return evaluateMath(O.Attrs.Callee, From, Operands);
  case OpKind::Extent:
    return extent(From, A, Operands[1], Operands[2].as<int64_t>());
  case OpKind::Join:
    return A.as<int64_t>() == 1 ? Operands[1] : A;
  case OpKind::Broadcast:
    return Datum::of(int64_t{A.as<int64_t>() == Operands[1].as<int64_t>()});
  case OpKind::Stride: {
    uint64_t Product = 1;
    for (const Datum Extent : Operands.drop_front(O.Attrs.Integers[0] + 1))
      Product *= Extent.as<uint64_t>();
    return Datum::of(Product);
  }
  case OpKind::UsuallyOne:
    return A;
  case OpKind::AddOverflows:
    return truth(
        llvm::AddOverflow(A.as<int64_t>(), Operands[1].as<int64_t>(), Ignored));
  case OpKind::MulOverflows:
    return truth(
        llvm::MulOverflow(A.as<int64_t>(), Operands[1].as<int64_t>(), Ignored));
  case OpKind::Offset:
    return Datum::of(A.as<uint64_t>() + Operands[1].as<uint64_t>());
  default:
    return evaluateBinary(O.Kind, From, A, Operands[1]);
  }
}

Value *foldConstants(Function &F, const Op &O) {
  if (!isFoldable(O))
    return nullptr;
  llvm::SmallVector<Datum, 3> Operands;
  for (const Value *Operand : O.operands())
    Operands.push_back(Datum::ofConstant(*Operand));
  const std::optional<Datum> Result = evaluate(O, Operands);
  if (!Result)
    return nullptr;
  const Type Ty = O.result()->type();
  if (!Ty.isFloat())
    return F.integer(Ty, Result->as<int64_t>());
  const auto Number = static_cast<double>(Result->number(Ty));
  // A constant cannot keep a NaN signalling.
  if (O.is(OpKind::Bitcast) && std::isnan(Number))
    return nullptr;
  return F.floating(Ty, Number);
}

} // namespace cuke::ir
