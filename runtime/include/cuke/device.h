// Errors and streams, for kernels that run on a GPU. A program that uses these
// builds and means the same without cuke's plugin and library.
#ifndef CUKE_DEVICE_H
#define CUKE_DEVICE_H

#include <stdexcept>

// Null in a program that does not link libcuke_rt.
extern "C" __attribute__((weak, visibility("default"))) void *
cuke_rt_exchange_stream(void *stream) noexcept;

namespace cuke {

// Thrown by a kernel whose device fails, where the CPU may not or cannot stand
// in. Host memory is as it was before the loops that failed.
class __attribute__((visibility("default"))) device_error
    : public std::runtime_error {
public:
  device_error(const char *message, const char *kernel, const char *error_name,
               int error_code)
      : std::runtime_error(message), kernel_(kernel), error_name_(error_name),
        error_code_(error_code) {}

  // The name of the function marked [[cuke::kernel]]. Empty if a tensor's
  // elements could not be fetched from the device.
  const char *kernel() const noexcept { return kernel_.what(); }
  // CUDA's or OpenCL's own, such as "CUDA_ERROR_OUT_OF_MEMORY".
  const char *error_name() const noexcept { return error_name_.what(); }
  // The CUresult, or the negative cl_int.
  int error_code() const noexcept { return error_code_; }

private:
  // As strings whose copies cannot throw.
  std::runtime_error kernel_, error_name_;
  int error_code_;
};

// Orders this thread's later kernels and copies on a cudaStream_t or CUstream,
// and returns the stream that was set before.
//
// Null, the default, stands for a stream of cuke's own. That waits for CUDA's
// legacy default stream, and a call returns when its kernels have finished.
// With a stream set, a call that uses only device memory, none of it managed,
// may return once its kernels are queued, as a CUDA launch does.
inline void *set_stream(void *stream) noexcept {
  return cuke_rt_exchange_stream ? cuke_rt_exchange_stream(stream) : nullptr;
}

// Sets the stream until the end of a scope.
class stream_scope {
public:
  explicit stream_scope(void *stream) noexcept : before_(set_stream(stream)) {}
  stream_scope(const stream_scope &) = delete;
  stream_scope &operator=(const stream_scope &) = delete;
  ~stream_scope() { set_stream(before_); }

private:
  void *before_;
};

} // namespace cuke

#endif
