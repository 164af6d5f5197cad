#ifndef CUKE_EMIT_CUDA_CUDAEXPRESSIONS_H
#define CUKE_EMIT_CUDA_CUDAEXPRESSIONS_H

#include "emit/gpu/KernelExpressions.h"

namespace cuke::emit {

class CudaExpressions : public KernelExpressions {
public:
  using KernelExpressions::KernelExpressions;

  std::string spell(const ir::Op &O) override;

private:
  std::string unmaskedAccess(const ir::Op &Access) override;
  std::string zero(ir::Type Ty) const override;
  std::string element(const ir::Op &Access);
  std::string address(const ir::Op &Access);
  std::string warpOperation(const ir::Op &O);
  std::string atomicUpdate(const ir::Op &Update);
  std::string mathCall(const ir::Op &Call);
};

} // namespace cuke::emit

#endif
