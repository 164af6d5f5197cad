#include "passes/gpu/TileContractions.h"

#include "passes/gpu/Inspectors.h"
#include "passes/loops/Code.h"
#include "passes/loops/Contraction.h"
#include "passes/loops/Dependences.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuke::passes {
namespace {

/// A block is a square of threads, and each has a square of sums.
constexpr int64_t ThreadsPerSide = 16, SumsPerSide = 4;
constexpr int64_t BlockSide = ThreadsPerSide * SumsPerSide;
static_assert(ThreadsPerSide * ThreadsPerSide == ThreadsInWholeBlock);
/// The excess spreads a column over the banks, and keeps rows aligned.
constexpr int64_t SharedPitch = BlockSide + 4;

int64_t stagedSteps(const Contraction &Nest) {
  return Nest.RowInputs.size() + Nest.ColumnInputs.size() <= 4 ? 16 : 4;
}

bool fitsBlock(const Contraction &Nest) {
  int64_t Bytes = 0;
  for (const Value *V :
       llvm::concat<Value *const>(Nest.RowInputs, Nest.ColumnInputs))
    Bytes += stagedSteps(Nest) * SharedPitch * V->type().bytes();
  return Bytes <= MaxSharedBytes && (Nest.Is == Contraction::Rectangle ||
                                     Nest.Is == Contraction::Symmetric);
}

class BlockBuilder {
public:
  BlockBuilder(Code &C, const Contraction &Nest)
      : C(C), Nest(Nest), InBatch(C, *Nest.Root), Rows(countOf(C, Nest.Rows)),
        Columns(countOf(C, Nest.Columns)), Steps(countOf(C, Nest.Steps)),
        Staged(stagedSteps(Nest)) {}
  Int fillsTiles() {
    return (BlockSide / 2 <= Rows) & (BlockSide / 2 <= Columns) & (1 < Steps);
  }
  void buildLaunch();

private:
  bool runsAlongSteps(const Values &Inputs) const;
  Value *slotOf(Value *Input, Int Step, Int Place);
  void stage(bool OfRows, Int FirstStep);
  void
  forOwnPoints(llvm::function_ref<void(Rebuilder &, Int IsReal, size_t)> Body);
  Values buildStep(Int Step, llvm::ArrayRef<Value *> Sums);
  void buildThread();

