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

/// For x[k], one comparison that is false unless k is negative or reaches as
/// far as what is written. Null for any other form of address.
Value *CheckedReads::buildQuickTest(Builder &B, const Access &Read,
                                    const Ranges &Avoided) const {
  Atoms &Table = Analysis->Table;
  const Polynomial &Offset = Read.At.Bytes.Offset;
  const llvm::SmallVector<Atom> Indices = Offset.atoms();
  if (Analysis->Scope.defines(Read.At.Base) || Indices.size() != 1 ||
      !Table.varies(Offset, Analysis->Scope))
    return nullptr;
  const int64_t Scale =
      Offset.coefficientOf(Indices[0]).asConstant().value_or(0);
  if (Scale <= 0)
    return nullptr;

  Materializer Evaluate(Table, B, /*Checked=*/false);
  const Polynomial Start = Table.leaf(Read.At.Base) + Offset.constantTerm();
  Value *Limit = B.i64(INT64_MAX);
  for (const auto &[Base, Whole] : Avoided) {
    const Polynomial Gap = Table.leaf(Base) - Start;
    Value *IsBehind = B.le(Evaluate.build(Gap + Whole.High), B.i64(0));
    Value *Room = Evaluate.build(Table.quotient(
        Table.max(Gap + Whole.Low - Read.At.Bytes.Size + Scale, 0), Scale));
    Limit = B.select(IsBehind, Limit, B.binary(OpKind::Min, Limit, Room));
  }
  Value *Index = B.cast(Table[Indices[0]].Source, Scalar::I64);
  Limit = B.cast(Limit, Scalar::U64);
  return B.le(Limit, B.cast(Index, Scalar::U64));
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
  if (Value *Suspect = AtRead ? buildQuickTest(B, Read, Avoided) : nullptr) {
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
