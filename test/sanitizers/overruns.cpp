// An access out of bounds is caught in generated code, and at the user's line.
// DEFINE: %{flags} = -g -O1 -fsanitize=address %cuke_include
// DEFINE: %{caught} = \
// DEFINE:   env CUKE_TRACE=1 %t 2>&1 | FileCheck %s --check-prefix=WITHIN && \
// DEFINE:   for kernel in READ WRITE MASKED GATHER SCATTER SUM THREAD; do \
// DEFINE:     not %t $kernel 2>&1 | FileCheck %s --check-prefixes=CHECK,$kernel || exit; \
// DEFINE:   done
// RUN: %cuke_cxx %{flags} %s -o %t && %{caught}
// RUN: cuke-rewrite --targets=cpu %s -o %t.cpp -- -std=c++20 %{flags}
// RUN: %gxx %{flags} %t.cpp %cuke_link -o %t && %{caught}
// WITHIN-COUNT-7: device=cpu launches={{[1-9]}}
// CHECK: AddressSanitizer:
#include <cuke/cuke.h>
#include <string_view>
#include <vector>

[[cuke::kernel]] void read(const float *x, float *__restrict y, int n) {
  for (int i = 0; i < n; ++i) {
    // READ: in {{.*}}read_{{.*}}_nest1{{.*}}overruns.cpp:[[@LINE+1]]
    const float next = x[i + 1];
    y[i] = 2 * next;
  }
}

[[cuke::kernel]] void write(const float *x, float *__restrict y, int n) {
  for (int i = 0; i < n; ++i) {
    const float value = x[i];
    // WRITE: in {{.*}}write_{{.*}}_nest1{{.*}}overruns.cpp:[[@LINE+1]]
    y[i + 1] = value;
  }
}

[[cuke::kernel]] void masked(const float *x, float *__restrict y, int n) {
  for (int i = 0; i < n; ++i)
    if (x[i] > 0)
      // MASKED: in {{.*}}masked_{{.*}}_nest1{{.*}}overruns.cpp:[[@LINE+1]]
      y[i + 1] = 1;
}

[[cuke::kernel]] void gather(const std::vector<float> &x,
                             const std::vector<int> &at,
                             std::vector<float> &y) {
  for (std::size_t i = 0; i < at.size(); ++i) {
    // GATHER: in {{.*}}gather_{{.*}}_nest1{{.*}}overruns.cpp:[[@LINE+1]]
    const float found = x[at[i]];
    y[i] = found;
  }
}

[[cuke::kernel]] void scatter(const std::vector<int> &at,
                              std::vector<float> &bins) {
  for (const int bin : at)
    // SCATTER: overruns.cpp:[[@LINE+1]]
    bins[bin] += 1;
}

[[cuke::kernel]] float sum(const float *x, int n) {
  float total = 0;
  for (int i = 0; i <= n; ++i)
    // SUM: in {{.*}}sum_{{.*}}_nest1{{.*}}overruns.cpp:[[@LINE+1]]
    total += x[i];
  return total;
}

[[cuke::kernel]] void fill(float *y, unsigned n) {
  cuke::launch(cuke::grid::covering(n, 64), [=](cuke::thread t) {
    if (t.global_x() < n)
      // THREAD: in {{.*}}fill_{{.*}}_nest1{{.*}}overruns.cpp:[[@LINE+1]]
      y[t.global_x() + 1] = 1;
  });
}

int main(int count, char **arguments) {
  constexpr int size = 1 << 18;
  // The kernel that is named goes one element too far.
  const auto limit = [&](std::string_view name) {
    return count > 1 && arguments[1] == name ? size : size - 1;
  };
  std::vector<float> x(size, 1), y(size);
  std::vector<int> at(size);
  read(x.data(), y.data(), limit("READ"));
  write(x.data(), y.data(), limit("WRITE"));
  x[size - 2] = 0;
  masked(x.data(), y.data(), limit("MASKED"));
  at[777] = limit("GATHER");
  gather(x, at, y);
  std::vector<float> bins(100);
  at[777] = limit("SCATTER") - size + 100;
  scatter(at, bins);
  y[0] = sum(x.data(), limit("SUM"));
  fill(y.data(), limit("THREAD"));
}
