// What no device can run is reported at its line, with the chain of calls.
// RUN: %verify %cuke_include %s
// clang-format off
#include <cuke/cuke.h>

#include <cstdio>
#include <vector>

void log(int value) {
  // expected-warning@+1 {{cuke: launch left as written: 'printf' does input or output}}
  std::printf("%d\n", value);
}
void step(int value) { log(value); } // expected-note {{in the call to 'log' here}}
[[cuke::kernel]] void prints(std::span<int> x) {
  cuke::launch({1, 4}, [&](cuke::thread t) { // expected-note {{in the call to the lambda here}}
    step(x[t.thread_idx.x]); // expected-note {{in the call to 'step' here}}
  });
}

[[cuke::kernel]] void allocates(std::span<int> x) {
  cuke::launch({1, 4}, [&](cuke::thread t) { // expected-note {{in the call}}
    // expected-warning@+1 {{cuke: launch left as written: 'std::vector' allocates or frees memory; create and size containers before the launch}}
    std::vector<int> own(t.thread_idx.x + 1);
    x[t.thread_idx.x] = own[0];
  });
}

[[cuke::kernel]] void throws(std::span<int> x, int steps) {
  for (int step = 0; step < steps; ++step)
    cuke::launch({1, 4}, [&](cuke::thread t) { // expected-note {{in the call}}
      if (x[t.thread_idx.x] < 0)
        throw 1; // expected-warning {{cuke: launch left as written: 'throw' may throw an exception; check before the launch, or use assert}}
    });
}

struct shape {
  virtual int area() const = 0; // expected-note {{'area' is declared here}}
};
[[cuke::kernel]] void calls_virtual(std::span<int> x, const shape &of) {
  cuke::launch({1, 4}, [&](cuke::thread t) { // expected-note {{in the call}}
    x[t.thread_idx.x] = of.area(); // expected-warning {{cuke: launch left as written: 'area' is virtual}}
  });
}

[[cuke::kernel]] void nests(std::span<int> x) {
  cuke::launch({1, 4}, [&](cuke::thread outer) { // expected-note {{in the call}}
    // expected-warning@+1 {{cuke: launch left as written: this launch lies within another}}
    cuke::launch({1, 4}, [&](cuke::thread t) { x[outer.thread_idx.x * 4 + t.thread_idx.x] = 1; });
  });
}

[[cuke::kernel]] void checks_index(cuke::view<int, 1> x) {
  cuke::launch({1, 4}, [&](cuke::thread t) { // expected-note {{in the call}}
    x[t.thread_idx.x] = 1; // expected-warning {{'operator[]' may throw an exception; index with (), which does not check}}
  });
}

// NOLINTBEGIN(*-identifier-naming): in a macro, the style of tests is not seen.
#define TIMED(...) __VA_ARGS__
[[cuke::kernel]] void in_macro(std::span<int> x) {
  // expected-warning@+1 {{this array shares its memory with another shared array of the same type, because both are in one macro}}
  TIMED(cuke::launch({1, 4}, [&](cuke::thread t) { // expected-note {{in the call}}
    auto first = t.shared<int, 4>();
    auto second = t.shared<int, 4>();
    x[t.thread_idx.x] = first.data() == second.data();
  }));
}
// NOLINTEND(*-identifier-naming)

[[cuke::kernel]] void part_of_a_launch(cuke::thread t, int steps) {
  for (int step = 0; step < steps; ++step)
    t.sync(); // expected-warning {{belongs to a launch that another function makes; mark the function that calls cuke::launch as the kernel}}
}
