#include "passes/raise/Nest.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/Bounds.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuke::passes {

/// Past this many conditions, two arrays may not be one and the same.
static constexpr size_t MaxClausesInPlace = 2048;

void JoinedSpans::add(const Span &New, Nest &Analysis) {
  const bool IsFirst = HighsByLow.empty();
  if (HighsByLow[New.Low.terms()].insert(New.High.terms()).second ||
      !New.Low.isValid() || !New.High.isValid())
    Span::operator=(IsFirst ? New : Analysis.join(*this, New));
}

Nest::Nest(Function &F, Op &Scope, const Segments *Ordered)
    : F(F), Scope(Scope), Ordered(Ordered), Solver(Table, Scope) {
  F.body().walk([&](const Op &O) {
    if (O.is(OpKind::Store) && accessedType(O).isPointer()) {
      BuffersMove = true;
      BuffersMoveInNest |= Scope.contains(&O);
    }
  });
  for (Op *Source : collect(Scope, isAccessOrUpdate))
    Accesses.push_back(describe(*Source));
}

const Nest::Context &Nest::contextOf(const Block &Body) {
  if (const auto Found = Contexts.find(&Body); Found != Contexts.end())
    return Found->second;
  const Op *Owner = Body.parent();
  if (!Owner)
    return Contexts[&Body];
  const Context &Outer = contextOf(*Owner->parent());
  Context Result = Outer;
  bool Sharp = false;
  if (Owner->isCounted()) {
    const auto Assume = [&](const Polynomial &P, Interval Room) {
      return assumeWithin(P, Room, Outer.Facts);
    };
    IndexForms Forms(Table, Assume);
    Result.Facts.enterLoop(*Owner, Table, Forms);
    if (Ordered && Owner == Ordered->Rows) {
      const Values Rising = {Ordered->First, Ordered->Low, Ordered->High,
                             Ordered->Last};
      for (auto [Lower, Higher] : llvm::zip(Rising, llvm::drop_begin(Rising)))
        Result.Facts.NonNegative.push_back(Table.leaf(Higher) -
                                           Table.leaf(Lower));
    }
    Sharp = true;
  } else if (Owner->is(OpKind::If)) {
    Sharp = Result.Facts.assume(Owner->operand(0), &Body == &Owner->block(0),
                                Table);
  }
  Result.Sharp &= Sharp || Owner == &Scope || !Scope.contains(Owner);
  return Contexts[&Body] = Result;
}

bool Nest::assumeWithin(const Polynomial &P, Interval Room,
                        const Domain &When) {
  // What is fixed for the whole nest is better read than assumed.
  if (!Table.varies(P, Scope))
    return false;
  Bounds Of(Table, When, Scope);
  const Bounds::Bound Low = Of.lower(P), High = Of.upper(P);
  if (!Low || !High || Table.rangeOf(*Low).High < Room.Low ||
      Table.rangeOf(*High).Low > Room.High)
    return false;
  // The guard computes in i64, and fails on overflow.
  const Interval Tested{std::max<Wide>(Room.Low, -INT64_MAX / 2),
                        std::min<Wide>(Room.High, INT64_MAX / 2)};
  Required.Clauses.push_back({*Low - static_cast<int64_t>(Tested.Low)});
  Required.Clauses.push_back({static_cast<int64_t>(Tested.High) - *High});
  return true;
}

Polynomial Nest::exactAt(Value *V, const Op &At) {
  const auto Assume = [&](const Polynomial &P, Interval Room) {
    return assumeWithin(P, Room, factsAt(At));
  };
  return IndexForms(Table, Assume).exact(V);
}

std::optional<Span> Nest::hullOf(const ByteRange &Of, const Domain &When,
                                 const Op &Within) {
  Bounds Limits(Table, When, Within);
  const Bounds::Bound Low = Limits.lower(Of.Offset);
  const Bounds::Bound High = Limits.upper(Of.Offset);
  if (!Low || !High)
    return std::nullopt;
  return Span{*Low, *High + Of.Size};
}

