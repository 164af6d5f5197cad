#include "passes/threads/WarpMasks.h"

#include "passes/loops/Code.h"
#include "passes/threads/Uniformity.h"

namespace cuke::passes {
namespace {

class Masker {
public:
  Masker(Function &F, const Grid &Shape) : F(F), Same(Shape, Role::Warps) {}
  void visit(llvm::ArrayRef<Op *> Body, Value *Lanes);
  bool votesAfterSkipping(const Op &Barrier) const;

private:
  Value *vote(Op &Before, Value *Choice, Value *Lanes) {
    Votes.push_back(
        Builder(F, &Before)
            .create(OpKind::Vote, {Choice, Lanes}, Type(Scalar::U32)));
    return Votes.back()->result();
  }
  void visitDivergent(Op &Control, Value *Lanes);

  Function &F;
  const Uniformity Same;
  llvm::SmallVector<Op *> Votes;
};

llvm::SmallVector<Op *> opsOf(Block &Body) {
  return llvm::to_vector(llvm::make_pointer_range(Body));
}

void Masker::visitDivergent(Op &Control, Value *Lanes) {
  Builder B(F, &Control);
  Value *Condition = conditionOf(Control);
  if (Control.is(OpKind::If)) {
    Value *Taking = vote(Control, Condition, Lanes);
    visit(opsOf(Control.block(0)), Taking);
    return visit(opsOf(Control.block(1)), B.binary(OpKind::Xor, Lanes, Taking));
  }
  Op &Back = backEdge(Control);
  if (Control.isCounted()) {
    Value *Running =
        addCarried(Control, vote(Control, B.lt(B.i64(0), Condition), Lanes));
    visit(opsOf(Control.block()), Running);
    Code C(Builder(F, &Back));
    Back.setOperand(Back.operands().size() - 1,
                    vote(Back, C(indexOf(Control)) + 1 < Condition, Running));
    return;
  }
  Control.addOperand(Lanes);
  Value *Testing = Control.block().addArgument(Scalar::U32);
  visit(opsOf(Control.block(0)), Testing);
  Value *Running = vote(Control.block().yield(), conditionOf(Control), Testing);
  visit(opsOf(Control.block(1)), Running);
  Back.addOperand(Running);
}

void Masker::visit(llvm::ArrayRef<Op *> Body, Value *Lanes) {
  for (Op *O : Body) {
    if (isWarpOperation(*O))
      O->addOperand(Lanes);
    else if (!holds(*O, isWarpOperation))
      continue;
    else if (Same.diverges(*O))
      visitDivergent(*O, Lanes);
    else
      for (Block &Inner : O->blocks())
        visit(opsOf(Inner), Lanes);
  }
}

/// A lane that goes round a barrier is on its way to end, and the others wait
/// for that. It must not wait for them.
bool Masker::votesAfterSkipping(const Op &Barrier) const {
  const Op *Threads = threadsRound(Barrier);
  for (const Op *Fork = Barrier.parentOp(); Fork != Threads;
       Fork = Fork->parentOp()) {
    if (!Same.diverges(*Fork))
      continue;
    const Op *Repeated = nullptr;
    for (const Op *At = Fork->parentOp(); At != Threads; At = At->parentOp())
      Repeated = At->isLoop() ? At : Repeated;
    if (llvm::any_of(Votes, [&](const Op *Vote) {
          return !Fork->contains(Vote) &&
                 (precedes(*Fork, *Vote) ||
                  (Repeated && Repeated->contains(Vote)));
        }))
      return true;
  }
  return false;
}

} // namespace

std::optional<Obstacle> addWarpMasks(Function &F, const Grid &Shape) {
  Masker Adder(F, Shape);
  const llvm::SmallVector<Op *> Body = opsOf(Shape.body());
  Value *Lanes = F.integer(Scalar::U32, -1);
  if (!Shape.hasWholeWarps()) {
    Code C(Builder(F, Body.front()));
    const Int Rank = C(Shape.buildRank(C.B));
    const Int Missing =
        most((Rank | (WarpSize - 1)) + 1 - Shape.buildThreadCount(C.B), 0);
    Lanes = C.B.binary(OpKind::Shr, Lanes, C.B.cast(Missing, Scalar::U32));
  }
  Adder.visit(Body, Lanes);
  for (const Op *Barrier : collect(Shape.body(), OpKind::Sync))
    if (Barrier->Attrs.Role == Role::Blocks &&
        Adder.votesAfterSkipping(*Barrier))
      return Obstacle{"some lanes may skip the barrier at line " +
                          std::to_string(Barrier->Loc.Line) +
                          ", and a warp operation follows in a branch",
                      "let all threads reach that barrier"};
  return std::nullopt;
}

} // namespace cuke::passes
