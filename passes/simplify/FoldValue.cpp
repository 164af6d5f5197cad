#include "ir/Builder.h"
#include "ir/Evaluate.h"
#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/simplify/Fold.h"

namespace cuke::passes {
namespace {

using enum OpKind;

bool isNumber(const Value *V, int64_t Number) {
  return V->asInteger() == Number;
}

bool commutes(OpKind Kind) {
  return llvm::is_contained({Add, Mul, And, Or, Xor, Min, Max, Eq, Ne}, Kind);
}

bool areOpposites(const Value *A, const Value *B) {
  const Op *NotA = definedBy(A, Not), *NotB = definedBy(B, Not);
  return (NotA && NotA->operand(0) == B) || (NotB && NotB->operand(0) == A);
}

/// `a < b` and `b < a`.
bool areExclusive(const Value *A, const Value *B) {
  const Op *First = definedBy(A, Lt), *Second = definedBy(B, Lt);
  return First && Second &&
         llvm::equal(First->operands(), llvm::reverse(Second->operands()));
}

/// Whether the low bits of an operation depend on its operands' low bits alone.
bool isModular(const Op *O) {
  return O && llvm::is_contained({Add, Sub, Mul, And, Or, Xor}, O->Kind);
}

/// Whether \p V updates a value of \p Bits bits that a loop may carry.
bool updatesNarrowValue(const Value *V, unsigned Bits) {
  if (const Op *Widen = definedBy(V, Cast)) {
    const Value *From = Widen->operand(0);
    return From->type().isInteger() && From->type().bits() == Bits &&
           !definedBy(From, Load) && From->block() && From->block()->parent();
  }
  return isModular(V->definition()) && V->users().size() == 1 &&
         llvm::any_of(V->definition()->operands(), [&](const Value *Operand) {
           return updatesNarrowValue(Operand, Bits);
         });
}

class Folder {
public:
  Folder(Function &F, Op &O)
      : F(F), O(O), B(F, &O), Ty(O.result()->type()),
        X(O.operands().empty() ? nullptr : O.operand(0)),
        Y(O.operands().size() > 1 ? O.operand(1) : nullptr) {}

  Value *run();

private:
  Value *arithmetic();
  Value *subtraction();
  Value *mergeConstants();
  std::optional<std::pair<Value *, Value *>> unpromotedOperands();
  Value *bitwise();
  Value *extremum();
  Value *negation();
  Value *comparison();
  Value *pointerEquality();
  Value *selection();
  Value *selectionAsExtremum();
  Value *conversion();
  Value *pointerConversion(const Op &From);
  Value *pointerOffset();
  Value *extent();
  Value *number(int64_t Number) { return F.integer(Ty, Number); }

