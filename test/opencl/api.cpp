// cuke's own declarations of OpenCL agree with its headers.
// RUN: %cxx -I%S/../.. %cuke_include -fsyntax-only %s

#define CL_TARGET_OPENCL_VERSION 120
#include "runtime/opencl/Loader.h"
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <type_traits>

namespace ours = cuke::runtime::opencl;

#define CUKE_OPENCL_FUNCTION(Result, Name, Parameters)                         \
  static_assert(std::is_same_v<decltype(ours::Api::Name), decltype(&cl##Name)>);
#include "runtime/opencl/Api.def"

#define CUKE_OPENCL_CONSTANT(Name, Official, Value)                            \
  static_assert(ours::Name == (Official));
#include "runtime/opencl/Constants.def"
