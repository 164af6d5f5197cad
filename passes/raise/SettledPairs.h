#ifndef CUKE_PASSES_RAISE_SETTLEDPAIRS_H
#define CUKE_PASSES_RAISE_SETTLEDPAIRS_H

#include "passes/raise/Nest.h"
#include <set>

namespace cuke::passes {

/// Spares most of the questions about a long body. Two accesses meet exactly if
/// they do when both are shifted by the same fixed amount, so one answer serves
/// `y[k * m + i]` against `y[(k + 1) * m + i]` for every constant k.
class SettledPairs {
public:
  explicit SettledPairs(const Nest &Analysis) : Analysis(Analysis) {}

  /// False if an earlier pair, which the caller has kept apart, was the same
  /// but for a shift.
  bool isNew(const Access &Write, const Access &Other);

private:
  struct Split {
    /// The same for accesses that differ only in `Shift`.
    unsigned Shape;
    Polynomial Shift;
  };
  const Split &splitOf(const Access &Of);

  const Nest &Analysis;
  std::vector<std::pair<const Access *, Polynomial>> Shapes;
  std::map<const Access *, Split> Splits;
  std::set<std::tuple<unsigned, unsigned, Polynomial::TermMap>> Seen;
};

} // namespace cuke::passes

#endif
