#include "passes/reorder/Permute.h"

#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"
#include "llvm/ADT/Sequence.h"

namespace cuke::passes {

const Op *findUnknownCount(llvm::ArrayRef<Op *> Loops,
                           llvm::ArrayRef<Op *> Wanted) {
  for (auto [Depth, Loop] : llvm::enumerate(Wanted)) {
    Value *Count = Loop->operand(0);
    const auto IsEarly = [&](const Op *Deeper) {
      return dependsOn(Count, indexOf(*Deeper));
    };
    if (llvm::any_of(Wanted.drop_front(Depth), IsEarly) ||
        !isArithmetic(Count, *Loops.front()))
      return Loop;
  }
  return nullptr;
}

bool canPermute(Nest &Analysis, llvm::ArrayRef<Op *> Loops,
                llvm::ArrayRef<Op *> Wanted) {
  const Op &Top = *Loops.front();
  if (llvm::any_of(Loops, std::mem_fn(&Op::numResults)) ||
      findUnknownCount(Loops, Wanted))
    return false;
  // These are repeated in the innermost loop.
  AccessList Between = Analysis.accessesIn(Top);
  llvm::erase_if(Between, [&](const Access *Of) {
    return Loops.back()->contains(Of->Source);
  });
  return neverMeet(Analysis, Between, Analysis.accessesIn(*Loops.back()), Top);
}

static Values buildInOrder(Code &C, Rebuilder &Copy,
                           llvm::ArrayRef<Op *> Wanted, Op &Innermost,
                           llvm::ArrayRef<Value *> Carried,
                           llvm::SmallVectorImpl<Op *> &Built) {
  if (Wanted.empty()) {
    Copy.Map.set(carriedArguments(Innermost), Carried);
    return Copy.copyBody(Innermost.block());
  }
  const Op &Model = *Wanted.front();
  Op *Loop = C.loop(Code::Serial, C(Copy(Model.operand(0))), Carried,
                    [&](Int Index, llvm::ArrayRef<Value *> Own) {
                      Copy.Map.set(indexOf(Model), Index);
                      for (auto [New, Old] :
                           llvm::zip(Own, carriedArguments(Innermost)))
                        New->Name = Old->Name;
                      return buildInOrder(C, Copy, Wanted.drop_front(),
                                          Innermost, Own, Built);
                    });
  Loop->Loc = Model.Loc;
  Built.insert(Built.begin(), Loop);
  return Loop->results();
}

llvm::SmallVector<Op *> permute(Function &F, llvm::ArrayRef<Op *> Loops,
                                llvm::ArrayRef<Op *> Wanted) {
  Op &Top = *Loops.front();
  // For each value of the innermost loop, its position in the outermost.
  auto Slots = llvm::to_vector(llvm::seq(Top.numResults()));
  for (const Op *Loop : llvm::reverse(Loops.drop_front()))
    for (unsigned &Slot : Slots)
      Slot = initialValues(*Loop)[Slot]->index() - 1;
  Values Initial, Results(Slots.size());
  for (const unsigned Slot : Slots)
    Initial.push_back(initialValues(Top)[Slot]);

  Code C(Builder(F, &Top));
  Rebuilder Copy(C, Top);
  llvm::SmallVector<Op *> Built;
  for (auto [Slot, Result] : llvm::zip(
           Slots, buildInOrder(C, Copy, Wanted, *Loops.back(), Initial, Built)))
    Results[Slot] = Result;
  Top.replaceWith(Results);
  return Built;
}

} // namespace cuke::passes
