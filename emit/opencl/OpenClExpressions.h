#ifndef CUKE_EMIT_OPENCL_OPENCLEXPRESSIONS_H
#define CUKE_EMIT_OPENCL_OPENCLEXPRESSIONS_H

#include "emit/gpu/KernelExpressions.h"

namespace cuke::emit {

/// A `ptr` is a number, since OpenCL C 1.2 has no pointer that may lead into
/// any address space. Only arrays that are used directly have pointer types.
class OpenClExpressions : public KernelExpressions {
public:
  explicit OpenClExpressions(ir::Op &Launch);

  std::string typeName(ir::Type Ty) const override;
  std::string spell(const ir::Op &O) override;
  std::string blank() const override { return "0"; }

  /// As `typeName`, for memory, in which a bool has no fixed size.
  std::string storedType(ir::Type Ty) const;
  /// The qualifiers of a pointer to the memory of \p Base.
  std::string spaceOf(ir::Value *Base) const;
  /// A name for the pointer to, or the array of, the elements at \p Base.
  std::string declareArray(const ir::Value *Base);
  /// The value of type \p Ty in the low bits of the u64 \p Word.
  std::string fromWord(ir::Type Ty, const std::string &Word) const;

private:
  std::string constant(const ir::Value &V) const override;
  std::string cast(ir::Type To, const std::string &Text) const override;
  std::string bitcast(ir::Type To, const std::string &Text) const override;
  std::string wrapping(const ir::Op &O, llvm::StringRef Symbol) override;
  std::string longSuffix() const override { return "l"; }
  std::string zero(ir::Type) const override { return "0"; }
  std::string unmaskedAccess(const ir::Op &Access) override;

  std::string indexOrOffset(const ir::Value *Index);
  std::string startOf(ir::Value *Base);
  std::string pointerTo(const ir::Op &Access, const std::string &Element);
  std::string place(const ir::Op &Access);
  std::string atomicUpdate(const ir::Op &Update);
  std::string warpOperation(const ir::Op &O);
  std::string mathCall(const ir::Op &Call);
  std::string asWord(const ir::Value *V);

  // In OpenClVectors.cpp.
  std::optional<std::string> vectorForm(const ir::Op &O);

  llvm::DenseMap<const ir::Value *, std::string> ArrayNames;
  /// Whether blocks pass each other data through memory that is not atomic.
  bool BlocksTalk;
};

/// OpenCL's own name for \p Ty. A vector of bool is a mask of 0 and -1.
std::string builtinName(ir::Type Ty);

} // namespace cuke::emit

#endif
