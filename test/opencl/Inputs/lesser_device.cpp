// Preloaded in front of OpenCL, this gives its devices the fault that FAULT
// names. It also says on stderr where each program comes from.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <string_view>

#define REAL(function)                                                         \
  reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

static bool has_fault(std::string_view name) {
  const char *fault = std::getenv("FAULT");
  return fault && fault == name;
}

// NOLINTBEGIN(readability-identifier-naming)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                       size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret) {
  const cl_int code = REAL(clGetDeviceInfo)(
      device, param_name, param_value_size, param_value, param_value_size_ret);
  char *const text = static_cast<char *>(param_value);
  if (text && param_name == CL_DEVICE_EXTENSIONS && has_fault("doubles"))
    *std::strstr(text, "cl_khr_fp64") = 'x';
  if (text && param_name == CL_DRIVER_VERSION && has_fault("other-driver"))
    *text = 'x';
  if (text && param_name == CL_DEVICE_SINGLE_FP_CONFIG &&
      has_fault("denormals"))
    *static_cast<cl_device_fp_config *>(param_value) &= ~CL_FP_DENORM;
  return code;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                     const char **strings,
                                     const size_t *lengths,
                                     cl_int *errcode_ret) {
  std::fputs("from source\n", stderr);
  const char *broken = "#error this compiler is out of order";
  return REAL(clCreateProgramWithSource)(context, count,
                                         has_fault("build") ? &broken : strings,
                                         lengths, errcode_ret);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list,
                                     const size_t *lengths,
                                     const unsigned char **binaries,
                                     cl_int *binary_status,
                                     cl_int *errcode_ret) {
  if (has_fault("binary")) {
    *errcode_ret = CL_INVALID_BINARY;
    return nullptr;
  }
  std::fputs("from binary\n", stderr);
  return REAL(clCreateProgramWithBinary)(context, num_devices, device_list,
                                         lengths, binaries, binary_status,
                                         errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size,
                      void *host_ptr, cl_int *errcode_ret) {
  if (!has_fault("memory"))
    return REAL(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
  *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret) {
  const cl_int code = REAL(clGetKernelWorkGroupInfo)(
      kernel, device, param_name, param_value_size, param_value,
      param_value_size_ret);
  if (param_name == CL_KERNEL_WORK_GROUP_SIZE && has_fault("small-groups"))
    *static_cast<size_t *>(param_value) = 64;
  return code;
}
// NOLINTEND(readability-identifier-naming)
