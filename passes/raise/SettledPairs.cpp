#include "passes/raise/SettledPairs.h"

#include "passes/analysis/Alias.h"

namespace cuke::passes {

const SettledPairs::Split &SettledPairs::splitOf(const Access &Of) {
  if (const auto Known = Splits.find(&Of); Known != Splits.end())
    return Known->second;
  Polynomial Shift;
  for (const auto &[Product, Coefficient] : Of.At.Bytes.Offset.terms())
    if (const Polynomial Term = Polynomial::term(Product, Coefficient);
        !Analysis.Table.varies(Term, Analysis.Scope))
      Shift = Shift + Term;
  const Polynomial Moving = Of.At.Bytes.Offset - Shift;
  const auto IsAlike = [&](const auto &Shape) {
    const Access &Model = *Shape.first;
    return Model.At.Base == Of.At.Base && Shape.second == Moving &&
           Model.At.Bytes.Size == Of.At.Bytes.Size && Model.When == Of.When;
  };
  const unsigned Shape = llvm::find_if(Shapes, IsAlike) - Shapes.begin();
  if (Shape == Shapes.size())
    Shapes.emplace_back(&Of, Moving);
  return Splits[&Of] = {Shape, Shift};
}

bool SettledPairs::isNew(const Access &Write, const Access &Other) {
  if (Write.At.Base != Other.At.Base || Analysis.Scope.defines(Write.At.Base) ||
      !Write.At.Bytes.Offset.isValid() || !Other.At.Bytes.Offset.isValid() ||
      !mayShareObject(Analysis.F, *Write.Source, *Other.Source))
    return true;
  const Split &First = splitOf(Write), &Second = splitOf(Other);
  const Polynomial Distance = First.Shift - Second.Shift;
  return !Distance.isValid() ||
         Seen.emplace(First.Shape, Second.Shape, Distance.terms()).second;
}

} // namespace cuke::passes
