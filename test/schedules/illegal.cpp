// A request that could change a result is an error, which names the dependence.
// RUN: not %cuke_cxx -fsyntax-only -ferror-limit=0 %cuke_include %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
#include <cassert>
#include <cuke/threads/launch.h>

// CHECK: illegal.cpp:[[#@LINE+3]]:{{[0-9]+}}: error: cuke: cannot follow parallel(i): an iteration may read an element of 'a' that another one writes ('a' is written at line [[#@LINE+7]], and 'a' is read at line [[#@LINE+6]])
// CHECK: illegal.cpp:[[#@LINE+6]]:{{[0-9]+}}: note: 'a' is written here
// CHECK: illegal.cpp:[[#@LINE+4]]:{{[0-9]+}}: note: 'a' is read here
[[cuke::kernel]] [[cuke::schedule("parallel(i)")]]
void running_total(int n, const int *x, int *a) {
  for (int i = 1; i < n; ++i) {
    const int before = a[i - 1];
    a[i] = before + x[i];
  }
}

// CHECK: illegal.cpp:[[#@LINE+3]]:{{[0-9]+}}: error: cuke: cannot follow reorder(j, i): an element of 'a' could be read before it is written ('a' is written at line [[#@LINE+8]], and 'a' is read at line [[#@LINE+7]])
// CHECK: illegal.cpp:[[#@LINE+7]]:{{[0-9]+}}: note: 'a' is written here
// CHECK: illegal.cpp:[[#@LINE+5]]:{{[0-9]+}}: note: 'a' is read here
[[cuke::kernel]] [[cuke::schedule("reorder(j, i)")]]
void diagonal(int n, float *a) {
  for (int i = 1; i < n; ++i)
    for (int j = 0; j < n - 1; ++j) {
      const float above = a[(i - 1) * n + j + 1];
      a[i * n + j] = above;
    }
}

// CHECK: illegal.cpp:[[#@LINE+3]]:{{[0-9]+}}: error: cuke: cannot follow tile(i=8, j=8): an element of 'a' could be overwritten before it is read ('a' is read at line [[#@LINE+7]], and 'a' is written at line [[#@LINE+8]])
// CHECK: illegal.cpp:[[#@LINE+6]]:{{[0-9]+}}: note: 'a' is read here
// CHECK: illegal.cpp:[[#@LINE+6]]:{{[0-9]+}}: note: 'a' is written here
[[cuke::kernel]] [[cuke::schedule("tile(i=8, j=8)")]]
void other_diagonal(int n, float *a) {
  for (int i = 0; i < n - 1; ++i)
    for (int j = 1; j < n; ++j) {
      const float below = a[(i + 1) * n + j - 1];
      a[i * n + j] = below;
    }
}

// CHECK: error: cuke: cannot follow fuse(i#1, i#2): an element of 'a' could be read before it is written ('a' is written at line [[#@LINE+4]], and 'a' is read at line [[#@LINE+6]])
[[cuke::kernel]] [[cuke::schedule("fuse(i#1, i#2)")]]
void looks_ahead(int n, float *a, float *b) {
  for (int i = 0; i < n; ++i)
    a[i] = i;
  for (int i = 0; i < n; ++i)
    b[i] = a[i + 1];
}

// CHECK: error: cuke: cannot follow fuse(i, j): the second loop needs the value that the first leaves in 'total' ('total' is set at line [[#@LINE+5]], and 'total' is used at line [[#@LINE+7]])
[[cuke::kernel]] [[cuke::schedule("fuse(i, j)")]]
void normalize(int n, float *a) {
  float total = 0;
  for (int i = 0; i < n; ++i)
    total += a[i];
  for (int j = 0; j < n; ++j)
    a[j] /= total;
}

// CHECK: error: cuke: cannot follow buffer(a, i): an element of 'a' could change while a copy of it is in use ('a' is written at line [[#@LINE+6]], and 'a' is read at line [[#@LINE+5]])
[[cuke::kernel]] [[cuke::schedule("buffer(a, i)")]]
void stale(int n, float *a) {
  for (int i = 0; i < n; ++i)
    for (int j = 1; j < n; ++j) {
      const float left = a[i * n + j - 1];
      a[i * n + j] *= left;
    }
}

// CHECK: error: cuke: cannot follow vectorize(i): each iteration uses the value that the one before left in 'value' ('value' is set at line [[#@LINE+6]], and 'value' is used at line [[#@LINE+5]])
[[cuke::kernel]] [[cuke::schedule("vectorize(i)")]]
float horner(int n, const float *c, float x) {
  float value = 0;
  for (int i = 0; i < n; ++i) {
    const float scaled = value * x;
    value = scaled + c[i];
  }
  return value;
}

// CHECK: error: cuke: cannot follow reorder(j, i): the kernel is strict, and another order would round 'sum' differently ('sum' is set at line [[#@LINE+6]], and 'sum' is used at line [[#@LINE+6]])
[[cuke::kernel]] [[cuke::strict]] [[cuke::schedule("reorder(j, i)")]]
float strict_sum(int n, const float *a) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      sum += a[i * n + j];
  return sum;
}

