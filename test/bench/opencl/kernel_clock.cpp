// Preloaded in front of OpenCL, this times kernels without their copies, and
// prints at exit the least that one call spent in them. A call ends with a read.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <dlfcn.h>

#define REAL(function)                                                         \
  reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

static struct record {
  ~record() { std::printf("kernel_seconds %.9f\n", least); }
  double of_call = 0, least = INFINITY;
} times;

cl_int clEnqueueNDRangeKernel(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t *global_work_offset, const size_t *global_work_size,
    const size_t *local_work_size, cl_uint num_events_in_wait_list,
    const cl_event *event_wait_list, cl_event *event) {
  using clock = std::chrono::steady_clock;
  clFinish(command_queue);
  const clock::time_point start = clock::now();
  const cl_int code = REAL(clEnqueueNDRangeKernel)(
      command_queue, kernel, work_dim, global_work_offset, global_work_size,
      local_work_size, num_events_in_wait_list, event_wait_list, event);
  clFinish(command_queue);
  times.of_call += std::chrono::duration<double>(clock::now() - start).count();
  return code;
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer,
                           cl_bool blocking_read, size_t offset, size_t size,
                           void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
  if (times.of_call > 0)
    times.least = std::min(times.least, times.of_call);
  times.of_call = 0;
  return REAL(clEnqueueReadBuffer)(command_queue, buffer, blocking_read, offset,
                                   size, ptr, num_events_in_wait_list,
                                   event_wait_list, event);
}
