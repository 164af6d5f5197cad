#include "passes/gpu/Forecast.h"

#include "passes/analysis/Alias.h"
#include "passes/cpu/Cost.h"
#include "passes/gpu/Inspectors.h"
#include "passes/simplify/Simplify.h"
#include <set>

namespace cuke::passes {
namespace {

/// For a range whose size only an inspector can tell.
constexpr double GuessedRangeBytes = 64;

class Forecaster {
public:
  Forecaster(Function &F, Function &Forecast);
  void checkResidency();
  Values estimate();

private:
  Value *early(Value *V);
  Value *copyEarly(Value *V);
  Value *number(double Amount) {
    return Forecast.floating(Scalar::F64, Amount);
  }
  Value *amountOf(Value *Count, double Guess);
  Value *larger(Value *X, Value *Y) { return B.select(B.lt(X, Y), Y, X); }
  void grow(Value *&Total, Value *By) { Total = B.add(Total, By); }
  void visit(Block &Body, Value *Times, Value *&Work);
  Value *staysOnDevice(Value *Base);
  void visitNeed(const Op &Need, Value *Times);
  void visitLaunch(Op &Launch, Value *Times);

  Function &F, &Forecast;
  Builder B;
  llvm::DenseMap<const Value *, Value *> Copies;
  /// The loads that run in any case, before anything is written.
  llvm::DenseSet<const Op *> FirstLoads;
  /// The host's copies of these loops run only if a check fails.
  std::set<Location> Launched;
  /// The most that one nest needs of each base, to read it or to write it.
  llvm::MapVector<std::pair<Value *, unsigned>, Value *> Copied;
  Value *Parallel, *Serial, *Threads, *Traffic, *Transfer, *Launches, *Waits;
};

Forecaster::Forecaster(Function &F, Function &Forecast)
    : F(F), Forecast(Forecast), B(Forecast, Forecast.body()) {
  Parallel = Serial = Threads = Traffic = Transfer = Launches = Waits =
      number(0);
  for (const Value *Parameter : F.body().arguments())
    Copies[Parameter] = Forecast.addParameter(
        Parameter->type(), Parameter->Name, F.factsOf(Parameter));
  for (const Op &O : F.body()) {
    if (hasSideEffects(O))
      break;
    FirstLoads.insert(&O);
  }
  for (const Op *Launch : collect(F.body(), OpKind::Launch))
    Launched.insert(Launch->Loc);
}

/// \p V, or a typical value for it, or null.
Value *Forecaster::early(Value *V) {
  if (V->isConstant())
    return V->type().isFloat()
               ? Forecast.floating(V->type(), V->asFloat().value_or(0))
               : Forecast.integer(V->type(), V->asInteger().value_or(0));
  if (const auto Known = Copies.find(V); Known != Copies.end())
    return Known->second;
  Value *Copy = copyEarly(V);
  return Copies[V] = Copy;
}

Value *Forecaster::copyEarly(Value *V) {
  if (const Op *Loop = loopOfIndex(V)) {
    Value *Count = early(Loop->operand(0));
    return Count ? B.binary(OpKind::Div, Count, B.i64(2)) : nullptr;
  }
  const Op *Source = V->definition();
  if (!Source) {
    const Op &Owner = *V->argumentOf()->parent();
    return Owner.isLoop()
               ? early(initialValues(Owner)[V->index() - Owner.isCounted()])
               : nullptr;
  }
  const bool IsSure = Source->is(OpKind::Load) && FirstLoads.contains(Source);
  if (Source->is(OpKind::Table) || Source->is(OpKind::Resident) ||
      (!IsSure && !isSpeculatable(F, *Source)))
    return nullptr;
  Values Operands;
  for (Value *Operand : Source->operands())
    Operands.push_back(early(Operand));
  if (Source->is(OpKind::Load) && !IsSure)
    Operands.truncate(1);
  if (llvm::is_contained(Operands, nullptr))
    return nullptr;
  Op *Copy = B.create(Source->Kind, Operands, V->type());
  Copy->Attrs = Source->Attrs;
  return Copy->result();
}

/// In the order of the text, so a pointer is checked before it is followed.
void Forecaster::checkResidency() {
  const auto Check = [&](Value *Pointer) {
    const auto Follows = [&](const Op *User) {
      return !User->is(OpKind::Cast) &&
             (!User->is(OpKind::Buffer) || User->operand(0) == Pointer);
    };
    if (!Pointer->type().isPointer() || F.factsOf(Pointer).Variable ||
        llvm::none_of(Pointer->users(), Follows))
      return;
    if (Value *Copy = early(Pointer))
      B.abandonIf(B.value(OpKind::Resident, Copy, Scalar::Bool));
  };
  llvm::for_each(F.body().arguments(), Check);
  for (const Op *Load : collect(F.body(), OpKind::Load))
    if (!Load->Attrs.Tensor)
      Check(Load->result());
}

Value *Forecaster::amountOf(Value *Count, double Guess) {
  Value *Known = early(Count);
  return Known ? B.cast(B.binary(OpKind::Max, Known, B.i64(0)), Scalar::F64)
               : number(Guess);
}

void Forecaster::visitNeed(const Op &Need, Value *Times) {
  if (Need.Attrs.Role == Role::None)
    return;
  Value *Bytes = amountOf(Need.operand(2), GuessedRangeBytes);
  for (size_t At = 4; At < Need.operands().size(); At += 2)
    Bytes = B.mul(Bytes, amountOf(Need.operand(At), GuessedRangeBytes));
  grow(Traffic, B.mul(Times, Bytes));

  const auto Copy = [&](bool Out) {
    Value *&Most = Copied[{Need.operand(0), Out}];
    Most = Most ? larger(Most, Bytes) : Bytes;
  };
  if (Need.Attrs.Role != Role::Writes &&
      !Copied.contains({Need.operand(0), true}))
    Copy(/*Out=*/false);
  if (Need.Attrs.Role != Role::Reads)
    Copy(/*Out=*/true);
}

void Forecaster::visitLaunch(Op &Launch, Value *Times) {
  Value *Extent = Times;
  const bool IsGiven = Launch.Attrs.Role == Role::Given;
  for (Value *Count : Launch.operands().take_front(IsGiven ? 6 : 3))
    Extent = B.mul(Extent, amountOf(Count, GuessedRangeBytes));
  // The CPU needs no inspector, so its work counts for nothing.
  const bool Inspects = isInspector(Launch);
  Value *Unused = number(0);
  visit(Launch.block(), IsGiven ? Extent : Times, Inspects ? Unused : Parallel);
  grow(Threads, Extent);
  grow(Launches, Times);
  if (Inspects || Launch.numResults())
    grow(Waits, Times);
}

void Forecaster::visit(Block &Body, Value *Times, Value *&Work) {
  double Own = 0;
  for (Op &O : Body) {
    if (O.is(OpKind::Need)) {
      visitNeed(O, Times);
    } else if (O.is(OpKind::Launch)) {
      visitLaunch(O, Times);
    } else if (O.is(OpKind::Touch)) {
      grow(Traffic, B.mul(Times, number(GuessedRangeBytes)));
      grow(Transfer, B.mul(Times, number(GuessedRangeBytes)));
    } else if (!O.isLoop()) {
      Own += ownCost(O, TypicalWidth);
      const bool LaunchesEitherWay =
          O.is(OpKind::If) && llvm::all_of(O.blocks(), [](Block &Arm) {
            return holds(Arm, OpKind::Launch);
          });
      // The plainer form comes second, and tells the work best.
      for (Block &Inner : llvm::drop_begin(O.blocks(), LaunchesEitherWay))
        visit(Inner, Times, Work);
    } else if (&Work != &Serial || !Launched.contains(O.Loc)) {
      Value *Count = O.isCounted() ? amountOf(O.operand(0), expectedCount(O))
                                   : number(expectedCount(O));
      for (Block &Inner : O.blocks())
        visit(Inner, B.mul(Times, Count), Work);
    }
  }
  if (Own > 0)
    grow(Work, B.mul(Times, number(Own)));
}

/// Temporaries and new tensors are not copied, nor one that is there already.
Value *Forecaster::staysOnDevice(Value *Base) {
  const Op *Load = definedBy(Base, OpKind::Load);
  Value *Elements =
      Load && Load->Attrs.Tensor && !maskOf(*Load) ? early(Base) : nullptr;
  if (!Elements)
    return Forecast.boolean(definedBy(Base, OpKind::Alloca));
  Value *IsThere = B.value(OpKind::Resident, Elements, Scalar::Bool);
  IsThere->definition()->Attrs.Tensor = true;
  return IsThere;
}

Values Forecaster::estimate() {
  if (Launched.empty())
    return {};
  visit(F.body(), number(1), Serial);
  for (const auto &[Key, Bytes] : Copied)
    grow(Transfer, B.select(staysOnDevice(Key.first), number(0), Bytes));
  Value *Mean = B.binary(OpKind::Div, Threads, larger(Launches, number(1)));
  return {Parallel, Serial, Mean, Traffic, Transfer, Launches, Waits};
}

} // namespace

std::unique_ptr<Function> buildForecast(Function &F) {
  auto Forecast = std::make_unique<Function>(F.Name + "_forecast");
  Forecaster Writer(F, *Forecast);
  Writer.checkResidency();
  Builder(*Forecast, Forecast->body()).yield(Writer.estimate());
  simplify(*Forecast);
  return Forecast;
}

} // namespace cuke::passes
