// A level is one stage of one step. If no dependence reaches further than a
// fixed number of positions, then a strip that shrinks by that much at each
// level needs nothing from its neighbours. The gaps are filled afterwards:
//
//   level ^  \    /\    /\    /      phase 0: the strips
//         |   \  /  \  /  \  /       phase 1: the wedges between them
//
// Within a strip a slanted front moves along, so that few rows are in use.
#include "passes/methods/Method.h"
#include "passes/methods/SwappedFields.h"
#include "passes/methods/Swaps.h"
#include "passes/methods/Turns.h"
#include "passes/requests/Requests.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace cuke::passes {
namespace {

constexpr int64_t Reaches[] = {0, 1, 2, 3, 4, 8};
constexpr size_t MaxStages = 16;
/// More steps in a round save no more traffic, and slant the front further.
constexpr int64_t MaxSlantedSteps = 128;
/// With room for fewer strips, steps of this many grains go a sweep at a time.
/// The number of threads has no say, since it must not change a result.
constexpr int64_t MinStrips = 8, GrainsInLargeStep = 32;

struct Stage {
  Op *Work;
  AccessList Accesses;
  /// The loop's index. Other stages, such as a boundary's, stay at one place.
  Polynomial Position;
  bool IsSweep = false;
};

class TimeTiles : public Method {
public:
  void prepare(Function &F, Op &Root) override {
    carryTurns(F, Root);
    Swapped.carry(F, Root);
    unrollSwaps(F, Root);
  }
  bool plan(Nest &Analysis, Op &Root) override;
  Values build(Code &C, Nest &Analysis, Op &Root) override;
  std::string describe() const override {
    return Reach ? "a stencil, tiled in time"
                 : "strips of the loops within, each for all its iterations";
  }
  bool mayGiveUp() const override { return MayBeNarrow; }

private:
  bool findStages(Nest &Analysis, Op &Root);
  bool staysWithinReach(Nest &Analysis, const Op &Root, const Stage &A,
                        const Stage &B) const;
  bool placeStages(Nest &Analysis, const Op &Root);
  Int bytesPerPosition(Code &C, Nest &Analysis) const;
  void buildLevels(Code &C, const Nest &Analysis, Op &Root, Int Step,
                   Int FirstLevel,
                   llvm::function_ref<std::pair<Int, Int>(Int Slant)> Window);

