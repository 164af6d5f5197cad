#include "passes/threads/Lockstep.h"

#include "passes/simplify/Induction.h"
#include "passes/simplify/Simplify.h"
#include "passes/threads/Uniformity.h"

namespace cuke::passes {
namespace {

Value *tallyBlock(Builder &B, Combiner::Kind How, Value *V) {
  Op *Tally = B.create(OpKind::Tally, V, V->type());
  Tally->Attrs = {.Role = Role::Blocks, .Combiners = {{How}}};
  return Tally->result();
}

/// The `extent` that counts \p Loop, if threads differ only in its start.
Op *stridedCount(const Op &Loop, const Uniformity &Same) {
  Op *Extent =
      Loop.isCounted() ? definedBy(Loop.operand(0), OpKind::Extent) : nullptr;
  return Extent && !Same.varies(Extent->operand(1)) &&
                 !Same.varies(Extent->operand(2))
             ? Extent
             : nullptr;
}

/// An unsigned counter may wrap round. Where a test shows that it will not, a
/// `for` runs in its place.
void countIfSafe(Function &F, Op &While) {
  Op *Before = While.previous();
  Value *Count = buildTripCount(F, While, /*MayAssume=*/true);
  if (!Count)
    return;
  Builder B(F, &While);
  Value *Safe = F.boolean(true);
  for (Op *O = While.previous(), *Next = nullptr; O != Before; O = Next) {
    Next = O->previous();
    if (O->is(OpKind::Assume)) {
      Safe = B.both(Safe, O->operand(0));
      O->erase();
    }
  }
  Op *Copies[2] = {};
  const auto Arm = [&](unsigned Index) {
    return [&, Index](Builder &Into) {
      ValueMap Map;
      return (Copies[Index] = Into.clone(While, Map))->results();
    };
  };
  While.replaceWith(B.ifElse(Safe, Arm(0), Arm(1))->results());
  Copies[1]->walk([](Op &O) { O.Attrs.Cold |= O.isLoop(); });
  replaceWithFor(F, *Copies[0], Count);
}

void convergeFor(Function &F, Op &Loop, const Uniformity &Same) {
  Builder Ahead(F, &Loop);
  Block &Body = Loop.block();
  Op &First = Body.front(), &Yield = Body.yield();
  Builder B(F, &First);
  Value *Own = Loop.operand(0), *Runs = nullptr;
  if (const Op *Extent = stridedCount(Loop, Same)) {
    // No thread need divide, and neighbours compare neighbouring numbers.
    Value *Low = Extent->operand(0), *High = Extent->operand(1);
    Value *Step = Ahead.binary(OpKind::Max, Extent->operand(2), Ahead.i64(1));
    Loop.setOperand(
        0, Ahead.value(OpKind::Extent,
                       {tallyBlock(Ahead, Combiner::Min, Low), High, Step},
                       Scalar::I64));
    Runs = B.lt(Low,
                B.sub(High, B.cast(B.mul(indexOf(Loop), Step), High->type())));
  } else {
    Loop.setOperand(0, tallyBlock(Ahead, Combiner::Max, Own));
    Runs = B.lt(indexOf(Loop), Own);
  }
  Op *If = B.ifElse(
      Runs, [&](Builder &) { return Values(Yield.operands()); },
      [&](Builder &) { return carriedArguments(Loop); });
  while (If->next() != &Yield)
    If->next()->moveBefore(&If->block(0).yield());
  for (Value *Result : If->results())
    Yield.setOperand(Result->index(), Result);
}

/// The header moves to the end of the body, with a copy ahead of the loop, and
/// all that it gives is carried.
void convergeWhile(Function &F, Op &Loop) {
  Block &Header = Loop.block(0);
  Values Given(Header.yield().operands());
  llvm::append_range(Given, Header.arguments());
  for (Op &O : Header)
    llvm::append_range(Given, O.results());
  const auto RunHeader = [&](Builder &B, llvm::ArrayRef<Value *> Carried) {
    ValueMap Map;
    Map.set(Header.arguments(), Carried);
    B.cloneBody(Header, Map);
    return Map[Given];
  };

  Builder B(F, &Loop);
  Op *New = B.create(OpKind::While, {}, typesOf(Loop.results()));
  New->Attrs = Loop.Attrs;
  Builder Ahead(F, New), Test = B.within(New->addBlock());
  for (Value *Initial : RunHeader(Ahead, Loop.operands())) {
    New->addOperand(Initial);
    Test.block().addArgument(Initial->type());
  }
  Values Kept = Test.block().arguments();
  Values Results(Kept.begin(), Kept.begin() + 1 + Loop.numResults());
  Results.front() = Test.cast(
      tallyBlock(Test, Combiner::Max, Test.cast(Kept.front(), Scalar::I32)),
      Scalar::Bool);
  Test.yield(Results);

  Builder Step = B.within(New->addBlock());
  const auto Advance = [&](Builder &Into) {
    ValueMap Map;
    for (auto [Old, Now] : llvm::zip(Given, Kept))
      if (Loop.defines(Old))
        Map.set(Old, Now);
    return RunHeader(Into, Into.cloneBody(Loop.block(1), Map));
  };
  Step.yield(Step.ifElse(Kept.front(), Advance, [&](Builder &) { return Kept; })
                 ->results());
  Loop.replaceWith(New->results());
}

} // namespace

void chooseLockstep(Function &F, const Grid &Shape) {
  const llvm::SmallVector<Op *> Uncounted =
      collect(Shape.body(), OpKind::While);
  for (Op *While : llvm::reverse(Uncounted)) // From the inside out.
    countIfSafe(F, *While);
  simplify(Scope{F, Shape.body()});
  if (Shape.mayLock())
    return;

  const Uniformity Same(Shape, Role::Blocks);
  const auto Strides = [&](const Op &Loop) {
    const Op *Extent = stridedCount(Loop, Same);
    return Extent && Same.diverges(Loop) &&
           Extent->operand(2)->asInteger() != 1;
  };
  const auto CanJoin = [&](const Op &Loop) {
    for (const Op *At = &Loop; At != &Shape.Threads; At = At->parentOp())
      if (At->isLoop() &&
          (At->Attrs.Cold || (Same.diverges(*At) && !Strides(*At))))
        return false;
    return true;
  };
  for (Op *Loop : collect(Shape.body(), std::mem_fn(&Op::isLoop)))
    if ((Loop->is(OpKind::While) || Strides(*Loop)) && CanJoin(*Loop) &&
        !isCollective(*Loop))
      Builder(F, &Loop->block(Loop->numBlocks() - 1).front())
          .create(OpKind::Sync, {})
          ->Attrs.Role = Role::Blocks;
}

void convergeLoops(Function &F, const Grid &Shape) {
  for (;;) {
    const Uniformity Same(Shape, Role::Blocks);
    const auto Apart = collect(Shape.body(), [&](const Op &O) {
      return O.isLoop() && Same.diverges(O) && isCollective(O);
    });
    if (Apart.empty())
      return;
    if (Apart.front()->isCounted())
      convergeFor(F, *Apart.front(), Same);
    else
      convergeWhile(F, *Apart.front());
    removeDeadCode(Scope{F, Shape.body()});
  }
}

} // namespace cuke::passes
