#ifndef CUKE_PASSES_RAISE_MATERIALIZE_H
#define CUKE_PASSES_RAISE_MATERIALIZE_H

#include "passes/analysis/Conflicts.h"

namespace cuke::passes {

/// Builds the code that evaluates polynomials, in i64.
class Materializer {
public:
  /// If \p Checked, it also notes any overflow; otherwise it wraps.
  Materializer(const Atoms &Table, Builder B, bool Checked)
      : Table(Table), B(B), Checked(Checked) {}

  /// Terms are added from the outermost loop in, so that sums can be hoisted.
  Value *build(const Polynomial &P) { return sum(P).Result; }
  Value *build(const Clause &Ways);
  /// The constant goes last, so that neighbouring addresses share the rest.
  Value *buildAddress(Value *Base, const Polynomial &Offset);
  /// Whether all that was built so far is right.
  Value *noOverflow();

private:
  struct Number {
    Value *Result;
    Interval Range;
  };
  Number sum(const Polynomial &P);
  Number atom(Atom A);
  Number constant(int64_t Value) { return {B.i64(Value), {Value, Value}}; }
  Number combine(OpKind Kind, Number Left, Number Right);

  const Atoms &Table;
  Builder B;
  bool Checked;
  llvm::DenseMap<Atom, Number> Built;
  Values Overflows;
};

/// The i64 bytes from the base of \p Pointer to \p Pointer, step by step.
Value *buildOffsetFromBase(Builder &B, Value *Pointer);

} // namespace cuke::passes

#endif
