#include "passes/analysis/Alias.h"
#include "passes/methods/Method.h"
#include "passes/reorder/Accumulation.h"
#include "passes/requests/Requests.h"
#include "llvm/ADT/MapVector.h"

namespace cuke::passes {
namespace {

/// A band is at least this many times as tall as what its neighbours repeat.
constexpr int64_t BandToHalo = 8;
/// Enough to balance the threads, whose number must not shape a reduction.
constexpr int64_t WantedBands = 64;

/// What one loop does with one local array.
struct Use {
  Value *Array;
  bool Writes;
  /// The bytes that the iterations from `Bands::First` to `Last` can touch.
  Span Reach;
  /// How far that moves with each iteration, if it is written.
  Polynomial Stride;
};

struct BandStage {
  Op *Loop;
  std::vector<Use> Uses;
};

struct Range {
  Int Low, High;
};

class Bands : public Method {
public:
  Bands(Values Temporaries, Report &Log)
      : Temporaries(std::move(Temporaries)), Log(Log) {}
  bool plan(Nest &Analysis, Op &Root) override;
  Values build(Code &C, Nest &Analysis, Op &Root) override;
  std::string describe() const override { return ""; }

private:
  using Extents = llvm::MapVector<Value *, Range>;

  bool addStage(Nest &Analysis, Op &Loop);
  std::optional<Use> describeUse(Nest &Analysis, const Op &Loop,
                                 const Access &Of) const;
  Range reachOf(Code &C, const Nest &Analysis, const Use &Of,
                Range Iterations) const;
  std::vector<Range> findIterations(Code &C, const Nest &Analysis, Range Band,
                                    Extents &Touched) const;
  Int buildHeight(Code &C, const Nest &Analysis, const Op &Root) const;

