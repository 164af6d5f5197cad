#include "passes/threads/SplitThreads.h"

#include "passes/analysis/Alias.h"
#include "passes/raise/Runs.h"
#include "passes/simplify/Simplify.h"
#include "passes/threads/Checks.h"
#include "passes/threads/Lockstep.h"
#include "passes/threads/Phases.h"
#include "passes/threads/Rows.h"

namespace cuke::passes {
namespace {

/// For memory that one thread of the host has to itself.
void makePlain(Function &F, Op &Atomic) {
  Builder B(F, &Atomic);
  const auto Describe = [&](Op *Access) {
    Access->Attrs = {.MayAlias = Atomic.Attrs.MayAlias,
                     .Text = Atomic.Attrs.Text};
  };
  Value *New = Atomic.operand(0), *Place = addressOf(Atomic);
  Value *Old = B.load(New->type(), Place);
  Describe(Old->definition());
  if (!Atomic.Attrs.Combiners.empty())
    New = mergeNumbers(B, Atomic.Attrs.Combiners[0].How, Old, New);
  if (Atomic.operands().size() == 3) {
    const auto Bits = [&](Value *V) {
      return B.value(OpKind::Bitcast, V, V->type().asUnsigned());
    };
    New = B.select(B.eq(Bits(Old), Bits(Atomic.operand(2))), New, Old);
  }
  if (Atomic.Attrs.Role != Role::Reads)
    Describe(B.store(New, Place));
  Atomic.replaceWith(Old);
}

/// Replaces \p Threads by a loop over its blocks, and gives that.
Op *buildBlocks(Function &F, Op &Threads, bool OnOneThread) {
  const Grid Shape{Threads};
  convergeLoops(F, Shape);
  Code C(Builder(F, &Threads));
  const Int Across = C(Shape.blocksAlong(0)), Down = C(Shape.blocksAlong(1)),
            Deep = C(Shape.blocksAlong(2));
  Op *Blocks = C.loop(Code::Raised, Across * Down * Deep, [&](Int Flat) {
    const bool IsLine = Down.V->asInteger() == 1 && Deep.V->asInteger() == 1;
    const Int Line = Flat / Across;
    const Values Index = {IsLine ? Flat : Flat % Across, Line % Down,
                          Line / Down};
    PhaseWriter(Shape, C, Index).run();
  });
  Blocks->Attrs.Role = Role::Blocks;
  Threads.erase();

  const auto IsOwn = [&](const Op &Alloca) {
    return Blocks->contains(&Alloca);
  };
  for (Op *Ordered : collect(*Blocks, [](const Op &O) {
         return O.is(OpKind::Atomic) || O.is(OpKind::Check);
       })) {
    for (Op *Row = Ordered; Row != Blocks; Row = Row->parentOp())
      if (isRaised(*Row))
        Row->Kind = OpKind::For;
    if (Ordered->is(OpKind::Atomic) &&
        (OnOneThread || leadsOnlyTo(addressOf(*Ordered), IsOwn)))
      makePlain(F, *Ordered);
  }
  return Blocks;
}

void makeSequential(Op &Blocks) {
  Blocks.walk([](Op &O) {
    if (!O.isLoop())
      return;
    O.Attrs = {.Cold = true};
    if (isRaised(O))
      O.Kind = OpKind::For;
  });
}

void splitChecked(Function &F, Op &Threads) {
  insertChecks(F, Grid{Threads});
  Op *Blocks = buildBlocks(F, Threads, /*OnOneThread=*/true);
  makeSequential(*Blocks);
  // Only a raised loop counts as generated code that has run.
  Code C(Builder(F, Blocks));
  Op *Once = C.loop(Code::Raised, C(1), [](Int) {});
  Once->Attrs = {.Cold = true, .Role = Role::Blocks};
  Blocks->moveBefore(&Once->block().yield());
}

} // namespace

void splitForHost(Function &F, Op &Threads) {
  specializeThreads(F, Threads, /*ForGpu=*/false);
  if (Threads.Attrs.Checked)
    insertChecks(F, Grid{Threads});
  makeSequential(*buildBlocks(F, Threads, /*OnOneThread=*/true));
}

void splitThreads(Function &F, Report &Log) {
  for (Op *Threads : collect(F.body(), OpKind::Threads)) {
    for (const Op *Loop : collect(*Threads, std::mem_fn(&Op::isLoop)))
      Log.raised(*Loop, "a loop of each thread");
    Log.raised(*Threads, Threads->Attrs.Checked
                             ? "a launch that is checked, and runs in order"
                             : "a launch");
    specializeThreads(F, *Threads, /*ForGpu=*/false);
    if (Threads->Attrs.Checked) {
      splitChecked(F, *Threads);
      continue;
    }
    chooseLockstep(F, Grid{*Threads});
    Op *Blocks = buildBlocks(F, *Threads, /*OnOneThread=*/false);
    shapeRows(F, Blocks->block());
  }
}

} // namespace cuke::passes
