#include "passes/methods/Method.h"

namespace cuke::passes {
namespace {

constexpr int64_t MaxSkew = 2;
/// The first and last waves have few tiles, so there are several for a thread.
constexpr int64_t TilesPerThread = 6;

class Wavefront : public Method {
public:
  bool plan(Nest &Analysis, Op &Root) override;
  Values build(Code &C, Nest &Analysis, Op &Root) override;
  std::string describe() const override { return "a wavefront of tiles"; }

private:
  Op *Inner = nullptr;
  Polynomial Length;
  /// How far each row is shifted so that no dependence points back along it.
  int64_t Skew = 0;
};

bool Wavefront::plan(Nest &Analysis, Op &Root) {
  Inner = perfectlyNested(Root);
  if (!Inner || Root.numResults() || Inner->numResults() ||
      holds(Root, OpKind::Fail))
    return false;
  const AccessList Within = Analysis.accessesIn(*Inner);
  AccessList Between = Analysis.accessesIn(Root);
  llvm::erase_if(Between,
                 [&](const Access *Of) { return Inner->contains(Of->Source); });
  const std::optional<Polynomial> Most = mostIterations(Analysis, *Inner);
  if (!Most || isParallel(Analysis, *Inner) ||
      !neverMeet(Analysis, Between, Within, Root))
    return false;
  Length = *Most;
  const Polynomial I = positionIn(Analysis, Root),
                   J = positionIn(Analysis, *Inner);
  for (Skew = 0; Skew <= MaxSkew; ++Skew)
    if (neverMeet(Analysis, Within, Within, Root,
                  {ahead(I, I), behind(J + I * Skew, J + I * Skew)}))
      return true;
  return false;
}

Values Wavefront::build(Code &C, Nest &Analysis, Op &Root) {
  const Int Rows = most(C(Root.operand(0)), 1);
  const Int Columns = most(evaluate(C, Analysis, Length), 1);
  const Int Threads = C.machine(MachineFact::Threads);
  const Int PointsPerTile =
      most(C.machine(MachineFact::Grain) / C.workOf(*Inner, Root), 1);
  const Int Extent = Columns + (Rows - 1) * Skew;
  const Int Across = Threads * TilesPerThread;
  const Int IsWorthIt = (1 < Threads) & (PointsPerTile * 8 / Rows < Columns);
  const Int Width = C.select(IsWorthIt, divideUp(Columns, Across), Extent);
  const Int Height =
      C.select(IsWorthIt,
               most(divideUp(PointsPerTile, Width), Rows / (Across * 8)), Rows);
  const Int Down = divideUp(Rows, Height), Along = divideUp(Extent, Width);

  C.loop(Code::Serial, Down + Along - 1, [&](Int Wave) {
    const Int FirstBand = most(Wave - Along + 1, 0);
    C.loop(Code::Coarse, least(Wave + 1, Down) - FirstBand, [&](Int Tile) {
      const Int Band = FirstBand + Tile, Top = Band * Height;
      const Int Left = (Wave - Band) * Width;
      C.loop(
          Code::Serial, least(Height, C(Root.operand(0)) - Top), [&](Int Line) {
            Rebuilder Copy(C, Root);
            Copy.Map.set(indexOf(Root), Top + Line);
            const Int Start = Left - (Top + Line) * Skew, From = most(Start, 0);
            Copy.copyRun(*Inner, From,
                         least(Start + Width, Copy(Inner->operand(0))) - From,
                         {});
          });
    });
  });
  return {};
}

} // namespace

MethodPtr asWavefront(Function &, Op &Loop) {
  return Loop.isCounted() && perfectlyNested(Loop) && !Loop.numResults()
             ? std::make_unique<Wavefront>()
             : nullptr;
}

} // namespace cuke::passes
