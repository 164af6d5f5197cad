#include "passes/requests/Legality.h"

#include "passes/raise/Explain.h"
#include "passes/raise/Reductions.h"
#include "passes/raise/Updates.h"

namespace cuke::passes {
namespace {

/// Whether \p Read is checked against \p Write as it runs.
bool isCheckedAgainst(const Nest &Analysis, const Access &Read,
                      const Access &Write) {
  return llvm::is_contained(Analysis.Required.CheckedReads.lookup(&Read),
                            &Write);
}

/// Whether \p All do nothing with the array at \p Base but reduce into it.
bool onlyUpdate(const Function &F, const AccessList &All, const Value *Base) {
  llvm::SmallVector<Op *> Uses;
  for (const Access *Of : All)
    if (Of->At.Base == Base)
      Uses.push_back(Of->Source);
  return !asUpdates(F, Uses).empty();
}

} // namespace

std::optional<Obstacle> whyNotOvertake(Nest &Analysis, const AccessList &Later,
                                       const AccessList &Earlier,
                                       const Op &Within,
                                       llvm::ArrayRef<Row> When) {
  Requirements Needed = Analysis.Required;
  for (const Access *Second : Later)
    for (const Access *First : Earlier)
      if (!isCheckedAgainst(Analysis, *First, *Second) &&
          !isCheckedAgainst(Analysis, *Second, *First) &&
          !Analysis.neverMeet(*Second, *First, Within, When, Needed))
        return reversal(Analysis, *First, *Second);
  Analysis.Required = std::move(Needed);
  return std::nullopt;
}

std::optional<Obstacle> whyNotCross(Nest &Analysis, const Op &Outer,
                                    const Op &Inner,
                                    llvm::ArrayRef<Op *> Level) {
  const Polynomial I = positionIn(Analysis, Outer),
                   J = positionIn(Analysis, Inner);
  llvm::SmallVector<Row> When = {ahead(I, I), behind(J, J)};
  for (const Op *Loop : Level)
    When.push_back(together(Analysis, *Loop));
  const AccessList All = Analysis.accessesIn(Inner);
  for (const Access *Later : All) {
    AccessList Earlier = All;
    if (onlyUpdate(Analysis.F, All, Later->At.Base))
      llvm::erase_if(Earlier, [&](const Access *Of) {
        return Of->At.Base == Later->At.Base;
      });
    if (auto Why = whyNotOvertake(Analysis, {Later}, Earlier, Outer, When))
      return Why;
  }
  return std::nullopt;
}

std::optional<Obstacle> whyOrderMatters(Function &F, Op &Loop) {
  Op *Scratch =
      Builder(F, &Loop).ifElse(F.undef(Scalar::Bool), [&](Builder &B) {
        ValueMap Map;
        B.clone(Loop, Map);
        return Values{};
      });
  Op &Copy = Scratch->block(0).front();
  std::optional<Obstacle> Why = findCombiners(F, Copy);
  for (const auto [Slot, Merge] : llvm::enumerate(Copy.Attrs.Combiners))
    if (!Why && Merge.isSelection())
      Why = {"another order could leave another of two equal values in " +
                 quoted(carriedArguments(Copy)[Slot]->Name, "a variable"),
             "", endsOfCarried(Copy, Slot)};
  Scratch->erase();
  return Why;
}

Obstacle boundsVary(const Function &F, const Op &Loop) {
  return {"the number of iterations of " + nameOf(F, Loop) +
              " changes from one run of it to the next",
          "give it fixed bounds, and test the counter in its body"};
}

} // namespace cuke::passes
