#include "Toy.h"
#include "passes/analysis/Effects.h"
#include <cmath>

using namespace cuke::passes;

/// The exponent is limited so that even a float holds the reciprocal.
static bool hasExactReciprocal(const Value &Divisor) {
  const std::optional<double> Number = Divisor.asFloat();
  int Exponent = 0;
  return Number && std::fabs(std::frexp(*Number, &Exponent)) == 0.5 &&
         std::abs(Exponent) < 126;
}

void toy::multiplyByReciprocals(Function &F, Report &Log) {
  for (Op *Division : collect(F.body(), OpKind::Div)) {
    const Value &Divisor = *Division->operand(1);
    if (!hasExactReciprocal(Divisor))
      continue;
    if (const Op *Loop = Division->parentOp(); Loop && Loop->isLoop())
      Log.reordered(*Loop, "a division became a product");
    Value *Reciprocal = F.floating(Divisor.type(), 1 / *Divisor.asFloat());
    Division->replaceWith(
        Builder(F, Division).mul(Division->operand(0), Reciprocal));
  }
}
