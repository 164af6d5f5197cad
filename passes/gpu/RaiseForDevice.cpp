#include "passes/gpu/RaiseForDevice.h"

#include "passes/analysis/Alias.h"
#include "passes/gpu/GroupRows.h"
#include "passes/gpu/Inspectors.h"
#include "passes/gpu/Placement.h"
#include "passes/loops/Staging.h"
#include "passes/raise/Trial.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {

static void skipIfEmpty(Function &F, Op &Root) {
  Builder B(F, &Root);
  const auto Initial = [&](Builder &) { return Values(initialValues(Root)); };
  Op *If = B.ifElse(B.lt(B.i64(0), Root.operand(0)), Initial, Initial);
  Op &Yield = If->block(0).yield();
  Root.moveBefore(&Yield);
  for (Value *Result : Root.results()) {
    Result->replaceAllUsesWith(If->result(Result->index()));
    Yield.setOperand(Result->index(), Result);
  }
}

/// The runtime tells bases apart by their addresses, so it cannot see a clash
/// between two that are equal.
static void tellApart(const Nest &Analysis, const DeviceChecks &Checks,
                      DistinctBases &Distinct) {
  for (const Access &Checked : Analysis.Accesses) {
    if (!llvm::is_contained(Checks.Apart, Checked.At.Base))
      continue;
    for (const Access &Other : Analysis.Accesses)
      if ((Checked.writes() || Other.writes()) &&
          !isPrivate(*Other.Source, Analysis.Scope) &&
          mayShareObject(Analysis.F, *Checked.Source, *Other.Source))
        Distinct.add(Checked.At.Base, Other.At.Base);
    for (const DeviceChecks::Range &Kept : Checks.InRegisters)
      Distinct.add(Checked.At.Base, Kept.Base);
  }
}

/// A GPU faults where a CPU does not, as on the members of a packed struct.
static void checkAlignment(Builder &B, Block &Body) {
  llvm::MapVector<Value *, unsigned> Alignments;
  for (Op *Access : collect(Body, isAccessOrUpdate)) {
    Value *Base = baseOf(addressOf(*Access));
    const unsigned Size = accessedType(*Access).bytes();
    if (!keepsAlignment(*Access))
      Access->Attrs.MayAlias = true;
    else if (Size > 1 && !leadsOnlyTo(Base, [](const Op &) { return true; }) &&
             !definedBy(Base, OpKind::Table))
      Alignments[Base] = std::max(Alignments[Base], Size);
  }
  Value *Excess = nullptr;
  for (const auto &[Base, Alignment] : Alignments) {
    Value *Own =
        B.binary(OpKind::And, B.cast(Base, Scalar::I64), B.i64(Alignment - 1));
    Excess = Excess ? B.binary(OpKind::Or, Excess, Own) : Own;
  }
  if (Excess)
    B.abandonIf(B.binary(OpKind::Ne, Excess, B.i64(0)));
}

std::optional<Obstacle> offloadNest(Function &F, Op &Root,
                                    const DeviceChecks &Checks) {
  skipIfEmpty(F, Root);
  Block &Body = *Root.parent();
  removeDeadCode(Scope{F, Body});
  if (auto Why = findUnsupported(F, Root))
    return Why;

  Root.Attrs.Exact = F.Strict;
  DistinctBases Distinct;
  Nest Analysis(F, Root);
  tellApart(Analysis, Checks, Distinct);
  if (auto Why = addInspectors(Analysis, declareFootprints(Analysis, Checks),
                               Checks, Distinct))
    return Why;
  Builder B(F, &Body.front());
  Distinct.buildCheck(B);
  checkAlignment(B, Body);
  return std::nullopt;
}

static std::optional<Obstacle> offloadApart(Function &F, Op &Nest,
                                            const DeviceChecks &Checks) {
  moveIntoTry(F, Nest);
  return offloadNest(F, Nest, Checks);
}

static std::optional<Obstacle> offloadGrouped(Function &F,
                                              const Contraction &Product,
                                              const DeviceChecks &Checks) {
  if (Product.Key->block() != &Product.Root->block())
    return offloadApart(F, *Product.Root, Checks);
  Code C(Builder(F, Product.Root));
  llvm::SmallVector<Op *> Inspector;
  RowGroups Groups(C, Product, Inspector);
  for (Op *Nest : Inspector)
    if (auto Why = offloadApart(F, *Nest, {}))
      return Why;
  if (auto Why = offloadApart(F, *Product.Root, Checks))
    return Why;
  Groups.buildExecutor(F);
  return std::nullopt;
}

/// What the first of two nests reads must also miss what \p Second writes.
static std::optional<DeviceChecks> checksAhead(Function &F, Op &Second,
                                               DeviceChecks Checks) {
  if (Checks.Apart.empty())
    return Checks;
  Nest Analysis(F, Second);
  Builder B(F, &Second);
  for (const Access &Of : Analysis.Accesses) {
    if (!Of.writes() || isPrivate(*Of.Source, Second))
      continue;
    const std::optional<BuiltHull> Hull = buildHull(Analysis, B, &Of);
    if (!Hull)
      return std::nullopt;
    B.abandonIf(B.negation(Hull->Known));
    Checks.InRegisters.push_back(
        {Of.At.Base, Hull->Low,
         B.binary(OpKind::Max, B.sub(Hull->High, Hull->Low), B.i64(0))});
  }
  return Checks;
}

std::optional<Obstacle> offload(Function &F, Op &Given,
                                const DeviceChecks &Checks) {
  Op *Root = &Given;
  if (const std::optional<Contraction> Product = matchContraction(F, *Root))
    return Product->Key ? offloadGrouped(F, *Product, Checks)
                        : offloadNest(F, *Root, Checks);
  if (Op *Factored = factorDoubleSum(F, *Root)) {
    Root->replaceWith(Factored->results());
    Root = Factored;
  }
  const std::optional<StagedSums> Sums = findStagedSums(F, *Root);
  const auto Ahead = Sums ? checksAhead(F, *Root, Checks) : std::nullopt;
  if (!Ahead)
    return offloadNest(F, *Root, Checks);
  Code C(Builder(F, Root));
  const Int Count = most(C(Root->operand(0)), 0);
  Value *Array = C.allocate(most(Sums->bytes(C, Count), 1), "sums");
  Op *Product = Sums->produce(C, Code::Raised, Array, C(0), Count);
  hoistInvariants(Scope{F, Product->block()});
  Sums->consume(F, *Root, indexOf(*Root), Array);
  moveIntoTry(F, *Product);
  if (auto Why = offload(F, *Product, *Ahead))
    return Why;
  return offloadApart(F, *Root, Checks);
}

void raiseForDevice(Function &F, Report &Log) {
  raiseLoops(F, Log, [&](Op &Root, const DeviceChecks &Checks) {
    return offload(F, Root, Checks);
  });
}

} // namespace cuke::passes
