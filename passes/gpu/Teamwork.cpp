#include "passes/gpu/Teamwork.h"

#include "passes/analysis/Alias.h"
#include "passes/gpu/Footprints.h"

namespace cuke::passes {
namespace {

using AccessOps = llvm::SmallVector<Op *>;

class Coordinator {
public:
  Coordinator(Function &F, const GridPlan &Plan, Value *Leader)
      : F(F), Plan(Plan), Leader(Leader) {}
  /// \p Unsettled are the accesses that some thread may not have made yet.
  void visit(Block &Body, AccessOps &Unsettled);

private:
  AccessOps sharedAccessesOf(Op &O) const;
  bool mayClash(const AccessOps &Earlier, const AccessOps &Later) const;

  Function &F;
  const GridPlan &Plan;
  Value *Leader;
};

AccessOps Coordinator::sharedAccessesOf(Op &O) const {
  return collect(O, [&](const Op &Inner) {
    return isAccessOrUpdate(Inner) &&
           !isPrivate(Inner, *Plan.Spine.Loops.front());
  });
}

bool Coordinator::mayClash(const AccessOps &Earlier,
                           const AccessOps &Later) const {
  for (const Op *First : Earlier)
    for (const Op *Second : Later)
      if ((First->is(OpKind::Store) || Second->is(OpKind::Store) ||
           First->Kind != Second->Kind) &&
          mayShareObject(F, *First, *Second))
        return true;
  return false;
}

void Coordinator::visit(Block &Body, AccessOps &Unsettled) {
  for (Op &O : Body) {
    const AccessOps Own = sharedAccessesOf(O);
    if (Own.empty())
      continue;
    const auto StartsHere = [&](const Chain &Of) { return Of.Loops[0] == &O; };
    if (O.numBlocks() && llvm::none_of(Plan.Shared, StartsHere)) {
      // Any part of a loop may have run before any other.
      if (O.isLoop())
        Unsettled.append(Own);
      const AccessOps AtEntry = Unsettled;
      for (Block &Inner : O.blocks()) {
        AccessOps InArm = AtEntry;
        visit(Inner, InArm);
      }
    } else {
      Builder B(F, &O);
      if (mayClash(Unsettled, Own)) {
        B.create(OpKind::Sync, {});
        Unsettled.clear();
      }
      if (!O.numBlocks() && !O.is(OpKind::Load))
        addMask(B, O, Leader);
    }
    Unsettled.append(Own);
  }
}

} // namespace

void coordinateTeam(Function &F, const GridPlan &Plan, Value *Leader) {
  AccessOps Unsettled;
  Coordinator(F, Plan, Leader)
      .visit(Plan.Spine.Loops.back()->block(), Unsettled);
}

} // namespace cuke::passes
