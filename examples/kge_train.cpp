// Trains TransE embeddings by gradient descent. `kge_train FILE` reads a triple
// from each line, as head, relation and tail with tabs between; with no file,
// it makes up a graph.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so kge_train.cpp -lcuke_rt
//
// Many triples add to the gradient of one entity. cuke makes those updates on
// threads, and their sum is the same for any number of them.
#include "measure.h"
#include "records.h"
#include <cuke/cuke.h>
#include <map>

using cuke::all;
using cuke::new_axis;
using ids = cuke::tensor<int, 1>;
using matrix = cuke::tensor<float, 2>;

struct graph {
  bool add(const record &triple) {
    if (triple.size() != 3)
      return false;
    const auto id = [](std::map<std::string, int> &known,
                       const std::string &name) {
      return known.try_emplace(name, int(known.size())).first->second;
    };
    heads.push_back(id(entities, triple[0]));
    kinds.push_back(id(relations, triple[1]));
    tails.push_back(id(entities, triple[2]));
    return true;
  }

  std::map<std::string, int> entities, relations;
  std::vector<int> heads, kinds, tails;
};

// Moves true tails nearer than false ones, and gives the loss before the step.
[[cuke::kernel]] float step(matrix &entity, matrix &relation, const ids &h,
                            const ids &r, const ids &t, const ids &wrong) {
  const matrix near = entity[h] + relation[r] - entity[t],
               far = entity[h] + relation[r] - entity[wrong];
  const auto margin = 1 + cuke::sum<1>(near * near - far * far);
  const matrix slope = (1 / (1 + exp(-margin)))(all, new_axis);
  const auto mean_by = [](const matrix &terms, const ids &keys,
                          const matrix &table) {
    const auto uses =
        cuke::sum_by_key(cuke::full(keys.shape(), 1.0F), keys, table.extent(0));
    return cuke::sum_by_key(terms, keys, table.extent(0)) /
           maximum(uses, 1)(all, new_axis);
  };
  const matrix both = slope * (near - far);
  entity -=
      0.5F * (mean_by(both, h, entity) - mean_by(slope * near, t, entity) +
              mean_by(slope * far, wrong, entity));
  relation -= 0.5F * mean_by(both, r, relation);
  return mean(log1p(exp(margin)));
}

int main(int argc, char **argv) {
  graph data;
  if (argc > 1)
    read_records(argv[1], "\t",
                 "a head, a relation and a tail, with tabs between",
                 [&](const record &triple) { return data.add(triple); });
  else
    for (int k = 0; k < 4000; ++k)
      data.add({std::to_string(k / 4), std::to_string(k % 4),
                std::to_string(k / 4 + k % 4 + 1)});
  if (data.heads.empty())
    refuse(argv[1], "holds no triple");

  const auto table = [](std::size_t rows) {
    return cuke::generate(cuke::shape(rows, 32), [](auto, auto) {
      return (next_random() - 0.5F) / 4;
    });
  };
  matrix entity = table(data.entities.size()),
         relation = table(data.relations.size());
  const ids h = cuke::view(data.heads), r = cuke::view(data.kinds),
            t = cuke::view(data.tails);
  std::vector<float> losses;
  print_time([&] {
    const ids wrong = cuke::map(t, [&](int) {
      return int(double(next_random()) * double(entity.extent(0)));
    });
    losses.push_back(step(entity, relation, h, r, t, wrong));
  });
  std::printf("loss %.2f at first, and %.2f at last\n", losses.front(),
              losses.back());
  print_checksum(losses);
}
