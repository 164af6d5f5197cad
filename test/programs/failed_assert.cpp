// An assert in a fast loop still fails, whether the guard or the loop checks it.
// GPU-BUNDLE: no, since it aborts.
// RUN: %cuke_cxx -fplugin-arg-cuke-report %s -o %t 2>&1 | FileCheck %s --check-prefix=REPORT
// RUN: not --crash %t 2>&1 | FileCheck %s --check-prefix=DATA
// RUN: not --crash %t index 2>&1 | FileCheck %s --check-prefix=INDEX
// RUN: %sim_cxx %s -o %t.sim
// RUN: env CUKE_DEVICE=sim not --crash %t.sim 2>&1 | FileCheck %s --check-prefix=DATA
#include <cassert>
#include <vector>

// REPORT: halve: threaded and vectorized
[[cuke::kernel]] void halve(int *a, int n, int size) {
  for (int i = 0; i < n; ++i) {
    // INDEX: failed_assert.cpp:[[@LINE+1]]: {{.*}}i < size
    assert(i < size);
    // DATA: failed_assert.cpp:[[@LINE+1]]: {{.*}}a[i] >= 0
    assert(a[i] >= 0);
    a[i] /= 2;
  }
}

int main(int argc, char **) {
  std::vector<int> a(200'000);
  a[150'000] = -1;
  halve(a.data(), 200'000, argc > 1 ? 100 : 200'000);
}
