// A mistake in ranks or subscripts is one error, in the user's terms.
// DEFINE: %{fails} = not %cxx -fsyntax-only %cuke_include %s 2> %t
// DEFINE: %{says} = grep error: %t | count 1 && grep -F
// RUN: %cxx -fsyntax-only %cuke_include %s
// RUN: %{fails} '-DMISTAKE=a(1)' && %{says} 'one index for each axis' %t
// RUN: %{fails} '-DMISTAKE=matrix(3)' && %{says} 'one extent for each axis' %t
// RUN: %{fails} '-DMISTAKE=v(cuke::all, 1)' && %{says} 'more subscripts' %t
// RUN: %{fails} '-DMISTAKE=cuke::sum<2>(a)' && %{says} 'no such axis' %t
// RUN: %{fails} '-DMISTAKE=cuke::dot(a, v)' && %{says} 'takes two vectors' %t
// RUN: %{fails} '-DMISTAKE=cuke::einsum<"ijk,j->i">(a, v)'
// RUN: %{says} 'one letter for each axis' %t
// RUN: %{fails} '-DMISTAKE=cuke::einsum<"ij,j->k">(a, v)'
// RUN: %{says} 'a letter that no operand has' %t
// RUN: %{fails} '-DMISTAKE=cuke::einsum<"ij->i">(a, v)'
// RUN: %{says} 'one operand for each group' %t
// RUN: %{fails} '-DMISTAKE=cuke::einsum<"i+j">(a)'
// RUN: %{says} 'letters, commas and one' %t
#include <cuke/cuke.h>

using matrix = cuke::tensor<float, 2>;

void use(const matrix &a, const cuke::tensor<float, 1> &v) {
  cuke::einsum<"ij,j->i">(a, v);
#ifdef MISTAKE
  MISTAKE;
#endif
}