Span Nest::join(const Span &A, const Span &B) {
  const Polynomial Low = Table.min(A.Low, B.Low);
  return {Low, Table.max(A.High, B.High)};
}

Place Nest::placeOf(Value *Pointer, int64_t Size, const Domain &When) {
  const auto Assume = [&](const Polynomial &P, Interval Room) {
    return assumeWithin(P, Room, When);
  };
  Place Result{baseOf(Pointer),
               {IndexForms(Table, Assume).offsetOf(Pointer), Size}};
  // A size_t may stand for a negative offset, which the polynomial cannot show.
  for (const Atom A : Result.Bytes.Offset.atoms())
    if (!Table.varies(A, Scope) && !Table.rangeOf(A).fits(Scalar::I64))
      Required.Clauses.push_back({INT64_MAX - Polynomial::of(A)});
  if (!Scope.defines(Result.Base))
    Result.Hull = hullOf(Result.Bytes, When, Scope);

  if (const Op *Local = definedBy(Result.Base, OpKind::Alloca);
      Local && !Result.Hull && !Local->operands().empty() &&
      !Scope.contains(Local))
    Result.Hull = {0, Table.leaf(Local->operand(0))};
  const Op *Buffer = bufferOf(Pointer);
  if (!Buffer)
    return Result;
  const bool Fixed = !Scope.contains(Buffer);
  if (Fixed && !Result.Hull) {
    const Polynomial Base = Table.leaf(Result.Base);
    const Polynomial Begin = Table.leaf(Buffer->operand(0));
    Result.Hull = {Begin - Base, Table.leaf(Buffer->operand(1)) - Base};
  }
  if (Buffer->operands().size() == 3 &&
      !(Fixed ? BuffersMove : BuffersMoveInNest) &&
      Buffer->operand(0) == Result.Base)
    Result.Owner =
        std::make_shared<Place>(placeOf(Buffer->operand(2), 1, When));
  return Result;
}

AccessList Nest::accessesIn(const Op &Part) const {
  AccessList Found;
  for (const Access &Of : Accesses)
    if (Part.contains(Of.Source))
      Found.push_back(&Of);
  return Found;
}

Access Nest::describe(Op &Source) {
  Domain When = contextOf(*Source.parent()).Facts;
  if (Value *Mask = maskOf(Source))
    When.assume(Mask, true, Table);
  return {&Source,
          placeOf(addressOf(Source), accessedType(Source).bytes(), When), When};
}

bool Nest::isIndirect(const Access &Of) const {
  return llvm::any_of(Of.At.Bytes.Offset.atoms(), [&](Atom A) {
    return Table.varies(A, Scope) && !loopOfIndex(Table[A].Source);
  });
}

/// Supposes that no axis is broadcast. With a factor that it knew nothing of,
/// the solver would ask for values that the factor never has.
static ByteRange unstretched(const Atoms &Table, ByteRange Bytes,
                             std::vector<Clause> &Assumed) {
  for (const Atom A : Bytes.Offset.atoms())
    if (Table[A].Source && definedBy(Table[A].Source, OpKind::UsuallyOne) &&
        Table.rangeOf(A).within({0, 1})) {
      const Polynomial Excess = Polynomial::of(A) - 1;
      Bytes.Offset = Bytes.Offset - Bytes.Offset.coefficientOf(A) * Excess;
      Assumed.push_back({Excess});
    }
  return Bytes;
}

bool Nest::avoidOverlap(const Place &A, const Place &B,
                        const ConflictQuestion &Question,
                        std::vector<Clause> &Provided) {
  return llvm::any_of(std::array{false, true}, [&](bool FixedRows) {
    ConflictQuestion Asked = Question;
    std::vector<Clause> Assumed;
    const ByteRange First = unstretched(Table, A.Bytes, Assumed),
                    Second = unstretched(Table, B.Bytes, Assumed);
    if (!addOverlapRows(First, Second, Asked, Assumed, Table, Scope,
                        FixedRows) &&
        (FixedRows || Asked.Rows.empty()))
      return false;
    const std::optional<std::vector<Clause>> Answer = Solver.avoid(Asked);
    if (!Answer || (RefusesConditions && !Answer->empty()))
      return false;
    llvm::append_range(Provided, Assumed);
    llvm::append_range(Provided, *Answer);
    return true;
  });
}

