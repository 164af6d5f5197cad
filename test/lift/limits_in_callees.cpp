// The limits hold for the functions that a kernel calls, too.
// RUN: %verify -Xclang -verify-ignore-unexpected=note %s
// clang-format off

template <int Depth> int tree(int x) {
  if constexpr (Depth == 0)
    return x;
  else
    return tree<Depth - 1>(x) ^ tree<Depth - 1>(x + 1);
}
void grow(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = tree<40>(x[i]);
}
[[cuke::kernel]] void too_large(int *x, int n) {
  grow(x, n); // expected-warning {{the code grows to more than 100000 expressions}}
}

#define CASE(k) case k: return 1;
#define CASES_8(k) CASE(k) CASE(k + 1) CASE(k + 2) CASE(k + 3) CASE(k + 4) CASE(k + 5) CASE(k + 6) CASE(k + 7)
#define CASES_32(k) CASES_8(k) CASES_8(k + 8) CASES_8(k + 16) CASES_8(k + 24)
#define CASES_128(k) CASES_32(k) CASES_32(k + 32) CASES_32(k + 64) CASES_32(k + 96)
#define CASES_512(k) CASES_128(k) CASES_128(k + 128) CASES_128(k + 256) CASES_128(k + 384)
int look_up(int key) {
  switch (key) { // expected-warning {{this code makes a chain of more than 1000 branches or cases; look the values up in a table}}
    CASES_512(0) CASES_512(512)
  }
  return 0;
}
[[cuke::kernel]] void too_many_cases(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = look_up(x[i]);
}
