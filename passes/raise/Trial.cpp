#include "passes/raise/Trial.h"

#include "passes/analysis/Alias.h"
#include "passes/raise/Explain.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

/// Moves all that follows \p Wrapper into its first block, which is empty.
void absorbRest(Function &F, Op &Wrapper) {
  Op &Outer = Wrapper.parent()->yield();
  Op *Inner = Builder(F, Wrapper.block(), Wrapper.Loc).yield(Outer.operands());
  while (Wrapper.next() != &Outer)
    Wrapper.next()->moveBefore(Inner);
  for (Value *Result : Wrapper.results())
    Outer.setOperand(Result->index(), Result);
}

} // namespace

bool isRepeated(const Op &O) {
  const Op *Outer = O.parentOp();
  return Outer && (Outer->isLoop() || isRepeated(*Outer));
}

void moveIntoTry(Function &F, Op &Nest) {
  Builder B(F, &Nest);
  Values Given = {F.boolean(true)};
  Given.append(Nest.results());
  Op *Try = B.create(OpKind::Try, {}, typesOf(Given));
  B.abandonIf(B.negation(Try->result()));
  for (Value *Result : Nest.results())
    Result->replaceAllUsesWith(Try->result(1 + Result->index()));
  Nest.moveBefore(B.within(Try->addBlock()).yield(Given));
}

Trial::~Trial() {
  if (Outer)
    Outer->erase();
}

bool Trial::isolate(llvm::function_ref<void(Op &)> Prepare) {
  const auto Unused = [&](Builder &) {
    return undefsLike(F, Original.results());
  };
  Outer = Builder(F, &Original)
              .ifElse(
                  F.undef(Scalar::Bool),
                  [&](Builder &B) {
                    ValueMap Map;
                    return B.clone(Original, Map)->results();
                  },
                  Unused);
  Block &Body = Outer->block(0);
  simplify(Scope{F, Body, /*Guarded=*/true});
  const llvm::SmallVector<Op *> Loops = outermostLoops(Body);
  if (Loops.size() != 1 || !Loops.front()->is(OpKind::For) ||
      Loops.front()->parent() != &Body)
    return false;

  Root = Loops.front();
  if (Prepare) {
    Prepare(*Root);
    for (const auto Step : {reuseValues, hoistInvariants, reuseValues})
      Step(Scope{F, Body});
    Root = outermostLoops(Body).front();
  }
  Gate = Builder(F, Root).create(OpKind::If, F.undef(Scalar::Bool),
                                 typesOf(Original.results()));
  Gate->addBlock();
  Builder Otherwise(F, Gate->addBlock(), Gate->Loc);
  Otherwise.yield(Unused(Otherwise));
  absorbRest(F, *Gate);
  return true;
}

std::optional<Obstacle> Trial::settleAssumptions(Nest &Analysis) {
  if (holds(*Gate,
            [](const Op &O) { return O.Attrs.Owned || O.is(OpKind::Free); }))
    return Obstacle{"each iteration makes a tensor that outlives it", ""};
  for (Op *Assume : collect(*Outer, OpKind::Assume)) {
    if (!Gate->contains(Assume))
      Preconditions.push_back(Assume->operand(0));
    else if (!Analysis.ensure(Assume->operand(0), true, *Assume, false))
      return counterMayWrap();
    Assume->erase();
  }
  // An assert that the guard can check need not be checked in the loop.
  for (Op *Fail : collect(*Gate, OpKind::Fail)) {
    Op &If = *Fail->parentOp();
    const bool Passes = Fail->parent() != &If.block(0);
    if (If.is(OpKind::If) && Analysis.ensure(If.operand(0), Passes, If, true)) {
      If.setOperand(0, F.boolean(Passes));
      Fail->erase();
    } else if (!Fail->operands().empty()) {
      return Obstacle{"a tensor operator within it may throw",
                      "index with (), which does not check"};
    } else if (Fail->Attrs.Throws) {
      return Obstacle{"the size of a vector within it may be too large",
                      "declare the vector before the loop"};
    }
  }

  for (Op &Hoisted : Outer->block(0)) {
    if (!Hoisted.is(OpKind::Load))
      continue;
    const Access Load = Analysis.describe(Hoisted);
    for (const Access &Write : Analysis.Accesses)
      if (Write.writes() && !Analysis.keepWhollyApart(Write, Load))
        return conflictBetween(Analysis, Write, Load);
  }
  return std::nullopt;
}

void Trial::open(Value *Passes) {
  Builder B(F, Gate);
  for (Value *Condition : Preconditions)
    Passes = B.both(Passes, Condition);
  Gate->setOperand(0, Passes);
}

Op *Trial::commit(const WayBack &How) {
  // The library would make every temporary of every other nest too.
  const bool HasTensors = !How.OnDevice && holds(F.body(), [](const Op &O) {
    return O.Attrs.Owned || O.Attrs.Tensor;
  });
  const bool MayAbandon = !How.KeepsCopy && !HasTensors &&
                          !isRepeated(Original) && nothingWrittenBefore(*Outer);
  Op *Copy = nullptr;
  const auto FallBack = [&](Builder &B) {
    if (MayAbandon && !How.OnDevice) {
      B.create(OpKind::Abandon, {});
      return undefsLike(F, Original.results());
    }
    // Only generated code can stage device memory.
    if (MayAbandon)
      B.abandonIf(B.negation(B.value(OpKind::Resident, {}, Scalar::Bool)));
    ValueMap Map;
    Copy = B.clone(Original, Map);
    Copy->walk([&](Op &O) { O.Attrs.Cold = O.isLoop() && !How.KeepsCopy; });
    return Copy->results();
  };

  // From here the gate also gives whether the nest ran to its end.
  Values Results = Gate->results();
  Block &Fast = Gate->block(0);
  Fast.yield().addOperand(F.boolean(true));
  Gate->block(1).yield().addOperand(F.boolean(false));
  Value *Completed = Gate->addResult(Scalar::Bool);
  if (How.FromWithin) {
    Op *Try = Builder(F, &Fast.front())
                  .create(OpKind::Try, {}, typesOf(Gate->results()));
    Try->addBlock();
    absorbRest(F, *Try);
  }

  Builder B(F, &Original);
  replaceWithBlock(*Outer, Outer->block(0));
  Outer = nullptr;
  for (Value *Saved : How.Saved)
    B.create(OpKind::Restore, {Saved, B.negation(Completed)});
  const Op *Outcome =
      B.ifElse(Completed, [&](Builder &) { return Results; }, FallBack);
  Original.replaceWith(Outcome->results());
  return Copy;
}

} // namespace cuke::passes
