// Each part of the stable builder means what the same C++ does. The program
// links LLVM, whose copy of isl must do the library no harm.
// RUN: %install
// RUN: LLVM="-Wl,--no-as-needed $(llvm-config --ldflags --libs)"
// RUN: LINK=("-L$P/lib" "-Wl,-rpath,$P/lib" -lcuke_compiler $LLVM)
// RUN: %cxx -O0 -std=c++17 %s "-I$P/include" "${LINK[@]}" -o write
// RUN: ./write targets=cpu,sim report > generated.cpp 2> report
// RUN: grep '^<classify>:2:1: .*fused with the loop at line 1' report
// RUN: %gxx -std=c++17 -Wall -Wextra -Werror -c generated.cpp
// RUN: %gxx -O0 -DCALLER %s generated.o %cuke_link -o app
// RUN: env CUKE_TRACE=1 CUKE_DEVICE=cpu ./app 2>&1 | FileCheck %s -DDEVICE=cpu
// RUN: env CUKE_TRACE=1 CUKE_DEVICE=sim ./app 2>&1 | FileCheck %s -DDEVICE=sim
// RUN: ./write targets=cpu backend=plain > plain.cpp
// RUN: %gxx -O0 -DCALLER %s plain.cpp %cuke_link -o app
// RUN: ./app | paste -s | grep -P '^6\t1048576\t2 9 255 255\t16777216$'
// RUN: llvm-nm -DC --defined-only "$P/lib/libcuke_compiler.so" > exports
// RUN: not grep -v cuke::compiler:: exports
#ifndef CALLER
#include <cuke/compiler.h>
#include <iostream>

using namespace cuke::compiler;

static function shift() {
  function f("shift");
  const value n = f.parameter("n", type::i32);
  const array x = f.input("x", type::i32), y = f.output("y", type::i32);
  f.loop(n, [&](value i) {
    f.store(y, i, f.apply("shl", {f.load(x, i), f.constant(type::i32, 1)}));
  });
  return f;
}

static function classify() {
  function f("classify");
  const value n = f.parameter("n", type::i64);
  const value limit = f.parameter("limit", type::f64);
  const array x = f.input("x", type::f64), kind = f.output("kind", type::u8);
  const array roots = f.local("roots", type::f64, n);
  f.loop(n,
         [&](value i) { f.store(roots, i, f.apply("sqrt", {f.load(x, i)})); });
  f.loop(n, [&](value i) {
    const value root = f.load(roots, i);
    f.branch(
        f.apply("not", {f.apply("lt", {root, limit})}),
        [&] { f.store(kind, i, f.constant(type::u8, 255)); },
        [&] { f.store(kind, i, f.cast(root, type::u8)); });
  });
  return f;
}

static function add_in_order() {
  function f("add_in_order");
  f.make_strict();
  const value n = f.parameter("n", type::i64), zero = f.constant(type::i64, 0);
  const array x = f.input("x", type::f32), sum = f.output("sum", type::f32);
  f.loop(n, [&](value i) {
    f.store(sum, zero, f.apply("add", {f.load(sum, zero), f.load(x, i)}));
  });
  return f;
}

int main(int argc, char **argv) {
  std::vector<function> functions;
  for (auto *build : {shift, classify, add_in_order})
    functions.push_back(build());
  std::cout << compile(functions, {argv + 1, argv + argc}).cpp;
}
#else
#include <cstdio>
#include <vector>

extern "C" {
void shift(int n, const int *x, int *y);
void classify(long n, double limit, const double *x, unsigned char *kind);
void add_in_order(long n, const float *x, float *sum);
}

int main() {
  std::setbuf(stdout, nullptr);
  std::vector<int> x(40, 3), y(40);
  shift(40, x.data(), y.data());
  shift(-1, nullptr, nullptr);
  std::printf("%d\n", y[39]);
  // CHECK:      cuke: shift device=[[DEVICE]] launches=1
  // CHECK-NEXT: cuke: shift
  // CHECK-NEXT: {{^}}6{{$}}

  // Each iteration reads what the last one wrote.
  shift(20, x.data(), x.data() + 1);
  std::printf("%d\n", x[20] / 3);
  // CHECK-NEXT: cuke: shift device={{original|cpu launches=0}}
  // CHECK-NEXT: {{^}}1048576{{$}}

  const std::vector<double> squares = {4, 81, 100, -1};
  std::vector<unsigned char> kind(4);
  classify(4, 10, squares.data(), kind.data());
  std::printf("%d %d %d %d\n", kind[0], kind[1], kind[2], kind[3]);
  // CHECK-NEXT: cuke: classify device=[[DEVICE]]
  // CHECK-NEXT: 2 9 255 255

  // In this order alone, each 1 is lost.
  std::vector<float> ones(100'000, 1);
  ones[0] = 1 << 24;
  float sum = 0;
  add_in_order(100'000, ones.data(), &sum);
  std::printf("%.0f\n", static_cast<double>(sum));
  // CHECK:      {{^}}16777216{{$}}
}
#endif
