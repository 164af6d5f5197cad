#ifndef CUKE_PASSES_ANALYSIS_INDEXFORMS_H
#define CUKE_PASSES_ANALYSIS_INDEXFORMS_H

#include "passes/analysis/Atoms.h"

namespace cuke::passes {

/// Reads integer values as polynomials. What is no polynomial is an atom.
///
/// Unsigned arithmetic and narrowing casts wrap round, so they can be seen
/// through only where the result is known to lie in the range of its type.
class IndexForms {
public:
  /// Says whether a polynomial may be taken to lie within an interval.
  using RangeOracle = llvm::function_ref<bool(const Polynomial &, Interval)>;

  explicit IndexForms(Atoms &Table, RangeOracle MayAssume = nullptr)
      : Table(Table), MayAssume(MayAssume) {}

  /// Whether what is computed in fewer than 64 bits is an atom.
  bool KeepsNarrowArithmetic = false;

  /// Equal to \p V.
  Polynomial exact(Value *V);
  /// Equal to \p V in the bits that \p V has.
  Polynomial modular(Value *V);
  /// The bytes from the base of \p Pointer to \p Pointer, modulo 2^64.
  Polynomial offsetOf(Value *Pointer);

private:
  Polynomial computeModular(Value *V);
  Polynomial undoDivisions(Polynomial P);

  Atoms &Table;
  RangeOracle MayAssume;
  llvm::DenseMap<const Value *, Polynomial> Exact, Modular;
};

} // namespace cuke::passes

#endif
