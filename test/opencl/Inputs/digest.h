// Small whole numbers, whose sums are exact in any order, and their digests.
#include <cstdio>
#include <vector>

template <class T> std::vector<T> numbers(int count, int limit = 19) {
  static unsigned state = 1;
  std::vector<T> values(count);
  for (T &value : values) {
    state = state * 1664525u + 1013904223u;
    value = T((state >> 8) % limit);
  }
  return values;
}

template <class Range> void show(const char *what, const Range &values) {
  unsigned long long digest = 0;
  for (const auto value : values)
    digest = digest * 1000003 + static_cast<long long>(value * 4);
  std::printf("%s %llx\n", what, digest);
}
