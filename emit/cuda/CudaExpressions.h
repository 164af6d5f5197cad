#ifndef CUKE_EMIT_CUDA_CUDAEXPRESSIONS_H
#define CUKE_EMIT_CUDA_CUDAEXPRESSIONS_H

#include "emit/Expressions.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace cuke::emit {

/// Spells what is in one `launch` as a person would write it in CUDA.
class CudaExpressions : public Expressions {
public:
  explicit CudaExpressions(const ir::Op &Launch)
      : Expressions(0, NoDeclarations), Launch(Launch) {}

  std::string typeName(ir::Type Ty) const override;
  std::string spell(const ir::Op &O) override;
  bool goesInLine(const ir::Op &O) const override;

  /// The type of the elements of \p Array, if it is only ever subscripted, and
  /// with that type. The caller must then declare it so.
  std::optional<ir::Type> adoptElementType(const ir::Value *Array);

private:
  std::string uniqueName(const std::string &Stem) override;
  std::string element(const ir::Op &Access);
  std::string address(const ir::Op &Access);
  std::string warpOperation(const ir::Op &O);
  std::string unmaskedAccess(const ir::Op &Access);
  std::string atomicUpdate(const ir::Op &Update);
  std::string mathCall(const ir::Op &Call);
  std::string infix(const ir::Op &O, llvm::StringRef Symbol);

  std::set<std::string> NoDeclarations;
  const ir::Op &Launch;
  llvm::DenseSet<const ir::Value *> TypedArrays;
  llvm::StringSet<> Taken;
  unsigned Unnamed = 0;
};

} // namespace cuke::emit

#endif
