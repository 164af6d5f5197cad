#ifndef CUKE_PASSES_TENSOR_TEMPORARY_H
#define CUKE_PASSES_TENSOR_TEMPORARY_H

#include "passes/analysis/IndexForms.h"

namespace cuke::passes {

inline bool isTensorAlloca(const Op &O) {
  return O.is(OpKind::Alloca) && O.Attrs.Owned;
}

/// The elements of a tensor that a function makes, and how it uses them.
class Temporary {
public:
  /// An element, as a load or a store names it.
  struct Element {
    /// One for each axis.
    llvm::SmallVector<Polynomial, 4> Indices;
    /// Of the field within the element.
    int64_t Offset = 0;
  };

  /// A nest that stores each element in the iteration of its own indices.
  struct Producer {
    /// One for each of `axes()`, from the outside in.
    llvm::SmallVector<Op *, 4> Loops;
    llvm::SmallVector<Op *> Stores;

    Op &root() const { return *Loops.front(); }
  };

  explicit Temporary(Op &Alloca);

  llvm::ArrayRef<Value *> extents() const {
    return Alloca.operands().drop_front();
  }
  int64_t elementBytes() const { return Alloca.Attrs.Integers.front(); }
  /// Those whose extent is not known to be 1.
  llvm::SmallVector<unsigned, 4> axes() const;

  /// None unless the address is made of this tensor's own strides.
  std::optional<Element> elementOf(const Op &Access);
  /// \p Root as a producer, if it is one.
  std::optional<Producer> asProducer(Op &Root);
  /// Whether \p Index is that of a loop over the whole of \p Axis, or of one to
  /// which the axis is broadcast. Gives the loop.
  Op *loopOver(const Polynomial &Index, unsigned Axis);
  /// The operation beside the alloca that holds \p Inner.
  Op &outermost(Op &Inner) const;

  Op &Alloca;
  Atoms Table;
  IndexForms Forms{Table};
  /// In the order of the text.
  llvm::SmallVector<Op *> Accesses;
  /// Whatever else uses the address, but to free it.
  llvm::SmallVector<Op *> OtherUses;

private:
  void findUses(const Value *Pointer);
  bool isExtent(Value *Count, unsigned Axis);
};

/// Makes a temporary that is scoped.
Value *buildTemporary(Builder &B, llvm::ArrayRef<Value *> Extents,
                      int64_t ElementBytes);

/// The address of a field of one of its elements.
Value *buildElement(Builder &B, Value *Temporary,
                    llvm::ArrayRef<Value *> Indices, int64_t Offset);

/// Whether \p Access is to memory that \p Root allocates.
bool isLocalTo(const Op &Access, const Op &Root);

/// Whether \p Root could run again just before \p Later, or in each iteration
/// of the loops round that, and read what it read before.
bool readsSameAt(const Function &F, Op &Root, const Op &Later);

} // namespace cuke::passes

#endif
