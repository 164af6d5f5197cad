#include "passes/cpu/PackContractions.h"

#include "passes/cpu/Cost.h"
#include "passes/cpu/Groups.h"
#include "passes/cpu/Panels.h"
#include "passes/loops/Staging.h"
#include "passes/requests/Requests.h"

namespace cuke::passes {
namespace {

/// For the sums of one task.
constexpr int64_t MaxSumBytes = 4 << 20;
/// The tasks of a triangle are unequal, so each thread gets several.
constexpr int64_t RaggedTasksPerThread = 4;
/// A group is not cut smaller, since each piece packs its matrix anew.
constexpr int64_t MinGroupTaskRows = 96;

class TaskCutter {
public:
  TaskCutter(Code &C, const Contraction &Nest);
  Int isLargeEnough();
  void build();
  void buildGrouped(const Groups &Rows);

private:
  Int multiplyAdds(Int Times);
  void limitTasks();
  void cut();
  void launch(Int Count, llvm::function_ref<PanelTask(Int)> TaskOf);

  Code &C;
  const Contraction &Nest;
  PanelLayout Layout;
  Int Batches, Rows, Columns, Steps;
  /// In the widest vector.
  int64_t Lanes = *std::rbegin(VectorWidths) / Layout.ElementBytes;
  Int StepsPerBlock, MostRows, MostColumns, Threads, TaskRows, TaskColumns;
};

TaskCutter::TaskCutter(Code &C, const Contraction &Nest)
    : C(C), Nest(Nest), Layout(Nest), Batches(countOf(C, Nest.Batch)),
      Rows(countOf(C, Nest.Rows)),
      Columns(most(columnsOf(C, Nest, C(0)).second,
                   columnsOf(C, Nest, Rows - 1).second)),
      Steps(countOf(C, Nest.Steps)) {}

Int TaskCutter::multiplyAdds(Int Times) {
  Int Product = C(Nest.Updates.size());
  for (const Int Factor : {Times, Rows, Columns, Steps})
    Product = least(Product * least(Factor, INT32_MAX), INT32_MAX);
  return Product;
}

/// Packing repays only what is used again.
Int TaskCutter::isLargeEnough() {
  return (1 < Rows) & (1 < Columns) & (0 < Batches) &
         (2 < Steps * Nest.Updates.size()) &
         (C.machine(MachineFact::Grain) / 32 <= multiplyAdds(C(1)));
}

void TaskCutter::limitTasks() {
  StepsPerBlock = evenPiece(Steps, Layout.MostSteps);
  const Int ColumnBytes =
      StepsPerBlock * (Nest.ColumnInputs.size() * Layout.ElementBytes);
  MostColumns = clamp(C.roomForTiles(MachineFact::Cache2) / 2 / ColumnBytes,
                      Lanes, 128 * Lanes);
  MostRows = MaxSumBytes / (least(Columns, MostColumns) *
                            (Nest.sums().size() * Layout.ElementBytes));
  Threads = clamp(multiplyAdds(Batches) / (C.machine(MachineFact::Grain) * 8),
                  1, C.machine(MachineFact::Threads));
}

void TaskCutter::cut() {
  limitTasks();
  const Int Wanted =
      divideUp(Nest.Is == Contraction::Rectangle
                   ? Threads
                   : C.select(1 < Threads, Threads * RaggedTasksPerThread, 1),
               Batches);
  // Square tasks pack the least.
  const auto Real = [&](Int Number) { return C.B.cast(Number, Scalar::F64); };
  Value *Ratio = C.B.binary(OpKind::Div, Real(Wanted * Columns), Real(Rows));
  const Int Square = C(C.B.cast(C.B.math(MathFn::Sqrt, Ratio), Scalar::I64));
  Int Across = most(divideUp(Columns, MostColumns), least(Square, Wanted));
  const Int Down = most(divideUp(Rows, MostRows), divideUp(Wanted, Across));
  Across = roundUp(Batches * Down * Across, Threads) / (Batches * Down);
  TaskRows = roundUp(divideUp(Rows, Down), Layout.StripRows);
  TaskColumns = roundUp(divideUp(Columns, Across), Lanes);
}

void TaskCutter::launch(Int Count, llvm::function_ref<PanelTask(Int)> TaskOf) {
  Op *Launch = C.B.create(OpKind::Parallel, Count.V);
  for (const unsigned Width : VectorWidths) {
    Launch->Attrs.Integers.push_back(Width);
    Block &Body = Launch->addBlock();
    const Int Number = C(Body.addArgument(Scalar::I64, "task"));
    C.within(Body, [&] {
      buildPanelTask(C, Nest, TaskOf(Number), Width);
      C.B.yield();
    });
  }
}

void TaskCutter::build() {
  cut();
  const Int Down = divideUp(Rows, TaskRows),
            Across = divideUp(Columns, TaskColumns);
  launch(Batches * Down * Across, [&](Int Number) -> PanelTask {
    const Int Top = Number / Across % Down * TaskRows;
    const Int Left = Number % Across * TaskColumns;
    return {Number / Across / Down,
            Top,
            least(TaskRows, Rows - Top),
            Left,
            least(TaskColumns, Columns - Left),
            Steps,
            StepsPerBlock};
  });
}

/// No task has rows of two groups.
void TaskCutter::buildGrouped(const Groups &Grouped) {
  limitTasks();
  const Int RowsEach =
      most(countOf(C, llvm::ArrayRef(Nest.Rows).drop_front()), 1);
  const Int Even = divideUp(Rows, Threads * RaggedTasksPerThread);
  const Groups::Pieces Down = Grouped.cut(
      most(least(most(Even, MinGroupTaskRows), MostRows) / RowsEach, 1));
  TaskColumns = roundUp(evenPiece(Columns, MostColumns), Lanes);
  const Int Across = divideUp(Columns, TaskColumns);
  launch(Batches * Down.Count * Across, [&](Int Number) -> PanelTask {
    const Groups::Piece Own = Grouped.piece(Down, Number / Across % Down.Count);
    const Int Left = Number % Across * TaskColumns;
    return {Number / Across / Down.Count,
            Own.First * RowsEach,
            Own.Count * RowsEach,
            Left,
            least(TaskColumns, Columns - Left),
            Steps,
            StepsPerBlock,
            Own.Key,
            Grouped.order()};
  });
}

std::string describe(const Contraction &Nest) {
  switch (Nest.Is) {
  case Contraction::Rectangle:
    return "a contraction";
  case Contraction::Symmetric:
    return "a symmetric contraction";
  default:
    return "a triangular contraction";
  }
}

/// With too few rows for each key, the nest runs as it is.
void packGrouped(Function &F, const Contraction &Nest, Report &Log) {
  Op &Root = *Nest.Root;
  Log.raised(Root,
             "a contraction for each value of an index, in packed panels");
  Code C(Builder(F, &Root));
  TaskCutter Tasks(C, Nest);
  Value *IsLeft = C.B.allocate(1);
  C.B.store(F.boolean(true), IsLeft);
  C.when(Tasks.isLargeEnough(), [&] {
    Groups::ifWorthwhile(C, Root, Nest.Key, [&](const Groups &Grouped) {
      Tasks.buildGrouped(Grouped);
      C.B.store(F.boolean(false), IsLeft);
    });
  });
  C.when(C(C.B.load(Scalar::Bool, IsLeft)), [] {});
  Root.moveBefore(&Root.previous()->block(0).yield());
}

bool pack(Function &F, Op &Root, Report &Log) {
  const std::optional<Contraction> Nest = matchContraction(F, Root);
  if (!Nest)
    return false;
  Log.choices().chose(RequestKind::Pack, Root.Loc);
  if (Nest->Key) {
    packGrouped(F, *Nest, Log);
    return true;
  }
  Log.raised(Root, describe(*Nest) + ", in packed panels");
  Code C(Builder(F, &Root));
  TaskCutter Tasks(C, *Nest);
  C.when(Tasks.isLargeEnough(), [&] { Tasks.build(); });
  Root.Attrs.Cold = true;
  Root.moveBefore(&Root.previous()->block(1).yield());
  return true;
}

/// Gives the contraction within \p Root a nest of its own, a round at a time.
void stage(Function &F, Op &Root, const StagedSums &Sums, Report &Log) {
  Code C(Builder(F, &Root));
  Op *Product = nullptr;
  const Op *Rounds = Sums.inRounds(C, [&](Value *Array, Int First, Int Count,
                                          llvm::ArrayRef<Value *> Carried) {
    Product = Sums.produce(C, Code::Raised, Array, First, Count);
    Op *Rest = Rebuilder(C, Root).copyRun(Root, First, Count, Carried);
    Sums.consume(F, *Rest, indexOf(*Rest), Array);
    return Rest->results();
  });
  Root.replaceWith(Rounds->results());
  pack(F, *Product, Log);
}

} // namespace

void packContractions(Function &F, Report &Log) {
  for (Op *Root : outermostRaised(F.body())) {
    if (!scheduleAllows(F, Log, *Root, RequestKind::Pack) ||
        pack(F, *Root, Log))
      continue;
    if (Op *Factored = factorDoubleSum(F, *Root)) {
      Root->replaceWith(Factored->results());
      Root = Factored;
    }
    if (const std::optional<StagedSums> Sums = findStagedSums(F, *Root))
      stage(F, *Root, *Sums, Log);
  }
}

} // namespace cuke::passes
