#include "passes/threads/Rows.h"

#include "passes/analysis/Bounds.h"
#include "passes/analysis/IndexForms.h"
#include "passes/loops/Code.h"
#include "passes/raise/Guard.h"
#include "passes/raise/Indices.h"
#include "passes/raise/Materialize.h"
#include "passes/raise/Reductions.h"
#include "passes/simplify/Simplify.h"
#include <numeric>

namespace cuke::passes {
namespace {

/// A shorter row would not fill a vector.
constexpr int64_t ShortestRow = 8;

bool isRow(const Op &O) { return O.Attrs.Role == Role::AlongX; }
bool isThreadLoop(const Op &O) {
  return O.Attrs.Role >= Role::AlongX && O.Attrs.Role <= Role::AlongZ;
}

/// A quotient or remainder of x plus what is the same along the row.
struct Division {
  Op *Source;
  int64_t Divisor;
  Polynomial Rest;

  bool givesRemainder() const {
    return Source->is(OpKind::Rem) || Source->is(OpKind::And);
  }
};

bool dependsOnRow(const Atoms &Table, const Polynomial &P, const Op &Row) {
  return llvm::any_of(P.atoms(), [&](Atom A) {
    return Row.defines(Table[A].Source) &&
           dependsOn(Table[A].Source, indexOf(Row));
  });
}

std::optional<Division> asDivision(Op &O, const Op &Row, Atoms &Table) {
  if (O.operands().size() != 2 || !O.operand(0)->type().isInteger())
    return std::nullopt;
  Value *Dividend = O.operand(0);
  const int64_t Number = O.operand(1)->asInteger().value_or(0);
  int64_t Divisor = 0;
  if (Number <= 0 || Number > MaxBlockThreads)
    return std::nullopt;
  if (O.is(OpKind::Shr) && Number < 16)
    Divisor = int64_t{1} << Number;
  else if (O.is(OpKind::And) && llvm::isMask_64(Number))
    Divisor = Number + 1;
  else if (isIntegerDivision(O) && rangeOf(Dividend).Low >= 0)
    Divisor = Number;
  if (Divisor < ShortestRow || Dividend->type().bits() < 32)
    return std::nullopt;
  // Wrapping round changes no remainder by a power of two.
  IndexForms Forms(Table);
  const Polynomial Rest =
      (llvm::isPowerOf2_64(Divisor) ? Forms.modular(Dividend)
                                    : Forms.exact(Dividend)) -
      Table.leaf(indexOf(Row));
  if (!Rest.isValid() || dependsOnRow(Table, Rest, Row))
    return std::nullopt;
  return Division{&O, Divisor, Rest};
}

/// Makes \p Row a loop round a row of \p Length threads.
void cutRow(Function &F, Op &Row, int64_t Length) {
  Code C(Builder(F, &Row));
  C.loop(Code::Serial, C(*Row.operand(0)->asInteger() / Length),
         [&](Int Piece) {
           C.loop(Code::Raised, C(Length), [&](Int X) {
              ValueMap Map;
              Map.set(indexOf(Row), Piece * Length + X);
              C.B.cloneBody(Row.block(), Map);
            })->Attrs.Role = Role::AlongX;
         })
      ->Attrs.Role = Role::AlongY;
  Row.erase();
}

/// Frees `x / 32` and `x % 32` from x, cutting the row if it is too long for
/// that. Returns whether it changed anything.
bool foldDivisions(Function &F, Op &Row) {
  const int64_t Count = Row.operand(0)->asInteger().value_or(0);
  if (!Row.is(OpKind::Generate) || Count < ShortestRow)
    return false;
  Atoms Table;
  bool Changed = false;
  int64_t Shortest = Count;
  for (Op *O : collect(Row.block(), [](const Op &) { return true; })) {
    const std::optional<Division> Found = asDivision(*O, Row, Table);
    if (!Found)
      continue;
    const int64_t Length =
        std::gcd(std::gcd(Count, Found->Divisor), Found->Rest.content());
    if (Length >= ShortestRow)
      Shortest = std::min(Shortest, Length);
    if (Length != Count)
      continue;
    Builder B(F, O);
    const Type Ty = O->result()->type();
    Value *First = B.cast(Materializer(Table, B, false).build(Found->Rest), Ty);
    Value *Same = B.binary(O->Kind, First, O->operand(1));
    if (Found->givesRemainder()) {
      // Written as a multiple, for the next division to see.
      Value *Unit = B.constant(Ty, Count);
      Value *Rows = Found->Rest.content() % Found->Divisor == 0
                        ? B.constant(Ty, 0)
                        : B.binary(OpKind::Div, Same, Unit);
      Same = B.add(B.mul(Rows, Unit), B.cast(indexOf(Row), Ty));
    }
    O->result()->replaceAllUsesWith(Same);
    Changed = true;
  }
  if (Shortest < Count)
    cutRow(F, Row, Shortest);
  return Changed || Shortest < Count;
}

/// Works on a copy of a phase, in an `if` whose other arm has the original.
class RowShaper {
public:
  RowShaper(Function &F, Op &Gate) : F(F), Gate(Gate), Tests(F, Gate) {}
  /// Gives the condition under which the copy is right.
  Value *run(const Op &Phase);

private:
  /// The x for which a comparison holds, as i64. Null stands for no limit.
  struct Range {
    Value *Low = nullptr, *High = nullptr;
  };
  Builder soonestFor(llvm::function_ref<bool(const Op &)> IsWithin, Op &Last);
  bool staysSmall(const Polynomial &P, const Op &At);
  void rewrite(Op &Comparison);
  void gather(Value *Condition, bool Truth);
  void shorten();

