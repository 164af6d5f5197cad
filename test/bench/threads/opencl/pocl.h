// Gives OpenCL kernels on PoCL the call that a workload saved. Positions are
// those of the example's parameters.
#ifndef CUKE_TEST_BENCH_THREADS_OPENCL_POCL_H
#define CUKE_TEST_BENCH_THREADS_OPENCL_POCL_H

#define CL_TARGET_OPENCL_VERSION 120

#include "../../../workloads/data.h"
#include "../../../workloads/saved_call.h"
#include "../../../workloads/timing.h"
#include <CL/cl.h>
#include <fstream>
#include <iterator>
#include <map>
#include <source_location>
#include <span>

inline void must(cl_int status,
                 std::source_location place = std::source_location::current()) {
  if (status != CL_SUCCESS)
    fail("OpenCL gave error " + std::to_string(status) + " at " +
         place.file_name() + ':' + std::to_string(place.line()));
}

struct extent {
  extent(std::size_t x, std::size_t y = 1) : along{x, y} {}
  std::size_t along[2];
};

// What it makes lasts until the program ends.
class pocl {
public:
  pocl(const char *source, const char *folder, const std::string &options = "")
      : saved{folder} {
    context = made(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    queue = made(clCreateCommandQueue, context, device, 0);
    build(source, "-cl-std=CL1.2 " + options);
  }

  template <class T> T scalar(int position) const {
    return saved.read<T>("scalar", position).at(0);
  }
  template <class T> unsigned length(int position) const {
    return saved.read<T>("array", position).size();
  }
  template <class T> cl_mem input(int position) const {
    return holding(saved.read<T>("array", position));
  }
  template <class T> cl_mem zeros(std::size_t count) const {
    return holding(std::vector<T>(count));
  }

  template <class T> void write(cl_mem to, std::span<const T> from) const {
    must(clEnqueueWriteBuffer(queue, to, CL_FALSE, 0, from.size_bytes(),
                              from.data(), 0, nullptr, nullptr));
  }
  template <class T> void read(cl_mem from, std::span<T> to) const {
    must(clEnqueueReadBuffer(queue, from, CL_TRUE, 0, to.size_bytes(),
                             to.data(), 0, nullptr, nullptr));
  }

  template <class... T>
  void launch(const char *name, extent groups, extent items, T... arguments) {
    cl_kernel &kernel = kernels[name];
    if (!kernel)
      kernel = made(clCreateKernel, program, name);
    cl_uint position = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression,bugprone-multi-level-implicit-pointer-conversion): a buffer is a pointer.
    (must(clSetKernelArg(kernel, position++, sizeof(T), &arguments)), ...);
    const extent all(groups.along[0] * items.along[0],
                     groups.along[1] * items.along[1]);
    must(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, all.along,
                                items.along, 0, nullptr, nullptr));
  }

  // Checks the result of a first call, and prints the time of the kernels alone.
  // PoCL compiles for a size of work-group in that first call.
  template <class T, class Call> void run(cl_mem result, Call call) const {
    const std::vector<T> wanted = saved.read<T>("result", 0);
    std::vector<T> found(wanted.size());
    call();
    read(result, std::span(found));
    const double error = relative_error(found, wanted);
    if (std::is_integral_v<T> ? found != wanted : !(error < 1e-5))
      fail("PoCL and the saved call disagree, by " + std::to_string(error));
    std::printf("seconds %.9f\n", fastest([&] {
                  call();
                  must(clFinish(queue));
                }));
  }

private:
  template <class Handle, class... Parameters, class... Arguments>
  static Handle made(Handle (*make)(Parameters...), Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    Handle handle = make(arguments..., &status);
    must(status);
    return handle;
  }

  static cl_device_id find_device() {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(std::size(platforms), platforms, &count);
    for (cl_uint k = 0; k < count && k < std::size(platforms); ++k) {
      char name[256] = {};
      clGetPlatformInfo(platforms[k], CL_PLATFORM_NAME, sizeof(name), name,
                        nullptr);
      if (name != std::string("Portable Computing Language"))
        continue;
      cl_device_id found = nullptr;
      must(
          clGetDeviceIDs(platforms[k], CL_DEVICE_TYPE_CPU, 1, &found, nullptr));
      return found;
    }
    fail("PoCL is not installed");
  }

  void build(const std::string &path, const std::string &options) {
    std::ifstream file(path);
    if (!file)
      fail("cannot open " + path);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    const char *start = text.c_str();
    program = made(clCreateProgramWithSource, context, 1, &start, nullptr);
    if (clBuildProgram(program, 1, &device, options.c_str(), nullptr,
                       nullptr) == CL_SUCCESS)
      return;
    char log[1 << 16] = {};
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof(log),
                          log, nullptr);
    fail(path + " does not compile:\n" + log);
  }

  template <class T> cl_mem holding(std::vector<T> values) const {
    return made(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR,
                values.size() * sizeof(T), values.data());
  }

  saved_call saved;
  cl_device_id device = find_device();
  cl_context context;
  cl_command_queue queue;
  cl_program program;
  std::map<std::string, cl_kernel> kernels;
};

#endif