  Function &F;
  Op &O;
  Builder B;
  Type Ty;
  Value *X, *Y;
};

Value *Folder::run() {
  if (O.is(Machine) || O.is(Regroups))
    return nullptr;
  if (Value *Constant = foldConstants(F, O))
    return Constant;
  if (commutes(O.Kind) && X->isConstant() && !Y->isConstant()) {
    O.setOperand(0, Y);
    O.setOperand(1, X);
    return O.result();
  }
  switch (O.Kind) {
  case Add:
  case Sub:
  case Mul:
  case Div:
  case Shl:
  case Shr:
    return Ty.isInteger() ? arithmetic() : nullptr;
  case And:
  case Or:
  case Xor:
    return bitwise();
  case Min:
  case Max:
    return extremum();
  case Not:
    return negation();
  case Eq:
  case Ne:
  case Lt:
  case Le:
    return comparison();
  case Select:
    return selection();
  case Cast:
    return conversion();
  case Offset:
    return pointerOffset();
  case Join:
  case Broadcast:
  case UsuallyOne:
    return foldExtent(F, O);
  case Buffer:
    if (const Op *Local = definedBy(X, Alloca); Local && Local->Attrs.Owned)
      return X;
    // Its address would keep a local vector in memory.
    if (O.operands().size() == 3 && definedBy(baseOf(O.operand(2)), Alloca)) {
      O.eraseOperand(2);
      return O.result();
    }
    if (const Op *Inner = definedBy(X, Buffer)) {
      O.setOperand(0, Inner->operand(0));
      return O.result();
    }
    return nullptr;
  case Extent:
    return extent();
  case Math:
    return O.Attrs.Callee == MathFn::Pow ? foldPower(F, O) : nullptr;
  default:
    return nullptr;
  }
}

Value *Folder::arithmetic() {
  if (isNumber(Y, O.is(Mul) || O.is(Div) ? 1 : 0))
    return X;
  if (O.is(Mul) && isNumber(Y, 0))
    return Y;
  if (O.is(Sub))
    return subtraction();
  if (O.is(Add) || O.is(Mul))
    return mergeConstants();
  // Undoes the scaling in a pointer difference.
  const Op *Scale = definedBy(X, Mul);
  if (O.is(Div) && Ty.isSigned() && Scale && Y->isConstant() &&
      Scale->operand(1) == Y)
    return Scale->operand(0);
  return nullptr;
}

Value *Folder::subtraction() {
  if (X == Y)
    return number(0);
  if (Y->asInteger() &&
      (!Ty.isSigned() || rangeOf(Y).Low > Interval::of(Ty).Low))
    return B.add(X, number(static_cast<int64_t>(0 - Y->bits())));
  const Op *Sum = definedBy(X, Add), *Other = definedBy(Y, Add);
  if (!Sum)
    return nullptr;
  if (Sum->operand(0) == Y)
    return Sum->operand(1);
  if (Sum->operand(1) == Y)
    return Sum->operand(0);
  if (Other && Sum->operand(0) == Other->operand(0))
    return B.sub(Sum->operand(1), Other->operand(1));
  return nullptr;
}

Value *Folder::mergeConstants() {
  const Op *Inner = definedBy(X, O.Kind);
  if (!Inner || !Y->asInteger() || !Inner->operand(1)->asInteger())
    return nullptr;
  const Interval First = rangeOf(Inner->operand(1)), Second = rangeOf(Y);
  const Interval Merged = O.is(Add) ? First + Second : First * Second;
  if (!Merged.fits(Ty) && (Ty.isSigned() || O.is(Mul)))
    return nullptr;
  return B.binary(O.Kind, Inner->operand(0),
                  number(static_cast<int64_t>(Merged.Low)));
}

/// The operands as they were before C++ promoted them, if that was one type.
std::optional<std::pair<Value *, Value *>> Folder::unpromotedOperands() {
  const auto SourceOf = [](const Value *V) {
    const Op *Widen = definedBy(V, Cast);
    return Widen && keepsValue(*Widen) &&
                   Widen->operand(0)->type().bytes() < V->type().bytes()
               ? Widen->operand(0)
               : nullptr;
  };
  Value *Left = SourceOf(X), *Right = SourceOf(Y);
  if (!Left || !Right || Left->type() != Right->type())
    return std::nullopt;
  return {{Left, Right}};
}

Value *Folder::bitwise() {
  if (const auto Narrow = unpromotedOperands())
    return B.cast(B.binary(O.Kind, Narrow->first, Narrow->second), Ty);
  Value *Zero = number(0), *Ones = number(-1);
  if (O.is(Xor)) {
    if (Ty.isBool() && Y == Ones)
      return B.negation(X);
    return Y == Zero ? X : nullptr;
  }
  Value *Neutral = O.is(And) ? Ones : Zero;
  Value *Absorbing = O.is(And) ? Zero : Ones;
  if (X == Y || Y == Neutral)
    return X;
  if (Y == Absorbing || areOpposites(X, Y))
    return Absorbing;
  for (auto [Whole, Part] : {std::pair{X, Y}, {Y, X}})
    if (const Op *Same = definedBy(Whole, O.Kind);
        Same && llvm::is_contained(Same->operands(), Part))
      return Whole;
  return nullptr;
}

Value *Folder::extremum() {
  if (X == Y || rangeOf(X).High <= rangeOf(Y).Low)
    return O.is(Min) ? X : Y;
  if (rangeOf(Y).High <= rangeOf(X).Low)
    return O.is(Min) ? Y : X;
  // These two give the slices `[:-2]`, `[1:-1]` and `[2:]` one extent.
  const Op *Sum = definedBy(X, Add);
  if (!Sum || !Ty.isSigned() || Sum->operand(1)->asInteger().value_or(0) >= 0)
    return nullptr;
  if (Sum->operand(0) == Y)
    return O.is(Min) ? X : Y;
  const Op *Floor = definedBy(Sum->operand(0), Max);
  if (O.is(Max) && Floor && Floor->operand(1) == Y &&
      (rangeOf(Floor->operand(0)) + rangeOf(Sum->operand(1))).fits(Ty))
    return B.binary(Max, B.add(Floor->operand(0), Sum->operand(1)), Y);
  return nullptr;
}

Value *Folder::negation() {
  const Op *Inner = X->definition();
  if (!Inner)
    return nullptr;
  if (Inner->is(Not))
    return Inner->operand(0);
  // Conjunctions are what the analyses read.
  if (Inner->is(Or))
    return B.both(B.negation(Inner->operand(0)), B.negation(Inner->operand(1)));
  if (X->users().size() > 1)
    return nullptr;
  if (Inner->is(Eq) || Inner->is(Ne))
    return B.binary(Inner->is(Eq) ? Ne : Eq, Inner->operand(0),
                    Inner->operand(1));
  if ((Inner->is(Lt) || Inner->is(Le)) && !Inner->operand(0)->type().isFloat())
    return B.binary(Inner->is(Lt) ? Le : Lt, Inner->operand(1),
                    Inner->operand(0));
  return nullptr;
}

Value *Folder::comparison() {
  if (X->type().isFloat())
    return nullptr;
  if (X == Y)
    return F.boolean(O.is(Eq) || O.is(Le));
  const bool IsEquality = O.is(Eq) || O.is(Ne);
  if (X->type().isPointer())
    return IsEquality ? pointerEquality() : nullptr;

  const Interval Gap = rangeOf(Y) - rangeOf(X);
  if (Gap.Low > 0 || (Gap.Low == 0 && O.is(Le)))
    return F.boolean(!O.is(Eq));
  if (Gap.High < 0 || (Gap.High == 0 && O.is(Lt)))
    return F.boolean(O.is(Ne));

  if (const auto Narrow = unpromotedOperands();
      Narrow && (IsEquality || !Narrow->first->type().isBool()))
    return B.binary(O.Kind, Narrow->first, Narrow->second);
  const Op *Widen = definedBy(X, Cast);
  Value *Truth = Widen ? Widen->operand(0) : X;
  if (IsEquality && Truth->type().isBool() && Y->asInteger())
    return O.is(Eq) == isNumber(Y, 1) ? Truth : B.negation(Truth);
  return nullptr;
}

Value *Folder::pointerEquality() {
  const FixedOffset AtX = splitFixedOffset(X), AtY = splitFixedOffset(Y);
  if (AtX.Stem == AtY.Stem)
    return F.boolean(O.is(Eq) == (AtX.Bytes == AtY.Bytes));
  const Value *Base = baseOf(X);
  if (isNumber(Y, 0) && (definedBy(Base, Alloca) || definedBy(Base, Table)))
    return F.boolean(O.is(Ne));
  return nullptr;
}

Value *Folder::selection() {
  Value *Z = O.operand(2);
  if (X->isConstant())
    return X->bits() ? Y : Z;
  if (Y == Z || Z->isUndef())
    return Y;
  if (Y->isUndef())
    return Z;
  if (const Op *Negated = definedBy(X, Not))
    return B.select(Negated->operand(0), Z, Y);
  for (const unsigned Arm : {1, 2})
    if (const Op *Inner = definedBy(O.operand(Arm), Select);
        Inner && Inner->operand(0) == X) {
      O.setOperand(Arm, Inner->operand(Arm));
      return O.result();
    }
  // The three ways of a merge: shortens what its next step waits for.
  if (const Op *Inner = definedBy(Z, Select);
      Inner && Inner->operand(2) == Y && areExclusive(X, Inner->operand(0)))
    return Z;
  if (Ty.isBool() && Y->isConstant())
    return Y->bits() ? B.either(X, Z) : B.both(B.negation(X), Z);
  if (Ty.isBool() && Z->isConstant())
    return Z->bits() ? B.either(B.negation(X), Y) : B.both(X, Y);
  return Ty.isInteger() ? selectionAsExtremum() : nullptr;
}

Value *Folder::selectionAsExtremum() {
  const Op *Test = X->definition();
  // A test that selects other values too belongs to a search for a position.
  if (!Test || !(Test->is(Lt) || Test->is(Le)) || X->users().size() > 1)
    return nullptr;
  Value *Z = O.operand(2);
  if (Test->operand(0) == Y && Test->operand(1) == Z)
    return B.binary(Min, Y, Z);
  if (Test->operand(0) == Z && Test->operand(1) == Y)
    return B.binary(Max, Y, Z);
  return nullptr;
}

Value *Folder::conversion() {
  if (X->type() == Ty)
    return X;
  if (X->isUndef())
    return F.undef(Ty);
  const Op *From = X->definition();
  // Narrower and signed integers convert faster.
  if (Ty.isFloat() && definedBy(X, Cast) && keepsValue(*From) &&
      From->operand(0)->type().isInteger() &&
      From->operand(0)->type().bits() <= X->type().bits() &&
      (From->operand(0)->type().isSigned() ||
       From->operand(0)->type().bits() < 32))
    return B.cast(From->operand(0), Ty);
  if (!From || Ty.isFloat() || X->type().isFloat())
    return nullptr;
  if (X->type().isPointer() || Ty.isPointer())
    return pointerConversion(*From);

  const bool Truncates = Ty.isInteger() && Ty.bits() <= X->type().bits();
  if (From->is(Cast) && !From->operand(0)->type().isFloat() &&
      !From->operand(0)->type().isPointer() && X->type().isInteger()) {
    if (keepsValue(*From))
      return B.cast(From->operand(0), Ty, Ty.isInteger() && keepsValue(O));
    if (Truncates)
      return B.cast(From->operand(0), Ty);
  }
  // `short += x` and the like: shows the loop an update in the narrow type.
  if (Truncates && Ty.bits() < X->type().bits() && !O.Attrs.Exact &&
      isModular(From) && updatesNarrowValue(X, Ty.bits()))
    return B.cast(B.binary(From->Kind,
                           B.cast(From->operand(0), Ty.asUnsigned()),
                           B.cast(From->operand(1), Ty.asUnsigned())),
                  Ty);
  return nullptr;
}

Value *Folder::pointerConversion(const Op &From) {
  if (From.is(Cast) && From.operand(0)->type() == Ty)
    return From.operand(0);
  if (!Ty.isInteger())
    return nullptr;
  if (From.is(Buffer))
    return B.cast(From.operand(0), Ty);
  if (From.is(Offset))
    return B.add(B.cast(From.operand(0), Ty), B.cast(From.operand(1), Ty));
  return nullptr;
}

Value *Folder::pointerOffset() {
  if (isNumber(Y, 0))
    return X;
  // Constants go last, so that the fields of an element share a stem.
  const Op *Inner = definedBy(X, Offset);
  if (!Inner || !Inner->operand(1)->asInteger())
    return nullptr;
  if (Y->asInteger())
    return B.offset(
        Inner->operand(0),
        B.i64(static_cast<int64_t>(Inner->operand(1)->bits() + Y->bits())));
  return B.offset(B.offset(Inner->operand(0), Y), Inner->operand(1));
}

Value *Folder::extent() {
  if (X->isConstant() && Y->isConstant())
    return nullptr;
  Atoms Table;
  IndexForms Forms(Table);
  const std::optional<int64_t> Span =
      (Forms.exact(Y) - Forms.exact(X)).asConstant();
  if (!Span)
    return nullptr;
  return B.value(Extent, {B.i64(0), B.i64(*Span), O.operand(2)}, Ty);
}

} // namespace

Value *foldValue(Function &F, Op &O) { return Folder(F, O).run(); }

} // namespace cuke::passes
