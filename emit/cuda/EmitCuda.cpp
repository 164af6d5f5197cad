#include "emit/Backend.h"
#include "emit/Calls.h"
#include "emit/cuda/Wrapper.h"
#include "passes/gpu/Inspectors.h"
#include "llvm/Support/FormatVariadic.h"

using namespace cuke::passes;

namespace cuke::emit {

static constexpr char DeviceSupport[] =
#include "DeviceSupportText.inc"
#include "ThreadSupportText.inc"
    ;
static constexpr char WrapperSupport[] =
#include "WrapperSupportText.inc"
    ;

static Output emitCuda(Function &F, const EmitOptions &Options) {
  Output Generated{.Host = {WrapperSupport}, .Device = {DeviceSupport}};
  std::vector<Kernel> Kernels;
  unsigned Nests = 0, Inspectors = 0;
  for (Op *Launch : collect(F.body(), OpKind::Launch)) {
    const std::string Name =
        isInspector(*Launch)
            ? llvm::formatv("{0}_inspector{1}", F.Name, ++Inspectors)
            : llvm::formatv("{0}_nest{1}", F.Name, ++Nests);
    Generated.Device.Code += Kernels.empty() ? "" : "\n";
    Generated.Device.Code += defineCudaCallees(*Launch);
    Generated.Device.Code +=
        writeKernel(Kernels.emplace_back(*Launch, Name, Options.BlockSize));
    Generated.Kernels.push_back(Name);
  }
  Generated.Host.Code = writeWrapper(F, Kernels);
  return Generated;
}

const Backend Cuda = {"cuda", gpuPipeline, emitCuda};
const Backend OpenCl = {"opencl", gpuPipeline, emitCuda};

} // namespace cuke::emit
