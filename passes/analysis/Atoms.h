#ifndef CUKE_PASSES_ANALYSIS_ATOMS_H
#define CUKE_PASSES_ANALYSIS_ATOMS_H

#include "passes/analysis/Interval.h"
#include "passes/analysis/Polynomial.h"
#include <deque>

namespace cuke::passes {

/// What the atoms of polynomials stand for. Each is a number as mathematics has
/// it: the value of an integer, bool or pointer of the IR, or a function of two
/// polynomials that exists only in a bound.
class Atoms {
public:
  enum Kind : uint8_t { Leaf, Maximum, Quotient };
  struct Meaning {
    Kind Is = Leaf;
    Value *Source = nullptr;
    Polynomial Left, Right;
    /// Of a function. They form long chains, so it is found only once.
    Interval Range;
  };

  const Meaning &operator[](Atom A) const { return Table[A]; }

  Polynomial leaf(Value *V);
  Polynomial min(const Polynomial &A, const Polynomial &B);
  Polynomial max(const Polynomial &A, const Polynomial &B);
  /// Rounds towards zero. A divisor below 1 counts as 1.
  Polynomial quotient(const Polynomial &A, const Polynomial &B);

  /// Whether a value from within \p Scope is involved.
  bool varies(Atom A, const Op &Scope) const;
  bool varies(const Polynomial &P, const Op &Scope) const;
  /// How many loops lie round the most deeply nested value involved.
  unsigned depthOf(Atom A) const;

  Interval rangeOf(Atom A) const;
  Interval rangeOf(const Polynomial &P) const;

private:
  Polynomial function(Kind Is, const Polynomial &A, const Polynomial &B);

  std::deque<Meaning> Table;
  llvm::DenseMap<const Value *, Atom> Leaves;
};

/// The value of \p P if each `usually_one` is 1, where that makes it constant.
std::optional<int64_t> likelyValueOf(const Atoms &Table, const Polynomial &P);

} // namespace cuke::passes

#endif
