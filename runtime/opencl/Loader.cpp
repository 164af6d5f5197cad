#include "runtime/opencl/Loader.h"

#include "runtime/Symbols.h"

namespace cuke::runtime::opencl {
namespace {

device::Fault tooOld() {
  return faultOf(PlatformNotFound, "use an OpenCL older than 1.2; update it",
                 device::loadersComplaint());
}

Api bindLoader() {
  // Tools such as Oclgrind put theirs into the program.
  void *Library = RTLD_DEFAULT;
  if (!dlsym(Library, "clGetPlatformIDs")) {
    Library = dlopen("libOpenCL.so.1", RTLD_NOW);
    const char *Complaint = device::loadersComplaint();
    if (!Library)
      throw faultOf(PlatformNotFound,
                    "load OpenCL's library, libOpenCL.so.1; install it, or set "
                    "CUKE_DEVICE=cpu",
                    Complaint);
  }
  Api Bound{};
#define CUKE_OPENCL_FUNCTION(Result, Name, Parameters)                         \
  if (!bindSymbol(Library, "cl" #Name, Bound.Name))                            \
    throw tooOld();
#include "runtime/opencl/Api.def"
  return Bound;
}

} // namespace

const Api &api() {
  static const Api Bound = bindLoader();
  return Bound;
}

device::Fault faultOf(Status Code, const char *Action, const char *Detail) {
  return {Code == AllocationFailure ? cuda::Result::OutOfMemory
                                    : static_cast<cuda::Result>(Code),
          Action, Detail};
}

std::pair<const char *, int> describe(cuda::Result Code) {
  auto Number = static_cast<Status>(Code);
  if (Number > 0)
    Number = Code == cuda::Result::OutOfMemory      ? AllocationFailure
             : Code == cuda::Result::NoBinaryForGpu ? InvalidExecutable
                                                    : InvalidOperation;
  switch (Number) {
#define CUKE_OPENCL_CONSTANT(Name, Official, Value)
#define CUKE_OPENCL_ERROR(Name, Official, Value)                               \
  case Name:                                                                   \
    return {#Official, Number};
#include "runtime/opencl/Constants.def"
  default:
    return {lasting("OpenCL error " + std::to_string(Number)), Number};
  }
}

} // namespace cuke::runtime::opencl
