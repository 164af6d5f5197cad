#include "rewriter/Prelude.h"

using namespace llvm;

namespace cuke::rewriter {

static constexpr char RuntimeInterface[] =
#include "abi.inc"
    ;
static constexpr char DeviceInterface[] =
#include "device_abi.inc"
    ;
static constexpr char DeviceSiteSupport[] =
#include "device_site.inc"
    ;
static constexpr char SiteSupport[] =
#include "site.inc"
    ;

std::vector<const GpuCode *> gpuCodeOf(ArrayRef<const Optimized *> Functions) {
  std::vector<const GpuCode *> Wrapped;
  for (const Optimized *Function : Functions)
    if (Function->hasWrapper())
      Wrapped.push_back(&*Function->Gpu);
  return Wrapped;
}

std::string preludeFor(ArrayRef<const Optimized *> Functions,
                       StringRef MoreSupport) {
  std::string Text = RuntimeInterface;
  if (!Functions.empty())
    Text += "\n" + Functions.front()->Support;
  for (const Optimized *Function : Functions)
    Text += "\n" + Function->Code;
  Text += std::string("\n") + SiteSupport;
  Text += MoreSupport;
  const std::vector<const GpuCode *> Wrapped = gpuCodeOf(Functions);
  if (Wrapped.empty())
    return Text;
  Text += std::string("\n") + DeviceInterface + "\n" +
          Wrapped.front()->WrapperSupport;
  for (const GpuCode *Function : Wrapped)
    Text += "\n" + Function->Wrapper;
  return Text + "\n" + DeviceSiteSupport;
}

} // namespace cuke::rewriter
