// The triangles of a graph with hubs, by merging sorted lists of neighbours.
// Each edge leads from its lower end to its higher.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

[[cuke::kernel]] long triangles(int nodes, std::span<const int> start,
                                std::span<const int> to) {
  long found = 0;
  for (int a = 0; a < nodes; ++a)
    for (int edge = start[a]; edge < start[a + 1]; ++edge) {
      const int b = to[edge];
      int i = edge + 1, j = start[b];
      while (i < start[a + 1] && j < start[b + 1]) {
        if (to[i] < to[j]) {
          ++i;
        } else if (to[j] < to[i]) {
          ++j;
        } else {
          ++found;
          ++i;
          ++j;
        }
      }
    }
  return found;
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int nodes = bench.size("nodes", 503, 50'000, 200'000, 1);
  random_numbers random;
  const auto end = [&] { return int(nodes * std::pow(random.real(0, 1), 2)); };
  std::vector<std::pair<int, int>> edges;
  for (long k = 0; k < 10L * nodes; ++k)
    if (const int a = end(), b = end(); a != b)
      edges.emplace_back(std::min(a, b), std::max(a, b));
  std::sort(edges.begin(), edges.end());
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  std::vector<int> start(nodes + 1), to;
  for (const auto &[low, high] : edges) {
    ++start[low + 1];
    to.push_back(high);
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
  const long found =
      bench.run(triangles, nodes, std::as_const(start), std::as_const(to));
  bench.report(
      {.bytes = 4.0 * (start.size() + to.size()), .flops = 1.0 * to.size()},
      std::vector{double(found)});
}
