// The score functions of knowledge-graph embeddings, for a batch of triples
// (head, relation, tail). E has a row for each entity; R, W and M have a row or
// a matrix for each relation.
//
// No gather is stored. Where M[r] picks a matrix, cuke groups the triples by
// relation as it runs, and multiplies each group by its matrix at once.
#ifndef CUKE_EXAMPLES_SCORES_H
#define CUKE_EXAMPLES_SCORES_H

#include <cuke/cuke.h>

using ids = cuke::tensor<int, 1>;
using vector = cuke::tensor<float, 1>;
using matrix = cuke::tensor<float, 2>;
using cube = cuke::tensor<float, 3>;

[[cuke::kernel]] inline matrix trans_e(const matrix &E, const matrix &R,
                                       const ids &h, const ids &r,
                                       const ids &t) {
  return E[h] - E[t] + R[r];
}

[[cuke::kernel]] inline matrix trans_h(const matrix &E, const matrix &R,
                                       const matrix &W, const ids &h,
                                       const ids &r, const ids &t) {
  const matrix gap = E[h] - E[t], normal = W[r];
  return gap + R[r] - cuke::sum<1>(normal * gap, cuke::keep_dims) * normal;
}

[[cuke::kernel]] inline matrix trans_r(const matrix &E, const matrix &R,
                                       const cube &M, const ids &h,
                                       const ids &r, const ids &t) {
  return cuke::einsum<"bi,bij->bj">(E[h] - E[t], M[r]) + R[r];
}

[[cuke::kernel]] inline vector trans_f(const matrix &E, const matrix &R,
                                       const ids &h, const ids &r,
                                       const ids &t) {
  return cuke::sum<1>((E[h] + R[r]) * E[t] + (E[t] - R[r]) * E[h]);
}

[[cuke::kernel]] inline vector rescal(const matrix &E, const cube &M,
                                      const ids &h, const ids &r,
                                      const ids &t) {
  return cuke::einsum<"bi,bij,bj->b">(E[h], M[r], E[t]);
}

#endif
