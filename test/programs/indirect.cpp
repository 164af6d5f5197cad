// Reads through index arrays and rows behind pointers.
// RUN: %same_everywhere
// RUN: FileCheck %s < %t.trace
#include "Inputs/data.h"

// REPORT: sparse: threaded: a map; {{.*}}each read of {{.*}}'x'
[[cuke::kernel]] void sparse(int rows, const int *start, const int *column,
                             const double *x, double *y) {
  for (int i = 0; i < rows; ++i) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; ++k)
      sum += x[column[k]];
    y[i] = sum > 50 ? 1 : sum < -50 ? -1 : sum;
  }
}

// What is read decides what is read next, so a check must come before its read.
[[cuke::kernel]] void chase(int n, const int *next, const int *from, int *to) {
  for (int i = 0; i < n; ++i)
    to[i] = next[next[from[i]]];
}

// Vectors know their ends, so nothing needs checking as it runs.
// REPORT: known_ends: threaded{{.*}}: a map; checks at run time that the arrays do not overlap
// REPORT-NOT: each read
[[cuke::kernel]] void known_ends(const std::vector<int> &at,
                                 const std::vector<double> &x,
                                 std::vector<double> &y) {
  for (std::size_t i = 0; i < at.size(); ++i)
    if (at[i] % 3)
      y[i] = x[at[i]];
}

// REPORT: unknown_ends: sequential: cuke cannot tell how far it reaches into 'x', which may overlap 'y'; pass them as std::span
[[cuke::kernel]] void unknown_ends(int n, const int *at, const double *x,
                                   double *y) {
  for (int i = 0; i < n; ++i)
    if (at[i] % 3)
      y[i] = x[at[i]];
}

// REPORT: promised: threaded
[[cuke::kernel]] void promised(int n, const int *at, const double *x,
                               double *__restrict y) {
  for (int i = 0; i < n; ++i)
    if (at[i] % 3)
      y[i] = x[at[i]];
}

using matrix = std::vector<std::vector<double>>;

// REPORT: smooth: threaded: a map
// REPORT: smooth: vectorized: a map
[[cuke::kernel]] void smooth(const matrix &in, matrix &out) {
  for (std::size_t i = 1; i < in.size(); ++i)
    for (std::size_t j = 0; j < in[i].size(); ++j)
      out[i][j] = in[i - 1][j] - in[i][j];
}

// Rows that change hands no longer tell whose buffer is whose.
// REPORT: traded: sequential: its buffers change places
[[cuke::kernel]] void traded(matrix &rows, int half) {
  for (int i = 0; i < half; ++i) {
    const double *old = rows[i].data();
    if (old[0] > 0)
      rows[i].swap(rows[i + half]);
    for (std::size_t j = 1; j < rows[i].size(); ++j)
      rows[i + half][j] = old[j - 1] + 1;
  }
}

// REPORT: by_pointer: sequential: it writes 'rows' through a pointer that changes in the loop
// REPORT: by_pointer: threaded and vectorized
[[cuke::kernel]] void by_pointer(double **rows, int count, int length) {
  for (int i = 0; i < count; ++i)
    for (int j = 0; j < length; ++j)
      rows[i][j] += i;
}

// REPORT: rows_by_index: threaded: a map; {{.*}}each read of 'table'
[[cuke::kernel]] void rows_by_index(int n, int pitch, const int *at, int length,
                                    const double *table, double *y) {
  for (int i = 0; i < n; ++i) {
    double most = -99;
    for (int j = 0; j < length; ++j)
      most = table[at[i] * pitch + j] > most ? table[at[i] * pitch + j] : most;
    y[i] = most + 1;
  }
}

int main() {
  const int n = 140'000;
  std::vector<int> start{0};
  for (int length : numbers<int>(n, 0, 9))
    start.push_back(start.back() + length);
  auto column = numbers<int>(start.back(), 0, n - 1);
  auto both = numbers<double>(2 * n);
  double *x = both.data(), *y = x + n;

  // CHECK: sparse device=cpu
  sparse(n, start.data(), column.data(), x, y);
  show("apart", both);
  // Only a late row reads what the loop writes, so much has to be undone.
  column[start[n - 100]] = 2 * n - 50;
  x[column[0]] += 1;
  // CHECK-NEXT: sparse device=original
  sparse(n, start.data(), column.data(), x, y);
  show("one shared", both);

  // The same from the other side, through a negative index.
  column[start[n - 100]] = -1;
  // CHECK-NEXT: sparse device=original
  sparse(n, start.data(), column.data(), y, x);
  column[start[n - 100]] = n;
  // CHECK-NEXT: sparse device=original
  sparse(n, start.data(), column.data(), x, y);
  column[start[n - 100]] = n - 1;
  // CHECK-NEXT: sparse device=cpu
  sparse(n, start.data(), column.data(), x, y);
  show("edges", both);

  auto at = numbers<int>(n, 0, n - 1), next = numbers<int>(n, 0, n - 1);
  std::vector<int> to(n);
  // CHECK-NEXT: chase device=cpu
  chase(n, next.data(), at.data(), to.data());
  // CHECK-NEXT: chase device=original
  chase(n, next.data(), at.data(), next.data());
  show("chase", to, next);

  auto from = numbers<double>(n), into = numbers<double>(n);
  // CHECK-NEXT: known_ends device=cpu
  known_ends(at, from, into);
  // CHECK-NEXT: known_ends device=original
  known_ends(at, from, from);
  unknown_ends(n, at.data(), x, x);
  promised(n, next.data(), x, y);
  show("ends", from, into, both);

  matrix first, second;
  for (int i = 0; i < 300; ++i) {
    first.push_back(numbers<double>(301));
    second.emplace_back(301);
  }
  // CHECK: smooth device=cpu launches=1
  smooth(first, second);
  // CHECK-NEXT: smooth device=original
  smooth(first, first);
  double *rows[] = {x, x + 5, x};
  // CHECK-NEXT: by_pointer device=cpu launches=3
  by_pointer(rows, 3, 1000);
  traded(second, 150);
  show("rows", first, second, both);

  // The output lies between two parts of the table. A row may end just before
  // it or start just after, but not reach into it.
  const auto with_row = [&](int pitch, int row, int length, int table) {
    auto picks = numbers<int>(1000, 0, 9);
    picks[990] = row;
    rows_by_index(1000, pitch, picks.data(), length, x + table, x + 2000);
    show("picked", both);
  };
  // CHECK-COUNT-4: rows_by_index device=cpu
  with_row(20, 99, 20, 0);
  with_row(20, 150, 20, 0);
  with_row(20, -1, 20, 3020);
  with_row(-20, -1, 20, 1960);
  // CHECK-COUNT-4: rows_by_index device=original
  with_row(20, 99, 21, 0);
  with_row(20, 149, 20, 0);
  with_row(20, -1, 20, 3019);
  with_row(-20, -1, 21, 1960);
}
