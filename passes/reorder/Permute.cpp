#include "passes/reorder/Permute.h"

#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"

namespace cuke::passes {

bool canPermute(Nest &Analysis, llvm::ArrayRef<Op *> Loops,
                llvm::ArrayRef<Op *> Wanted) {
  const Op &Top = *Loops.front();
  for (auto [Depth, Loop] : llvm::enumerate(Wanted)) {
    Value *Count = Loop->operand(0);
    const auto IsEarly = [&](const Op *Deeper) {
      return dependsOn(Count, indexOf(*Deeper));
    };
    if (Loop->numResults() || llvm::any_of(Wanted.drop_front(Depth), IsEarly) ||
        !isArithmetic(Count, Top))
      return false;
  }
  // These are repeated in the innermost loop.
  AccessList Between = Analysis.accessesIn(Top);
  llvm::erase_if(Between, [&](const Access *Of) {
    return Loops.back()->contains(Of->Source);
  });
  return neverMeet(Analysis, Between, Analysis.accessesIn(*Loops.back()), Top);
}

static void buildInOrder(Code &C, Rebuilder &Copy, llvm::ArrayRef<Op *> Wanted,
                         Block &Body, llvm::SmallVectorImpl<Op *> &Built) {
  if (Wanted.empty()) {
    Copy.copyBody(Body);
    return;
  }
  const Op &Model = *Wanted.front();
  Op *Loop = C.loop(Code::Serial, C(Copy(Model.operand(0))), [&](Int Index) {
    Copy.Map.set(indexOf(Model), Index);
    buildInOrder(C, Copy, Wanted.drop_front(), Body, Built);
  });
  Loop->Loc = Model.Loc;
  Built.insert(Built.begin(), Loop);
}

llvm::SmallVector<Op *> permute(Function &F, llvm::ArrayRef<Op *> Loops,
                                llvm::ArrayRef<Op *> Wanted) {
  Code C(Builder(F, Loops.front()));
  Rebuilder Copy(C, *Loops.front());
  llvm::SmallVector<Op *> Built;
  buildInOrder(C, Copy, Wanted, Loops.back()->block(), Built);
  Loops.front()->erase();
  return Built;
}

} // namespace cuke::passes
