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
