#include "passes/methods/Method.h"

#include "passes/raise/Materialize.h"

namespace cuke::passes {

Int evaluate(Code &C, const Nest &Analysis, const Polynomial &P) {
  return C(Materializer(Analysis.Table, C.B, /*Checked=*/false).build(P));
}

} // namespace cuke::passes
