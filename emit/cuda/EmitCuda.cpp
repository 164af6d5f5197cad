#include "emit/Calls.h"
#include "emit/cuda/CudaKernel.h"
#include "emit/gpu/Wrapper.h"

namespace cuke::emit {

static constexpr char CudaSupport[] =
#include "DeviceSupportText.inc"
#include "ThreadSupportText.inc"
    ;

static Output emitCuda(ir::Function &F, const EmitOptions &Options) {
  const std::vector<Kernel> Kernels = planKernels(F, Options.BlockSize);
  Output Generated{.Host = writeWrapper(F, Kernels), .Device = {CudaSupport}};
  for (const Kernel &Plan : Kernels) {
    Generated.Device.Code += Generated.Kernels.empty() ? "" : "\n";
    Generated.Device.Code +=
        defineCudaCallees(Plan.Launch) + writeCudaKernel(Plan);
    Generated.Kernels.push_back(Plan.Name);
  }
  return Generated;
}

const Backend Cuda = {"cuda", passes::gpuPipeline, emitCuda};

} // namespace cuke::emit
