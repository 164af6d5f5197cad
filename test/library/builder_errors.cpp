// A wrong request throws, names its cause, and leaves the function usable.
// RUN: LINK="-L%build/lib -Wl,-rpath,%build/lib -lcuke_compiler"
// RUN: %cxx -O0 %s -I%S/../../library/include $LINK -o %t
// RUN: %t | FileCheck %s
#include <cstdio>
#include <cuke/compiler.h>

using namespace cuke::compiler;

static void attempt(const std::function<void()> &request) {
  try {
    request();
    std::puts("accepted");
  } catch (const error &fault) {
    std::puts(fault.what());
  }
}

int main() {
  // CHECK:      'f(); //' cannot name a function in C++
  // CHECK-NEXT: 'while' cannot name a function in C++
  // CHECK-NEXT: '' cannot name a function in C++
  for (const char *name : {"f(); //", "while", ""})
    attempt([&] { const function unused(name); });

  std::vector<function> all;
  function &f = all.emplace_back("f");
  function other("other");
  const value n = f.parameter("n\n*/\"", type::i64),
              half = f.constant(type::f32, 0.5);
  const array x = f.input("x", type::f32), y = f.output("y", type::f32);

  // CHECK-NEXT: in 'f': 'add' takes 2 operands, not 0
  attempt([&] { f.apply("add", {}); });
  f.locate("a \"b\"\n.txt", 3, 7);
  // CHECK-NEXT: a "b"
  // CHECK-NEXT: .txt:3:7: in 'f': 'add' takes operands of one type, not i64 and f32
  attempt([&] { f.apply("add", {n, half}); });
  // CHECK: 'rem' does not take f32
  attempt([&] { f.apply("rem", {half, half}); });
  // CHECK: there is no operation 'abandon'
  attempt([&] { f.apply("abandon", {}); });
  // CHECK: a condition must be a bool, not i64
  attempt([&] { f.branch(n, {}); });
  // CHECK: an index or a count must be an integer, not f32
  attempt([&] { f.load(x, half); });
  // CHECK: 'x' is an input, and cannot be stored to
  attempt([&] { f.store(x, n, half); });
  // CHECK: 'y' holds f32, not i64
  attempt([&] { f.store(y, n, n); });
  // CHECK: u8 cannot hold 256
  attempt([&] { f.constant(type::u8, 256); });
  // CHECK: i32 cannot hold 0.5
  attempt([&] { f.constant(type::i32, 0.5); });
  // CHECK: in 'other': an array is unset, or belongs to another function
  attempt([&] { other.load(x, n); });
  // CHECK: a value is unset
  attempt([&] { f.cast({}, type::f32); });

  value escaped;
  // CHECK: 'neg' does not take i64
  attempt([&] { f.loop(n, [&](value i) { f.apply("neg", {escaped = i}); }); });
  // CHECK: is used after the body that made it has ended
  attempt([&] { f.load(x, escaped); });

  f.loop(n, [&](value i) { f.store(y, i, half); });
  // CHECK-NEXT: accepted
  attempt([&] { compile(all, {"targets=cpu"}); });
  // CHECK-NEXT: unknown option 'fast'
  attempt([&] { compile(all, {"fast"}); });
  // CHECK-NEXT: the option tune is for the plugin and cuke-rewrite only
  attempt([&] { compile(all, {"tune"}); });
  // CHECK-NEXT: in 'f': the optimizer '/absent' cannot be run
  attempt([&] { compile(all, {"optimizer=/absent"}); });
  all.emplace_back("f");
  // CHECK-NEXT: two functions are named 'f'
  attempt([&] { compile(all, {"targets=cpu"}); });
}
