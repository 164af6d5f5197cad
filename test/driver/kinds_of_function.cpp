// The spliced text is legal in every kind of function.
// RUN: FLAGS="%strict -std=c++2b" && %all_ways
// RUN: not grep 'fault in cuke' %t.messages
#include <complex>
#include <cstdio>
#include <string>

struct row {
  int cells[64];

  [[cuke::kernel]] explicit row(int first) {
    for (int i = 0; i < 64; ++i)
      cells[i] = first + i;
  }
  [[cuke::kernel]] row &operator+=(int step) {
    for (int &cell : cells)
      cell += step;
    return *this;
  }
  // Taking a capture's address must not call this.
  void operator&() const = delete;

  [[cuke::kernel]] friend int total(const row &of) try {
    int sum = 0;
    for (int i = 0; i < 64; ++i)
      sum += of.cells[i];
    return sum;
  } catch (...) {
    return -1;
  }
};

extern "C" [[cuke::kernel]] void outer(int *__restrict x, int n) {
  // NOLINTNEXTLINE(clang-diagnostic-c++23-lambda-attributes)
  auto inner = [] [[cuke::kernel]] (int *y, int m) {
    for (int i = 0; i < m; ++i)
      y[i] *= 2;
    std::puts("inner");
  };
  for (int i = 0; i < n; ++i)
    x[i] += i;
  inner(x, n);
}

// The instantiation that is left as written returns what no region could.
template <class T> [[cuke::kernel]] T join(const T *x, int n) {
  T all{};
  for (int i = 0; i < n; ++i)
    all += x[i];
  return all;
}

template <class T> [[cuke::kernel]] std::complex<T> spread(const T *x, int n) {
  T sum = 0, squares = 0;
  for (int i = 0; i < n; ++i) {
    sum += x[i];
    squares += x[i] * x[i];
  }
  return {sum, squares};
}

int main() {
  // CHECK: cuke: row device=cpu
  row numbers(3);
  // CHECK: cuke: operator+= device=cpu
  numbers += 2;
  // CHECK: cuke: operator() device=cpu
  // CHECK: cuke: outer device=cpu
  outer(numbers.cells, 64);
  // CHECK: cuke: total device=cpu
  std::printf("%d\n", total(numbers));
  // CHECK: cuke: join device=cpu
  std::printf("%d\n", join(numbers.cells, 64));
  // CHECK: cuke: join device=original
  const std::string words[] = {"to", "get", "her"};
  std::puts(join(words, 3).c_str());
  // CHECK: cuke: spread device=cpu
  const double values[64] = {1, 2, 3};
  std::printf("%g\n", spread(values, 64).imag());
}
