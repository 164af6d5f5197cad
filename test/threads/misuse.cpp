// What is no kernel is refused in words, with the plugin and without.
// RUN: not %cxx %cuke_include -DMISUSE -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: not %sim_cxx %cuke_include -DMISUSE -c %s -o %t.o 2>&1 | FileCheck %s
#include <cuke/cuke.h>
#include <string>

#ifdef MISUSE
// CHECK-DAG: error: {{.*}}cuke: the body of a launch takes a cuke::thread
// CHECK-DAG: misuse.cpp:[[@LINE+2]]:{{.*}} note:
[[cuke::kernel]] void no_thread(int *x) {
  cuke::launch(cuke::grid{1, 1}, [&](int i) { x[i] = 0; });
}

// CHECK-DAG: error: {{.*}}cuke: shared memory holds numbers and plain structs
[[cuke::kernel]] void shared_strings() {
  cuke::launch(cuke::grid{1, 1},
               [](cuke::thread t) { t.shared<std::string, 4>(); });
}

// CHECK-DAG: error: {{.*}}cuke: fragments multiply half, bfloat16 and tf32
[[cuke::kernel]] void fragment_of_doubles() {
  cuke::launch(cuke::grid{1, 32},
               [](cuke::thread) { cuke::matrix_a<double>().fill(0); });
}
#endif
