#ifndef CUKE_PASSES_CPU_WIDEN_H
#define CUKE_PASSES_CPU_WIDEN_H

#include "passes/Report.h"
#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Several consecutive iterations, run in step: `Parts` vectors of `Lanes`
/// each.
struct VectorShape {
  unsigned Lanes = 1, Parts = 1;
  unsigned iterations() const { return Lanes * Parts; }
};

/// A value of a loop's body, in all the iterations that run in step.
struct Widened {
  /// If the value is the same in all, or grows evenly: its first.
  Value *First = nullptr;
  /// What it grows by; null if it does not. For a pointer, i64 bytes.
  Value *Stride = nullptr;
  /// Otherwise a vector for each part. None for pointers.
  Values Parts;

  bool isUniform() const { return First && !Stride; }
};

/// Rewrites the body of a `generate` or `reduce` to run many iterations at
/// once. Inner loops stay loops, and a branch on data becomes a mask. Nothing
/// is read or written for a lane that is masked off.
class Widener {
public:
  /// \p Active has the lanes that run, if not all do.
  Widener(Builder B, VectorShape Shape, Values Active = {})
      : B(B), Shape(Shape), Active(std::move(Active)) {}

  /// Builds the iterations from \p First. \p Carried and the result have the
  /// parts of each carried value.
  std::vector<Values> run(const Op &Loop, Value *First,
                          llvm::ArrayRef<Values> Carried);

  /// Set for a target without the CPU back end's vector helpers.
  bool Portable = false;
  /// Set if the body cannot be widened; what was built is then meaningless.
  std::optional<Obstacle> Failure;

  /// `First`, `First + Stride`, ... as integer vectors.
  static Values ramp(Builder &B, VectorShape Shape, Value *First,
                     Value *Stride);

private:
  Widened operator[](Value *V) const;
  Values partsOf(Value *V);
  Values flatPartsOf(llvm::ArrayRef<Value *> List);
  Values undefinedParts(llvm::ArrayRef<Value *> Models, Builder &Into) const;
  void requireVectorsOf(Type Ty);
  void bindParts(llvm::ArrayRef<Value *> Originals,
                 llvm::ArrayRef<Value *> Flat);
  Value *anyOf(const Values &Truths);
  void fail(llvm::StringRef Reason, llvm::StringRef Remedy = "");

  Values widenBlock(const Block &Body, Builder &Into);
  void widen(const Op &O);
  void copyUniform(const Op &O);
  bool widenLinear(const Op &O);
  Value *widenPart(const Op &O, Values Operands, unsigned Part);
  void widenIf(const Op &If);
  void widenInnerLoop(const Op &Loop);
  void widenWhile(const Op &Loop);

  // In WidenCalls.cpp.
  Value *widenMath(const Op &O, Values Operands, Value *Mask);

  // In WidenAccess.cpp.
  void widenAccess(const Op &Access);
  bool accessAwayFromBorders(const Op &Access);
  Values buildAccess(const Op &Access, const Values &Masks);
  Value *accessEvenly(const Op &Access, Value *Start, Value *Stride,
                      Value *Stored, Value *Mask);
  Value *accessLikelyInARow(const Op &Access, Value *Start, Value *Stride,
                            Value *Stored, Value *Mask);
  Value *accessByIndex(const Op &Access, Value *Base, Value *Index,
                       int64_t Scale, Value *Stored, Value *Mask);
  Value *loadInterleaved(Type Ty, Value *Start, int64_t Step);

  Builder B;
  VectorShape Shape;
  llvm::DenseMap<const Value *, Widened> Known;
  /// The lanes that run, of which there is always one; empty for all.
  Values Active;
  bool InRareCase = false;
};

} // namespace cuke::passes

#endif
