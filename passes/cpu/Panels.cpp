#include "passes/cpu/Panels.h"

#include "passes/cpu/Prefetch.h"
#include "passes/cpu/Widen.h"
#include "passes/loops/Dependences.h"
#include "passes/raise/Materialize.h"

namespace cuke::passes {
namespace {

/// As many rows as the processor follows at once, and a line of each column.
constexpr int64_t StepsAtOnce = 16;
/// Fewer do better where the next ones are fetched meanwhile.
constexpr int64_t PrefetchedStepsAtOnce = 4;

/// The loads of the columns' inputs that read a row of a matrix in each step.
llvm::SmallVector<Op *> loadsAlongColumns(const Contraction &Nest) {
  llvm::SmallVector<Op *> Loads;
  if (Nest.Steps.size() > 1 || Nest.Columns.size() > 1)
    return Loads;
  Atoms Table;
  for (Op *O : sliceOf(Nest.ColumnInputs, *Nest.Root)) {
    if (!O->is(OpKind::Load) || O->parentOp() != Nest.Steps.front() ||
        !dependsOn(addressOf(*O), indexOf(*Nest.Columns.front())))
      continue;
    if (likelyStrideOf(Table, *O, *Nest.Columns.front()) !=
        accessedType(*O).bytes())
      return {};
    Loads.push_back(O);
  }
  return Loads;
}

/// Builds a loop over \p Count points of \p Loops from \p First, as runs of the
/// last of them. \p Body gets each point, and how many came before it.
void forPoints(Code &C, const Rebuilder &Outer, llvm::ArrayRef<Op *> Loops,
               Code::Order Kind, Int First, Int Count,
               llvm::function_ref<void(Rebuilder &, Int)> Body) {
  const auto Run = [&](const Rebuilder &Row, Int Done, Int From, Int Length) {
    C.loop(Kind, Length, [&](Int At) {
      Rebuilder Point = Row;
      Point.Map.set(indexOf(*Loops.back()), From + At);
      Body(Point, Done + At);
    });
  };
  if (Loops.size() == 1)
    return Run(Outer, C(0), First, Count);
  const Int Width = most(C(Loops.back()->operand(0)), 1);
  C.advance(C(0), Count, [&](Int Done) {
    Rebuilder Row = Outer;
    setPoint(C, Row, Loops.drop_back(), (First + Done) / Width);
    const Int From = (First + Done) % Width;
    const Int Length = least(Width - From, Count - Done);
    Run(Row, Done, From, Length);
    return Done + Length;
  });
}

class TaskBuilder : PanelLayout {
public:
  TaskBuilder(Code &C, const Contraction &Nest, const PanelTask &Task,
              unsigned Width)
      : PanelLayout(Nest), C(C), Nest(Nest), Task(Task), InBatch(C, *Nest.Root),
        Lanes(Width / ElementBytes),
        // AVX-512 has twice the registers.
        PanelWidth(Lanes * (Width == 64 ? 4 : 2)),
        SumType(Nest.sums().front()->type()) {}
  void run();

private:
  struct Range {
    Int First, Count;
  };
  /// Rows that lie evenly in memory.
  struct Matrix {
    Value *First = nullptr;
    Int Pitch;
  };
  Matrix matrixOf(const Op &Access, Int Row, Int Column, Int Step);
  Matrix choose(Int Condition, Matrix A, Matrix B);
  Range columnsWithin(Int FirstRow, Int Rows, Range Limit);
  void setRow(Rebuilder &Point, Int Row);
  bool startsAlike() const;
  void clear(Value *Memory, Type Ty, Int Count);

  Value *columnSlot(Int Column, Int Step, size_t Input);
  Value *rowSlot(Matrix Rows, Int Row, Int Step, size_t Input);
  Value *sumSlot(Int Row, size_t Sum, Int Column);

