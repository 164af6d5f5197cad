// Kernels under a schedule give the answers of their plain build, at sizes that
// fill no tile. All the numbers are small integers, so that sums are exact.
// RUN: %cxx -O1 %cuke_include %s -o %t.plain && %t.plain > %t.want
// RUN: %sim_cxx -O1 %cuke_include -fplugin-arg-cuke-report -fplugin-arg-cuke-dump-cuda=%t.cu \
// RUN:   %s -o %t 2> %t.report
// RUN: FileCheck %s --check-prefix=CUDA < %t.cu
// RUN: FileCheck %s --implicit-check-not=warning: < %t.report
// RUN: env CUKE_DEVICE=cpu CUKE_TRACE=1 OMP_NUM_THREADS=3 OMP_DYNAMIC=false %t 2> %t.trace \
// RUN:   | diff %t.want -
// RUN: FileCheck %s --check-prefix=GUARD < %t.trace
// RUN: env CUKE_DEVICE=cpu CUKE_ISA=sse2 OMP_NUM_THREADS=1 %t | diff %t.want -
// RUN: env CUKE_DEVICE=sim CUKE_TRACE=1 %t 2> %t.sim | diff %t.want -
// RUN: FileCheck %s --check-prefix=SIM < %t.sim
#include <cstdio>
#include <cuke/cuke.h>
#include <vector>

using numbers = std::vector<float>;

// CHECK: matmul: threaded: {{.*}}in tiles of 8; {{.*}}tile(i=8, k=16, j=40) has no effect on a GPU
// CHECK: matmul: vectorized: {{.*}}moved by reorder(i, k, j); in tiles of 40; it works on a copy of its part of 'b'
// CHECK: matmul: sequential: {{.*}}unrolled 3 times
// CHECK: note: cuke: matmul: {{\[\[}}cuke::schedule("reorder(i, k, j); tile(i=8, k=16, j=40); buffer(b, j); parallel(i); vectorize(j); unroll(k=3)")]]
// SIM: matmul device=sim launches=1
[[cuke::kernel]] [[cuke::schedule("reorder(i, k, j); tile(i=8, k=16, j=40);"
                                  "buffer(b, j); parallel(i); unroll(k=3)")]]
void matmul(int n, int m, const float *a, const float *b, float *c) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < m; ++j) {
      float sum = 1;
      for (int k = 0; k < n; ++k)
        sum += a[i * n + k] * b[k * m + j];
      c[i * m + j] = sum - 2;
    }
}

[[cuke::kernel]] [[cuke::schedule(
    "tile(j=64, i=32, j=8, i=4); buffer(a, i); buffer(b, i); parallel(i)")]]
void transpose(int n, int m, const float *a, float *b) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < m; ++j)
      b[j * n + i] += a[i * m + j];
}

// Each point needs two before it, which tiles keep in order.
[[cuke::kernel]] [[cuke::schedule("reorder(j, i); tile(j=7, i=5)")]]
void sweep(int n, int m, float *a) {
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < m; ++j)
      a[i * m + j] += a[(i - 1) * m + j] < a[i * m + j - 1];
}

// CHECK: triangle: sequential: {{.*}}the schedule keeps on one thread
[[cuke::kernel]] [[cuke::schedule("tile(i=16, j=16); serial(i)")]]
float triangle(int n, const float *a) {
  float total = 0;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j <= i; ++j)
      total += a[i * n + j];
  return total;
}

// cuke would not fuse these: they differ in length and share no array.
// CHECK: unequal: {{.*}}fused with the loop at line
// SIM: unequal device=sim
// CUDA: __launch_bounds__(64
// CUDA-NEXT: unequal
// CUDA: unequal_{{.*}}_nest1(float *x, float *y,
[[cuke::kernel]] [[cuke::schedule("fuse(i#1, i#2); block_size(64)")]]
void unequal(int n, int m, float *x, float *y) {
  for (int i = 0; i < n; ++i)
    x[i] += 1;
  for (int i = 0; i < m; ++i)
    y[i] *= 2;
}

// CUDA-NOT: squares
[[cuke::kernel]] [[cuke::schedule("fuse(i, r); fuse(j, c); tile(r=4, c=32)")]]
void chain(int n, int m, const float *a, float *b) {
  numbers squares(n * m);
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < m; ++j)
      squares[i * m + j] = a[i * m + j] * a[i * m + j];
  for (int r = 0; r < n; ++r)
    for (int c = 0; c < m; ++c)
      b[r * m + c] = squares[r * m + c] - 1;
}

// CHECK: inner_threads: sequential
// CHECK: inner_threads: threaded and vectorized
[[cuke::kernel]] [[cuke::schedule("parallel(j); unroll(j=2)")]]
void inner_threads(int n, int m, const float *a, float *sums) {
  for (int i = 0; i < n; ++i) {
    float sum = 0;
    for (int j = 0; j < m; ++j)
      sum += a[i * m + j];
    sums[i] = sum;
  }
}

