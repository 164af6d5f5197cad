#include "passes/analysis/IndexForms.h"
#include "passes/analysis/Interval.h"
#include "passes/cpu/LikelyRow.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuke::passes {
namespace {

/// Elements up to this far apart are loaded as whole vectors and shuffled.
constexpr int64_t MaxInterleave = 4;

/// There are no vectors of bool in memory, so those go as bytes.
Type storedType(const Op &Access) {
  return accessedType(Access).isBool() ? Scalar::U8 : accessedType(Access);
}

Value *reversed(Builder &B, Value *Vector) {
  if (!Vector)
    return nullptr;
  llvm::SmallVector<int64_t> Lanes;
  for (int64_t Lane = Vector->type().Lanes; Lane-- > 0;)
    Lanes.push_back(Lane);
  return B.shuffle(Vector, Vector, Lanes);
}

bool isLikely(Value *V, int64_t Number) {
  Atoms Table;
  return likelyValueOf(Table, IndexForms(Table).exact(V)) == Number;
}

/// Whether \p V can be nothing but its likely value or 0.
bool isZeroOrLikely(Value *V) {
  Atoms Table;
  const Polynomial Form = IndexForms(Table).exact(V);
  return Form.terms().size() == 1 && llvm::all_of(Form.atoms(), [&](Atom A) {
           return Table.rangeOf(A).within({0, 1});
         });
}

/// A load if \p Stored is null.
Value *accessAt(Builder &B, const Op &Access, Type Ty, Value *Address,
                Value *Stored, Value *Mask) {
  Op *New = Stored ? B.store(Stored, Address, Mask)
                   : B.load(Ty, Address, Mask)->definition();
  New->Attrs = Access.Attrs;
  New->Attrs.MayAlias |= accessedType(Access).isBool();
  return Stored ? nullptr : New->result();
}

} // namespace

/// Reads only between the first element wanted and the last.
Value *Widener::loadInterleaved(Type Ty, Value *Start, int64_t Step) {
  const int64_t Lanes = Shape.Lanes, Span = (Lanes - 1) * Step + 1;
  Value *Result = nullptr;
  for (int64_t Next = 0; Next < Span; Next += Lanes) {
    const int64_t From = std::min(Next, Span - Lanes);
    Value *Piece = B.load(Ty, B.offset(Start, B.i64(From * Ty.bytes())));
    Piece->definition()->Attrs.MayAlias = true;
    llvm::SmallVector<int64_t> Picks;
    for (int64_t Lane = 0; Lane < Lanes; ++Lane) {
      const int64_t Within = Lane * Step - From;
      Picks.push_back(Within >= 0 && Within < Lanes ? Lanes + Within : Lane);
    }
    Result = B.shuffle(Result ? Result : Piece, Piece, Picks);
  }
  return Result;
}

Value *Widener::accessByIndex(const Op &Access, Value *Base, Value *Index,
                              int64_t Scale, Value *Stored, Value *Mask) {
  Op *New = Stored ? B.create(OpKind::Scatter, {Stored, Base, Index})
                   : B.create(OpKind::Gather, {Base, Index},
                              storedType(Access).withLanes(Shape.Lanes));
  if (Mask)
    New->addOperand(Mask);
  New->Attrs.Size = Scale;
  return Stored ? nullptr : New->result();
}

/// For a view that may have gaps, or an operand that may be broadcast.
Value *Widener::accessLikelyInARow(const Op &Access, Value *Start,
                                   Value *Stride, Value *Stored, Value *Mask) {
  const Type Element = storedType(Access);
  const auto Arm = [&](Value *Step) {
    return [&, Step](Builder &Into) {
      const llvm::SaveAndRestore Here(B, Into);
      const llvm::SaveAndRestore Rare(InRareCase, true);
      const bool IsBroadcast =
          Step == Stride && !Stored && !Mask && isZeroOrLikely(Stride);
      Value *Loaded =
          IsBroadcast
              ? B.splat(accessAt(B, Access, Element, Start, nullptr, nullptr),
                        Shape.Lanes)
              : accessEvenly(Access, Start, Step, Stored, Mask);
      return Loaded ? Values{Loaded} : Values{};
    };
  };
  Value *Size = B.i64(Element.bytes());
  Op *If = Builder(B).ifElse(B.eq(Stride, Size), Arm(Size), Arm(Stride));
  If->Attrs.Cold = true;
  return Stored ? nullptr : If->result();
}

