/// Turns jumps into nesting and flags. After `if (c) break;` the code goes on
/// in the other arm. Only where paths merge is a flag tested:
///
///   if (a) { if (b) continue; f(); }      if a { if b { skip = true }
///   g();                              =>         else { f } }
///                                         if not skip { g }
#include "plugin/Lifter.h"

using namespace clang;

namespace cuke::plugin {

Lifter::Target Lifter::openTarget() {
  return {&B.block(), Cleanups.size(), Jumps.size()};
}

void Lifter::jump(Target &To) {
  llvm::SmallVector<Cleanup> Due(llvm::drop_begin(Cleanups, To.FirstCleanup));
  if (&To == &frame().Return) // A variable built in the result lives on.
    llvm::erase_if(Due, [&](const Cleanup &Object) {
      return Object.Address == frame().ResultAddress;
    });
  runCleanups(Due);
  if (!To.Flag) {
    ir::Builder Front = atFront(*To.Home);
    To.Flag = Front.allocate(1, "jumped");
    Front.store(Code->boolean(false), To.Flag);
  }
  B.store(Code->boolean(true), To.Flag);
  Jumps.push_back(&To);
  Reachable = false;
}

void Lifter::arrive(Target &Here) {
  if (!llvm::is_contained(Jumps, &Here))
    return;
  llvm::erase(Jumps, &Here);
  resume(*Here.Home, Here.FirstJump);
  auto IsStore = [](const ir::Op *User) { return User->is(OpKind::Store); };
  if (!llvm::all_of(Here.Flag->users(), IsStore))
    return;
  while (!Here.Flag->users().empty())
    Here.Flag->users().back()->erase();
  Here.Flag->definition()->erase();
  Here.Flag = nullptr;
}

/// Goes on at the end of \p Home, unless a jump since \p FirstJump was taken.
void Lifter::resume(ir::Block &Home, size_t FirstJump) {
  B = B.within(Home);
  Reachable = true;
  if (Value *Taken = anyJumpTaken(B, FirstJump)) {
    ir::Op *If = nest(OpKind::If, B.negation(Taken));
    B = B.within(If->addBlock());
    If->addBlock();
  }
}

/// Null if there is no such jump.
Value *Lifter::anyJumpTaken(ir::Builder &Where, size_t FirstJump) {
  const llvm::SmallSetVector<Target *, 4> Distinct(Jumps.begin() + FirstJump,
                                                   Jumps.end());
  Value *Any = nullptr;
  for (const Target *To : Distinct) {
    Value *Taken = Where.load(Scalar::Bool, To->Flag);
    Any = Any ? Where.either(Any, Taken) : Taken;
  }
  return Any;
}

ir::Op *Lifter::nest(OpKind Kind, ArrayRef<Value *> Operands) {
  unsigned Depth = 1; // The function's own block.
  for (const ir::Op *Outer = B.block().parent(); Outer;
       Outer = Outer->parentOp())
    ++Depth;
  if (Depth >= MaxBlockDepth)
    decline(Cause::TooManyBranches, "this code");
  return B.create(Kind, Operands);
}

void Lifter::branch(Value *Condition, Action Then, Action Else) {
  if (const std::optional<int64_t> Known = Condition->asInteger()) {
    if (const Action Live = *Known ? Then : Else)
      Live();
    return;
  }
  const Target After = openTarget();
  ir::Op *If = nest(OpKind::If, Condition);
  llvm::SmallVector<ir::Block *, 2> OpenEnds;
  for (const Action Arm : {Then, Else}) {
    B = B.within(If->addBlock());
    Reachable = true;
    if (Arm)
      Arm();
    if (Reachable)
      OpenEnds.push_back(&B.block());
  }
  Reachable = !OpenEnds.empty();
  if (OpenEnds.size() == 2)
    resume(*After.Home, After.FirstJump);
  else if (Reachable)
    B = B.within(*OpenEnds.front());
}

/// As `branch`, for arms that do not jump and may give a value.
Value *Lifter::choose(Value *Condition, Computation Then, Computation Else) {
  if (const std::optional<int64_t> Known = Condition->asInteger())
    return *Known ? Then() : Else();
  ir::Block &Home = B.block();
  ir::Op *If = nest(OpKind::If, Condition);
  ir::Values Given;
  for (const Computation Arm : {Then, Else}) {
    B = B.within(If->addBlock());
    const size_t First = Temporaries.size();
    Given.push_back(Arm());
    if (Temporaries.size() > First && Given.back() &&
        Given.back()->type().isPointer())
      decline(Cause::ConditionalObject, "a temporary object");
    endTemporaries(First);
  }
  B = B.within(Home);
  if (!Given[0] || !Given[1])
    return nullptr;
  Value *Chosen = If->addResult(Given[0]->type());
  for (auto [Arm, V] : llvm::zip_equal(If->blocks(), Given)) {
    B.within(Arm).yield(V);
    if (!V->type().isPointer())
      continue;
    if (Origins[V].BitField)
      decline(Cause::Unsupported, "choosing between bit-fields");
    inheritOrigin(Chosen, V);
  }
  return Chosen;
}

void Lifter::loop(Computation Condition, Action Body, Action Step) {
  Target After = openTarget();
  ir::Op *While = nest(OpKind::While, {});
  ir::Block &Header = While->addBlock();
  const llvm::SaveAndRestore Depth(LoopDepth, LoopDepth + 1);
  const llvm::SaveAndRestore Home(TemporaryHome, &Header);
  B = B.within(Header);
  Value *GoesOn = Condition();
  B.yield(GoesOn);

  B = B.within(While->addBlock());
  TemporaryHome = &B.block();
  Target Next = openTarget();
  if (GoesOn != Code->boolean(false)) {
    const llvm::SaveAndRestore Breaks(Break, &After);
    const llvm::SaveAndRestore Continues(Continue, &Next);
    Body();
    arrive(Next);
    if (Reachable && Step)
      Step();
  }
  stopAfterJumps(Header, After.FirstJump);
  if (After.Flag)
    arrive(After);
  else if (GoesOn == Code->boolean(true) && Jumps.size() > After.FirstJump)
    Reachable = false;
  else
    resume(*After.Home, After.FirstJump);
}

/// Makes \p Header give false, evaluating nothing, once the loop has been left.
void Lifter::stopAfterJumps(ir::Block &Header, size_t FirstJump) {
  if (Jumps.size() == FirstJump)
    return;
  ir::Op &Yield = Header.yield();
  llvm::SmallVector<ir::Op *> Test;
  for (ir::Op &Op : llvm::drop_end(Header))
    Test.push_back(&Op);
  ir::Builder End(*Code, &Yield);
  ir::Op *If = End.ifElse(
      anyJumpTaken(End, FirstJump),
      [&](ir::Builder &) { return ir::Values{Code->boolean(false)}; },
      [&](ir::Builder &) { return ir::Values{Yield.operand(0)}; });
  for (ir::Op *Op : Test)
    Op->moveBefore(&If->block(1).yield());
  Yield.setOperand(0, If->result());
}

void Lifter::repeat(Value *Count, llvm::function_ref<void(Value *)> Body) {
  const llvm::SaveAndRestore Depth(LoopDepth);
  if (B.Loc.Line != 0)
    nameLoop(nullptr);
  Value *Counter = B.allocate(8, "index");
  B.store(B.i64(0), Counter);
  auto Index = [&] { return B.load(Scalar::I64, Counter); };
  loop([&] { return B.lt(Index(), Count); },
       [&] {
         --LoopDepth; // The user wrote no loop here.
         Body(Index());
       },
       [&] { B.store(B.add(Index(), B.i64(1)), Counter); });
}

void Lifter::scope(Action Body) {
  const size_t First = Cleanups.size();
  Body();
  if (Reachable)
    runCleanups(ArrayRef(Cleanups).drop_front(First));
  Cleanups.truncate(First);
}

void Lifter::runCleanups(ArrayRef<Cleanup> List) {
  // Destructors add to the list that this is a part of.
  const llvm::SmallVector<Cleanup> Pending(List.rbegin(), List.rend());
  for (const Cleanup &Object : Pending) {
    const At Here(*this, Object.Source);
    destroy(Object.Address, Object.Type);
  }
}

void Lifter::endTemporaries(size_t First) {
  runCleanups(ArrayRef(Temporaries).drop_front(First));
  Temporaries.truncate(First);
}

} // namespace cuke::plugin
