// Counts the triangles and 4-cliques of a graph by intersecting sorted lists.
// `cliques FILE` reads an edge from each line, as two numbers; with no file, it
// makes up a graph with a few large hubs.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so cliques.cpp -lcuke_rt
//
// The merge and the binary searches are plain C++, and are inlined on every
// device.
#include "measure.h"
#include "records.h"
#include <charconv>
#include <cuke/cuke.h>
#include <map>
#include <set>
#include <span>

using ids = cuke::tensor<int, 1>;

// Each edge leads from its lower end to its higher, and they are sorted.
struct graph {
  explicit graph(const std::set<std::pair<int, int>> &edges, int nodes)
      : starts(nodes + 1) {
    for (const auto &[low, high] : edges) {
      from.push_back(low);
      to.push_back(high);
      ++starts[low + 1];
    }
    for (int node = 0; node < nodes; ++node)
      starts[node + 1] += starts[node];
  }
  bool has_edge(int a, int b) const {
    return std::binary_search(to.begin() + starts[a],
                              to.begin() + starts[a + 1], b);
  }
  ids after(int node) const {
    return cuke::view(to.data() + starts[node],
                      starts[node + 1] - starts[node]);
  }
  // Calls `visit` with each node that both lead to.
  void for_common(int a, int b, auto visit) const {
    for (int i = starts[a], j = starts[b];
         i < starts[a + 1] && j < starts[b + 1];) {
      const int x = to[i], y = to[j];
      if (x == y)
        visit(x);
      i += x <= y;
      j += y <= x;
    }
  }

  std::vector<int> starts, from, to;
};

[[cuke::kernel]] ids intersect(const ids &a, const ids &sorted) {
  return cuke::filter(a, [&](int x) {
    return std::binary_search(sorted.begin(), sorted.end(), x);
  });
}

[[cuke::kernel]] long triangles(const graph &g) {
  return sum(cuke::map(cuke::view(g.from), cuke::view(g.to), [&](int a, int b) {
    int found = 0;
    g.for_common(a, b, [&](int) { ++found; });
    return found;
  }));
}

[[cuke::kernel]] long four_cliques(const graph &g) {
  return sum(cuke::map(cuke::view(g.from), cuke::view(g.to), [&](int a, int b) {
    long found = 0;
    g.for_common(a, b, [&](int c) {
      g.for_common(b, c, [&](int d) { found += g.has_edge(a, d); });
    });
    return found;
  }));
}

int main(int argc, char **argv) {
  std::map<unsigned long, int> nodes;
  std::set<std::pair<int, int>> edges;
  const auto add = [&](unsigned long x, unsigned long y) {
    const int a = nodes.try_emplace(x, int(nodes.size())).first->second;
    const int b = nodes.try_emplace(y, int(nodes.size())).first->second;
    if (a != b)
      edges.emplace(std::min(a, b), std::max(a, b));
  };
  const auto parse = [](const std::string &text, unsigned long &number) {
    const char *const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    return stop == end && error == std::errc();
  };
  if (argc > 1)
    read_records(argv[1], " \t", "the numbers of two nodes",
                 [&](const record &ends) {
                   unsigned long x = 0, y = 0;
                   const bool is_edge = ends.size() == 2 && parse(ends[0], x) &&
                                        parse(ends[1], y);
                   add(x, y);
                   return is_edge;
                 });
  else
    for (int k = 0; k < 20'000; ++k) {
      const float x = next_random(), y = next_random();
      add(int(2000 * x * x), int(2000 * y * y));
    }

  const graph g(edges, std::max(int(nodes.size()), 2));
  std::vector<long> counts;
  print_time([&] {
    counts = {triangles(g), four_cliques(g),
              intersect(g.after(0), g.after(1)).size()};
  });
  std::printf(
      "%ld triangles, %ld 4-cliques; the first two nodes share %ld others\n",
      counts[0], counts[1], counts[2]);
  print_checksum(counts);
}