  Code &C;
  const Contraction &Nest;
  Rebuilder InBatch;
  Int Rows, Columns, Steps;
  int64_t Staged;
  llvm::DenseMap<const Value *, Value *> Shared;
  /// The tile's corner, and the thread's place in it.
  Int Top, Left, Thread, OwnRow, OwnColumn;
};

bool BlockBuilder::runsAlongSteps(const Values &Inputs) const {
  Atoms Table;
  return llvm::any_of(sliceOf(Inputs, *Nest.Root), [&](const Op *O) {
    return O->is(OpKind::Load) &&
           likelyStrideOf(Table, *O, *Nest.Steps.back()) ==
               static_cast<int64_t>(accessedType(*O).bytes() * Inputs.size());
  });
}

Value *BlockBuilder::slotOf(Value *Input, Int Step, Int Place) {
  return C.element(Shared[Input], Step * SharedPitch + Place, Input->type());
}

/// Neighbouring threads read neighbouring memory.
void BlockBuilder::stage(bool OfRows, Int FirstStep) {
  const Values &Inputs = OfRows ? Nest.RowInputs : Nest.ColumnInputs;
  const bool StepsFirst = runsAlongSteps(Inputs);
  for (int64_t Done = 0; Done < BlockSide * Staged;
       Done += ThreadsInWholeBlock) {
    const Int Element = Thread + Done;
    const Int Step = StepsFirst ? Element & (Staged - 1) : Element / BlockSide;
    const Int Place = StepsFirst ? Element / Staged : Element & (BlockSide - 1);
    const Int Line = (OfRows ? Top : Left) + Place;
    C.when((Line < (OfRows ? Rows : Columns)) & (FirstStep + Step < Steps),
           [&] {
             Rebuilder Point = InBatch;
             setPoint(C, Point, Nest.Rows, OfRows ? Line : C(0));
             setPoint(C, Point, Nest.Columns, OfRows ? C(0) : Line);
             setPoint(C, Point, Nest.Steps, FirstStep + Step);
             for (Value *V : Inputs) {
               Value *Made = Point(V);
               C.B.store(Made, slotOf(V, Step, Place));
             }
           });
  }
}

void BlockBuilder::forOwnPoints(
    llvm::function_ref<void(Rebuilder &, Int, size_t)> Body) {
  for (int64_t Number = 0; Number < SumsPerSide * SumsPerSide; ++Number) {
    const Int Row = Top + OwnRow + Number / SumsPerSide;
    const Int Column = Left + OwnColumn + Number % SumsPerSide;
    Rebuilder Point = InBatch;
    setPoint(C, Point, Nest.Rows, Row);
    setPoint(C, Point, Nest.Columns, Column);
    Body(Point, (Row < Rows) & (Column < Columns), Number * Nest.sums().size());
  }
}

/// Sums beyond the edge take whatever was staged last, and are thrown away.
Values BlockBuilder::buildStep(Int Step, llvm::ArrayRef<Value *> Sums) {
  Values Next;
  for (int64_t Row = 0; Row < SumsPerSide; ++Row)
    for (int64_t Column = 0; Column < SumsPerSide; ++Column) {
      Rebuilder Point = InBatch;
      for (Value *V : Nest.RowInputs)
        Point.Map.set(V, C.B.load(V->type(), slotOf(V, Step, OwnRow + Row)));
      for (Value *V : Nest.ColumnInputs)
        Point.Map.set(V,
                      C.B.load(V->type(), slotOf(V, Step, OwnColumn + Column)));
      Point.Map.set(Nest.sums(), Sums.slice(Next.size(), Nest.sums().size()));
      for (Value *V : backEdge(*Nest.Steps.back()).operands())
        Next.push_back(Point(V));
    }
  return Next;
}

void BlockBuilder::buildThread() {
  OwnRow = Thread / ThreadsPerSide * SumsPerSide;
  OwnColumn = (Thread & (ThreadsPerSide - 1)) * SumsPerSide;
  const llvm::ArrayRef<Value *> Initial = initialValues(*Nest.Steps.front());
  Values Starts;
  forOwnPoints([&](Rebuilder &Point, Int IsReal, size_t) {
    const auto Real = [&](Builder &B) {
      const llvm::SaveAndRestore Here(C.B, B);
      return llvm::map_to_vector<4>(Initial,
                                    [&](Value *V) { return Point(V); });
    };
    const auto Spare = [&](Builder &B) {
      return Values(Initial.size(), B.constant(Initial.front()->type(), 0));
    };
    if (sliceOf(Initial, *Nest.Root).empty())
      Starts.append(Real(C.B));
    else
      Starts.append(Builder(C.B).ifElse(IsReal, Real, Spare)->results());
  });

  const auto Round = [&](Int Number, llvm::ArrayRef<Value *> Before) {
    const Int First = Number * Staged;
    stage(/*OfRows=*/true, First);
    stage(/*OfRows=*/false, First);
    C.B.create(OpKind::Sync, {});
    const Op *After = C.loop(Code::Serial, least(Steps - First, Staged), Before,
                             [&](Int Step, llvm::ArrayRef<Value *> Sums) {
                               return buildStep(Step, Sums);
                             });
    C.B.create(OpKind::Sync, {});
    return After->results();
  };
  const Values Sums =
      C.loop(Code::Serial, divideUp(Steps, Staged), Starts, Round)->results();

  forOwnPoints([&](Rebuilder &Point, Int IsReal, size_t First) {
    Point.Map.set(Nest.Steps.front()->results(),
                  llvm::ArrayRef(Sums).slice(First, Initial.size()));
    C.when(IsReal, [&] { Point.copyBody(Nest.Home->block()); });
  });
}

void BlockBuilder::buildLaunch() {
  const Int Across = divideUp(Columns, BlockSide),
            Tiles = divideUp(Rows, BlockSide) * Across;
  const Int Batches = countOf(C, Nest.Batch);
  Op *Launch =
      C.B.create(OpKind::Launch, {C(ThreadsInWholeBlock), Tiles, Batches});
  Launch->Attrs = {.Exact = Nest.Root->Attrs.Exact, .Role = Role::Blocks};
  Launch->addBlock().addArgument(Scalar::Bool, "leader");
  const auto Along = [&](Role Axis, Int Count,
                         llvm::function_ref<void(Int)> Body) {
    C.loop(Code::Serial, Count, Body)->Attrs.Role = Axis;
  };
  C.within(Launch->block(), [&] {
    for (Value *V :
         llvm::concat<Value *const>(Nest.RowInputs, Nest.ColumnInputs)) {
      Shared[V] =
          C.B.allocate(Staged * SharedPitch * V->type().bytes(), "tile");
      Shared[V]->definition()->Attrs.Role = Role::Blocks;
    }
    Along(Role::AlongZ, Batches, [&](Int Batch) {
      setPoint(C, InBatch, Nest.Batch, Batch);
      Along(Role::AlongY, Tiles, [&](Int Tile) {
        Top = Tile / Across * BlockSide;
        Left = Tile % Across * BlockSide;
        Along(Role::AlongX, C(ThreadsInWholeBlock), [&](Int Own) {
          Thread = Own;
          buildThread();
        });
      });
    });
    C.B.yield();
  });
}

} // namespace

void tileContractions(Function &F, Report &Log) {
  for (Op *Root : outermostRaised(F.body())) {
    const std::optional<Contraction> Nest =
        isInspector(*Root) ? std::nullopt : matchContraction(F, *Root);
    // A thread that left early would keep the others waiting.
    if (!Nest || Nest->Key || !fitsBlock(*Nest) || holds(*Root, OpKind::Fail))
      continue;
    Log.tiledOnDevice(*Root, "in tiles of shared memory where it fills them");
    Code C(Builder(F, Root));
    BlockBuilder Block(C, *Nest);
    C.when(Block.fillsTiles(), [&] { Block.buildLaunch(); });
    Root->moveBefore(&Root->previous()->block(1).yield());
  }
}

} // namespace cuke::passes
