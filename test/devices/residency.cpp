// A tensor stays on the device until the host needs it, and nothing that the
// user holds goes stale.
// RUN: %same_on_sim
// RUN: FileCheck %s < %t.trace
// RUN: env CUKE_DEVICE=auto CUKE_SIM_AS_GPU=1 CUKE_TRACE=1 %t 2> %t.auto | diff %t.want -
// RUN: FileCheck %s --check-prefix=AUTO < %t.auto
#include "../programs/Inputs/tensors.h"
#include <thread>

constexpr index_t count = 3000; // An array has five digits of bytes.

[[cuke::kernel]] vector next(const vector &x, const vector &y) { return x + y; }
[[cuke::kernel]] void grow(vector &x) { x += 1; }
[[cuke::kernel]] float whole(const vector &x) { return sum(abs(x - 1) * 2); }

[[cuke::kernel]] int settle(vector &x, float limit) {
  int steps = 0;
  for (; sum(x) < limit; ++steps)
    x = cuke::stencil(x, cuke::border::wrap,
                      [](auto v) { return v(-1) + v(1) - v(0) + 1; });
  return steps;
}

// The host reads an element between two nests.
[[cuke::kernel]] vector rebased(const vector &x) {
  const vector doubled = cuke::keep(x * 2);
  return doubled - doubled(5) + x(0);
}

void section(const char *name) { std::fprintf(stderr, "== %s\n", name); }
vector ones() { return cuke::full(shape(count), 1.0F); }

void check_calls() {
  // CHECK-LABEL: == ten calls
  // CHECK-NEXT:    next device=sim launches=1 to_device=240{{..}} to_host=0
  // CHECK-COUNT-9: next device=sim launches=1 to_device=0 to_host=0
  // CHECK-NEXT:    whole device=sim launches=1 to_device=0 to_host={{.?.$}}
  section("ten calls");
  vector x = ones();
  const vector y = ones();
  for (int call = 0; call < 10; ++call)
    x = next(x, y);
  expect("sum", whole(x) == 20 * count);
  // CHECK-NEXT: grow device=sim launches=1 to_device=0 to_host=0
  expect("read by an operator", all_of(x == 11));
  grow(x);
  const vector copy = x;
  // CHECK-NEXT: grow device=sim launches=1 to_device=12000 to_host=0
  x *= 2;
  grow(x);
  expect("written by an operator", all_of(x == 25) && all_of(copy == 12));
  expect("an element within a kernel", all_of(rebased(next(x, y)) == 26));

  // CHECK-LABEL: == steps
  // CHECK-NEXT: settle device=sim launches=41 to_device=12000 to_host={{.?.?.$}}
  section("steps");
  x = ones();
  expect("steps", settle(x, 21 * count) == 20 && all_of(x == 21));
}

void check_holders() {
  // CHECK-LABEL: == held
  // CHECK-COUNT-2: grow device=sim launches=1 to_device=12000 to_host=12000
  // CHECK-NEXT:    grow device=sim launches=1 to_device=12000 to_host=0
  // CHECK-NEXT:    grow device=sim launches=1 to_device=0 to_host=0
  section("held");
  vector x = ones();
  float *const first = x.data();
  grow(x);
  expect("a pointer sees a result", first[7] == 2);
  first[7] = 40;
  grow(x);
  expect("a kernel sees a store", first[7] == 41 && first[8] == 3);
  x.release_references();
  grow(x);
  grow(x);

  // CHECK-NEXT: grow device=sim launches=1 to_device=0 to_host=12000
  const float &seen = std::as_const(x)(7);
  grow(x);
  expect("a reference sees a result", seen == 44);

  vector y = next(x, x);
  const view part = y(slice(5, 9));
  grow(y);
  expect("a view sees a result", part(2) == 89);
}

void check_threads() {
  const vector shared = next(ones(), ones());
  float sums[2] = {};
  std::thread on_host([&] { sums[0] = sum(shared); });
  std::thread on_device([&] { sums[1] = whole(shared); });
  on_host.join();
  on_device.join();
  expect("two readers", sums[0] == 2 * count && sums[1] == 2 * count);
}

void check_throw() {
  vector x = next(ones(), ones());
  try {
    x = next(x, vector(7));
  } catch (const std::invalid_argument &error) {
    std::puts(error.what());
  }
  expect("whole after a throw", all_of(x == 2));
}

// The cost model counts the inner loop, which these data never reach.
[[cuke::kernel]] vector costly(const vector &x, int rounds) {
  return cuke::map(x, [=](float value) {
    if (value < 0)
      for (int round = 0; round < rounds; ++round)
        value = value * value - 1;
    return value + 1;
  });
}

void check_auto() {
  // AUTO-LABEL: == auto
  // AUTO-NEXT:  costly device=sim launches=1 to_device=12000 to_host=0
  // AUTO-NEXT:  grow device=cpu
  // AUTO-NEXT:  costly device=sim launches=1 to_device=12000 to_host=0
  section("auto");
  vector x = costly(ones(), 1 << 30);
  grow(x);
  expect("by turns on each", all_of(costly(x, 1 << 30) == 4));
}

int main() {
  check_calls();
  check_holders();
  check_threads();
  check_throw();
  check_auto();
}
