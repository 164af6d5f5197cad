// Prints, for each kernel, the nanoseconds that a call on 16 elements takes and
// the allocations that all its calls made.
#include "../runtime/Inputs/count_allocations.h"
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

[[cuke::kernel]] void saxpy(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; ++i)
    y[i] += a * x[i];
}

[[cuke::kernel]] float dot(int n, const float *x, const float *y) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[i] * y[i];
  return sum;
}

[[cuke::kernel]] void add_vectors(const std::vector<float> &a,
                                  const std::vector<float> &b,
                                  std::vector<float> &sum) {
  for (std::size_t i = 0; i < sum.size(); ++i)
    sum[i] = a[i] + b[i];
}

[[cuke::kernel]] void gather(int n, const int *index, const float *x,
                             float *y) {
  for (int i = 0; i < n; ++i)
    y[i] = x[index[i]];
}

template <typename function, typename... types>
void measure(const char *name, function *kernel, types &&...arguments) {
  using clock = std::chrono::steady_clock;
  // Keeps the compiler from inlining or dropping the call.
  function *const volatile opaque = kernel;
  constexpr int calls = 100'000;
  const long before = allocations;
  std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
  for (int round = 0; round < 50; ++round) {
    const clock::time_point start = clock::now();
    for (int call = 0; call < calls; ++call)
      opaque(arguments...);
    best = std::min<decltype(best)>(best, clock::now() - start);
  }
  std::printf("%s %f %ld\n", name, best.count() / calls, allocations - before);
}

int main() {
  constexpr int n = 16;
  std::vector<float> x(n, 1), y(n, 2), z(n);
  const std::vector<int> index(n, 3);
  measure("saxpy", saxpy, n, 0.5F, x.data(), y.data());
  measure("dot", dot, n, x.data(), y.data());
  measure("add_vectors", add_vectors, x, y, z);
  measure("gather", gather, n, index.data(), x.data(), y.data());
}