  Values Temporaries;
  Report &Log;
  std::vector<BandStage> Stages;
  /// Stand for the ends of a run of iterations, in polynomials.
  Value *First = nullptr, *Last = nullptr;
};

std::optional<Use> Bands::describeUse(Nest &Analysis, const Op &Loop,
                                      const Access &Of) const {
  Atoms &Table = Analysis.Table;
  const Polynomial Index = positionIn(Analysis, Loop);
  Domain When = Of.When;
  llvm::erase_if(When.NonNegative, [&](const Polynomial &Fact) {
    return llvm::all_of(Fact.atoms(), [&](Atom A) {
      return Index.mentions(A) || !Table.varies(A, Analysis.Scope);
    });
  });
  When.NonNegative.push_back(Index - Table.leaf(First));
  When.NonNegative.push_back(Table.leaf(Last) - Index);
  const Polynomial Stride =
      Of.At.Bytes.Offset.coefficientOf(Index.atoms().front());
  const std::optional<Span> Reach =
      Analysis.hullOf(Of.At.Bytes, When, Analysis.Scope);
  if (!Reach || Table.varies(Stride, Analysis.Scope))
    return std::nullopt;
  if (Analysis.isIndirect(Of)) {
    // A row that is clamped at the border still moves with the band.
    const bool FromMemory =
        llvm::any_of(sliceOf(addressOf(*Of.Source), Loop),
                     [](const Op *O) { return O->is(OpKind::Load); });
    if (Of.writes() || FromMemory || Reach->Low.asConstant() ||
        !dependsOn(addressOf(*Of.Source), indexOf(Loop)))
      return std::nullopt;
    return Use{Of.At.Base, false, *Reach};
  }

  const std::optional<Span> Rest =
      Analysis.hullOf({Of.At.Bytes.Offset - Index * Stride, Of.At.Bytes.Size},
                      Of.When, Analysis.Scope);
  // Each band would need nearly all of the array.
  if (!Rest || Stride == 0 || Stride.terms().rbegin()->second < 0 ||
      (Stride.asConstant() && !(Rest->High - Rest->Low).asConstant()))
    return std::nullopt;
  Analysis.Required.Clauses.push_back({Stride - 1});
  return Use{Of.At.Base,
             Of.writes(),
             {Table.leaf(First) * Stride + Rest->Low,
              Table.leaf(Last) * Stride + Rest->High},
             Stride};
}

bool Bands::addStage(Nest &Analysis, Op &Loop) {
  BandStage &Stage = Stages.emplace_back(BandStage{&Loop});
  for (const Access *Of : Analysis.accessesIn(Loop)) {
    if (!llvm::is_contained(Temporaries, Of->At.Base))
      continue;
    const std::optional<Use> Found = describeUse(Analysis, Loop, *Of);
    if (!Found)
      return false;
    Stage.Uses.push_back(*Found);
  }
  return !Analysis.Scope.defines(Loop.operand(0)) && isParallel(Analysis, Loop);
}

bool Bands::plan(Nest &Analysis, Op &Root) {
  Builder B(Analysis.F, &Analysis.Scope);
  for (Value **End : {&First, &Last})
    *End = B.value(OpKind::Bitcast, Analysis.F.undef(Scalar::F64), Scalar::I64);
  const llvm::SmallVector<Op *> Loops = outermostLoops(Root.block());
  if (Loops.size() < 2 || holds(Root, OpKind::Fail))
    return false;
  const Op &Consumer = *Loops.back();
  for (Op &O : Root.block())
    if (O.isLoop()
            ? (O.numResults() && &O != &Consumer) || !addStage(Analysis, O)
            : touchesMemory(O) || O.is(OpKind::Alloca))
      return false;

  AccessList Inputs;
  for (const Access *Of : Analysis.accessesIn(Root)) {
    if (Consumer.contains(Of->Source) || Root.defines(Of->At.Base) ||
        llvm::is_contained(Temporaries, Of->At.Base))
      continue;
    if (Of->writes())
      return false;
    Inputs.push_back(Of);
  }
  return neverMeet(Analysis, Inputs, Analysis.accessesIn(Consumer), Root);
}

Range Bands::reachOf(Code &C, const Nest &Analysis, const Use &Of,
                     Range Iterations) const {
  Value *End = Iterations.High - 1;
  // Adding nothing makes sure that neither is a placeholder itself.
  const Range Bytes{evaluate(C, Analysis, Of.Reach.Low) + 0,
                    evaluate(C, Analysis, Of.Reach.High) + 0};
  First->replaceAllUsesWith(Iterations.Low);
  Last->replaceAllUsesWith(End);
  return Bytes;
}

/// Works back from the last loop to the iterations of each that \p Band needs.
std::vector<Range> Bands::findIterations(Code &C, const Nest &Analysis,
                                         Range Band, Extents &Touched) const {
  constexpr int64_t Far = INT64_MAX / 4;
  const Range Nothing{C(Far), C(-Far)};
  const auto Widen = [&](Range &Whole, Range Part, Int Counts) {
    Whole = {C.select(Counts, least(Whole.Low, Part.Low), Whole.Low),
             C.select(Counts, most(Whole.High, Part.High), Whole.High)};
  };
  Extents Needed;
  std::vector<Range> Runs(Stages.size(), Nothing);
  Runs.back() = Band;
  for (size_t Number = Stages.size(); Number-- > 0;) {
    const BandStage &Stage = Stages[Number];
    Range &Run = Runs[Number];
    for (const Use &Of : Stage.Uses) {
      if (!Of.Writes || &Stage == &Stages.back() || !Needed.contains(Of.Array))
        continue;
      const Range Wanted = Needed[Of.Array];
      const Range Own = reachOf(C, Analysis, Of, {C(0), C(1)});
      const Int Stride = evaluate(C, Analysis, Of.Stride);
      Widen(Run,
            {most(Wanted.Low - Own.High + Stride, 0) / Stride,
             divideUp(most(Wanted.High - Own.Low, 0), Stride)},
            Wanted.Low < Wanted.High);
    }
    Run.High = clamp(Run.High, 0, most(C(Stage.Loop->operand(0)), 0));
    Run.Low = least(Run.Low, Run.High);
    for (const Use &Of : Stage.Uses) {
      const Range Bytes = reachOf(C, Analysis, Of, Run);
      for (Extents *Into : {&Touched, &Needed})
        if (Into == &Touched || !Of.Writes)
          Widen(Into->insert({Of.Array, Nothing}).first->second, Bytes,
                Run.Low < Run.High);
    }
  }
  return Runs;
}

Int Bands::buildHeight(Code &C, const Nest &Analysis, const Op &Root) const {
  const Int Count = most(C(Stages.back().Loop->operand(0)), 1);
  const auto BytesFor = [&](int64_t Rows) {
    Extents Touched;
    findIterations(C, Analysis, {Count / 2, Count / 2 + Rows}, Touched);
    Int Total = C(0);
    for (const auto &[Array, Bytes] : Touched)
      Total = Total + most(Bytes.High - Bytes.Low, 0);
    return Total;
  };
  const Int One = BytesFor(1), PerRow = most(BytesFor(2) - One, 1);
  Int Work = C(0);
  for (const BandStage &Stage : Stages)
    if (!isFill(*Stage.Loop))
      Work = Work + C.workOf(*Stage.Loop, Root);
  const Int Balanced = most(Count / WantedBands,
                            C.machine(MachineFact::Grain) * 4 / most(Work, 1));
  const Int Cached = C.machine(MachineFact::Cache2) / 4 / PerRow;
  return clamp(least(Cached, Balanced),
               most((One - PerRow) * BandToHalo / PerRow, 1), Count);
}

Values Bands::build(Code &C, Nest &Analysis, Op &Root) {
  Op &Consumer = *Stages.back().Loop;
  C.B.Loc = Consumer.Loc;
  for (const BandStage &Stage : Stages)
    if (!isFill(*Stage.Loop))
      Log.fused(*Stage.Loop, Consumer);
  for (const Value *Array : Temporaries)
    Log.reordered(Consumer, quoted(Array->Name, "a local array") +
                                " is computed one band at a time");

  Rebuilder Outside(C, Root);
  Values Initial;
  for (Value *V : initialValues(Consumer))
    Initial.push_back(Outside(V));
  const Int Count = most(C(Consumer.operand(0)), 0);
  const int64_t Asked =
      sizeAskedOf(Analysis.F, Consumer.Loc, RequestKind::Bands);
  const Int Height = Asked ? C(Asked) : buildHeight(C, Analysis, Root);
  const auto Band = [&](Int Number, llvm::ArrayRef<Value *> Carried) {
    const Int Top = Number * Height;
    Extents Touched;
    const std::vector<Range> Runs =
        findIterations(C, Analysis, {Top, least(Top + Height, Count)}, Touched);
    Rebuilder Copy(C, Root);
    for (const auto &[Array, Bytes] : Touched) {
      const Op &Whole = *Array->definition();
      const Int Size =
          Whole.operands().empty() ? C(Whole.Attrs.Size) : C(Whole.operand(0));
      // Vectors stay as aligned as they were.
      const Int Low = clamp(Bytes.Low, 0, Size) & -64;
      Value *Part = C.allocate(clamp(Bytes.High, Low, Size) - Low, Array->Name);
      Copy.Map.set(Array, C.B.offset(Part, 0 - Low));
    }
    Op *Copied = nullptr;
    for (auto [Stage, Run] : llvm::zip(Stages, Runs))
      Copied = Copy.copyRun(*Stage.Loop, Run.Low, Run.High - Run.Low,
                            Carried.take_front(Stage.Loop->numResults()));
    return Copied->results();
  };
  Outside.Map.set(
      Consumer.results(),
      C.loop(Code::Coarse, divideUp(Count, Height), Initial, Band)->results());
  Values Results;
  for (Value *V : backEdge(Root).operands())
    Results.push_back(Outside(V));
  return Results;
}

} // namespace

MethodPtr asBands(const LoopRun &Run, Report &Log) {
  Values Temporaries = temporariesOf(Run);
  const auto FillsOnlyThose = [&](Op *Loop) {
    return llvm::all_of(collect(*Loop, OpKind::Store), [&](const Op *Store) {
      Value *Base = baseOf(addressOf(*Store));
      return Loop->defines(Base) || llvm::is_contained(Temporaries, Base);
    });
  };
  const auto Contracts = [](Op *Loop) {
    return !findAccumulations(*Loop).empty();
  };
  if (Temporaries.empty() ||
      !llvm::all_of(llvm::drop_end(Run), FillsOnlyThose) ||
      llvm::any_of(Run, Contracts))
    return nullptr;
  return std::make_unique<Bands>(std::move(Temporaries), Log);
}

} // namespace cuke::passes
