#include "emit/opencl/Converge.h"

#include "emit/gpu/KernelExpressions.h"
#include "passes/loops/Dependences.h"
#include "passes/simplify/Simplify.h"
#include "passes/threads/Uniformity.h"

using namespace cuke::passes;

namespace cuke::emit {
namespace {

llvm::SmallVector<Op *> statementsOf(Block &Body) {
  return llvm::to_vector(llvm::make_pointer_range(llvm::drop_end(Body)));
}

void moveStatements(Block &From, Op &Before) {
  for (Op *O : statementsOf(From))
    O->moveBefore(&Before);
}

/// An address that no branch hands on still shows which memory it is in.
void giveOwnAddress(Function &F, Op &Access) {
  Builder B(F, &Access);
  ValueMap Map;
  const Op &Address = *addressOf(Access)->definition();
  if (subscriptOf(Access))
    B.clone(*Address.operand(1)->definition(), Map);
  Access.setOperand(addressIndex(Access), B.clone(Address, Map)->result());
}

class Converger {
public:
  explicit Converger(Function &F) : F(F) {}
  /// Only the threads for which \p Active holds are to act in \p Body.
  void flatten(Block &Body, Value *Active);
  void flatten(Op &Control, Value *Active);

private:
  void guard(llvm::ArrayRef<Op *> Run, Value *Active);
  void flattenIf(Op &If, Value *Active);
  void flattenWhile(Op &Loop, Value *Active);
  Op &whileFor(Op &Loop);

  Function &F;
};

void Converger::guard(llvm::ArrayRef<Op *> Run, Value *Active) {
  if (Run.empty())
    return;
  Op &If = *Builder(F, Run.front()).ifElse(Active, nullptr);
  for (Op *O : Run)
    O->moveBefore(&If.block(0).yield());
  for (const Op *O : Run)
    for (Value *Result : O->results()) {
      Value *Outside = nullptr;
      for (Op *User : llvm::to_vector(Result->users())) {
        if (If.contains(User))
          continue;
        if (!Outside) {
          Outside = If.addResult(Result->type());
          Outside->Name = Result->Name;
          If.block(0).yield().addOperand(Result);
          If.block(1).yield().addOperand(F.undef(Result->type()));
        }
        User->setOperand(llvm::find(User->operands(), Result) -
                             User->operands().begin(),
                         Outside);
      }
    }
}

void Converger::flatten(Block &Body, Value *Active) {
  llvm::SmallVector<Op *> Run;
  for (Op *O : statementsOf(Body)) {
    if (O->is(OpKind::Alloca) || O->is(OpKind::Table)) {
      if (!Run.empty()) // Its memory must outlast the run.
        O->moveBefore(Run.front());
    } else if (!isCollective(*O)) {
      Run.push_back(O);
    } else {
      guard(std::exchange(Run, {}), Active);
      if (O->numBlocks())
        flatten(*O, Active);
    }
  }
  guard(Run, Active);
}

void Converger::flatten(Op &Control, Value *Active) {
  if (Control.is(OpKind::If))
    return flattenIf(Control, Active);
  flattenWhile(Control.isCounted() ? whileFor(Control) : Control, Active);
}

void Converger::flattenIf(Op &If, Value *Active) {
  Builder B(F, &If);
  Value *Condition = If.operand(0);
  Value *Takes[] = {B.both(Active, Condition),
                    B.both(Active, B.negation(Condition))};
  for (const unsigned Arm : {0, 1}) {
    flatten(If.block(Arm), Takes[Arm]);
    moveStatements(If.block(Arm), If);
  }
  Values Chosen;
  for (auto [Then, Else] : llvm::zip(If.block(0).yield().operands(),
                                     If.block(1).yield().operands()))
    Chosen.push_back(B.select(Condition, Then, Else));
  If.replaceWith(Chosen);
}

Op &Converger::whileFor(Op &Loop) {
  Builder B(F, &Loop);
  Values Initial(Loop.operands());
  Initial.front() = B.i64(0);
  Op &While = *B.create(OpKind::While, Initial, typesOf(Loop.results()));
  Builder Test = B.within(While.addBlock());
  for (Value *Old : Loop.block().arguments())
    Old->replaceAllUsesWith(Test.block().addArgument(Old->type(), Old->Name));
  Values Tested = Test.block().arguments();
  Value *Index = Tested.front();
  Tested.front() = Test.lt(Index, Loop.operand(0));
  Test.yield(Tested);

  Builder Step = B.within(While.addBlock());
  Value *Following = Step.add(Index, B.i64(1));
  Values Next = {Following};
  llvm::append_range(Next, Loop.block().yield().operands());
  Step.yield(Next);
  moveStatements(Loop.block(), *Following->definition());
  Loop.replaceWith(While.results());
  return While;
}

/// The loop also carries whether the thread is still in it, and the results of
/// one that has left.
void Converger::flattenWhile(Op &Loop, Value *Active) {
  Block &Header = Loop.block(0), &Body = Loop.block(1);
  Loop.addOperand(Active);
  Value *Tests = Header.addArgument(Scalar::Bool, "running");
  // The body's uses of the header's values follow them out of their guards.
  flatten(Header, Tests);
  Op &Decision = Header.yield();
  Builder B(F, &Decision);
  Value *Runs = B.both(Tests, Decision.operand(0));
  flatten(Body, Runs);
  Body.yield().addOperand(Runs);
  for (const Value *Result : Loop.results()) {
    Loop.addOperand(F.undef(Result->type()));
    Value *Latest = B.select(Tests, Decision.operand(Result->index() + 1),
                             Header.addArgument(Result->type()));
    Decision.setOperand(Result->index() + 1, Latest);
    Body.yield().addOperand(Latest);
  }
  Op *Any =
      B.create(OpKind::Tally, B.cast(Runs, Scalar::I32), Type(Scalar::I32));
  Any->Attrs = {.Role = Role::Blocks, .Combiners = {{Combiner::Max}}};
  Decision.setOperand(0, B.cast(Any->result(), Scalar::Bool));
}

} // namespace

void converge(Function &F, Op &Launch) {
  const Uniformity Same(Grid{Launch}, Role::Blocks);
  const auto Forks = collect(Launch.block(), [&](const Op &O) {
    return O.numBlocks() && isCollective(O) && Same.allReach(O) &&
           Same.diverges(O);
  });
  // In a loop, PoCL 3.1 runs what follows a branch with a barrier as if all
  // threads had the same values, until it meets another barrier.
  const auto Branches = collect(Launch.block(), [&](const Op &O) {
    return O.is(OpKind::If) && isCollective(O) && Same.allReach(O) &&
           !Same.diverges(O) && !loopsRound(O, Launch).empty();
  });
  for (Op *Branch : Branches)
    Builder(F, Branch->next()).create(OpKind::Sync, {});
  for (Op *Fork : Forks)
    for (Op *Access : collect(*Fork, isAccessOrUpdate))
      giveOwnAddress(F, *Access);
  for (Op *Fork : Forks)
    Converger(F).flatten(*Fork, F.boolean(true));
  if (!Forks.empty())
    removeDeadCode(Scope{F, Launch.block()});
}

} // namespace cuke::emit