  Function &F;
  Op &Gate;
  /// Made while the gate is empty, so that it assumes nothing of accesses.
  Nest Tests;
  Op *Row = nullptr;
  llvm::DenseMap<const Value *, Range> Ranges;
  Values Lows, Highs;
  llvm::SmallVector<std::pair<Value *, bool>> Settled;
};

/// Builds ahead of the gate, or else of the row, or else of \p Last.
Builder RowShaper::soonestFor(llvm::function_ref<bool(const Op &)> IsWithin,
                              Op &Last) {
  return {F, !IsWithin(Gate) ? &Gate : !IsWithin(*Row) ? Row : &Last};
}

/// Sees to it that \p P can be computed in i64.
bool RowShaper::staysSmall(const Polynomial &P, const Op &At) {
  constexpr int64_t Limit = INT64_MAX / 2;
  if (Tests.Table.rangeOf(P).within({-Limit, Limit}))
    return true;
  Bounds Of(Tests.Table, Tests.factsAt(At), Gate);
  const Bounds::Bound Low = Of.lower(P), High = Of.upper(P);
  if (!Low || !High)
    return false;
  Tests.Required.Clauses.push_back({*Low + Limit});
  Tests.Required.Clauses.push_back({Limit - *High});
  return true;
}

/// Compares x itself, in 32 bits, with a number that the row shares.
void RowShaper::rewrite(Op &Comparison) {
  Tests.factsAt(Comparison); // What those assume must stay.
  const size_t Assumed = Tests.Required.Clauses.size();
  Atoms &Table = Tests.Table;
  const Polynomial X = Table.leaf(indexOf(*Row));
  const Polynomial Slack = Tests.exactAt(Comparison.operand(1), Comparison) -
                           Tests.exactAt(Comparison.operand(0), Comparison) -
                           Comparison.is(OpKind::Lt);
  const int64_t Slope =
      Slack.coefficientOf(X.atoms().front()).asConstant().value_or(0);
  // Slack is 0 where x is Edge.
  const Polynomial Edge = X - Slack * Slope;
  if (std::abs(Slope) != 1 || !Edge.isValid() ||
      dependsOnRow(Table, Edge, *Row) || !staysSmall(Edge, Comparison)) {
    Tests.Required.Clauses.resize(Assumed);
    return;
  }

  Code C(soonestFor([&](const Op &O) { return Table.varies(Edge, O); },
                    Comparison));
  const Int At = clamp(C(Materializer(Table, C.B, false).build(Edge)), -1,
                       MaxBlockThreads);
  const bool IsPoint = Comparison.is(OpKind::Eq) || Comparison.is(OpKind::Ne);
  const Range Holds = {IsPoint || Slope > 0 ? At.V : nullptr,
                       IsPoint || Slope < 0 ? (At + 1).V : nullptr};
  Builder B(F, &Comparison);
  Value *Own = B.cast(indexOf(*Row), Scalar::I32);
  Value *Other = C.B.cast(At, Scalar::I32);
  Value *New = IsPoint     ? B.eq(Own, Other)
               : Slope > 0 ? B.le(Other, Own)
                           : B.le(Own, Other);
  if (!Table.varies(Edge, *Row))
    Ranges[New] = Holds;
  Comparison.result()->replaceAllUsesWith(
      Comparison.is(OpKind::Ne) ? B.negation(New) : New);
}

/// Notes the limits on x where \p Condition is \p Truth.
void RowShaper::gather(Value *Condition, bool Truth) {
  if (const Op *Not = definedBy(Condition, OpKind::Not))
    return gather(Not->operand(0), !Truth);
  if (const Op *Join = definedBy(Condition, Truth ? OpKind::And : OpKind::Or))
    for (Value *Part : Join->operands())
      gather(Part, Truth);
  auto [Low, High] = Ranges.lookup(Condition);
  if ((!Low && !High) || (Low && High && !Truth))
    return;
  if (!Truth)
    std::swap(Low, High);
  if (Low)
    Lows.push_back(Low);
  if (High)
    Highs.push_back(High);
  Settled.emplace_back(Condition, Truth);
}

/// Leaves out the threads that would do nothing.
void RowShaper::shorten() {
  for (Block *Body = &Row->block();;) {
    auto Effects = llvm::make_filter_range(*Body, hasSideEffects);
    if (!llvm::hasSingleElement(Effects) || !Effects.begin()->is(OpKind::If))
      break;
    Op &If = *Effects.begin();
    const bool Way = llvm::any_of(If.block(0), hasSideEffects);
    if (llvm::any_of(If.block(Way), hasSideEffects))
      break;
    gather(If.operand(0), Way);
    Body = &If.block(!Way);
  }
  if (Settled.empty())
    return;
  for (const auto &[Condition, Truth] : Settled)
    Condition->replaceAllUsesWith(F.boolean(Truth));

  Highs.push_back(Row->operand(0));
  Code C(soonestFor(
      [&](const Op &O) {
        return llvm::any_of(llvm::concat<Value *>(Lows, Highs),
                            [&](const Value *V) { return O.defines(V); });
      },
      *Row));
  Int First = C(0), End = C(MaxBlockThreads);
  for (Value *Low : Lows)
    First = most(First, Low);
  for (Value *High : Highs)
    End = least(End, High);
  Row->setOperand(0, End - First);
  if (Lows.empty())
    return;
  Builder B(F, &Row->block().front());
  Value *Moved = B.add(First, First);
  indexOf(*Row)->replaceAllUsesWith(Moved);
  Moved->definition()->setOperand(1, indexOf(*Row));
}

Value *RowShaper::run(const Op &Phase) {
  ValueMap Map;
  Op *Copy = Builder(F, &Gate.block(0).yield()).clone(Phase, Map);
  Row = collect(*Copy, isRow).front();
  for (Op *Comparison : collect(*Row, [](const Op &O) {
         return isComparison(O.Kind) && O.operand(0)->type().isInteger();
       }))
    rewrite(*Comparison);
  Builder B(F, &Gate);
  Value *TestsHold = buildGuard(Tests, B);
  shorten();
  fold(Scope{F, Gate.block(0)});

  Nest Accesses(F, Gate);
  normalizeAddresses(Accesses, /*KeepBuffers=*/false);
  return B.both(TestsHold, buildGuard(Accesses, B));
}

void guardPhase(Function &F, Op &Phase) {
  Op *Gate = Builder(F, &Phase).ifElse(F.undef(Scalar::Bool), nullptr);
  Gate->Attrs.Cold = true;
  Gate->setOperand(0, RowShaper(F, *Gate).run(Phase));
  Phase.moveBefore(&Gate->block(1).yield());
  Phase.walk([](Op &O) {
    O.Attrs.Cold |= O.isLoop();
    if (isRaised(O))
      O.Kind = OpKind::For;
  });
}

} // namespace

void shapeRows(Function &F, Block &Body) {
  for (bool Changed = true; Changed;) {
    simplify(Scope{F, Body});
    Changed = false;
    for (Op *Row : collect(Body, isRow))
      Changed |= foldDivisions(F, *Row);
  }
  for (Op *Row : collect(Body, isRow)) {
    if (Row->numResults()) {
      if (!hasSideEffects(*Row) && !findCombiners(F, *Row))
        Row->Kind = OpKind::Reduce;
      continue;
    }
    Op *Phase = Row;
    while (isThreadLoop(*Phase->parentOp()) &&
           collect(*Phase->parentOp(), isRow).size() == 1 &&
           !Phase->parentOp()->numResults())
      Phase = Phase->parentOp();
    guardPhase(F, *Phase);
  }
  simplify(Scope{F, Body});
}

} // namespace cuke::passes