Value *Widener::accessEvenly(const Op &Access, Value *Start, Value *Stride,
                             Value *Stored, Value *Mask) {
  const Type Element = storedType(Access), Ty = Element.withLanes(Shape.Lanes);
  const int64_t Size = Element.bytes();
  const std::optional<int64_t> Bytes = Stride->asInteger();
  if (Bytes == Size)
    return accessAt(B, Access, Ty, Start, Stored, Mask);
  if (Bytes == -Size) {
    Value *Lowest = B.offset(Start, B.i64(-Size * (Shape.Lanes - 1)));
    Value *Backwards = reversed(B, Stored);
    return reversed(
        B, accessAt(B, Access, Ty, Lowest, Backwards, reversed(B, Mask)));
  }
  if (!Bytes && !InRareCase && isLikely(Stride, Size))
    return accessLikelyInARow(Access, Start, Stride, Stored, Mask);
  if (Mask) {
    const bool Near = Bytes && std::abs(*Bytes) < INT32_MAX / Shape.Lanes;
    const Type Index = Near ? Scalar::I32 : Scalar::I64;
    Value *Step = B.cast(Stride, Index);
    return accessByIndex(
        Access, Start, ramp(B, {Shape.Lanes, 1}, B.constant(Index, 0), Step)[0],
        1, Stored, Mask);
  }
  if (!Stored && Bytes > 0 && *Bytes % Size == 0 &&
      *Bytes / Size <= std::min<int64_t>(MaxInterleave, Shape.Lanes / 2))
    return loadInterleaved(Ty, Start, *Bytes / Size);

  Values Elements;
  for (unsigned Lane = 0; Lane < Shape.Lanes; ++Lane) {
    Value *Address = B.offset(Start, B.mul(Stride, B.i64(Lane)));
    Elements.push_back(accessAt(B, Access, Element, Address,
                                Stored ? B.lane(Stored, Lane) : nullptr,
                                nullptr));
  }
  return Stored ? nullptr : B.value(OpKind::Pack, Elements, Ty);
}

Values Widener::buildAccess(const Op &Access, const Values &Masks) {
  // An uneven address is a scalar base plus terms that differ between lanes.
  Value *Pointer = addressOf(Access);
  Values Terms, Varying;
  while (!(*this)[Pointer].First && definedBy(Pointer, OpKind::Offset)) {
    Terms.push_back(Pointer->definition()->operand(1));
    Pointer = Pointer->definition()->operand(0);
  }
  const Widened Address = (*this)[Pointer];
  Value *Base = Address.First;
  if (!Base || (Address.Stride && !Terms.empty())) {
    requireVectorsOf(Scalar::Ptr);
    return undefinedParts(Access.results(), B);
  }
  while (!Terms.empty()) {
    Value *Term = Terms.pop_back_val();
    if ((*this)[Term].isUniform())
      Base = B.offset(Base, (*this)[Term].First);
    else if (const Op *Sum = definedBy(Term, OpKind::Add))
      llvm::append_range(Terms, Sum->operands());
    else
      Varying.push_back(Term);
  }

  int64_t Scale = 1;
  if (Varying.size() == 1) {
    if (const Op *Product = definedBy(Varying[0], OpKind::Mul);
        Product && Product->operand(1)->asInteger() > 0) {
      Scale = *Product->operand(1)->asInteger();
      Varying[0] = Product->operand(0);
    }
    if (const Op *Cast = definedBy(Varying[0], OpKind::Cast);
        Cast && keepsValue(*Cast) &&
        rangeOf(Cast->operand(0)).fits(Scalar::I32))
      Varying[0] = Cast->operand(0);
  }

  Values Results;
  const Type Ty = accessedType(Access).withLanes(Shape.Lanes);
  for (unsigned Part = 0; Part < Shape.Parts; ++Part) {
    Value *Mask = Masks.empty() ? nullptr : Masks[Part];
    Value *Stored = Access.is(OpKind::Store)
                        ? B.cast(partsOf(Access.operand(0))[Part],
                                 storedType(Access).withLanes(Shape.Lanes))
                        : nullptr;
    Value *Loaded = nullptr;
    if (Varying.empty()) {
      Value *Stride = Address.Stride ? Address.Stride : B.i64(0);
      Value *Start =
          B.offset(Base, B.mul(Stride, B.i64(int64_t{Part} * Shape.Lanes)));
      Loaded = accessEvenly(Access, Start, Stride, Stored, Mask);
    } else {
      Value *Index = partsOf(Varying[0])[Part];
      for (Value *Term : llvm::drop_begin(Varying))
        Index = B.add(Index, partsOf(Term)[Part]);
      if (Index->type().Element != Scalar::I64)
        Index = B.cast(Index, {Scalar::I32, Shape.Lanes});
      Loaded = accessByIndex(Access, Base, Index, Scale, Stored, Mask);
    }
    if (Loaded)
      Results.push_back(B.cast(Loaded, Ty));
  }
  return Results;
}