  SwappedFields Swapped;
  std::vector<Stage> Stages;
  /// Bounds on the sweeps' lengths.
  llvm::SmallVector<Polynomial> Lengths;
  int64_t Reach = 0;
  /// Whether a sweep may be of a few long rows, and no schedule insists.
  bool MayBeNarrow = false;
};

bool TimeTiles::findStages(Nest &Analysis, Op &Root) {
  const AccessList All = Analysis.accessesIn(Root);
  // Those that the nest may overwrite, since the last stage.
  llvm::SmallVector<Op *> FreshLoads;
  llvm::DenseSet<const Op *> StaleLoads;
  for (Op &O : Root.block()) {
    if (O.is(OpKind::Alloca) || (O.isLoop() && O.numResults()))
      return false;
    if (!hasSideEffects(O)) {
      if (!neverMeet(Analysis, Analysis.accessesIn(O), All, Root))
        FreshLoads.push_back(&O);
      continue;
    }
    Stage Next{&O, Analysis.accessesIn(O)};
    Next.IsSweep = O.isLoop() && depthOf(O) + 1 == depthOf(Root);
    // A stage computes its inputs anew, at its own time and place.
    for (Op *Input : sliceOf(inputsOf(O), Root)) {
      const bool IsFresh = llvm::is_contained(FreshLoads, Input);
      if (hasSideEffects(*Input) || StaleLoads.contains(Input) ||
          (IsFresh && Next.IsSweep))
        return false;
      if (IsFresh)
        Next.Accesses.append(Analysis.accessesIn(*Input));
    }
    StaleLoads.insert(FreshLoads.begin(), FreshLoads.end());
    FreshLoads.clear();
    if (Next.IsSweep) {
      const std::optional<Polynomial> Length = mostIterations(Analysis, O);
      if (!Length || !isParallel(Analysis, O))
        return false;
      Lengths.push_back(*Length);
      Next.Position = positionIn(Analysis, O);
    }
    Stages.push_back(Next);
  }
  return !Lengths.empty() && Stages.size() <= MaxStages;
}

bool TimeTiles::staysWithinReach(Nest &Analysis, const Op &Root, const Stage &A,
                                 const Stage &B) const {
  // The guard sees to this for a stage at the far end.
  const Row InRange = ahead(0, -B.Position, 0);
  const auto NeverMeet = [&](const Row &TooFar) {
    return neverMeet(Analysis, A.Accesses, B.Accesses, Root, {TooFar, InRange});
  };
  return NeverMeet(ahead(A.Position, B.Position, Reach + 1)) &&
         (&A == &B || NeverMeet(behind(A.Position, B.Position, Reach + 1)));
}

bool TimeTiles::placeStages(Nest &Analysis, const Op &Root) {
  llvm::SmallVector<const Stage *> Placed;
  const auto Fits = [&](const Stage &New) {
    return llvm::all_of(Placed, [&](const Stage *Old) {
      return staysWithinReach(Analysis, Root, *Old, New);
    });
  };
  for (const Stage &Sweep : Stages)
    if (Sweep.IsSweep && !Fits(*Placed.emplace_back(&Sweep)))
      return false;
  for (Stage &Edge : Stages) {
    if (Edge.IsSweep)
      continue;
    Edge.Position = 0;
    if (!Fits(Edge)) {
      Edge.Position = Lengths.front() - 1;
      if (!Fits(Edge))
        return false;
      Analysis.Required.Clauses.push_back({Edge.Position});
    }
    Placed.push_back(&Edge);
  }
  return true;
}

bool TimeTiles::plan(Nest &Analysis, Op &Root) {
  if (Root.numResults() || holds(Root, OpKind::Fail) ||
      !Swapped.keepApart(Analysis) || !findStages(Analysis, Root))
    return false;
  MayBeNarrow = depthOf(Root) > 2 &&
                !sizeAskedOf(Analysis.F, Root.Loc, RequestKind::TimeTile);
  const Requirements Before = Analysis.Required;
  return llvm::any_of(Reaches, [&](int64_t Tried) {
    Reach = Tried;
    Analysis.Required = Before;
    return placeStages(Analysis, Root);
  });
}

Int TimeTiles::bytesPerPosition(Code &C, Nest &Analysis) const {
  llvm::MapVector<Value *, Polynomial> Strides;
  for (const Stage &Each : Stages)
    for (const Access *Of : Each.Accesses) {
      if (!Each.IsSweep)
        continue;
      const Polynomial Stride =
          Of->At.Bytes.Offset.coefficientOf(Each.Position.atoms().front());
      if (Stride != 0 && !Analysis.Table.varies(Stride, Analysis.Scope))
        Strides.insert({Of->At.Base, Stride});
    }
  Int Bytes = C(0);
  for (const auto &[Base, Stride] : Strides) {
    const Int Signed = evaluate(C, Analysis, Stride);
    Bytes = Bytes + most(Signed, 0 - Signed);
  }
  return clamp(Bytes, 1, INT32_MAX);
}

void TimeTiles::buildLevels(
    Code &C, const Nest &Analysis, Op &Root, Int Step, Int FirstLevel,
    llvm::function_ref<std::pair<Int, Int>(Int)> Window) {
  for (auto [Number, Numbered] : llvm::enumerate(Stages)) {
    const Stage &Each = Numbered;
    const auto [From, To] = Window((FirstLevel + Number) * Reach);
    Rebuilder Copy(C, Root);
    Copy.Map.set(indexOf(Root), Step);
    if (Each.IsSweep) {
      const Int Count = least(To, Copy(Each.Work->operand(0))) - From;
      // Where a window ends depends on the threads and the caches.
      Copy.copyRun(*Each.Work, From, Count, {})->Attrs.Exact = true;
      continue;
    }
    const Int At = evaluate(C, Analysis, Each.Position);
    C.when((From <= At) & (At < To), [&] { Copy.copy(*Each.Work); });
  }
}

Values TimeTiles::build(Code &C, Nest &Analysis, Op &Root) {
  Int Length = C(1), Work = C(0);
  for (const Polynomial &Own : Lengths)
    Length = most(Length, evaluate(C, Analysis, Own));
  for (const Stage &Each : Stages)
    if (Each.IsSweep)
      Work = Work + C.workOf(*Each.Work, Root);
  const Int Steps = most(C(Root.operand(0)), 0);
  const Int Threads = C.machine(MachineFact::Threads);
  const Int Bytes = bytesPerPosition(C, Analysis);
  const Int Block = most(C.roomForTiles(MachineFact::Cache1) / 2 / Bytes, 1);

  const auto StepSlant = static_cast<int64_t>(Stages.size()) * Reach;
  if (MayBeNarrow)
    C.B.abandonIf(
        (Length < std::max<int64_t>(2 * StepSlant, 1) * MinStrips) &
        (C.machine(MachineFact::Grain) * GrainsInLargeStep / Length < Work));
  Int Round = most(Steps, 1), MostStrips = Length;
  if (const int64_t Asked =
          sizeAskedOf(Analysis.F, Root.Loc, RequestKind::TimeTile)) {
    Round = least(Round, Asked);
  } else if (Reach) {
    const auto StepsIn = [&](MachineFact Cache) {
      return C.roomForTiles(Cache) / 2 / Bytes / StepSlant;
    };
    const Int Cached = most(StepsIn(MachineFact::Cache2),
                            least(StepsIn(MachineFact::Cache3), 4));
    const Int Narrow = Length / (Threads * (2 * StepSlant));
    Round = evenPiece(Round, clamp(least(Cached, Narrow), 1, MaxSlantedSteps));
  }
  if (Reach)
    MostStrips = Length / (Round * (2 * StepSlant));
  // Vectors do several positions at once.
  const Int Worth =
      Length / most(C.machine(MachineFact::Grain) * 4 / Work / Round, 1);
  const Int Strips = clamp(least(Worth, MostStrips), 1, Threads);
  const Int Width = Length / Strips;

  C.pieces(Code::Serial, Steps, Round, [&](Int FirstStep, Int Count) {
    const Int Overhang = Count * StepSlant;
    C.loop(
        Code::Serial, C(Reach ? 1 : 0) * least(Strips - 1, 1) + 1,
        [&](Int Phase) {
          C.loop(Code::Coarse, Strips - Phase, [&](Int Strip) {
            const Int IsWedge = 0 < Phase, IsLast = equal(Strip, Strips - 1);
            const Int Low = (Strip + Phase) * Width;
            const Int High = C.select(IsLast, Length, (Strip + 1) * Width);
            const Int LowSlope = C.select(IsWedge, -1, least(Strip, 1));
            const Int HighSlope = C.select(IsWedge, 1, C.select(IsLast, 0, -1));
            C.advance(Low, High + Overhang * (HighSlope + 1), [&](Int Front) {
              const auto Window = [&](Int Slant) {
                return std::pair(
                    most(Low + Slant * LowSlope, Front - Slant),
                    least(High + Slant * HighSlope, Front + Block - Slant));
              };
              C.loop(Code::Serial, Count, [&](Int Step) {
                buildLevels(C, Analysis, Root, FirstStep + Step,
                            Step * Stages.size(), Window);
              });
              return Front + Block;
            });
          });
        });
  });
  Swapped.writeBack(C);
  return {};
}

} // namespace

MethodPtr asTimeTiles(Function &, Op &Loop) {
  if (!Loop.isCounted() || !containsLoop(Loop.block()) || !onlyTakesTurns(Loop))
    return nullptr;
  return std::make_unique<TimeTiles>();
}

} // namespace cuke::passes
