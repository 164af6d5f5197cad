/// The functions of the compiler and of the C library that have a meaning in
/// the IR.
#include "plugin/Lifter.h"

#include <cmath>

using namespace clang;
using cuke::ir::MathFn;

namespace cuke::plugin {
namespace {

bool isOneOf(StringRef Name, std::initializer_list<StringRef> Names) {
  return llvm::is_contained(Names, Name);
}

} // namespace

Lifter::Outcome Lifter::builtinCall(const FunctionDecl &Callee,
                                    const CallExpr &E, Value *Into) {
  switch (Callee.getBuiltinID()) {
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
  case Builtin::BIforward:
  case Builtin::BIforward_like:
  case Builtin::BIas_const:
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof:
  case Builtin::BI__builtin_launder:
    return evaluate(E.getArg(0));
  default:
    break;
  }
  if (!Callee.getIdentifier())
    return std::nullopt;
  StringRef Name = Callee.getName();
  if (Name == "__glibcxx_assert_fail" && isLibrary(Callee)) {
    failAssertion(E.getArg(3), E.getArg(0), E.getArg(1), E.getArg(2));
    return nullptr;
  }
  // A function that the user defines is theirs, whatever its name.
  const FunctionDecl *Definition = Callee.getDefinition();
  const bool OfLibrary =
      Callee.getBuiltinID() ||
      (Callee.isExternC() && isLibrary(*Callee.getFirstDecl()));
  if (!OfLibrary || (Definition && !isLibrary(*Definition)))
    return std::nullopt;
  Name.consume_front("__builtin_");

  if (Name == "memcpy" || Name == "memmove")
    return copyMemory(E, Name == "memmove");
  if (Name == "memset")
    return setMemory(E);
  if (Name == "memcmp")
    return compareMemory(E);
  if (const Outcome Known = controlBuiltin(Name, E))
    return Known;
  if (E.getNumArgs() == 0)
    return std::nullopt;

  const QualType First = E.getArg(0)->getType();
  if (First->isIntegerType() && Name != "fpclassify")
    return integerBuiltin(Name, E);
  if (const Outcome Known = classifyingBuiltin(Name, E))
    return Known;
  // The versions for float and long double have a suffix.
  for (const StringRef Stem : {Name, Name.drop_back()}) {
    if (First->isRealFloatingType())
      if (const Outcome Known = mathBuiltin(Stem, E))
        return Known;
    if (First->isComplexType())
      if (const Outcome Known = complexBuiltin(Stem, E, Into))
        return Known;
    if (!Name.ends_with("f") && !Name.ends_with("l"))
      break;
  }
  return std::nullopt;
}

Lifter::Outcome Lifter::controlBuiltin(StringRef Name, const CallExpr &E) {
  if (Name == "__assert_fail") {
    failAssertion(E.getArg(0), E.getArg(1), E.getArg(2), E.getArg(3));
    return nullptr;
  }
  if (Name == "abort" || Name == "trap") {
    B.create(OpKind::Fail, {});
    return nullptr;
  }
  if (Name == "unreachable" || Name == "assume")
    return nullptr;
  if (Name == "constant_p" || Name == "is_constant_evaluated")
    return B.constant(irType(E.getType()), 0);
  if (!isOneOf(Name, {"expect", "expect_with_probability", "unpredictable",
                      "assume_aligned", "prefetch"}))
    return std::nullopt;
  Value *First = nullptr;
  for (const Expr *Argument : E.arguments()) {
    const bool Needed = Argument == E.getArg(0) && Name != "prefetch";
    if (Needed)
      First = evaluate(Argument);
    else if (Argument->HasSideEffects(Context))
      evaluate(Argument);
  }
  return First;
}

void Lifter::failAssertion(const Expr *Text, const Expr *File, const Expr *Line,
                           const Expr *Function) {
  auto Spell = [&](const Expr *String) {
    const Expr *Bare = String->IgnoreParenImpCasts();
    if (const auto *Name = dyn_cast<PredefinedExpr>(Bare))
      Bare = Name->getFunctionName();
    if (const auto *Literal = dyn_cast<clang::StringLiteral>(Bare))
      return Literal->getBytes().str();
    return String->tryEvaluateString(Context).value_or("");
  };
  const Value *Number = fold(*Line);
  B.create(OpKind::Fail, {})->Attrs.Text =
      Spell(Text) + '\0' + Spell(File) + '\0' +
      std::to_string(Number ? Number->bits() : 0) + '\0' + Spell(Function);
}

Lifter::Outcome Lifter::integerBuiltin(StringRef Name, const CallExpr &E) {
  if (isOneOf(Name, {"abs", "labs", "llabs", "imaxabs"})) {
    Value *X = evaluate(E.getArg(0));
    Value *Zero = B.constant(X->type(), 0);
    Value *Negative = B.lt(X, Zero);
    return B.select(Negative, arithmetic(BO_Sub, Zero, X), X);
  }
  if (Name.starts_with("bswap")) {
    Value *X = evaluate(E.getArg(0));
    Value *Swapped = B.constant(X->type(), 0);
    for (unsigned Bit = 0; Bit < X->type().bits(); Bit += 8) {
      Value *Byte =
          arithmetic(BO_And, arithmetic(BO_Shr, X, B.i64(Bit)), B.i64(0xff));
      Swapped = B.either(arithmetic(BO_Shl, Swapped, B.i64(8)), Byte);
    }
    return Swapped;
  }
  const StringRef Stem = Name.rtrim('l');
  if (!isOneOf(Stem, {"popcount", "parity", "clz", "ctz", "ffs"}))
    return std::nullopt;
  Value *X = evaluate(E.getArg(0));
  X = convert(X, X->type().asUnsigned());
  const MathFn Counter = Stem == "clz"                    ? MathFn::CountlZero
                         : Stem == "ctz" || Stem == "ffs" ? MathFn::CountrZero
                                                          : MathFn::Popcount;
  Value *Count = convert(B.math(Counter, X), Scalar::I32);
  if (Stem == "parity")
    return arithmetic(BO_And, Count, B.i64(1));
  if (Stem != "ffs")
    return Count;
  Value *Position = arithmetic(BO_Add, Count, B.i64(1));
  return B.select(convert(X, Scalar::Bool), Position,
                  B.constant(Scalar::I32, 0));
}

/// The functions that test floating-point numbers.
Lifter::Outcome Lifter::classifyingBuiltin(StringRef Name, const CallExpr &E) {
  const auto Order = llvm::StringSwitch<std::optional<BinaryOperatorKind>>(Name)
                         .Case("isless", BO_LT)
                         .Case("islessequal", BO_LE)
                         .Case("isgreater", BO_GT)
                         .Case("isgreaterequal", BO_GE)
                         .Default(std::nullopt);
  if (!Order && !Name.starts_with("signbit") &&
      !isOneOf(Name, {"isnan", "isinf", "isinf_sign", "isfinite", "isnormal",
                      "isunordered", "islessgreater", "fpclassify"}))
    return std::nullopt;
  ir::Values Operands;
  for (const Expr *Argument : E.arguments())
    Operands.push_back(evaluate(Argument));
  Value *X = Operands.front(), *Last = Operands.back();
  const ir::Type Ty = Last->type(), Answer = irType(E.getType());

  auto IsNan = [&](Value *V) { return B.binary(OpKind::Ne, V, V); };
  auto Sign = [&] { return B.math(MathFn::Copysign, {B.constant(Ty, 1), X}); };
  Value *Size = B.math(MathFn::Fabs, Last);
  Value *Infinity = Code->floating(Ty, HUGE_VAL);
  auto IsLargeEnough = [&] {
    const llvm::fltSemantics &Format =
        Context.getFloatTypeSemantics(E.getArg(E.getNumArgs() - 1)->getType());
    return B.le(floatConstant(llvm::APFloat::getSmallestNormalized(Format), Ty),
                Size);
  };
  if (Name == "fpclassify") {
    // The answers for NaN, infinite, normal, subnormal and zero come first.
    Value *Class = Operands[3];
    for (auto [Test, Index] : {std::pair{B.eq(Size, B.constant(Ty, 0)), 4},
                               {IsLargeEnough(), 2},
                               {B.eq(Size, Infinity), 1},
                               {IsNan(Last), 0}})
      Class = B.select(Test, Operands[Index], Class);
    return Class;
  }
  if (Name == "isinf_sign") {
    Value *Signed = convert(Sign(), Answer);
    return B.select(B.eq(Size, Infinity), Signed, B.constant(Answer, 0));
  }
  auto Combine = [&](OpKind Kind, const ir::Values &Tests) {
    return B.binary(Kind, Tests[0], Tests[1]);
  };
  Value *Truth = nullptr;
  if (Order)
    Truth = arithmetic(*Order, X, Last);
  else if (Name == "islessgreater")
    Truth = Combine(OpKind::Or, {B.lt(X, Last), B.lt(Last, X)});
  else if (Name == "isunordered")
    Truth = Combine(OpKind::Or, {IsNan(X), IsNan(Last)});
  else if (Name == "isnormal")
    Truth = Combine(OpKind::And, {B.lt(Size, Infinity), IsLargeEnough()});
  else if (Name == "isnan")
    Truth = IsNan(X);
  else if (Name == "isinf")
    Truth = B.eq(Size, Infinity);
  else if (Name == "isfinite")
    Truth = B.lt(Size, Infinity);
  else
    Truth = B.lt(Sign(), B.constant(Ty, 0));
  return convert(Truth, Answer);
}

Lifter::Outcome Lifter::mathBuiltin(StringRef Name, const CallExpr &E) {
  const StringRef Computed = llvm::StringSwitch<StringRef>(Name)
                                 .Case("lround", "round")
                                 .Case("llround", "round")
                                 .Case("lrint", "rint")
                                 .Case("llrint", "rint")
                                 .Case("scalbn", "ldexp")
                                 .Case("modf", "trunc")
                                 .Case("frexp", "logb")
                                 .Case("sincos", "sin")
                                 .Default(Name);
  const std::optional<MathFn> Function = ir::mathFnNamed(Computed);
  if (!Function)
    return std::nullopt;
  ir::Values Operands;
  for (const Expr *Argument : E.arguments())
    Operands.push_back(evaluate(Argument));
  Value *X = Operands.front();
  Value *Answer = B.math(
      *Function, ArrayRef(Operands).take_front(ir::infoOf(*Function).Operands));
  const QualType T = E.getArg(0)->getType();
  if (Name == "sincos") {
    store(Answer, Operands[1], T);
    store(B.math(MathFn::Cos, X), Operands[2], T);
    return nullptr;
  }
  if (Name == "frexp") {
    Value *Size = B.math(MathFn::Fabs, Answer);
    Value *IsOrdinary = B.lt(Size, Code->floating(X->type(), HUGE_VAL));
    Value *Power = convert(
        B.select(IsOrdinary, Answer, B.constant(X->type(), -1)), Scalar::I32);
    store(arithmetic(BO_Add, Power, B.i64(1)), Operands[1], Context.IntTy);
    Value *Scale = arithmetic(BO_Sub, B.constant(Scalar::I32, -1), Power);
    return B.math(MathFn::Ldexp, {X, Scale});
  }
  if (Name == "modf") {
    store(Answer, Operands[1], T);
    Value *IsWhole = B.eq(X, Answer);
    Value *Fraction =
        B.select(IsWhole, B.constant(X->type(), 0), B.sub(X, Answer));
    return B.math(MathFn::Copysign, {Fraction, X});
  }
  return convert(Answer, irType(E.getType()));
}

Lifter::Outcome Lifter::complexBuiltin(StringRef Name, const CallExpr &E,
                                       Value *Into) {
  const std::optional<MathFn> RealPart = ir::mathFnNamed((Name + "_re").str());
  if (!RealPart && !isOneOf(Name, {"cabs", "carg", "creal", "cimag", "conj"}))
    return std::nullopt;
  const auto [Re, Im] = complexOperand(E.getArg(0));
  if (Name == "cabs")
    return B.math(MathFn::Hypot, {Re, Im});
  if (Name == "carg")
    return B.math(MathFn::Atan2, {Im, Re});
  if (Name == "conj")
    return storeComplex({Re, B.value(OpKind::Neg, Im, Im->type())}, Into,
                        E.getType());
  if (Name == "cexp" && !B.function().Strict)
    return storeComplex(complexExponential({Re, Im}), Into, E.getType());
  if (!RealPart)
    return Name == "creal" ? Re : Im;
  return storeComplex(
      {B.math(*RealPart, {Re, Im}),
       B.math(*ir::mathFnNamed((Name + "_im").str()), {Re, Im})},
      Into, E.getType());
}

} // namespace cuke::plugin
