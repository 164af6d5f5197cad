#include "passes/reorder/Statements.h"

#include "passes/loops/Dependences.h"
#include "llvm/ADT/Sequence.h"
#include <bitset>

namespace cuke::passes {
namespace {

constexpr size_t MaxShares = 32;
/// For each share, those that must not run before it.
using Followers = std::vector<std::bitset<MaxShares>>;

void addValue(Share &To, const Value *V, Op &Loop);

void addOp(Share &To, Op &O, Op &Loop) {
  if (To.Ops.insert(&O))
    for (const Value *Input : inputsOf(O))
      addValue(To, Input, Loop);
}

void addValue(Share &To, const Value *V, Op &Loop) {
  if (V->block() != &Loop.block() || V == indexOf(Loop))
    return;
  if (V->definition())
    addOp(To, *V->definition(), Loop);
  else if (To.Slots.insert(V->index() - 1))
    addValue(To, backEdge(Loop).operand(V->index() - 1), Loop);
}

/// Whether they have something in common that must not, or should not, be done
/// twice.
bool areTied(const Share &A, const Share &B) {
  const auto IsUnique = [](const Op &O) {
    return O.isLoop() || O.is(OpKind::Alloca) || O.is(OpKind::Math) ||
           hasSideEffects(O);
  };
  return llvm::any_of(A.Slots,
                      [&](unsigned Slot) { return B.Slots.contains(Slot); }) ||
         llvm::any_of(A.Ops, [&](Op *O) {
           return B.Ops.contains(O) && holds(*O, IsUnique);
         });
}

AccessList accessesOf(const Nest &Analysis, const Share &Part) {
  return accessesIn(Analysis, Part.Ops.getArrayRef());
}

/// Whether something in \p Later may depend on something in \p Earlier.
bool mustFollow(Nest &Analysis, const Op &Loop, const Share &Earlier,
                const Share &Later) {
  const Polynomial Index = positionIn(Analysis, Loop);
  Requirements Needed = Analysis.Required;
  for (const Access *A : accessesOf(Analysis, Earlier))
    for (const Access *B : accessesOf(Analysis, Later))
      if (!Analysis.neverMeet(
              *A, *B, Loop,
              behind(Index, Index, precedes(*A->Source, *B->Source) ? 0 : 1),
              Needed))
        return true;
  Analysis.Required = std::move(Needed);
  return false;
}

Followers findFollowers(Nest &Analysis, const Op &Loop,
                        llvm::ArrayRef<Share> Shares) {
  Followers After(Shares.size());
  for (auto [From, Earlier] : llvm::enumerate(Shares))
    for (auto [To, Later] : llvm::enumerate(Shares))
      After[From][To] = From == To || areTied(Earlier, Later) ||
                        mustFollow(Analysis, Loop, Earlier, Later);
  for (size_t Via = 0; Via < Shares.size(); ++Via)
    for (auto &Reached : After)
      if (Reached[Via])
        Reached |= After[Via];
  return After;
}

} // namespace

void Share::merge(const Share &Other) {
  Ops.insert(Other.Ops.begin(), Other.Ops.end());
  Slots.insert(Other.Slots.begin(), Other.Slots.end());
  Independent &= Other.Independent;
}

std::vector<Share> findShares(Nest &Analysis, Op &Loop) {
  std::vector<Share> Seeds;
  for (Op &O : Loop.block())
    if (hasSideEffects(O))
      addOp(Seeds.emplace_back(), O, Loop);
  for (const Value *Carried : carriedArguments(Loop))
    addValue(Seeds.emplace_back(), Carried, Loop);
  if (Seeds.size() > MaxShares)
    return {};

  const Followers After = findFollowers(Analysis, Loop, Seeds);
  // One that must follow another has fewer followers, unless they form a cycle.
  auto Order = llvm::to_vector(llvm::seq(Seeds.size()));
  llvm::sort(Order, [&](size_t A, size_t B) {
    return std::pair(After[B].count(), A) < std::pair(After[A].count(), B);
  });
  std::vector<Share> Shares;
  std::bitset<MaxShares> Placed;
  for (const size_t First : Order) {
    if (Placed[First])
      continue;
    Share &Cycle = Shares.emplace_back();
    for (const size_t Other : Order)
      if (After[First][Other] && After[Other][First]) {
        Cycle.merge(Seeds[Other]);
        Placed.set(Other);
      }
    Cycle.Independent =
        Cycle.Slots.empty() &&
        areIndependent(Analysis, Loop, accessesOf(Analysis, Cycle));
  }
  return Shares;
}

void mergeShares(
    std::vector<Share> &Shares,
    llvm::function_ref<bool(const Share &, const Share &)> Belong) {
  std::vector<Share> Merged;
  for (const Share &Next : Shares)
    if (!Merged.empty() && Belong(Merged.back(), Next))
      Merged.back().merge(Next);
    else
      Merged.push_back(Next);
  Shares = std::move(Merged);
}

void splitLoop(Function &F, Op &Loop, llvm::ArrayRef<Share> Shares) {
  Values Results(Loop.numResults());
  for (const Share &Part : Shares) {
    Values Initial;
    for (const unsigned Slot : Part.Slots)
      Initial.push_back(initialValues(Loop)[Slot]);
    const auto Body = [&](Builder &B, Value *Index,
                          llvm::ArrayRef<Value *> Carried) {
      ValueMap Map;
      Map.set(indexOf(Loop), Index);
      for (auto [Slot, Argument] : llvm::zip(Part.Slots, Carried)) {
        Argument->Name = carriedArguments(Loop)[Slot]->Name;
        Map.set(carriedArguments(Loop)[Slot], Argument);
      }
      for (Op &O : Loop.block())
        if (Part.Ops.contains(&O))
          B.clone(O, Map);
      Values Next;
      for (const unsigned Slot : Part.Slots)
        Next.push_back(Map[backEdge(Loop).operand(Slot)]);
      return Next;
    };
    const Op *Own = Builder(F, &Loop).forLoop(Loop.operand(0), Initial, Body);
    for (auto [Slot, Result] : llvm::zip(Part.Slots, Own->results()))
      Results[Slot] = Result;
  }
  Loop.replaceWith(Results);
}

} // namespace cuke::passes
