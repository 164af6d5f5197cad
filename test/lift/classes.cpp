// Structs, unions, bit-fields, constructors, destructors and inheritance.
// RUN: %same_answer
#include "Inputs/sweep.h"
#include <compare>
#include <cstdint>

struct vec {
  double x = 1, y = x + 1;
  vec &operator+=(const vec &other) {
    x += other.x;
    y += other.y;
    return *this;
  }
  friend vec operator+(vec a, const vec &b) { return a += b; }
  vec operator-() const { return {-x, -y}; }
  explicit operator bool() const { return x > 0; }
  auto operator<=>(const vec &) const = default;
};
double operators(int n) {
  vec a{n * 0.5}, b;
  a = {a.y, a.x};
  vec c = n % 2 ? a + b : -a;
  return c.x + 10 * c.y + (c ? 100 : 0) + 1000 * (a < b) + 2000 * (c != -a);
}

struct record {
  char tag;
  vec corners[2];
  short counts[40];
  bool flag;
};
double aggregates(int n) {
  record first{.tag = 'a', .corners = {{1.0 * n}}, .counts = {3, short(n)}};
  record second = first;
  first = {};
  second.counts[n & 31] += 5;
  auto [x, y] = second.corners[0];
  auto &[tag, corners, counts, flag] = second;
  ++tag;
  vec parenthesized(n, 2);
  return x + y + second.tag + counts[1] + counts[9] + corners[1].y + flag +
         first.corners[1].y + parenthesized.x;
}

struct packed {
  unsigned low : 3;
  int middle : 11;
  bool flag : 1;
  unsigned : 0;
  std::uint64_t high : 40;
};
double bit_fields(int n) {
  packed a{5, n, n > 0, 1};
  a.low += n;
  a.middle *= 3;
  a.high -= n * n;
  packed b = a;
  return b.low + 8 * b.middle + b.flag + double(b.high) + (a.low = n) + a.low++;
}

union number {
  float real;
  std::uint32_t bits;
  unsigned char bytes[4];
};
struct tagged {
  bool is_real;
  union {
    int whole;
    float real;
  };
  tagged(int n) : is_real(false), whole(n) {}
};
double unions(int n) {
  number a{n * 0.25f};
  a.bits &= 0x7fffffff;
  number b = a;
  return b.real + b.bytes[3] + tagged(n).whole;
}

struct scaled {
  int factor;
  explicit scaled(int factor = 3) : factor(factor) {}
  int scale(int n) const { return n * factor; }
};
struct shifted {
  int shift = 4;
  static int twice(int n) { return 2 * n; }
};
struct affine : shifted, scaled {
  using scaled::scaled;
  affine(int a, int b) : affine(a) { shift = b; }
  int operator()(int n) const { return scale(n) + shift; }
};
int bases(int n) {
  affine f(n, 2), defaults[3];
  const scaled *base = n % 2 ? &f : nullptr;
  return f(5) + defaults[1](n) + affine(7)(n) + f.twice(n) +
         (base ? static_cast<const affine *>(base)->shift : -1);
}

struct shape {
  virtual int area(int n) const { return n; }
};
struct square final : shape {
  int area(int n) const override { return n * shape::area(n); }
};
int through_final(const square &s, int n) { return s.area(n); }
int known_virtuals(int n) {
  square s;
  return through_final(s, n) + static_cast<const shape &>(s).area(3);
}

// Records the order of copies and destructions.
struct traced {
  unsigned &log;
  unsigned id;
  traced(unsigned &log, unsigned id) : log(log), id(id) {}
  traced(const traced &other) : log(other.log), id(other.id + 1) { note(); }
  ~traced() { note(); }
  void note() { log = log * 31 + id; }
};
traced make(unsigned &log) {
  traced result(log, 20);
  result.note();
  return result;
}
unsigned id_of(traced copy) { return copy.id; }
void leave_scopes(unsigned &log, int n) {
  struct two {
    traced a, b;
  } both{{log, 1}, {log, 2}};
  const traced &extended = make(log);
  for (int i = 0; i < 3; ++i) {
    traced inner(log, 5 + i);
    if ((n + i) % 4 == 0)
      continue;
    if ((n + i) % 5 == 0)
      break;
    if ((n + i) % 7 == 0)
      return;
    inner.id = id_of(extended) + traced(log, 9).id;
  }
}
unsigned destructors(int n) {
  unsigned log = 0;
  leave_scopes(log, n);
  return log;
}

int main() {
  SWEEP(operators);
  SWEEP(aggregates);
  SWEEP(bit_fields);
  SWEEP(unions);
  SWEEP(bases);
  SWEEP(known_virtuals);
  SWEEP(destructors);
}
