#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"
#include "passes/reorder/Accumulation.h"
#include "passes/reorder/Permute.h"
#include "passes/reorder/Reorder.h"
#include "passes/reorder/Rewrite.h"
#include "passes/reorder/Statements.h"

namespace cuke::passes {
namespace {

bool sumsInnermost(const Accumulation &Sum) {
  return llvm::equal(Sum.Free,
                     llvm::ArrayRef(Sum.Loops).take_front(Sum.Free.size()));
}

/// The innermost loop whose body does more than it may, and what it is to keep.
std::pair<Op *, Op *> findCrowdedLoop(const Accumulation &Sum) {
  Op *Kept = Sum.Store;
  for (Op *Loop : llvm::reverse(Sum.Loops)) {
    // This one may set the sum up, and do with it what it likes.
    const bool IsHome = sumsInnermost(Sum) && Loop == Sum.Free.back();
    if (Kept && !IsHome && llvm::any_of(Loop->block(), [&](const Op &O) {
          return &O != Kept && hasSideEffects(O);
        }))
      return {Loop, Kept};
    Kept = Loop;
  }
  return {};
}

bool isExposed(const Accumulation &Sum) {
  return !Sum.Store && !findCrowdedLoop(Sum).first;
}

bool splitAround(Nest &Analysis, Op &Loop, Op *Kept) {
  std::vector<Share> Shares = findShares(Analysis, Loop);
  mergeShares(Shares, [&](const Share &A, const Share &B) {
    return !A.Ops.contains(Kept) && !B.Ops.contains(Kept);
  });
  if (Shares.size() < 2)
    return false;
  splitLoop(Analysis.F, Loop, Shares);
  return true;
}

/// Whether the sum's memory is touched by its own load and store alone, in one
/// run of \p Within.
bool isUndisturbed(Nest &Analysis, const Accumulation &Sum, const Op &Within) {
  AccessList Others = Analysis.accessesIn(Within);
  llvm::erase_if(Others, [&](const Access *Of) {
    return Of->Source == Sum.Load || Of->Source == Sum.Store;
  });
  return neverMeet(Analysis, Analysis.accessesIn(*Sum.Store), Others, Within);
}

bool sinkSummingLoops(Nest &Analysis, const Accumulation &Sum) {
  const Op &Top = *Sum.Loops.front();
  const AccessList Write = Analysis.accessesIn(*Sum.Store);
  llvm::SmallVector<Op *> Wanted = Sum.Free;
  Wanted.append(Sum.Summing);
  const auto ChoosesItsOwn = [&](const Op *Loop) {
    const Polynomial Index = positionIn(Analysis, *Loop);
    return neverMeet(Analysis, Write, Write, Top, ahead(Index, Index));
  };
  if (!canPermute(Analysis, Sum.Loops, Wanted) ||
      !isUndisturbed(Analysis, Sum, Top) ||
      !llvm::all_of(Sum.Free, ChoosesItsOwn))
    return false;
  permute(Analysis.F, Sum.Loops, Wanted);
  return true;
}

/// The store just ahead of \p Loop that gives the sum its first value, if any.
Op *findStart(const Accumulation &Sum, const Op &Loop) {
  for (Op *O = Loop.previous(); O; O = O->previous())
    if (touchesMemory(*O))
      return O->is(OpKind::Store) && !maskOf(*O) &&
                     addressOf(*O) == addressOf(*Sum.Store) &&
                     accessedType(*O) == accessedType(*Sum.Store)
                 ? O
                 : nullptr;
  return nullptr;
}

bool sumInRegister(Nest &Analysis, const Accumulation &Sum) {
  Op &Top = *Sum.Summing.front();
  if (llvm::any_of(
          Sum.Summing,
          [&](const Op *Loop) { return Top.defines(Loop->operand(0)); }) ||
      !isArithmetic(addressOf(*Sum.Store), Top) ||
      !isUndisturbed(Analysis, Sum, Top))
    return false;

  Code C(Builder(Analysis.F, &Top));
  Value *Address = Rebuilder(C, Top)(addressOf(*Sum.Store));
  Value *Runs = nullptr, *Current = nullptr;
  if (Op *Start = findStart(Sum, Top)) {
    Current = Start->operand(0);
    Start->erase();
  } else {
    Runs = Analysis.F.boolean(true);
    for (const Op *Loop : Sum.Summing)
      Runs = C.B.both(Runs, 0 < C(Loop->operand(0)));
    Current = C.B.load(accessedType(*Sum.Load), Address, Runs);
    Current->definition()->Attrs = Sum.Load->Attrs;
  }
  for (Op *Loop : Sum.Summing) {
    Current = addCarried(*Loop, Current);
    Current->Name = Sum.Store->Attrs.Text;
  }
  Sum.Load->replaceWith(Current);
  Current = Sum.Store->operand(0);
  for (const Op *Loop : llvm::reverse(Sum.Summing)) {
    backEdge(*Loop).setOperand(Loop->numResults() - 1, Current);
    Current = Loop->results().back();
  }
  Builder(Analysis.F, Top.next()).store(Current, Address, Runs)->Attrs =
      Sum.Store->Attrs;
  Sum.Store->erase();
  return true;
}

/// Takes \p Sum one step nearer to its form.
bool improve(Nest &Analysis, const Accumulation &Sum) {
  if (const auto [Loop, Kept] = findCrowdedLoop(Sum); Loop)
    return splitAround(Analysis, *Loop, Kept);
  return sumsInnermost(Sum) ? sumInRegister(Analysis, Sum)
                            : sinkSummingLoops(Analysis, Sum);
}

std::optional<Accumulation> findUnexposed(llvm::ArrayRef<Op *> Loops) {
  for (Op *Loop : Loops)
    for (const Accumulation &Sum : findAccumulations(*Loop))
      if (!isExposed(Sum))
        return Sum;
  return std::nullopt;
}

} // namespace

Block *exposeContraction(const Reordering &Task, Op &Loop) {
  if (!findUnexposed(&Loop))
    return nullptr;
  Rewrite Trial(Task.F, Loop);
  if (!Trial.begin())
    return nullptr;
  while (const auto Sum = findUnexposed(outermostLoops(Trial.Gate->block(0))))
    if (!Trial.step([&](Nest &Analysis) { return improve(Analysis, *Sum); }))
      return nullptr;
  return &Trial.finish(Task.OnDevice);
}

} // namespace cuke::passes
