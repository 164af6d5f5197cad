#include "passes/loops/Stretch.h"

#include "passes/analysis/Alias.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {
namespace {

/// Moves \p O ahead of \p First, with the arithmetic that it needs, if it can.
bool moveAhead(const Function &F, Op &O, Op &First) {
  for (const Value *Operand : O.operands()) {
    Op *Source = Operand->definition();
    if (Source && Source->parent() == First.parent() &&
        !precedes(*Source, First) &&
        (Source->is(OpKind::Load) || !isSpeculatable(F, *Source) ||
         !moveAhead(F, *Source, First)))
      return false;
  }
  O.moveBefore(&First);
  return true;
}

bool mayLieBetween(const Op &O) {
  if (O.is(OpKind::If))
    return onlyExits(O.block(0))
               ? O.block(1).onlyYields()
               : O.block(0).onlyYields() && onlyExits(O.block(1));
  return isAccess(O) || effectOf(O.Kind) == Effect::Pure;
}

void addLoopRuns(Function &F, Block &Body, std::vector<LoopRun> &Runs) {
  LoopRun Current;
  const auto End = [&] {
    if (Current.size() > 1)
      Runs.push_back(Current);
    Current.clear();
  };
  for (Op &O : llvm::make_early_inc_range(Body)) {
    if (O.isLoop() && !O.Attrs.Cold && !isRaised(O)) {
      Current.push_back(&O);
    } else if (O.is(OpKind::Alloca)) {
      if (!Current.empty() && !moveAhead(F, O, *Current.front()))
        End();
    } else if (!mayLieBetween(O)) {
      End();
      if (O.is(OpKind::If))
        for (Block &Arm : O.blocks())
          addLoopRuns(F, Arm, Runs);
    }
  }
  End();
}

Op *loopRound(const Op &O) {
  Op *Outer = O.parentOp();
  return !Outer || Outer->isLoop() ? Outer : loopRound(*Outer);
}

} // namespace

std::vector<LoopRun> findLoopRuns(Function &F, Block &Body) {
  std::vector<LoopRun> Runs;
  addLoopRuns(F, Body, Runs);
  return Runs;
}

Values temporariesOf(const LoopRun &Run) {
  llvm::SetVector<Value *, Values> Locals;
  for (Op *Loop : Run)
    for (const Op *Store : collect(*Loop, OpKind::Store))
      if (Value *Base = baseOf(addressOf(*Store));
          definedBy(Base, OpKind::Alloca) && !Base->definition()->Attrs.Owned &&
          !Base->definition()->Attrs.Kept &&
          loopRound(*Base->definition()) == loopRound(*Loop))
        Locals.insert(Base);
  Locals.remove_if([&](const Value *Local) {
    llvm::SmallVector<Op *> Accesses;
    return !findAccesses(Local, Accesses) ||
           llvm::any_of(Accesses, [&](const Op *Access) {
             return precedes(*Access, *Run.front()) ||
                    precedes(*Run.back(), *Access);
           });
  });
  return Locals.takeVector();
}

Stretch::Stretch(Function &F, const LoopRun &Run) : F(F) {
  Code C(Builder(F, Run.front()));
  C.B.Loc = {};
  Count = C.machine(MachineFact::Threads).V->definition();
  Count->Attrs.Text = "once"; // Sets it apart from real questions.
  Wrapper = C.loop(Code::Serial, C(Count->result()), [](Int) {});
  Op &Yield = Wrapper->block().yield();
  for (const Op *End = Run.back()->next(); Wrapper->next() != End;)
    Wrapper->next()->moveBefore(&Yield);

  for (const Op &O : Wrapper->block())
    for (Value *V : O.results())
      for (Op *User : llvm::to_vector(V->users())) {
        if (Wrapper->contains(User))
          continue;
        size_t Slot =
            llvm::find(Yield.operands(), V) - Yield.operands().begin();
        if (Slot == Wrapper->numResults()) {
          addCarried(*Wrapper, F.undef(V->type()));
          Yield.setOperand(Slot, V);
        }
        User->setOperand(llvm::find(User->operands(), V) -
                             User->operands().begin(),
                         Wrapper->result(Slot));
      }
}

Stretch::~Stretch() {
  for (Op *Copy : llvm::to_vector(Count->result()->users())) {
    if (!Copy->isCounted())
      continue;
    indexOf(*Copy)->replaceAllUsesWith(F.integer(Scalar::I64, 0));
    for (auto [Argument, Initial] :
         llvm::zip(carriedArguments(*Copy), initialValues(*Copy)))
      Argument->replaceAllUsesWith(Initial);
    replaceWithBlock(*Copy, Copy->block());
  }
  Count->replaceWith(F.integer(Scalar::I64, 1));
}

} // namespace cuke::passes