Requirements::Separation &Nest::separation(const Place &A, const Place &B,
                                           Requirements &Into) {
  if (A.Base != B.Base && Into.Separations.contains({B.Base, A.Base}))
    return separation(B, A, Into);
  Requirements::Separation &Both = Into.Separations[{A.Base, B.Base}];
  Both.First.add(*A.Hull, *this);
  Both.Second.add(*B.Hull, *this);
  return Both;
}

/// The places meet only if they overlap and the rows of \p Question hold.
bool Nest::separate(const Place &A, const Place &B, ConflictQuestion Question,
                    std::vector<Clause> Provided, Requirements &Into) {
  const bool Bounded = A.Hull && B.Hull;
  if (A.Base == B.Base && !Question.Loop.defines(A.Base)) {
    if (!avoidOverlap(A, B, Question, Provided))
      return false;
    // Two far parts of one array need no more than to be far apart.
    const bool Shifted =
        Bounded && !(A.Hull->Low - B.Hull->Low).asConstant().has_value();
    for (Clause &Ways : Provided) {
      if (Shifted)
        Ways.append({A.Hull->Low - B.Hull->High, B.Hull->Low - A.Hull->High});
      Into.Clauses.push_back(Ways);
    }
    return true;
  }
  if (Bounded) {
    auto &InPlace = separation(A, B, Into).InPlace;
    if (InPlace && InPlace->size() < MaxClausesInPlace &&
        avoidOverlap(A, B, Question, Provided))
      llvm::append_range(*InPlace, Provided);
    else
      InPlace.reset();
    return true;
  }
  // Different vectors have different buffers.
  if (!A.Owner || !B.Owner)
    return false;
  addOverlapRows(A.Bytes, B.Bytes, Question, Provided, Table, Scope);
  return separate(*A.Owner, *B.Owner, Question, Provided, Into);
}

/// Of two rows, one begins no sooner than the other ends.
bool Nest::separateSegments(const Access &A, const Access &B,
                            Requirements &Into) {
  const Polynomial Low = Table.leaf(Ordered->Low),
                   High = Table.leaf(Ordered->High);
  const ConflictQuestion::Row After{Low, High, 0, std::nullopt},
      Before{-High, -Low, 0, std::nullopt};
  return llvm::all_of(std::array{After, Before}, [&](const auto &Order) {
    return separate(A.At, B.At, {*Ordered->Rows, true, A.When, B.When, {Order}},
                    {}, Into);
  });
}

bool Nest::keepApart(const Access &Write, const Access &Other, const Op &Loop,
                     bool DistinctIterations, Requirements &Into) {
  // A local of the loop's body is new in each iteration.
  const auto IsPrivate = [&](const Access &Of) {
    return definedBy(Of.At.Base, OpKind::Alloca) && Loop.defines(Of.At.Base);
  };
  if (!mayShareObject(F, *Write.Source, *Other.Source) || IsPrivate(Write) ||
      IsPrivate(Other) ||
      (Write.At.Base != Other.At.Base &&
       llvm::is_contained(CheckedApart, Write.At.Base)) ||
      llvm::is_contained(Into.CheckedReads.lookup(&Other), &Write))
    return true;
  if (Ordered && &Loop == Ordered->Rows && DistinctIterations
          ? separateSegments(Write, Other, Into)
          : separate(Write.At, Other.At,
                     {Loop, DistinctIterations, Write.When, Other.When}, {},
                     Into))
    return true;
  if (Other.writes() || !Write.At.Hull || Write.At.Base == Other.At.Base ||
      Loop.parentOp() != &Scope)
    return false;
  Into.CheckedReads[&Other].push_back(&Write);
  return true;
}

