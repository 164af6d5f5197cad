// Scores the triples of a knowledge graph in five ways (see scores.h), and then
// with negative sampling: against every tail in a triple's block.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so kge_scores.cpp -lcuke_rt
#include "measure.h"
#include "scores.h"

using cuke::all;
using cuke::index_t;
using cuke::new_axis;
using cuke::shape;

constexpr index_t block = 8;

// The rows of all tails of each triple's block.
cube tails(const matrix &entity, const ids &t) {
  return entity[t[cuke::generate(
      shape(t.size(), block),
      [](index_t b, index_t j) { return b / block * block + j; })]];
}

[[cuke::kernel]] matrix negative_trans_e(const matrix &entity,
                                         const matrix &relation, const ids &h,
                                         const ids &r, const ids &t) {
  return cuke::norm<2>((entity[h] + relation[r])(all, new_axis) -
                       tails(entity, t));
}

[[cuke::kernel]] cube negative_trans_r(const matrix &entity,
                                       const matrix &relation,
                                       const cube &projection, const ids &h,
                                       const ids &r, const ids &t) {
  return cuke::einsum<"bci,bij->bcj">(
             entity[h](all, new_axis) - tails(entity, t), projection[r]) +
         relation[r](all, new_axis);
}

[[cuke::kernel]] matrix negative_trans_f(const matrix &entity,
                                         const matrix &relation, const ids &h,
                                         const ids &r, const ids &t) {
  const cube head = entity[h](all, new_axis), link = relation[r](all, new_axis),
             tail = tails(entity, t);
  return cuke::sum<2>((head + link) * tail + (tail - link) * head);
}

template <int Rank> cuke::tensor<float, Rank> embeddings(shape<Rank> extents) {
  return cuke::generate(extents, [](auto...) { return next_random() - 0.5F; });
}

ids choose(index_t count, int among) {
  return cuke::generate(
      shape(count), [&](index_t) { return int(next_random() * float(among)); });
}

int main() {
  constexpr int entities = 2000, relations = 12, dim = 64, batch = 512;
  const matrix entity = embeddings(shape(entities, dim)),
               relation = embeddings(shape(relations, dim)),
               plane = embeddings(relation.shape());
  const cube projection = embeddings(shape(relations, dim, dim));
  const ids h = choose(batch, entities), r = choose(batch, relations),
            t = choose(batch, entities);
  const auto score = [&] {
    return std::tuple(trans_e(entity, relation, h, r, t),
                      trans_h(entity, relation, plane, h, r, t),
                      trans_r(entity, relation, projection, h, r, t),
                      trans_f(entity, relation, h, r, t),
                      rescal(entity, projection, h, r, t),
                      negative_trans_e(entity, relation, h, r, t),
                      negative_trans_r(entity, relation, projection, h, r, t),
                      negative_trans_f(entity, relation, h, r, t));
  };
  print_time(score);
  print_checksum(std::apply(
      [](auto... each) { return cuke::concatenate(flatten(each)...); },
      score()));
}
