#ifndef CUKE_EMIT_GPU_KERNELEXPRESSIONS_H
#define CUKE_EMIT_GPU_KERNELEXPRESSIONS_H

#include "emit/Expressions.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace cuke::emit {

/// Spells what is in one `launch` as a person would write it, as far as the
/// languages of GPUs agree.
class KernelExpressions : public Expressions {
public:
  explicit KernelExpressions(const ir::Op &Launch)
      : Expressions(0, NoDeclarations), Launch(Launch) {}

  std::string typeName(ir::Type Ty) const override;
  std::string spell(const ir::Op &O) override;
  bool goesInLine(const ir::Op &O) const override;

  /// The type of the elements of \p Array, if it is only ever subscripted, and
  /// with that type. The caller must then declare it so.
  std::optional<ir::Type> adoptElementType(const ir::Value *Array);
  /// A name for the index of the counted \p Loop.
  std::string declareIndex(const ir::Op &Loop);

protected:
  /// A load, store, update or atomic.
  virtual std::string unmaskedAccess(const ir::Op &Access) = 0;
  virtual std::string zero(ir::Type Ty) const = 0;
  bool isTyped(const ir::Value *Array) const {
    return TypedArrays.contains(Array);
  }

  const ir::Op &Launch;

private:
  std::string uniqueName(const std::string &Stem) override;
  std::string infix(const ir::Op &O, llvm::StringRef Symbol);

  std::set<std::string> NoDeclarations;
  llvm::DenseSet<const ir::Value *> TypedArrays;
  llvm::StringSet<> Taken;
  unsigned Unnamed = 0;
};

/// The index of \p Access in an array of its own type, if it has one.
const ir::Value *subscriptOf(const ir::Op &Access);

} // namespace cuke::emit

#endif
