add_library(cuke_emit STATIC
  Calls.cpp
  Expressions.cpp
  Extension.cpp
  HostFunction.cpp
  PlainFunction.cpp
  Registry.cpp
  Statements.cpp
  cpu/EffectsTable.cpp
  cpu/EmitCpu.cpp
  cpu/SizeClass.cpp
  cuda/CudaExpressions.cpp
  cuda/CudaKernel.cpp
  cuda/EmitCuda.cpp
  gpu/Kernel.cpp
  gpu/KernelExpressions.cpp
  gpu/Wrapper.cpp
  opencl/Converge.cpp
  opencl/EmitOpenCl.cpp
  opencl/OpenClExpressions.cpp
  opencl/OpenClKernel.cpp
  opencl/OpenClVectors.cpp
  opencl/Requirements.cpp
  opencl/WidenMath.cpp)
target_link_libraries(cuke_emit PUBLIC cuke_passes)
cuke_embed_text(cuke_emit SupportText "${CMAKE_CURRENT_SOURCE_DIR}/cpu/Support.inc")
cuke_embed_text(cuke_emit WidthSupportText "${CMAKE_CURRENT_SOURCE_DIR}/cpu/WidthSupport.inc")
cuke_embed_text(cuke_emit ExponentialText "${CMAKE_CURRENT_SOURCE_DIR}/cpu/Exponential.inc")
cuke_embed_text(cuke_emit DeviceSupportText "${CMAKE_CURRENT_SOURCE_DIR}/cuda/DeviceSupport.inc")
cuke_embed_text(cuke_emit ThreadSupportText "${CMAKE_CURRENT_SOURCE_DIR}/cuda/ThreadSupport.inc")
cuke_embed_text(cuke_emit WrapperSupportText "${CMAKE_CURRENT_SOURCE_DIR}/gpu/WrapperSupport.inc")
cuke_embed_text(cuke_emit OpenClSupportText "${CMAKE_CURRENT_SOURCE_DIR}/opencl/Support.cl")
cuke_embed_text(cuke_emit OpenClWarpsText "${CMAKE_CURRENT_SOURCE_DIR}/opencl/Warps.cl")

# The static LLVM Support, since the shared library would bring its own isl.
add_executable(cuke-opt CukeOpt.cpp)
target_link_libraries(cuke-opt PRIVATE cuke_emit LLVMSupport)

add_subdirectory(nvrtc)