bool Nest::hasGivenUp() const {
  // Each takes about a millisecond.
  constexpr size_t MaxQuestions = 600;
  return Solver.questionsSolved() >= MaxQuestions;
}

bool Nest::neverMeet(const Access &A, const Access &B, const Op &Within,
                     llvm::ArrayRef<ConflictQuestion::Row> When,
                     Requirements &Into) {
  const auto IsPrivate = [&](const Access &Of) {
    return definedBy(Of.At.Base, OpKind::Alloca) &&
           Within.defines(Of.At.Base) &&
           Of.At.Base->block()->parent() != &Within;
  };
  if (!(A.writes() || B.writes()) || !mayShareObject(F, *A.Source, *B.Source) ||
      IsPrivate(A) || IsPrivate(B))
    return true;
  const llvm::SaveAndRestore Unconditionally(RefusesConditions, true);
  return !hasGivenUp() &&
         separate(A.At, B.At,
                  {Within, false, A.When, B.When, llvm::to_vector(When)}, {},
                  Into);
}

bool Nest::keepWhollyApart(const Access &Write, const Access &Load) {
  if (!mayAlias(F, *Write.Source, *Load.Source))
    return true;
  const Place *A = &Write.At, *B = &Load.At;
  // A row of a vector of vectors holds numbers, not what says where rows are.
  if (!A->Hull && A->Owner && accessedType(*Load.Source).isPointer() &&
      !accessedType(*Write.Source).isPointer() && !Load.Source->Attrs.MayAlias)
    return true;
  while (!A->Hull && A->Owner && B->Owner) {
    A = A->Owner.get();
    B = B->Owner.get();
  }
  if (!A->Hull || !B->Hull)
    return false;
  if (A->Base == B->Base)
    Required.Clauses.push_back(
        {A->Hull->Low - B->Hull->High, B->Hull->Low - A->Hull->High});
  else
    separation(*A, *B, Required).InPlace.reset();
  return true;
}

bool Nest::addProof(Value *Condition, bool Truth, const Op &At,
                    std::vector<Clause> &Into) {
  if (!Scope.defines(Condition)) {
    const Polynomial Bit = Table.leaf(Condition);
    Into.push_back({Truth ? Bit - 1 : -Bit});
    return true;
  }
  const Op *Test = Condition->definition();
  if (!Test)
    return false;
  if (Test->is(OpKind::Not))
    return addProof(Test->operand(0), !Truth, At, Into);
  if (Test->is(Truth ? OpKind::And : OpKind::Or))
    return addProof(Test->operand(0), Truth, At, Into) &&
           addProof(Test->operand(1), Truth, At, Into);
  if ((!Test->is(OpKind::Lt) && !Test->is(OpKind::Le)) ||
      !Test->operand(0)->type().isInteger())
    return false;

  const Polynomial Left = exactAt(Test->operand(0), At);
  const Polynomial Slack =
      exactAt(Test->operand(1), At) - Left - (Test->is(OpKind::Lt) ? 1 : 0);
  // A value read from memory has only its type's range for a bound.
  if (llvm::any_of(Slack.atoms(), [&](Atom A) {
        return Table.varies(A, Scope) &&
               definedBy(Table[A].Source, OpKind::Load);
      }))
    return false;
  const Bounds::Bound Least =
      Bounds(Table, factsAt(At), Scope).lower(Truth ? Slack : -Slack - 1);
  if (!Least || Table.rangeOf(*Least).High < 0)
    return false;
  Into.push_back({*Least});
  return true;
}

bool Nest::ensure(Value *Condition, bool Truth, const Op &At,
                  bool OnlyIfSharp) {
  std::vector<Clause> Proof;
  if ((OnlyIfSharp && !contextOf(*At.parent()).Sharp) ||
      !addProof(Condition, Truth, At, Proof))
    return false;
  llvm::append_range(Required.Clauses, Proof);
  return true;
}

} // namespace cuke::passes
