#ifndef CUKE_IR_BUILDER_H
#define CUKE_IR_BUILDER_H

#include "ir/IR.h"
#include "llvm/ADT/DenseMap.h"

namespace cuke::ir {

/// Maps values to their copies. A value without an entry stands for itself.
class ValueMap {
public:
  Value *operator[](Value *V) const;
  Values operator[](llvm::ArrayRef<Value *> Originals) const;
  void set(const Value *From, Value *To) { Map[From] = To; }
  void set(llvm::ArrayRef<Value *> From, llvm::ArrayRef<Value *> To);

private:
  llvm::DenseMap<const Value *, Value *> Map;
};

/// Makes operations at one place. It folds nothing, and is cheap to copy.
class Builder {
public:
  /// Appends to \p Into.
  Builder(Function &F, Block &Into, Location Loc = {})
      : Loc(Loc), F(&F), Into(&Into) {}
  /// Inserts before \p Before, at its location.
  Builder(Function &F, Op *Before)
      : Loc(Before->Loc), F(&F), Into(Before->parent()), Before(Before) {}

  Location Loc;

  Function &function() const { return *F; }
  Block &block() const { return *Into; }
  /// A builder that appends to \p Other, at this one's location.
  Builder within(Block &Other) const { return {*F, Other, Loc}; }

  Op *create(OpKind Kind, llvm::ArrayRef<Value *> Operands,
             llvm::ArrayRef<Type> Results = {});
  Value *value(OpKind Kind, llvm::ArrayRef<Value *> Operands, Type Result) {
    return create(Kind, Operands, Result)->result();
  }

  Value *i64(int64_t Number) { return F->integer(Scalar::I64, Number); }
  /// \p Number in any arithmetic type, splatted if that is a vector.
  Value *constant(Type Ty, int64_t Number);

  /// Arithmetic or a comparison.
  Value *binary(OpKind Kind, Value *A, Value *B);
  Value *add(Value *A, Value *B) { return binary(OpKind::Add, A, B); }
  Value *sub(Value *A, Value *B) { return binary(OpKind::Sub, A, B); }
  Value *mul(Value *A, Value *B) { return binary(OpKind::Mul, A, B); }
  Value *lt(Value *A, Value *B) { return binary(OpKind::Lt, A, B); }
  Value *le(Value *A, Value *B) { return binary(OpKind::Le, A, B); }
  Value *eq(Value *A, Value *B) { return binary(OpKind::Eq, A, B); }
  Value *both(Value *A, Value *B) { return binary(OpKind::And, A, B); }
  Value *either(Value *A, Value *B) { return binary(OpKind::Or, A, B); }
  Value *negation(Value *A) { return value(OpKind::Not, A, A->type()); }
  Value *select(Value *Condition, Value *A, Value *B);
  /// \p V itself if it has the type already.
  Value *cast(Value *V, Type To, bool Exact = false);
  Value *math(MathFn Callee, llvm::ArrayRef<Value *> Operands);
  Value *splat(Value *V, unsigned Lanes);
  Value *lane(Value *Vector, unsigned Index);
  Value *shuffle(Value *A, Value *B, llvm::ArrayRef<int64_t> Lanes);

  Value *offset(Value *Pointer, Value *Bytes);
  Value *allocate(uint64_t Size, llvm::StringRef Name = "");
  Value *load(Type Ty, Value *Pointer, Value *Mask = nullptr);
  Op *store(Value *V, Value *Pointer, Value *Mask = nullptr);

  Op *yield(llvm::ArrayRef<Value *> Operands = {});
  /// Fills a block, and returns what it is to yield.
  using Branch = llvm::function_ref<Values(Builder &)>;
  /// Without \p Else, the other branch is empty.
  Op *ifElse(Value *Condition, Branch Then, Branch Else = nullptr);
  void abandonIf(Value *Condition);
  using LoopBody = llvm::function_ref<Values(Builder &, Value *Index,
                                             llvm::ArrayRef<Value *> Carried)>;
  Op *forLoop(Value *Count, llvm::ArrayRef<Value *> Initial, LoopBody Body);

  /// Copies \p Original with its blocks, and adds its values to \p Map.
  Op *clone(const Op &Original, ValueMap &Map);
  /// Copies all of \p Original but the yield, and returns what that yields.
  /// \p Map must cover the block's arguments.
  Values cloneBody(const Block &Original, ValueMap &Map);

private:
  Function *F;
  Block *Into;
  Op *Before = nullptr;
};

llvm::SmallVector<Type, 4> typesOf(llvm::ArrayRef<Value *> List);

} // namespace cuke::ir

#endif
