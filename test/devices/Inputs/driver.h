// Arrays and streams as a CUDA program has them. Without USE_DRIVER, as in the
// plain build, the arrays are on the host.
#include <cstddef>
#include <cstdlib>
#include <vector>

#ifdef USE_DRIVER
extern "C" {
int cuInit(unsigned flags);
int cuDevicePrimaryCtxRetain(void **context, int device);
int cuDevicePrimaryCtxReset_v2(int device);
int cuCtxSetCurrent(void *context);
int cuCtxSynchronize();
int cuMemAlloc_v2(void **memory, std::size_t size);
int cuMemAllocManaged(void **memory, std::size_t size, unsigned flags);
int cuMemFree_v2(void *memory);
int cuMemcpyHtoD_v2(void *to, const void *from, std::size_t size);
int cuMemcpyDtoH_v2(void *to, const void *from, std::size_t size);
int cuStreamCreate(void **stream, unsigned flags);
int cuStreamQuery(void *stream);
int cuStreamSynchronize(void *stream);
}

inline void must(int error) {
  if (error)
    std::abort();
}

inline void start_cuda() {
  void *context = nullptr;
  must(cuInit(0));
  must(cuDevicePrimaryCtxRetain(&context, 0));
  must(cuCtxSetCurrent(context));
}

template <class T> class device_array {
public:
  explicit device_array(const std::vector<T> &values, bool managed = false)
      : count(values.size()) {
    must(managed ? cuMemAllocManaged(&memory, bytes(), 1)
                 : cuMemAlloc_v2(&memory, bytes()));
    must(cuMemcpyHtoD_v2(memory, values.data(), bytes()));
    must(cuCtxSynchronize());
  }
  device_array(const device_array &) = delete;
  ~device_array() { must(cuMemFree_v2(memory)); }

  T *data() { return static_cast<T *>(memory); }
  std::vector<T> fetch() const {
    std::vector<T> values(count);
    must(cuMemcpyDtoH_v2(values.data(), memory, bytes()));
    return values;
  }

private:
  std::size_t bytes() const { return count * sizeof(T); }

  void *memory = nullptr;
  std::size_t count;
};
#else
inline void start_cuda() {}

template <class T> class device_array {
public:
  explicit device_array(const std::vector<T> &values, bool = false)
      : values(values) {}
  T *data() { return values.data(); }
  std::vector<T> fetch() const { return values; }

private:
  std::vector<T> values;
};
#endif