/// For an index that is uneven only at borders. False if it is no such index,
/// which leaves only dead code.
bool Widener::accessAwayFromBorders(const Op &Access) {
  const Type Element = storedType(Access), Ty = Element.withLanes(Shape.Lanes);
  const bool Stores = Access.is(OpKind::Store);
  LikelyRow Row(B, Known, Shape.iterations());
  const std::optional<LikelyRow::Line> At = Row.lineOf(addressOf(Access));
  const auto Size = static_cast<int64_t>(Element.bytes());
  if (!At || accessedType(Access).isBool() ||
      (At->Step ? std::abs(At->Step) > MaxInterleave * Size : Stores))
    return false;

  const auto InARow = [&](Builder &Into) {
    const llvm::SaveAndRestore Here(B, Into);
    if (!At->Step)
      return Values(Shape.Parts, B.splat(accessAt(B, Access, Element, At->First,
                                                  nullptr, nullptr),
                                         Ty.Lanes));
    Values Loaded;
    for (int64_t Part = 0; Part < Shape.Parts; ++Part) {
      Value *Start = B.offset(At->First, B.i64(At->Step * Part * Ty.Lanes));
      Value *Stored = Stores ? partsOf(Access.operand(0))[Part] : nullptr;
      if (Value *V =
              accessEvenly(Access, Start, B.i64(At->Step), Stored, nullptr))
        Loaded.push_back(V);
    }
    return Loaded;
  };
  const auto AtABorder = [&](Builder &Into) {
    const llvm::SaveAndRestore Here(B, Into);
    // Built again, so that no other vector pays for the indices.
    llvm::SmallVector<Widened> Outside;
    for (const Op *Step : Row.uneven()) {
      Outside.push_back(Known[Step->result()]);
      widen(*Step);
    }
    const Values Loaded = buildAccess(Access, {});
    for (auto [Step, Old] : llvm::zip(Row.uneven(), Outside))
      Known[Step->result()] = Old;
    return Loaded;
  };
  Op *If = Builder(B).ifElse(Row.tests(), InARow, AtABorder);
  If->Attrs.Cold = true;
  bindParts(Access.results(), If->results());
  return true;
}

void Widener::widenAccess(const Op &Access) {
  const Widened Address = (*this)[addressOf(Access)];
  Value *Own = maskOf(Access);
  const bool OwnVaries = Own && !(*this)[Own].isUniform();
  Values Masks = Active;
  if (OwnVaries) {
    Masks = partsOf(Own);
    for (auto [Mask, Outer] : llvm::zip(Masks, Active))
      Mask = B.both(Mask, Outer);
  }
  if (Access.is(OpKind::Load) && Address.isUniform()) {
    Value *Loaded = B.load(accessedType(Access), Address.First, anyOf(Masks));
    Loaded->definition()->Attrs = Access.Attrs;
    Known[Access.result()] = {Loaded};
    return;
  }

  requireVectorsOf(accessedType(Access));
  if (Failure)
    return;
  if (!Own && Masks.empty() && !Address.First && accessAwayFromBorders(Access))
    return;
  if (!Own || OwnVaries)
    return bindParts(Access.results(), buildAccess(Access, Masks));
  const auto Perform = [&](Builder &Into) {
    const llvm::SaveAndRestore Here(B, Into);
    return buildAccess(Access, Masks);
  };
  const auto Skip = [&](Builder &Into) {
    return undefinedParts(Access.results(), Into);
  };
  bindParts(Access.results(),
            Builder(B).ifElse((*this)[Own].First, Perform, Skip)->results());
}

} // namespace cuke::passes
