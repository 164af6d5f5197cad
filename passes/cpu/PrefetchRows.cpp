#include "passes/cpu/PrefetchRows.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/cpu/Prefetch.h"
#include "passes/raise/Materialize.h"

namespace cuke::passes {

/// In elements: how far ahead to fetch, and how much for each row.
static constexpr int64_t Distance = 192, Length = 24;

static void prefetchFor(Function &F, Op &Loop) {
  Atoms Table;
  IndexForms Forms(Table);
  const Polynomial Index = Table.leaf(Loop.block().argument(0));
  for (const Op &Load : Loop.block()) {
    if (!Load.is(OpKind::Load))
      continue;
    Value *Base = baseOf(addressOf(Load));
    const auto [Stride, Start] = Forms.offsetOf(addressOf(Load)).divide(Index);
    const int64_t Size = accessedType(Load).bytes();
    // A start that is the same for all rows is in the cache already.
    if (Stride != Size || Loop.defines(Base) || !Start.isValid() ||
        Table.varies(Start, Loop) || !Table.varies(Start, *Loop.parentOp()))
      continue;
    Builder B(F, &Loop);
    Value *Row =
        Materializer(Table, B, /*Checked=*/false).buildAddress(Base, Start);
    prefetchLines(B, Row, B.i64(Distance * Size), Length * Size);
  }
}

void prefetchRows(Function &F) {
  const auto IsRow = [](const Op &O) { return O.isLoop() && isRagged(O); };
  for (Op *Loop : collect(F.body(), IsRow))
    prefetchFor(F, *Loop);
}

} // namespace cuke::passes
