#include "passes/gpu/Offload.h"

#include "passes/analysis/Alias.h"
#include "passes/gpu/Inspectors.h"
#include "passes/gpu/Placement.h"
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
    else if (Size > 1 && !definedBy(Base, OpKind::Alloca) &&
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

std::optional<Obstacle> offload(Function &F, Op &Root,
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

void raiseForDevice(Function &F, Report &Log) {
  raiseLoops(F, Log, [&](Op &Root, const DeviceChecks &Checks) {
    return offload(F, Root, Checks);
  });
}

} // namespace cuke::passes
