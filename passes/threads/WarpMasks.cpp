#include "passes/threads/WarpMasks.h"

#include "passes/loops/Code.h"
#include "passes/threads/Uniformity.h"

namespace cuke::passes {
namespace {

class Masker {
public:
  Masker(Function &F, const Grid &Shape) : F(F), Same(Shape, Role::Warps) {}
  void visit(llvm::ArrayRef<Op *> Body, Value *Lanes);

private:
  Value *vote(Op &Before, Value *Choice, Value *Lanes) {
    return Builder(F, &Before)
        .value(OpKind::Vote, {Choice, Lanes}, Scalar::U32);
  }
  void visitDivergent(Op &Control, Value *Lanes);

  Function &F;
  const Uniformity Same;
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
    else if (collect(*O, isWarpOperation).empty())
      continue;
    else if (Same.diverges(*O))
      visitDivergent(*O, Lanes);
    else
      for (Block &Inner : O->blocks())
        visit(opsOf(Inner), Lanes);
  }
}

} // namespace

void addWarpMasks(Function &F, const Grid &Shape) {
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
}

} // namespace cuke::passes
