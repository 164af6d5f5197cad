// The score functions of knowledge-graph embeddings, for a batch of triples
// (head, relation, tail). `entity` has a row for each entity; the other tables
// have a row or a matrix for each relation.
//
// No gather is stored. Where `r` picks a matrix, cuke groups the triples by
// relation as it runs, and multiplies each group by its matrix at once.
#ifndef CUKE_EXAMPLES_SCORES_H
#define CUKE_EXAMPLES_SCORES_H

#include <cuke/cuke.h>

using ids = cuke::tensor<int, 1>;
using vector = cuke::tensor<float, 1>;
using matrix = cuke::tensor<float, 2>;
using cube = cuke::tensor<float, 3>;

[[cuke::kernel]] inline matrix trans_e(const matrix &entity,
                                       const matrix &relation, const ids &h,
                                       const ids &r, const ids &t) {
  return entity[h] - entity[t] + relation[r];
}

[[cuke::kernel]] inline matrix trans_h(const matrix &entity,
                                       const matrix &relation,
                                       const matrix &plane, const ids &h,
                                       const ids &r, const ids &t) {
  const matrix gap = entity[h] - entity[t], normal = plane[r];
  return gap + relation[r] -
         cuke::sum<1>(normal * gap, cuke::keep_dims) * normal;
}

[[cuke::kernel]] inline matrix trans_r(const matrix &entity,
                                       const matrix &relation,
                                       const cube &projection, const ids &h,
                                       const ids &r, const ids &t) {
  return cuke::einsum<"bi,bij->bj">(entity[h] - entity[t], projection[r]) +
         relation[r];
}

[[cuke::kernel]] inline vector trans_f(const matrix &entity,
                                       const matrix &relation, const ids &h,
                                       const ids &r, const ids &t) {
  return cuke::sum<1>((entity[h] + relation[r]) * entity[t] +
                      (entity[t] - relation[r]) * entity[h]);
}

[[cuke::kernel]] inline vector rescal(const matrix &entity,
                                      const cube &projection, const ids &h,
                                      const ids &r, const ids &t) {
  return cuke::einsum<"bi,bij,bj->b">(entity[h], projection[r], entity[t]);
}

#endif
