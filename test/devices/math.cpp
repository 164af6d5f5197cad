// Each math function of a device is within 4 ULP. OpenCL's standard allows some
// more, so this is what vouches for a driver.
// RUN: %cxx %s -o %t.plain && %t.plain > %t.want && not grep wrong %t.want
// RUN: %opencl_cxx -O0 %s -o %t
// RUN: %on_pocl %t 2> %t.trace | diff %t.want -
// RUN: grep -c device=opencl %t.trace | grep -x 2
// REQUIRES: pocl
#include <array>
#include <cmath>
#include <cstdio>
#include <vector>

// Where a function has limits, the argument is brought within them.
// clang-format off
#define EACH_FUNCTION(APPLY)                                                   \
  APPLY(exp, x) APPLY(exp2, x) APPLY(expm1, x) APPLY(log, x * x)               \
  APPLY(log2, x * x) APPLY(log10, x * x) APPLY(log1p, x * x) APPLY(cbrt, x)    \
  APPLY(sin, x) APPLY(cos, x) APPLY(tan, x) APPLY(asin, x / 16)                \
  APPLY(acos, x / 16) APPLY(atan, x) APPLY(sinh, x) APPLY(cosh, x)             \
  APPLY(tanh, x) APPLY(asinh, x) APPLY(acosh, x + 17) APPLY(atanh, x / 16)     \
  APPLY(erf, x) APPLY(pow, x * x, x) APPLY(atan2, x, x + 1)                    \
  APPLY(hypot, x, x + 1)
// clang-format on

#define NAME(function, ...) #function,
constexpr std::array names = {EACH_FUNCTION(NAME)};

template <class T> void apply_each(T x, T *out) {
#define STORE(function, ...) *out++ = std::function(__VA_ARGS__);
  EACH_FUNCTION(STORE)
}

template <class T>
[[cuke::kernel]] void tabulate(const std::vector<T> &x, std::vector<T> &out) {
  for (std::size_t i = 0; i < x.size(); ++i)
    apply_each(x[i], &out[i * names.size()]);
}

template <class T> void check() {
  // Few digits, so that the arguments above are exact in every type.
  std::vector<T> x;
  for (int step = -4000; step <= 4000; step += 3)
    x.push_back(T(step) / 512);
  std::vector<T> found(x.size() * names.size());
  tabulate(x, found);
  for (std::size_t i = 0; i < x.size(); ++i) {
    long double exact[names.size()];
    apply_each<long double>(x[i], exact);
    for (std::size_t k = 0; k < names.size(); ++k) {
      const T size = std::abs(T(exact[k]));
      const T ulp = std::nextafter(size, T(INFINITY)) - size;
      if (!(std::abs(found[i * names.size() + k] - exact[k]) <= 4 * ulp))
        std::printf("wrong: %s at %g\n", names[k], double(x[i]));
    }
  }
  std::printf("checked %zu values\n", found.size());
}

int main() {
  check<float>();
  check<double>();
}