  void padColumns();
  void prefetchPanelRow(const Op &Load, Rebuilder Point, Int Step, Int Column);
  void packColumns();
  void packRow(Int Row, Int Place);
  void forSums(Int Row, Int Place, Range Columns, bool Mirrored,
               llvm::function_ref<void(Rebuilder &, const Values &)> Body);
  void startRow(Int Row, Int Place);
  void finishRow(Int Row, Int Place, Range Columns);
  void prepareRows(Int First, Int Rows, Int Packs);
  Values buildStep(Int Column, Int Lane, Int Step,
                   llvm::ArrayRef<Value *> Sums);
  void buildKernel(Int Column, unsigned Parts, Matrix Results);
  void buildStrip(Int First, Int Rows);

  Code &C;
  const Contraction &Nest;
  const PanelTask &Task;
  Rebuilder InBatch;
  int64_t Lanes, PanelWidth;
  Type SumType;

  /// The task's columns, and the steps of the block at hand.
  Range Block, Steps;
  Value *Panels = nullptr, *StripSums = nullptr;
  Matrix Strip;
  Int SumPitch;
  /// Where the kernel finds the inputs of its rows.
  Matrix RowInputs;
};

/// Those that any of the rows needs.
TaskBuilder::Range TaskBuilder::columnsWithin(Int FirstRow, Int Rows,
                                              Range Limit) {
  if (Nest.Is == Contraction::Rectangle)
    return Limit;
  const auto [Low, High] = columnsOf(C, Nest, FirstRow);
  const Int Highest =
      most(High, columnsOf(C, Nest, FirstRow + Rows - 1).second);
  const Int First = most(Low, Limit.First);
  return {First, least(Highest, Limit.First + Limit.Count) - First};
}

TaskBuilder::Matrix TaskBuilder::matrixOf(const Op &Access, Int Row, Int Column,
                                          Int Step) {
  const auto AddressIn = [&](Int Which) {
    Rebuilder Point = InBatch;
    setPoint(C, Point, Nest.Rows, Which);
    setPoint(C, Point, Nest.Columns, Column);
    setPoint(C, Point, Nest.Steps, Step);
    return Point(addressOf(Access));
  };
  Value *First = AddressIn(Row);
  const Int Next = C(buildOffsetFromBase(C.B, AddressIn(Row + 1)));
  return {First, Next - buildOffsetFromBase(C.B, First)};
}

TaskBuilder::Matrix TaskBuilder::choose(Int Condition, Matrix A, Matrix B) {
  return {C.B.select(Condition, A.First, B.First),
          C.select(Condition, A.Pitch, B.Pitch)};
}

void TaskBuilder::setRow(Rebuilder &Point, Int Row) {
  setPoint(C, Point, Nest.Rows, Row);
  if (!Task.Order)
    return;
  Value *Index = indexOf(*Nest.Root);
  Point.Map.set(
      Index, C.B.load(Scalar::I64,
                      C.element(Task.Order, C(Point.Map[Index]), Scalar::I64)));
}

bool TaskBuilder::startsAlike() const {
  return llvm::none_of(initialValues(*Nest.Steps.front()),
                       [&](const Value *V) { return Nest.Root->defines(V); });
}

void TaskBuilder::clear(Value *Memory, Type Ty, Int Count) {
  C.loop(Code::Serial, Count, [&](Int At) {
    C.B.store(C.B.constant(Ty, 0), C.element(Memory, At, Ty));
  });
}

/// The row of a panel that begins at \p Column.
Value *TaskBuilder::columnSlot(Int Column, Int Step, size_t Input) {
  const size_t Inputs = Nest.ColumnInputs.size();
  const Int Within = Column & (PanelWidth - 1);
  const Int Row = (Column - Within) * Steps.Count * Inputs +
                  (Step * Inputs + Input) * PanelWidth;
  return C.B.offset(Panels,
                    Row * ElementBytes +
                        Within * Nest.ColumnInputs[Input]->type().bytes());
}

Value *TaskBuilder::rowSlot(Matrix Rows, Int Row, Int Step, size_t Input) {
  const int64_t Size =
      Nest.PlainLoad ? accessedType(*Nest.PlainLoad).bytes() : ElementBytes;
  return C.B.offset(C.B.offset(Rows.First, Row * Rows.Pitch),
                    (Step * Nest.RowInputs.size() + Input) * Size);
}

Value *TaskBuilder::sumSlot(Int Row, size_t Sum, Int Column) {
  return C.element(
      C.B.offset(StripSums, (Row * Nest.sums().size() + Sum) * SumPitch),
      Column, SumType);
}

/// Zeros fill the last vector of each row of the last panel, whatever its type.
void TaskBuilder::padColumns() {
  llvm::SmallVector<Type> Types;
  for (const Type Ty : typesOf(Nest.ColumnInputs))
    if (!llvm::is_contained(Types, Ty))
      Types.push_back(Ty);
  Value *Panel = columnSlot(Block.Count & -PanelWidth, C(0), 0);
  const Int Rows = Steps.Count * Nest.ColumnInputs.size();
  C.loop(Code::Serial, C.select(0 < (Block.Count & (Lanes - 1)), Rows, 0),
         [&](Int Row) {
           Value *Start = C.B.offset(Panel, Row * (PanelWidth * ElementBytes));
           for (const Type Ty : Types)
             C.B.store(C.B.constant(Ty.withLanes(Lanes), 0),
                       C.element(Start, Block.Count & (PanelWidth - Lanes), Ty))
                 ->Attrs.MayAlias = true;
         });
}

void TaskBuilder::prefetchPanelRow(const Op &Load, Rebuilder Point, Int Step,
                                   Int Column) {
  setPoint(C, Point, Nest.Steps, least(Step, Task.Steps - 1));
  setPoint(C, Point, Nest.Columns, Column);
  prefetchLines(C.B, Point(addressOf(Load)), C(0),
                PanelWidth * accessedType(Load).bytes());
}

/// A few steps at a time, so that memory is read in long runs whichever way the
/// inputs lie.
void TaskBuilder::packColumns() {
  padColumns();
  Rebuilder AnyRow = InBatch;
  setRow(AnyRow, C(0));
  const llvm::SmallVector<Op *> Streamed = loadsAlongColumns(Nest);
  const int64_t AtOnce = Streamed.empty() ? StepsAtOnce : PrefetchedStepsAtOnce;
  const auto PackPart = [&](Range Some, Int Left, Int Count) {
    const auto PackStep = [&](Rebuilder &AtStep, Int Step) {
      for (const Op *Load : Streamed)
        prefetchPanelRow(*Load, AnyRow,
                         Steps.First + Some.First + Step + AtOnce,
                         Block.First + Left);
      const auto PackPoint = [&](Rebuilder &Point, Int At) {
        for (auto [Input, V] : llvm::enumerate(Nest.ColumnInputs)) {
          Value *Element = Point(V);
          Value *Row = columnSlot(Left, Some.First + Step, Input);
          C.B.store(Element, C.element(Row, At, V->type()));
        }
      };
      forPoints(C, AtStep, Nest.Columns, Code::Raised, Block.First + Left,
                Count, PackPoint);
    };
    forPoints(C, AnyRow, Nest.Steps, Code::Serial, Steps.First + Some.First,
              Some.Count, PackStep);
  };
  C.pieces(Code::Serial, Steps.Count, C(AtOnce), [&](Int First, Int Count) {
    C.pieces(
        Code::Serial, Block.Count, C(PanelWidth),
        [&](Int Left, Int Width) { PackPart({First, Count}, Left, Width); });
  });
}

void TaskBuilder::packRow(Int Row, Int Place) {
  Rebuilder AtRow = InBatch;
  setRow(AtRow, Row);
  setPoint(C, AtRow, Nest.Columns, C(0));
  // Several inputs are interleaved, which suits no vector of steps.
  forPoints(C, AtRow, Nest.Steps,
            Nest.RowInputs.size() == 1 ? Code::Raised : Code::Serial,
            Steps.First, Steps.Count, [&](Rebuilder &Point, Int Step) {
              Values Elements;
              for (Value *V : Nest.RowInputs)
                Elements.push_back(Point(V));
              for (auto [Input, Element] : llvm::enumerate(Elements))
                C.B.store(Element, rowSlot(Strip, Place, Step, Input));
            });
}

/// Gives \p Body each point of a row, with the addresses of its sums.
void TaskBuilder::forSums(
    Int Row, Int Place, Range Columns, bool Mirrored,
    llvm::function_ref<void(Rebuilder &, const Values &)> Body) {
  Rebuilder AtRow = InBatch;
  if (Mirrored)
    setPoint(C, AtRow, Nest.Columns, Row);
  else
    setRow(AtRow, Row);
  const Int First =
      Nest.Is == Contraction::Shifted ? Columns.First - Row : Columns.First;
  forPoints(C, AtRow, Mirrored ? Nest.Rows : Nest.Columns, Code::Raised, First,
            Columns.Count, [&](Rebuilder &Point, Int At) {
              Values Slots;
              for (size_t Sum = 0; Sum < Nest.sums().size(); ++Sum)
                Slots.push_back(
                    sumSlot(Place, Sum, Columns.First - Block.First + At));
              Body(Point, Slots);
            });
}

void TaskBuilder::startRow(Int Row, Int Place) {
  forSums(Row, Place, columnsWithin(Row, C(1), Block), false,
          [&](Rebuilder &Point, const Values &Slots) {
            for (auto [Start, Slot] :
                 llvm::zip(initialValues(*Nest.Steps.front()), Slots))
              C.B.store(Point(Start), Slot);
          });
}

void TaskBuilder::finishRow(Int Row, Int Place, Range Columns) {
  const auto Finish = [&](Rebuilder &Point, const Values &Slots) {
    for (auto [Sum, Slot] : llvm::zip(Nest.Steps.front()->results(), Slots))
      Point.Map.set(Sum, C.B.load(SumType, Slot));
    Point.copyBody(Nest.Home->block());
  };
  const Range Own = columnsWithin(Row, C(1), Columns);
  forSums(Row, Place, Own, false, Finish);
  if (Nest.Is == Contraction::Symmetric)
    forSums(Row, Place, {Own.First, least(Own.Count, Row - Own.First)}, true,
            Finish);
}

/// Each update is made for all rows before the next, so that few inputs are in
/// registers at once.
Values TaskBuilder::buildStep(Int Column, Int Lane, Int Step,
                              llvm::ArrayRef<Value *> Sums) {
  const size_t PerRow = Nest.sums().size();
  std::vector<Rebuilder> Rows(StripRows, InBatch);
  for (auto [Row, Copy] : llvm::enumerate(Rows))
    Copy.Map.set(Nest.sums(), Sums.slice(Row * PerRow, PerRow));
  const auto Compute = [&](auto &Recurse, size_t Row, Value *V) -> Value * {
    ValueMap &Map = Rows[Row].Map;
    if (Map[V] != V || !Nest.Root->defines(V))
      return Map[V];
    const Type Ty = V->type();
    if (const auto *At = llvm::find(Nest.RowInputs, V);
        At != Nest.RowInputs.end()) {
      Map.set(V, C.B.load(Ty, rowSlot(RowInputs, C(Row), Step,
                                      At - Nest.RowInputs.begin())));
    } else if (At = llvm::find(Nest.ColumnInputs, V);
               At != Nest.ColumnInputs.end()) {
      Value *Slot = columnSlot(Column, Step, At - Nest.ColumnInputs.begin());
      Value *Shared = C.B.load(Ty, C.element(Slot, Lane, Ty));
      for (Rebuilder &Each : Rows)
        Each.Map.set(V, Shared);
    } else {
      for (Value *Operand : V->definition()->operands())
        Recurse(Recurse, Row, Operand);
      C.B.clone(*V->definition(), Map);
    }
    return Map[V];
  };
  for (const Op *Update : Nest.Updates)
    for (size_t Row = 0; Row < Rows.size(); ++Row)
      Compute(Compute, Row, Update->result());
  Values Next;
  for (size_t Row = 0; Row < Rows.size(); ++Row)
    for (Value *V : backEdge(*Nest.Steps.back()).operands())
      Next.push_back(Compute(Compute, Row, V));
  return Next;
}

/// Writes one lane of the kernel, and has the vectorizer widen it.
void TaskBuilder::buildKernel(Int Column, unsigned Parts, Matrix Results) {
  Op *OneLane = C.loop(Code::Raised, C(Lanes * Parts), [&](Int Lane) {
    Values Slots, Starts;
    for (int64_t Row = 0; Row < StripRows; ++Row)
      for (auto [Sum, Start] :
           llvm::enumerate(initialValues(*Nest.Steps.front()))) {
        Slots.push_back(sumSlot(C(Row), Sum, Column + Lane));
        Starts.push_back(Start);
      }
    const auto Resume = [&](Builder &B) {
      Values Sums;
      for (Value *Slot : Slots)
        Sums.push_back(B.load(SumType, Slot));
      return Sums;
    };
    const auto Begin = [&](Builder &) { return Starts; };
    const Values Before =
        startsAlike() ? C.B.ifElse(0 < Steps.First, Resume, Begin)->results()
                      : Resume(C.B);
    Op *Sums = C.loop(Code::Serial, Steps.Count, Before,
                      [&](Int Step, llvm::ArrayRef<Value *> SoFar) {
                        return buildStep(Column, Lane, Step, SoFar);
                      });
    // Counting and addressing would take a third of so short a step.
    if (Parts > 1 && Nest.Updates.size() == 1)
      Sums->Attrs.Size = 8 / Parts;
    for (Value *Sum : Sums->results()) {
      Value *Row = C.B.offset(Results.First, Results.Pitch * Sum->index());
      C.B.store(Sum, C.element(Row, Column + Lane, SumType));
    }
  });
  Widener(C.B, {static_cast<unsigned>(Lanes), Parts}).run(*OneLane, C(0), {});
  OneLane->erase();
}

void TaskBuilder::prepareRows(Int First, Int Rows, Int Packs) {
  const auto Prepare = [&](Int Place) {
    const Int Row = First + Place, Starts = Steps.First <= 0;
    if (!startsAlike())
      C.when(Starts, [&] {
        clear(sumSlot(Place, 0, C(0)), SumType,
              SumPitch * Nest.sums().size() / SumType.bytes());
      });
    const auto Real = [&] {
      C.when(Packs, [&] { packRow(Row, Place); });
      if (!startsAlike())
        C.when(Starts, [&] { startRow(Row, Place); });
    };
    const auto Padding = [&] {
      clear(rowSlot(Strip, Place, C(0), 0), Scalar::U8,
            Steps.Count * (Nest.RowInputs.size() * ElementBytes));
    };
    C.when((Place < Rows) & (0 < columnsWithin(Row, C(1), Block).Count), Real,
           Padding);
  };
  C.advance(C(0), startsAlike() ? C.select(Packs, StripRows, 0) : C(StripRows),
            [&](Int Place) {
              Prepare(Place);
              return Place + 1;
            });
}

/// A whole strip reads a plain matrix, and writes one, where it lies.
void TaskBuilder::buildStrip(Int First, Int Rows) {
  const Range Needed = columnsWithin(First, Rows, Block);
  C.when(0 < Needed.Count, [&] {
    const Int IsWhole = equal(Rows, StripRows);
    const Int IsLast = Task.Steps <= Steps.First + Steps.Count;
    Int Packs = C(C.B.function().boolean(true));
    RowInputs = Strip;
    if (Nest.PlainLoad) {
      Packs = Rows < StripRows;
      RowInputs = choose(Packs, Strip,
                         matrixOf(*Nest.PlainLoad, First, C(0), Steps.First));
    }
    prepareRows(First, Rows, Packs);

    const Int Left = Needed.First - Block.First, Right = Left + Needed.Count;
    const Int Stored =
        Nest.PlainStore ? C.select(IsWhole & IsLast, Right & -Lanes, 0) : C(0);
    C.advance(Left & -PanelWidth, Right, [&](Int Column) {
      const Int Limit = C.select(Column < Stored, Stored, Right);
      const Int IsWide = PanelWidth - Lanes < Limit - Column;
      Matrix Results{StripSums, SumPitch};
      if (Nest.PlainStore)
        Results = choose(Column < Stored,
                         matrixOf(*Nest.PlainStore, First, Block.First, C(0)),
                         Results);
      C.when(
          IsWide, [&] { buildKernel(Column, PanelWidth / Lanes, Results); },
          [&] { buildKernel(Column, 1, Results); });
      return Column + C.select(IsWide, PanelWidth, Lanes);
    });
    C.when(IsLast & (Stored < Right), [&] {
      C.loop(Code::Serial, Rows, [&](Int Place) {
        finishRow(First + Place, Place,
                  {Block.First + Stored, Block.Count - Stored});
      });
    });
  });
}

void TaskBuilder::run() {
  setPoint(C, InBatch, Nest.Batch, Task.Batch);
  if (Task.Key)
    InBatch.Map.set(Nest.Key, Task.Key);
  Block =
      columnsWithin(Task.FirstRow, Task.Rows, {Task.FirstColumn, Task.Columns});
  C.when((0 < Block.Count) & (0 < Task.Rows), [&] {
    const Int Padded = roundUp(Block.Count, PanelWidth);
    Panels = C.allocate(Padded * Task.StepsPerBlock *
                            (Nest.ColumnInputs.size() * ElementBytes),
                        "panels");
    const int64_t Pitch =
        MostSteps * Nest.RowInputs.size() * ElementBytes + CacheLine;
    Strip = {C.allocate(C(StripRows * Pitch), "strip"), C(Pitch)};
    // Sums wait for the next block of steps, if there is one.
    const Int Waits = Task.StepsPerBlock < Task.Steps;
    SumPitch = Padded * SumType.bytes() + CacheLine;
    const Int RowBytes = SumPitch * Nest.sums().size();
    Value *Sums = C.allocate(
        C.select(Waits, roundUp(Task.Rows, StripRows), StripRows) * RowBytes,
        "sums");

    C.pieces(Code::Serial, Task.Steps, Task.StepsPerBlock,
             [&](Int First, Int Count) {
               Steps = {First, Count};
               packColumns();
               C.pieces(Code::Serial, Task.Rows, C(StripRows),
                        [&](Int Top, Int Rows) {
                          StripSums = C.B.offset(Sums, C.select(Waits, Top, 0) *
                                                           RowBytes);
                          buildStrip(Task.FirstRow + Top, Rows);
                        });
             });
  });
}

} // namespace

PanelLayout::PanelLayout(const Contraction &Nest)
    : ElementBytes(Nest.ElementBytes),
      StripRows(6 / static_cast<int64_t>(Nest.sums().size())) {
  // A row of the strip. Six leave most of the first cache to a passing panel.
  constexpr int64_t RowBytes = 2048;
  const size_t Inputs =
      std::max(Nest.RowInputs.size(), Nest.ColumnInputs.size());
  MostSteps = std::max<int64_t>(RowBytes / ElementBytes / Inputs, 1);
}

std::pair<Int, Int> columnsOf(Code &C, const Contraction &Nest, Int Row) {
  if (Nest.Is == Contraction::Rectangle)
    return {C(0), countOf(C, Nest.Columns)};
  if (Nest.Is == Contraction::Symmetric)
    return {C(0), Row + 1};
  Rebuilder AtRow(C, *Nest.Root);
  AtRow.Map.set(indexOf(*Nest.Rows.front()), Row);
  const Int Count = C(AtRow(Nest.Columns.front()->operand(0)));
  const Int First = Nest.Is == Contraction::Shifted ? Row : C(0);
  return {First, C.select(0 < Count, First + Count, 0)};
}

void buildPanelTask(Code &C, const Contraction &Nest, const PanelTask &Task,
                    unsigned Width) {
  TaskBuilder(C, Nest, Task, Width).run();
}

} // namespace cuke::passes
