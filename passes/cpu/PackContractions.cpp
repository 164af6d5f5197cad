#include "passes/cpu/PackContractions.h"

#include "passes/cpu/Cost.h"
#include "passes/cpu/Panels.h"

namespace cuke::passes {
namespace {

/// For the sums of one task.
constexpr int64_t MaxSumBytes = 4 << 20;
/// The tasks of a triangle are unequal, so each thread gets several.
constexpr int64_t RaggedTasksPerThread = 4;

class TaskCutter {
public:
  TaskCutter(Code &C, const Contraction &Nest);
  Int isLargeEnough();
  void build();

private:
  Int multiplyAdds(Int Times);
  void cut();

  Code &C;
  const Contraction &Nest;
  PanelLayout Layout;
  Int Batches, Rows, Columns, Steps;
  Int StepsPerBlock, TaskRows, TaskColumns;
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

void TaskCutter::cut() {
  const int64_t Widest = *std::rbegin(VectorWidths);
  const int64_t Lanes = Widest / Layout.ElementBytes;
  StepsPerBlock = evenPiece(Steps, Layout.MostSteps);
  const Int ColumnBytes =
      StepsPerBlock * (Nest.ColumnInputs.size() * Layout.ElementBytes);
  const Int MostColumns = clamp(
      C.machine(MachineFact::Cache2) / 2 / ColumnBytes, Lanes, 128 * Lanes);
  const Int MostRows =
      MaxSumBytes / (least(Columns, MostColumns) *
                     (Nest.sums().size() * Layout.ElementBytes));

  const Int Threads =
      clamp(multiplyAdds(Batches) / (C.machine(MachineFact::Grain) * 8), 1,
            C.machine(MachineFact::Threads));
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

void TaskCutter::build() {
  cut();
  const Int Down = divideUp(Rows, TaskRows),
            Across = divideUp(Columns, TaskColumns);
  Op *Launch = C.B.create(OpKind::Parallel, (Batches * Down * Across).V);
  for (const unsigned Width : VectorWidths) {
    Launch->Attrs.Integers.push_back(Width);
    Block &Body = Launch->addBlock();
    const Int Number = C(Body.addArgument(Scalar::I64, "task"));
    C.within(Body, [&] {
      const Int Top = Number / Across % Down * TaskRows;
      const Int Left = Number % Across * TaskColumns;
      buildPanelTask(C, Nest,
                     {Number / Across / Down, Top, least(TaskRows, Rows - Top),
                      Left, least(TaskColumns, Columns - Left), Steps,
                      StepsPerBlock},
                     Width);
      C.B.yield();
    });
  }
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

} // namespace

void packContractions(Function &F, Report &Log) {
  for (Op *Root : outermostRaised(F.body())) {
    const std::optional<Contraction> Nest = matchContraction(F, *Root);
    if (!Nest)
      continue;
    Log.raised(*Root, describe(*Nest) + ", in packed panels");
    Code C(Builder(F, Root));
    TaskCutter Tasks(C, *Nest);
    C.when(Tasks.isLargeEnough(), [&] { Tasks.build(); });
    Root->Attrs.Cold = true;
    Root->moveBefore(&Root->previous()->block(1).yield());
  }
}

} // namespace cuke::passes