// Any other order of these terms rounds differently.
// CUDA: column_sums
// CUDA-COUNT-5: 7.3
[[cuke::kernel]] [[cuke::strict]] [[cuke::schedule(
    "reorder(i, j); tile(i=5, j=24); unroll(i=4)")]]
void column_sums(int n, int m, const float *a, float *sums) {
  for (int j = 0; j < m; ++j) {
    float sum = 0;
    for (int i = 0; i < n; ++i)
      sum += 1 / (a[i * m + j] + 7.3f);
    sums[j] = sum;
  }
}

template <class T, int Taps>
[[cuke::kernel]] [[cuke::schedule("reorder(tap, i); vectorize(i)")]]
void smooth(const std::vector<T> &x, std::vector<T> &y) {
  for (std::size_t i = 0; i + Taps < x.size(); ++i)
    for (int tap = 0; tap < Taps; ++tap)
      y[i] += x[i + tap];
}

[[cuke::kernel]] [[cuke::schedule("tile(op#2=4, op#2.1=16); serial(op#1)")]]
cuke::tensor<float, 2> tensors(const cuke::tensor<float, 2> &a) {
  return a * a + a;
}

// CHECK: blur: {{.*}}one band at a time
// CHECK: note: {{.*}}"bands(y#2=3);
[[cuke::kernel]] [[cuke::schedule("bands(y#2=3)")]]
void blur(int n, int m, const float *in, float *out) {
  numbers doubled(n * m);
  for (int y = 0; y < n; ++y)
    for (int x = 0; x < m; ++x)
      doubled[y * m + x] = 2 * in[y * m + x];
  for (int y = 1; y < n - 1; ++y)
    for (int x = 0; x < m; ++x)
      out[y * m + x] = doubled[(y - 1) * m + x] + doubled[(y + 1) * m + x];
}

// CHECK: diffuse: threaded: a stencil, tiled in time
// CHECK: note: {{.*}}"time_tile(step=2);
[[cuke::kernel]] [[cuke::schedule("time_tile(step=2); unroll(i#2=2)")]]
void diffuse(int steps, int n, float *u, float *next) {
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n - 1; ++i)
      next[i] = u[i - 1] - u[i + 1];
    for (int i = 1; i < n - 1; ++i)
      u[i] = next[i];
  }
}

static numbers pattern(int size, int seed) {
  numbers all(size);
  for (int i = 0; i < size; ++i)
    all[i] = (i * 7 + i / 13 + seed) % 5 - 2;
  return all;
}

static void show(const char *name, const auto &all) {
  double hash = 0;
  for (int place = 0; const double element : all)
    hash += element * (++place % 97 + 1);
  std::printf("%s %a\n", name, hash);
}

static void run_all(int n, int m) {
  const numbers square = pattern(n * n, 1), wide = pattern(n * m, 2);
  numbers out = pattern(n * m, 3), column = pattern(n, 4), row = pattern(m, 5);
  matmul(n, m, square.data(), wide.data(), out.data());
  show("matmul", out);
  transpose(n, m, wide.data(), out.data());
  show("transpose", out);
  sweep(n, m, out.data());
  show("sweep", out);
  std::printf("triangle %a\n", triangle(n, square.data()));
  unequal(n, m, column.data(), row.data());
  show("unequal", column);
  show("unequal", row);
  chain(n, m, wide.data(), out.data());
  show("chain", out);
  inner_threads(n, m, wide.data(), column.data());
  show("inner_threads", column);
  column_sums(n, m, wide.data(), row.data());
  show("column_sums", row);
  smooth<float, 3>(wide, out);
  show("smooth", out);
  std::vector<int> whole(wide.begin(), wide.end()), smoothed(whole);
  smooth<int, 20>(whole, smoothed);
  show("smooth", smoothed);
  blur(n, m, wide.data(), out.data());
  show("blur", out);
  numbers spare(out.size());
  diffuse(5, n * m, out.data(), spare.data());
  show("diffuse", out);
  cuke::tensor<float, 2> table(n, m);
  std::copy(wide.begin(), wide.end(), table.begin());
  show("tensors", tensors(table));
}

int main() {
  for (const auto [n, m] : {std::pair{1, 1}, {17, 41}, {67, 23}, {3, 70'001}})
    run_all(n, m);

  // What cannot be proved is checked as the kernel runs.
  numbers both = pattern(2 * 9 * 9, 6);
  // GUARD-NOT: device=original
  // GUARD: overlapping
  std::fputs("overlapping\n", stderr);
  // GUARD-NEXT: cuke: matmul device=original
  matmul(9, 9, both.data(), both.data() + 40, both.data() + 70);
  // GUARD-NEXT: cuke: transpose device=original
  transpose(9, 9, both.data(), both.data());
  // GUARD-NEXT: cuke: unequal device=original
  unequal(50, 60, both.data(), both.data() + 1);
  show("overlapping", both);

  run_all(0, 3);
  run_all(3, 0);
}
