#include "passes/analysis/Alias.h"
#include "passes/loops/Dependences.h"
#include "passes/raise/Guard.h"
#include "passes/reorder/Reorder.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

/// Adds the conditions under which \p Write has set what \p Read reads, by
/// solving for the indices of the loops round \p Write alone.
bool requireSetBefore(Nest &Analysis, const Access &Write, const Access &Read) {
  if (maskOf(*Write.Source) || Write.At.Bytes.Size != Read.At.Bytes.Size ||
      !precedes(*Write.Source, *Read.Source) || Analysis.isIndirect(Write))
    return false;
  llvm::SmallVector<const Op *> Loops;
  for (const Op *Loop = Write.Source->parentOp();
       !Loop->isCounted() || !Loop->contains(Read.Source);
       Loop = Loop->parentOp()) {
    if (!Loop->isCounted() || Analysis.Scope.defines(Loop->operand(0)))
      return false;
    Loops.insert(Loops.begin(), Loop);
  }
  const auto StrideIn = [&](const Op *Loop) {
    return Write.At.Bytes.Offset.coefficientOf(
        positionIn(Analysis, *Loop).atoms().front());
  };
  Polynomial Rest = Read.At.Bytes.Offset - Write.At.Bytes.Offset;
  for (const Op *Loop : Loops)
    Rest = Rest + StrideIn(Loop) * positionIn(Analysis, *Loop);

  std::vector<Clause> Needed;
  for (const Op *Loop : Loops) {
    const Polynomial Stride = StrideIn(Loop);
    if (Stride == 0 || Analysis.Table.varies(Stride, Analysis.Scope))
      return false;
    const auto [Index, Left] = Rest.divide(Stride);
    const auto Range = Analysis.hullOf({Index, 1}, Read.When, Analysis.Scope);
    if (!Range)
      return false;
    Needed.push_back({Range->Low});
    Needed.push_back({Analysis.Table.leaf(Loop->operand(0)) - Range->High});
    Rest = Left;
  }
  if (Rest != 0)
    return false;
  llvm::append_range(Analysis.Required.Clauses, Needed);
  return true;
}

/// Builds whether nothing reads the values that \p Fill sets. Null if there is
/// no telling.
Value *buildIsNeedless(Function &F, Op &Whole, const Op &Fill,
                       const Value *Array) {
  Nest Analysis(F, Whole);
  AccessList Uses = Analysis.accessesIn(Whole);
  llvm::erase_if(Uses, [&](const Access *Of) {
    return Of->At.Base != Array || Fill.contains(Of->Source);
  });
  const auto IsSet = [&](const Access *Read) {
    return Read->writes() || llvm::any_of(Uses, [&](const Access *Write) {
             return Write->writes() && precedes(Fill, *Write->Source) &&
                    requireSetBefore(Analysis, *Write, *Read);
           });
  };
  Builder B(F, &Whole);
  return llvm::all_of(Uses, IsSet) ? buildGuard(Analysis, B) : nullptr;
}

} // namespace

bool skipFills(Function &F, const LoopRun &Run) {
  if (llvm::none_of(Run, [](const Op *Loop) { return isFill(*Loop); }))
    return false;
  const Values Temporaries = temporariesOf(Run);
  const Stretch Whole(F, Run);
  hoistInvariants(Scope{F, *Whole.loop().parent()});
  bool Changed = false;
  for (Op *Fill : Run) {
    const llvm::SmallVector<Op *> Stores = collect(*Fill, OpKind::Store);
    if (!isFill(*Fill) || !Fill->isCounted() || Stores.empty())
      continue;
    Value *Array = baseOf(addressOf(*Stores.front()));
    const auto DoesMore = [&](const Op &O) {
      return O.is(OpKind::Store) ? baseOf(addressOf(O)) != Array
                                 : !O.numBlocks() && hasSideEffects(O);
    };
    if (Fill->numResults() || holds(*Fill, DoesMore))
      continue;
    Value *Needless = llvm::is_contained(Temporaries, Array)
                          ? buildIsNeedless(F, Whole.loop(), *Fill, Array)
                          : nullptr;
    if (!Needless)
      continue;
    Builder B(F, Fill);
    Fill->setOperand(0, B.select(Needless, B.i64(0), Fill->operand(0)));
    Changed = true;
  }
  return Changed;
}

} // namespace cuke::passes
