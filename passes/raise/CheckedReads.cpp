#include "passes/raise/CheckedReads.h"

#include "passes/analysis/Reachability.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"
#include "passes/raise/Materialize.h"

namespace cuke::passes {

/// Without an inner loop to pay for them, saving and checking need threads.
static constexpr int64_t MinFlatCount = 1 << 17;

/// Whether \p Write stores one element, with no gaps, for each entry of each
/// row.
static bool fillsSegments(Nest &Analysis, const Access &Write) {
  const Segments *Ordered = Analysis.Ordered;
  const Op &Row = *Write.Source->parentOp();
  if (!Ordered || !Write.At.Hull || maskOf(*Write.Source) ||
      !Ordered->isRow(Row) || holds(*Ordered->Rows, OpKind::Fail))
    return false;
  Atoms &Table = Analysis.Table;
  const Polynomial Entry = Table.leaf(Ordered->Low) + Table.leaf(indexOf(Row));
  return !Table.varies(Write.At.Bytes.Offset - Entry * Write.At.Bytes.Size,
                       Analysis.Scope);
}

std::optional<CheckedReads>
CheckedReads::plan(Nest &Analysis, Op &Root,
                   llvm::ArrayRef<const Access *> Writes) {
  Atoms &Table = Analysis.Table;
  CheckedReads Result(Analysis);
  Builder B(Analysis.F, &Analysis.Scope);
  llvm::DenseMap<const Value *, Polynomial> Stored;
  for (const Access *Write : Writes) {
    const Place &At = Write->At;
    if (definedBy(At.Base, OpKind::Alloca) && Root.defines(At.Base))
      continue;
    if (fillsSegments(Analysis, *Write)) {
      Result.Written[At.Base] = *At.Hull;
      Stored[At.Base] = At.Hull->High - At.Hull->Low;
      continue;
    }
    const bool Regular = llvm::all_of(At.Bytes.Offset.atoms(), [&](Atom A) {
      return !Table.varies(A, Analysis.Scope) || loopOfIndex(Table[A].Source);
    });
    if (!At.Hull || !Regular)
      return std::nullopt;
    // y[i] += ... in an inner loop touches y[i] only if that loop runs, so it
    // needs a store that always does, such as y[i] = 0.
    const std::optional<EntryCondition> Runs =
        EntryCondition::of(*Write->Source, Root);
    if (!Runs)
      continue;
    Analysis.Required.Clauses.push_back({Table.leaf(Runs->build(B)) - 1});
    Polynomial Bytes = At.Bytes.Size;
    for (const Atom A : At.Bytes.Offset.atoms())
      if (Table.varies(A, Analysis.Scope))
        Bytes = Bytes * Table.leaf(loopOfIndex(Table[A].Source)->operand(0));
    Span &Whole = Result.Written.insert({At.Base, *At.Hull}).first->second;
    Whole = Analysis.join(Whole, *At.Hull);
    Stored[At.Base] = Stored[At.Base] + Bytes;
  }

  for (const Access *Write : Writes) {
    const Place &At = Write->At;
    if (!At.Hull)
      continue;
    const auto *Whole = Result.Written.find(At.Base);
    if (Whole == Result.Written.end())
      return std::nullopt;
    Analysis.Required.Clauses.push_back({At.Hull->Low - Whole->second.Low});
    Analysis.Required.Clauses.push_back({Whole->second.High - At.Hull->High});
  }
  for (const auto &[Base, Whole] : Result.Written) {
    const Polynomial Size = Whole.High - Whole.Low;
    if (!Size.isValid())
      return std::nullopt;
    Analysis.Required.Clauses.push_back({Stored[Base] - Size});
  }
  if (!Result.Written.empty() && !containsLoop(Root.block()))
    Analysis.Required.Clauses.push_back(
        {Table.leaf(Root.operand(0)) - MinFlatCount});
  return Result;
}

/// For the element or row x[k], one comparison that is false unless k is
/// negative or reaches as far as what is written. Null for any other form of
/// address.
Value *CheckedReads::buildQuickTest(Builder &B, Value *From, const Span &Reach,
                                    const Ranges &Avoided) const {
  Atoms &Table = Analysis->Table;
  Op &Scope = Analysis->Scope;
  const llvm::SmallVector<Atom> All = Reach.Low.atoms();
  const auto *Index =
      llvm::find_if(All, [&](Atom A) { return Table.varies(A, Scope); });
  if (Scope.defines(From) || Index == All.end() || !Table[*Index].Source)
    return nullptr;
  const Polynomial Scale = Reach.Low.coefficientOf(*Index);
  const Span First{Reach.Low - Scale * Polynomial::of(*Index),
                   Reach.High - Scale * Polynomial::of(*Index)};
  for (const Polynomial &Fixed : {Scale, First.Low, First.High})
    if (!Fixed.isValid() || Table.varies(Fixed, Scope))
      return nullptr;
  if (Table.rangeOf(Scale).High <= 0)
    return nullptr;

  Builder Ahead(Analysis->F, &Scope);
  Materializer Evaluate(Table, Ahead, /*Checked=*/true);
  Value *Limit = Evaluate.build(Table.quotient(INT64_MAX / 2, Scale));
  for (const auto &[Base, Whole] : Avoided) {
    const Polynomial Gap = Table.leaf(Base) - Table.leaf(From);
    Value *IsBehind = Evaluate.build(Clause{First.Low - Gap - Whole.High});
    Value *Room = Evaluate.build(Table.quotient(
        Table.max(Gap + Whole.Low - First.High + Scale, 0), Scale));
    Limit =
        Ahead.select(IsBehind, Limit, Ahead.binary(OpKind::Min, Limit, Room));
  }
  Value *Grows = Evaluate.build(Clause{Scale - 1});
  Limit =
      Ahead.select(Ahead.both(Grows, Evaluate.noOverflow()), Limit, B.i64(0));
  Limit = Ahead.cast(Limit, Scalar::U64);
  return B.le(Limit,
              B.cast(B.cast(Table[*Index].Source, Scalar::I64), Scalar::U64));
}

Op *CheckedReads::insertCheck(const Access &Read,
                              llvm::ArrayRef<const Access *> Writes) const {
  Atoms &Table = Analysis->Table;
  // One check serves all the loops whose part in the address is regular.
  Op *At = Read.Source;
  Span Reach{Read.At.Bytes.Offset, Read.At.Bytes.Offset + Read.At.Bytes.Size};
  for (Op *Outer = At->parentOp();
       Outer->parentOp() != &Analysis->Scope && !Outer->defines(Read.At.Base);
       Outer = Outer->parentOp())
    if (Outer->isCounted())
      if (const std::optional<Span> Hull =
              Analysis->hullOf(Read.At.Bytes, Read.When, *Outer)) {
        At = Outer;
        Reach = *Hull;
      }

  Ranges Avoided;
  for (const Access *Write : Writes) {
    Span &Whole =
        Avoided.insert({Write->At.Base, *Write->At.Hull}).first->second;
    Whole = Analysis->join(Whole, *Write->At.Hull);
  }

  Builder B(Analysis->F, At);
  // The address of a read that really runs cannot overflow; a bound may.
  const bool AtRead = At == Read.Source;
  // A check that may be made ahead of the nest has to be a single one.
  Op &Loop = *At->parentOp();
  const bool MayGoAhead =
      Loop.parentOp() == &Analysis->Scope && depthOf(Loop) > 2;
  if (Value *Suspect = AtRead || !MayGoAhead
                           ? buildQuickTest(B, Read.At.Base, Reach, Avoided)
                           : nullptr) {
    Op *If = B.ifElse(Suspect, nullptr);
    B = Builder(Analysis->F, &If->block(0).yield());
  }
  Materializer Evaluate(Table, B, /*Checked=*/!AtRead);
  Value *Hits = Analysis->F.boolean(false);
  for (const auto &[Base, Whole] : Avoided) {
    const Polynomial Apart = Table.leaf(Read.At.Base) - Table.leaf(Base);
    const Polynomial Past = Apart + Reach.High - Whole.Low - 1;
    const Polynomial Short = Whole.High - Apart - Reach.Low - 1;
    Value *First = Evaluate.build(Past);
    Value *Hit = nullptr;
    if (AtRead) {
      Value *Room = B.cast(Evaluate.build(Past + Short), Scalar::U64);
      Hit = B.le(B.cast(First, Scalar::U64), Room);
    } else {
      Value *Second = Evaluate.build(Short);
      Hit = B.le(B.i64(0), B.binary(OpKind::Or, First, Second));
    }
    Hits = B.either(Hits, Hit);
  }
  Hits = B.either(Hits, B.negation(Evaluate.noOverflow()));
  if (AtRead && maskOf(*At))
    Hits = B.both(maskOf(*At), Hits);
  return B.ifElse(Hits, [](Builder &Inner) {
    Inner.create(OpKind::Abandon, {});
    return Values{};
  });
}

void CheckedReads::insertChecks() {
  for (const auto &[Read, Writes] : Analysis->Required.CheckedReads)
    Checks.push_back(insertCheck(*Read, Writes));
}

bool CheckedReads::mayCheckAhead(Op &Root) const {
  const auto IsUnsafe = [&](const Op *O) {
    return O->isLoop() || O->is(OpKind::Alloca) ||
           llvm::any_of(Analysis->Required.CheckedReads, [&](const auto &Each) {
             return Each.first->Source == O;
           });
  };
  return depthOf(Root) > 2 && llvm::all_of(Checks, [&](Op *Check) {
           const auto Slice = sliceOf(Check->operand(0), Root);
           return Check->parentOp() == &Root &&
                  llvm::none_of(Slice, IsUnsafe) &&
                  llvm::none_of(carriedArguments(Root),
                                [&](const Value *V) {
                                  return dependsOn(Check->operand(0), V);
                                }) &&
                  !holds(Root, [&](const Op &O) {
                    return (O.is(OpKind::Store) || O.is(OpKind::Fail)) &&
                           llvm::any_of(Slice, [&](const Op *Part) {
                             return Part->is(OpKind::Load) &&
                                    precedes(O, *Part);
                           });
                  });
         });
}

Value *CheckedReads::checkAhead(Builder B, Op &Root) const {
  Code C(B);
  const auto Check = [&](Int Index, llvm::ArrayRef<Value *> Passed) {
    Rebuilder Copy(C, Analysis->Scope);
    Copy.Map.set(indexOf(Root), Index);
    Value *Passes = Passed.front();
    for (const Op *Each : Checks)
      Passes = C.B.both(Passes, C.B.negation(Copy(Each->operand(0))));
    return Values{Passes};
  };
  Op *Pass = C.loop(Code::Serial, C(Root.operand(0)),
                    B.function().boolean(true), Check);
  Pass->Attrs.Cold = true;
  for (Op *Each : Checks)
    Each->erase();
  return Pass->result();
}

llvm::SmallVector<std::pair<Value *, Value *>>
CheckedReads::buildRanges() const {
  Builder B(Analysis->F, &Analysis->Scope);
  Materializer Evaluate(Analysis->Table, B, /*Checked=*/false);
  llvm::SmallVector<std::pair<Value *, Value *>> Built;
  for (const auto &[Base, Whole] : Written) {
    Value *Start = Evaluate.buildAddress(Base, Whole.Low);
    Built.emplace_back(Start, Evaluate.build(Whole.High - Whole.Low));
  }
  return Built;
}

} // namespace cuke::passes