// CHECK: error: cuke: cannot follow tile(i=4, j=4): an element of 'sum' could be read before it is written ('sum' is written at line [[#@LINE+5]], and 'sum' is read at line [[#@LINE+5]])
[[cuke::kernel]] [[cuke::strict]] [[cuke::schedule("tile(i=4, j=4)")]]
void strict_in_memory(int n, const float *a, float *sum) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      sum[(i + j) % 3] += a[i * n + j];
}

// CHECK: error: cuke: cannot follow tile(i=4, j=4): another order could leave another of two equal values in 'best' ('best' is set at line [[#@LINE+6]], and 'best' is used at line [[#@LINE+7]])
[[cuke::kernel]] [[cuke::schedule("tile(i=4, j=4)")]]
int first_largest(int n, const float *a) {
  float best = 0;
  int row = 0;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      if (a[i * n + j] > best) {
        best = a[i * n + j];
        row = i;
      }
  return row;
}

// CHECK: error: cuke: in lagged<1>, cannot follow parallel(i): an iteration may read an element of 'x' that another one writes ('x' is written at line [[#@LINE+5]], and 'x' is read at line [[#@LINE+5]])
template <int Lag>
[[cuke::kernel]] [[cuke::schedule("parallel(i)")]]
void lagged(int n, float *x) {
  for (int i = 1; i < n; ++i)
    x[i] *= x[i - Lag];
}
template void lagged<0>(int, float *);
template void lagged<1>(int, float *);

// Nor is a request ignored for any other reason.

// CHECK: error: cuke: cannot follow reorder(j, i): the number of iterations of 'j' changes from one run of it to the next; give it fixed bounds, and test the counter in its body
[[cuke::kernel]] [[cuke::schedule("reorder(j, i)")]]
void triangle(int n, float *a) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < i; ++j)
      a[i * n + j] = 0;
}

// CHECK: error: cuke: cannot follow reorder(j, i): its loops do not lie one directly within another
[[cuke::kernel]] [[cuke::schedule("reorder(j, i)")]]
void side_by_side(int n, float *a, float *b) {
  for (int i = 0; i < n; ++i)
    a[i] = 0;
  for (int j = 0; j < n; ++j)
    b[j] = 0;
}

// CHECK: error: cuke: cannot follow fuse(i, j): its loops do not follow one another in one block, with only simple statements between
[[cuke::kernel]] [[cuke::schedule("fuse(i, j)")]]
void nested(int n, float *a) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      a[i * n + j] = 0;
}

// CHECK: error: cuke: cannot follow buffer(b, i): 'i' walks through no array 'b'
[[cuke::kernel]] [[cuke::schedule("buffer(b, i)")]]
void wrong_array(int n, float *a) {
  for (int i = 0; i < n; ++i)
    a[i] = 0;
}

// CHECK: error: cuke: cannot follow parallel(j): only one loop of a nest can have the threads
[[cuke::kernel]] [[cuke::schedule("parallel(i); parallel(j)")]]
void greedy(int n, float *a) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      a[i * n + j] = 0;
}

// CHECK: error: cuke: cannot follow pack(i): it builds loops of its own, which leaves no room for tile(j=64); remove one of the two
[[cuke::kernel]] [[cuke::schedule("pack(i); tile(j=64)")]]
void packed(int n, const float *a, const float *b, float *c) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      for (int k = 0; k < n; ++k)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// CHECK: error: cuke: cannot follow scan(i): 'i' is not a running total that may be regrouped
// CHECK: error: cuke: cannot follow unroll(j=2): the number of iterations is not known when it starts; step a counter to a bound that the loop does not change, without break or return
// CHECK: error: cuke: cannot follow unroll(k=2): no loop 'k' is left in the optimized code
[[cuke::kernel]] [[cuke::schedule("scan(i); unroll(j=2); unroll(k=2)")]]
int unfit(int n, float *a) {
  for (int i = 0; i < n; ++i)
    a[i] = 0;
  int j = 0;
  for (; a[j] != 1; ++j) {
  }
  for (int k = 0; k < n; ++k)
    j += 2;
  return j;
}

// CHECK: error: cuke: cannot follow reorder(j, i): what follows a check within it may rely on that check (the check is made at line [[#@LINE+5]])
[[cuke::kernel]] [[cuke::schedule("reorder(j, i)")]]
void checked(int n, float *a) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      assert(a[i * n + j] > 0);
      a[i * n + j] -= 1;
    }
}

// CHECK: error: cuke: cannot follow unroll(k=2): the loops of a launch run as they are written; change the launch itself
[[cuke::kernel]] [[cuke::schedule("unroll(k=2)")]]
void launched(int n, float *a) {
  cuke::launch(cuke::grid::covering(32), [&](cuke::thread t) {
    for (int k = 0; k < n; ++k)
      a[t.thread_idx.x] += k;
  });
}

// CHECK: warning: cuke: this kernel takes in the loops of 'greedy', but not its schedule; give this kernel a schedule, in which they have names such as greedy::i
[[cuke::kernel]] void caller(int n, float *a) { greedy(n, a); }

void log_value(float);

// CHECK: error: cuke: cannot follow unroll(i=2): 'i' is left as written; the report says why
[[cuke::kernel]] [[cuke::schedule("unroll(i=2)")]]
void declined(int n, const float *a) {
  for (int i = 0; i < n; ++i)
    log_value(a[i]);
}
