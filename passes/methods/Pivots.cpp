#include "passes/methods/Method.h"

namespace cuke::passes {
namespace {

/// The iteration of \p Loop at which \p Write reaches the place that \p Read
/// has in all of them.
std::optional<Polynomial> pivotOf(Nest &Analysis, const Op &Loop,
                                  const Access &Write, const Access &Read) {
  const Polynomial Index = positionIn(Analysis, Loop);
  const Atom Own = Index.atoms().front();
  const Polynomial Stride = Write.At.Bytes.Offset.coefficientOf(Own);
  if (!Write.writes() || Read.writes() || Write.At.Base != Read.At.Base ||
      Stride == 0 || Read.At.Bytes.Offset.mentions(Own))
    return std::nullopt;
  const Polynomial Pivot =
      (Read.At.Bytes.Offset - Write.At.Bytes.Offset + Index * Stride)
          .divide(Stride)
          .first;
  return Pivot.isValid() && !Analysis.Table.varies(Pivot, Loop)
             ? std::optional(Pivot)
             : std::nullopt;
}

std::optional<Polynomial> findPivot(Nest &Analysis, const Op &Loop) {
  const AccessList All = Analysis.accessesIn(Loop);
  const Polynomial Index = positionIn(Analysis, Loop);
  if (!Loop.is(OpKind::For) || Loop.numResults())
    return std::nullopt;
  for (const Access *Write : All)
    for (const Access *Read : All)
      if (const auto Pivot = pivotOf(Analysis, Loop, *Write, *Read);
          Pivot &&
          neverMeet(Analysis, All, All, Loop,
                    {ahead(Index, Index), behind(Index, *Pivot)}) &&
          neverMeet(Analysis, All, All, Loop,
                    {ahead(Index, Index), behind(*Pivot, Index)}))
        return Pivot;
  return std::nullopt;
}

class Pivots : public Method {
public:
  bool plan(Nest &Analysis, Op &Root) override {
    for (Op *Loop : collect(Root, [](const Op &O) { return O.isLoop(); }))
      if (const auto Pivot = findPivot(Analysis, *Loop))
        Splits.emplace_back(Loop, *Pivot);
      else if (Loop == &Root)
        return false;
    return true;
  }

  Values build(Code &, Nest &Analysis, Op &Root) override {
    for (const auto &[Loop, Pivot] : llvm::reverse(Splits)) {
      if (Loop->Attrs.Independent)
        continue;
      split(Analysis, *Loop, Pivot);
      if (Loop != &Root)
        Loop->erase();
    }
    return {};
  }

  bool keepsBodyWhole() const override { return true; }
  std::string describe() const override {
    return "a map, in parts before and after the place that all of it reads";
  }

private:
  static void split(const Nest &Analysis, Op &Loop, const Polynomial &Pivot) {
    Code C(Builder(Analysis.F, &Loop));
    const Int Count = most(C(Loop.operand(0)), 0);
    const Int At = evaluate(C, Analysis, Pivot);
    // A `while`, so that it is not unrolled.
    C.advance(C(0), Count, [&](Int First) {
      const Int End = least(
          C.select(First < At, At, C.select(At < First, Count, At + 1)), Count);
      Rebuilder(C, Loop)
          .copyRun(Loop, First, End - First, {})
          ->Attrs.Independent = true;
      return End;
    });
  }

  std::vector<std::pair<Op *, Polynomial>> Splits;
};

} // namespace

MethodPtr asPivots(Function &, Op &Loop) {
  return Loop.numResults() ? nullptr : std::make_unique<Pivots>();
}

} // namespace cuke::passes
