// Both compilers pick each instantiation's own code.
// RUN: FLAGS="%strict" && %all_ways
// RUN: count 0 < %t.messages
#include <array>
#include <cstdio>
#include <vector>

enum class sign { minus = -1, plus = 1 };
namespace {
struct triple {
  int operator()(int x) const { return 3 * x; }
};
} // namespace
int bias = 5;

template <class T, auto Step, sign Sign = sign::plus>
[[cuke::kernel]] void step(T *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] += static_cast<T>(Step * static_cast<int>(Sign) + bias);
}
template void step<long, 1>(long *, int);

template <class F> [[cuke::kernel]] void apply(int *x, int n, F &&f) {
  for (int i = 0; i < n; ++i)
    x[i] = f(x[i]);
}

[[cuke::kernel]] void add_size(auto &x) {
  for (auto &element : x)
    element += static_cast<int>(sizeof x);
}

template <class T> struct grid {
  T cells[64];
  template <int... Steps> [[cuke::kernel]] T sum() const;
};
template <class U> template <int... Steps> U grid<U>::sum() const {
  U total = 0;
  for (int i = 0; i < 64; ++i)
    total += cells[i] + static_cast<U>(sizeof...(Steps));
  return total;
}

template <class T> struct holder;
template <class T> struct holder<T *> {
  [[cuke::kernel]] static void fill(int *x, int n) {
    for (int i = 0; i < n; ++i)
      x[i] += static_cast<int>(sizeof(T));
  }
};

int main() {
  std::array<int, 64> x{};
  auto show = [&] { std::printf("%d\n", x[63]); };
  // CHECK-COUNT-4: cuke: step device=cpu
  step<int, 2>(x.data(), 64), show();
  step<int, -3>(x.data(), 64), show();
  step<int, 2, sign::minus>(x.data(), 64), show();
  long wide[64] = {};
  step<long, 1>(wide, 64), std::printf("%ld\n", wide[63]);

  // CHECK-COUNT-5: cuke: apply device=cpu
  int offset = 11;
  const auto add = [&](int v) { return v + offset; };
  struct halve {
    int operator()(int v) const { return v / 2; }
  };
  apply(x.data(), 64, add), show();
  apply(x.data(), 64, [](int v) { return v * v; }), show();
  apply(x.data(), 64, [=](int v) { return v - offset; }), show();
  apply(x.data(), 64, triple{}), show();
  apply(x.data(), 64, halve{}), show();

  // CHECK-COUNT-3: cuke: add_size device=cpu
  std::vector<int> v(64);
  add_size(x), add_size(v), add_size(wide);
  std::printf("%d %d %ld\n", x[63], v[63], wide[63]);

  // CHECK-COUNT-3: cuke: sum device=cpu
  std::printf("%d\n", grid<int>{}.sum<>());
  std::printf("%d\n", grid<int>{}.sum<1, 2>());
  std::printf("%lu\n", grid<unsigned long>{}.sum<1>());

  // CHECK-COUNT-2: cuke: fill device=cpu
  holder<char *>::fill(x.data(), 64), show();
  holder<double *>::fill(x.data(), 64), show();
}
