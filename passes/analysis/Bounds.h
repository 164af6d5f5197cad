#ifndef CUKE_PASSES_ANALYSIS_BOUNDS_H
#define CUKE_PASSES_ANALYSIS_BOUNDS_H

#include "passes/analysis/Domain.h"

namespace cuke::passes {

/// Bounds on a polynomial over a domain, in terms of values from outside
/// `Scope`. They mean nothing if the domain turns out to be empty.
///
///   4 * (i * n + j), for i < m and j < n
///   <=  4 * (max(0, (m - 1) * n) + n - 1)
class Bounds {
public:
  Bounds(Atoms &Table, const Domain &Facts, const Op &Scope)
      : Table(Table), Facts(Facts), Scope(Scope) {}

  using Bound = std::optional<Polynomial>;
  Bound upper(const Polynomial &P);
  Bound lower(const Polynomial &P);

private:
  std::optional<Atom> innermostAtom(const Polynomial &P) const;
  Bound upperOfProduct(const Polynomial &P, const Polynomial &Coefficient);
  Bound upperByFact(const Polynomial &Fact, Atom A, int64_t Factor,
                    const Polynomial &Rest);
  Bound upperByMeaning(Value *V, int64_t Factor, const Polynomial &Rest);
  Bound upperOfArm(const Op &Select, bool Chosen, int64_t Factor,
                   const Polynomial &Rest);
  Bound limitOf(Value *V, bool Upper);
  Bound smaller(const Bound &A, const Bound &B);
  Bound larger(const Bound &A, const Bound &B);

  Atoms &Table;
  const Domain &Facts;
  const Op &Scope;
  /// Facts can lead in circles.
  unsigned StepsLeft = 2000;
};

} // namespace cuke::passes

#endif
