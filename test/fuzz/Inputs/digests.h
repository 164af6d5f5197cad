// Arrays of noise, which print a digest of their bytes when they end.
#include <cstdio>
#include <cstring>
#include <vector>

template <class T> struct noise : std::vector<T> {
  // From `low` up to `low + count`, and the same in every run.
  noise(const char *name, std::size_t size, int low, unsigned count)
      : std::vector<T>(size), name(name) {
    unsigned state = name[0] + size;
    for (T &element : *this) {
      state = state * 1664525U + 1013904223U;
      element = T(low + int((state >> 8) % count));
    }
  }
  noise(const noise &) = delete;
  ~noise() {
    unsigned long long digest = 0;
    for (const T &element : *this) {
      unsigned long long bits = 0;
      std::memcpy(&bits, &element, sizeof element);
      digest = (digest ^ bits ^ bits >> 32) * 0x100000001b3;
    }
    std::printf(" %s=%x", name, unsigned(digest ^ digest >> 32));
  }

  const char *name;
};
