// Inlining stops, with a reason, before it runs away.
// RUN: %verify -Xclang -verify-ignore-unexpected=note -fopenmp %s
// clang-format off

template <int Depth> int chain(int x) {
  if constexpr (Depth == 0)
    return x;
  else // expected-warning@+1 {{'chain' is more than 64 calls deep; mark the function that holds the inner loops as the kernel}}
    return chain<Depth - 1>(x) + 1;
}
template <int Depth> int tree(int x) {
  if constexpr (Depth == 0)
    return x;
  else
    return tree<Depth - 1>(x) ^ tree<Depth - 1>(x + 1);
}

[[cuke::kernel]] void too_much(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = chain<60>(x[i]);
  for (int i = 0; i < n; ++i)
    x[i] = chain<70>(x[i]);
  for (int i = 0; i < n; ++i) // expected-warning {{the code grows to more than 100000 expressions once its calls are inlined; split the loop, or mark the functions that it calls as kernels}}
    x[i] = tree<40>(x[i]);
}

[[cuke::kernel]] void already_parallel(int *x, int n) {
  // expected-warning@+1 {{this OpenMP directive already says how the loop runs; remove the directive to let cuke choose}}
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = 0;
}
