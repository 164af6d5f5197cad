// The host code of twins.cl, in the place of a workload's kernel. The macros
// TWINS and LANES give that file's path and how many floats a work-item takes.
// Buffers last from call to call, and are padded to whole vectors.
#ifndef CUKE_TEST_BENCH_OPENCL_TWINS_H
#define CUKE_TEST_BENCH_OPENCL_TWINS_H

#include "../threads/opencl/pocl.h"
#include <numeric>
#include <span>

namespace twin {

inline pocl &device() {
  static pocl only(TWINS, "", "-DLANES=" + std::to_string(LANES));
  return only;
}

template <class T> cl_mem buffer_for(const T *host, std::size_t count) {
  static std::map<const T *, cl_mem> buffers;
  cl_mem &known = buffers[host];
  if (!known)
    known = device().zeros<T>(count + LANES);
  return known;
}

template <class T> cl_mem upload(const T *host, std::size_t count) {
  device().write(buffer_for(host, count), std::span(host, count));
  return buffer_for(host, count);
}

template <class T> void download(T *host, std::size_t count) {
  device().read(buffer_for(host, count), std::span(host, count));
}

template <class... T> void map(const char *name, unsigned n, T... arguments) {
  constexpr unsigned group = 1024;
  const unsigned items = (n + LANES - 1) / LANES;
  device().launch(name, (items + group - 1) / group, group, items,
                  arguments...);
}

inline void saxpy(int n, float a, const float *x, float *y) {
  map("saxpy", n, a, upload(x, n), upload(y, n));
  download(y, n);
}

inline double dot(int n, const double *x, const double *y) {
  static double parts[256];
  device().launch("inner_product", std::size(parts), 1, n, upload(x, n),
                  upload(y, n), buffer_for(parts, std::size(parts)));
  download(parts, std::size(parts));
  return std::accumulate(std::begin(parts), std::end(parts), 0.0);
}

inline void elementwise_chain(std::span<const float> a,
                              std::span<const float> b,
                              std::span<const float> c, std::span<float> out) {
  const std::size_t n = a.size();
  map("elementwise_chain", n, upload(a.data(), n), upload(b.data(), n),
      upload(c.data(), n), buffer_for(out.data(), n));
  download(out.data(), n);
}

inline void black_scholes(int n, const float *spot, const float *strike,
                          const float *years, float rate, float volatility,
                          float *call, float *put) {
  map("black_scholes", n, upload(spot, n), upload(strike, n), upload(years, n),
      rate, volatility, buffer_for(call, n), buffer_for(put, n));
  download(call, n);
  download(put, n);
}

} // namespace twin

#endif
