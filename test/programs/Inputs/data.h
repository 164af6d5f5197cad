// Inputs and digests. The numbers are small and whole, so that sums are exact
// in any order and outputs can be compared bit for bit.
#include <concepts>
#include <cstdio>
#include <cstring>
#include <vector>

// Empty, under a vector, past several with a remainder, and enough for threads.
inline constexpr int sizes[] = {0, 1, 7, 203, 400'001};

template <class T>
std::vector<T> numbers(long count, int low = -20, int high = 20) {
  static unsigned state = 1;
  std::vector<T> values(count);
  for (T &value : values)
    value = T(low + int((state = state * 1664525u + 1013904223u) >> 8) %
                        (high - low + 1));
  return values;
}

inline unsigned long long digest(double value) {
  unsigned long long bits = 1; // For every NaN.
  if (value == value)
    std::memcpy(&bits, &value, sizeof bits);
  return bits ^ bits >> 32;
}

unsigned long long digest(std::integral auto value) { return value; }

template <class T> unsigned long long digest(const std::vector<T> &values) {
  unsigned long long hash = 0;
  for (const T &value : values)
    hash = (hash ^ digest(value)) * 1000003;
  return hash;
}

template <class... T> void show(const char *what, const T &...values) {
  std::printf("%s", what);
  (std::printf(" %llx", digest(values)), ...);
  std::printf("\n");
}
