// Calls of functions that are declared free of side effects.
// GPU-BUNDLE: no, since it has two source files.
// DEFINE: %{both} = %s %S/Inputs/external.cpp
// RUN: %cxx %{both} -o %t.plain && %t.plain > %t.want
// RUN: %sim_cxx -fplugin-arg-cuke-targets=cpu,sim -fplugin-arg-cuke-report %{both} -o %t 2> %t.report
// RUN: FileCheck %s < %t.report
// RUN: env CUKE_DEVICE=cpu %t | diff %t.want -
// RUN: env CUKE_DEVICE=sim CUKE_TRACE=1 %t 2> %t.trace | diff %t.want -
// RUN: grep 'damp device=sim launches=2' %t.trace
// RUN: cuke-rewrite --targets=cpu %s -o %t.cpp -- -std=c++20
// RUN: %gxx %t.cpp %S/Inputs/external.cpp %cuke_link -o %t.gcc && %t.gcc | diff %t.want -
// RUN: not %cuke_cxx -fsyntax-only -DMISTAKE %s 2>&1 | grep 'takes at most one string'
#include "Inputs/data.h"

namespace physics {
[[cuke::pure("return speed * (rough ? 0.5f : 0.25f);")]] double
damping(float speed, bool rough);
} // namespace physics
extern "C" [[cuke::pure]] int share(int amount);
[[cuke::pure]] int first_of(const int *values);
#ifdef MISTAKE
[[cuke::pure(1)]] int mistake();
#endif

// CHECK-DAG: damp: threaded: a sum{{.*}}on a GPU
[[cuke::kernel]] double damp(int n, float *speed) {
  double total = 0;
  for (int i = 0; i < n; ++i)
    total += physics::damping(speed[i], i % 2);
  for (int i = 0; i < n; ++i)
    speed[i] = float(physics::damping(float(total), speed[i] > 0));
  return total;
}

// A call is never made where the program would not have made it.
// CHECK-DAG: shares: threaded{{.*}}'share' has no CUDA version
[[cuke::kernel]] void shares(int n, int fixed, int *amount) {
  for (int i = 0; i < n; ++i)
    amount[i] = amount[i] > 99 ? share(fixed)
                : amount[i]    ? share(amount[i])
                               : 0;
}

// CHECK-DAG: warning: {{.*}}'first_of' has no body in this file, and takes or gives more than numbers
[[cuke::kernel]] void shift(int n, int *values) {
  for (int i = 1; i < n; ++i)
    values[i] += first_of(values + i - 1);
}

int main() {
  for (const int n : {20'001, 0}) {
    auto speed = numbers<float>(n);
    auto amount = numbers<int>(n);
    const double total = damp(n, speed.data());
    shares(n, 0, amount.data());
    shift(n, amount.data());
    show("calls", total, speed, amount);
  }
}
