// What the kernels of loops.py use, and the inputs they are given.
#include "digests.h"
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

template <class T> using pointer = T *;

#define PARAMETERS(of)                                                         \
  int n, int m, int ld, of<float> a, of<float> b, of<double> d, of<int> p,     \
      of<int> q, of<short> s, of<long> l, of<unsigned> u, of<unsigned> v,      \
      of<unsigned char> c, of<const int> at, of<double> sums

// Becomes a pointer or a span.
template <class T> struct argument {
  operator T *() const { return first; }
  operator std::span<T>() const { return {first, size}; }
  T *first;
  std::size_t size;
};

constexpr int apart = 99, margin = 8;

// `b`, `q` and `v` lie `shift` elements after `a`, `p` and `u`, unless apart.
template <class Kernel>
void check(Kernel kernel, int n, int m, int ld, int shift) {
  const int most = std::max({n, m, 17});
  const std::size_t size = (most + 4) * (std::max(m, 17) + 8);
  std::printf("\nn=%d m=%d ld=%d shift=%d:", n, m, ld, shift);
  const std::size_t room = size + 2 * margin;
  noise<float> a("a", room, -9, 19), b("b", room, -9, 19);
  noise<double> d("d", room, -64, 129), sums("sums", room, 0, 5);
  noise<int> p("p", room, -999, 1999), q("q", room, -9, 19),
      at("at", room, 0, most);
  noise<short> s("s", room, -999, 1999);
  noise<long> l("l", room, -9, 19);
  noise<unsigned> u("u", room, -9999, 1 << 20), v("v", room, 0, 9);
  noise<unsigned char> c("c", room, 0, 256);
  const auto whole = [&](auto &x) { return argument{x.data() + margin, size}; };
  const auto second = [&](auto &first, auto &own) {
    return shift == apart ? whole(own)
                          : argument{first.data() + margin + shift, size};
  };
  std::printf(" %u",
              kernel(n, m, ld, whole(a), second(a, b), whole(d), whole(p),
                     second(p, q), whole(s), whole(l), whole(u), second(u, v),
                     whole(c), whole(std::as_const(at)), whole(sums)));
}

template <class Kernel> void check(Kernel kernel, int largest_n) {
  constexpr int runs[][4] = {
      {0, 3, 3, apart},     {1, 1, 1, apart},    {5, 0, 2, apart},
      {2, 17, 20, apart},   {5, 3, 0, 1},        {33, 5, 4, apart},
      {33, 5, 5, -1},       {67, 35, 35, apart}, {67, 35, 38, 0},
      {130, 18, 19, apart}, {130, 18, 18, 5},    {4099, 7, 7, apart},
      {4099, 7, 8, 0}};
  for (const auto [n, m, ld, shift] : runs)
    if (n <= largest_n)
      check(kernel, n, m, ld, shift);
}
