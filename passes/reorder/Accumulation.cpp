#include "passes/reorder/Accumulation.h"

#include "passes/loops/Dependences.h"

namespace cuke::passes {
namespace {

bool movesWith(const Op &Access, const Op &Loop) {
  return dependsOn(addressOf(Access), indexOf(Loop));
}

/// Whether \p Next is made from loads of which one is shared along the last
/// free loop, and another is not.
bool sharesAnOperand(const Accumulation &Sum, llvm::ArrayRef<Value *> Next) {
  bool Shared = false, Own = false;
  for (const Op *O : sliceOf(Next, *Sum.Loops.front()))
    if (O->is(OpKind::Load) && llvm::any_of(Sum.Summing, [&](const Op *Loop) {
          return movesWith(*O, *Loop);
        }))
      (movesWith(*O, *Sum.Free.back()) ? Own : Shared) = true;
  return Shared && Own;
}

void addSums(const llvm::SmallVector<Op *> &Loops,
             std::vector<Accumulation> &Found) {
  const auto Consider = [&](Accumulation Sum, llvm::ArrayRef<Value *> Next) {
    for (Op *Loop : Loops) {
      const bool Adds =
          Sum.Store ? !movesWith(*Sum.Store, *Loop) : Loop->numResults() != 0;
      (Adds ? Sum.Summing : Sum.Free).push_back(Loop);
    }
    if (Sum.Free.size() > 1 && sharesAnOperand(Sum, Next))
      Found.push_back(Sum);
  };
  Op &Innermost = *Loops.back();
  if (Innermost.numResults() && !hasSideEffects(Innermost))
    Consider({Loops}, backEdge(Innermost).operands());
  for (Op &Store : Innermost.block()) {
    if (!Store.is(OpKind::Store) || maskOf(Store))
      continue;
    for (Op *Load : sliceOf(Store.operand(0), Innermost))
      if (Load->is(OpKind::Load) && addressOf(*Load) == addressOf(Store) &&
          accessedType(*Load) == accessedType(Store))
        Consider({.Loops = Loops, .Load = Load, .Store = &Store},
                 Store.operand(0));
  }
}

void searchNest(llvm::SmallVector<Op *> Loops, Op &Next,
                std::vector<Accumulation> &Found) {
  if (!Next.is(OpKind::For))
    return;
  Loops.push_back(&Next);
  if (!containsLoop(Next.block()) && Loops.size() > 2)
    addSums(Loops, Found);
  for (Op &O : Next.block())
    searchNest(Loops, O, Found);
}

} // namespace

std::vector<Accumulation> findAccumulations(Op &Root) {
  std::vector<Accumulation> Found;
  searchNest({}, Root, Found);
  return Found;
}

} // namespace cuke::passes
