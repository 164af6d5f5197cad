#include "emit/gpu/Wrapper.h"
#include "emit/opencl/Converge.h"
#include "emit/opencl/OpenClKernel.h"
#include "emit/opencl/Requirements.h"
#include "emit/opencl/WidenMath.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuke::emit {

static constexpr char OpenClSupport[] =
#include "OpenClSupportText.inc"
#include "OpenClWarpsText.inc"
    ;

/// On a device that lacks a feature, an empty kernel's name says which.
static std::string underFeatures(const Kernel &Plan, const std::string &Text) {
  std::string Tests;
  for (const llvm::StringRef Feature : featuresOf(Plan))
    Tests +=
        llvm::formatv("#{0} !has_{1}\nkernel void {2}_needs_{1}(void) {{}\n",
                      Tests.empty() ? "if" : "elif", Feature, Plan.Name);
  return Tests.empty() ? Text : Tests + "#else\n" + Text + "#endif\n";
}

static Output emitOpenCl(ir::Function &F, const EmitOptions &Options) {
  const std::vector<Kernel> Kernels = planKernels(F, Options.BlockSize);
  Output Generated{.Host = writeWrapper(F, Kernels), .Device = {OpenClSupport}};
  std::string &Code = Generated.Device.Code;
  for (const Kernel &Plan : Kernels) {
    Code += (Code.empty() ? "// " : "\n// ") + Plan.description() + "\n";
    if (whyNotInOpenCl(Plan)) {
      Code += "// It runs on the host.\n";
      continue;
    }
    if (Plan.Launch.Attrs.Role == ir::Role::Given)
      converge(F, Plan.Launch);
    else
      widenMath(F, Plan.Launch);
    Code += underFeatures(Plan, writeOpenClKernels(Plan));
    Generated.Kernels.push_back(Plan.Name);
  }
  return Generated;
}

static void checkForOpenCl(ir::Function &F, passes::Report &Log) {
  for (const Kernel &Plan : planKernels(F, EmitOptions().BlockSize))
    if (const std::optional<std::string> Why = whyNotInOpenCl(Plan))
      Log.onDevice(Plan.Launch, "not through OpenCL, as " + *Why);
}

static llvm::ArrayRef<passes::PassInfo> openClPipeline() {
  static const auto Passes = [] {
    auto All = llvm::to_vector(passes::gpuPipeline());
    All.push_back({"check-for-opencl", checkForOpenCl});
    return All;
  }();
  return Passes;
}

const Backend OpenCl = {"opencl", openClPipeline, emitOpenCl};

} // namespace cuke::emit
