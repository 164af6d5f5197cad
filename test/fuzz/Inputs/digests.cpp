#include "digests.h"
#include <cstdint>
#include <cstring>

template <class T>
noise<T>::noise(const char *name, std::size_t size, int low, unsigned count)
    : std::vector<T>(size), name(name) {
  unsigned state = name[0] + size;
  for (T &element : *this) {
    state = state * 1664525U + 1013904223U;
    const int number = low + int((state >> 8) % count);
    element = T(number);
  }
}

template <class T> noise<T>::~noise() {
  std::uint64_t digest = 0;
  for (const T &element : *this) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &element, sizeof element);
    digest = (digest ^ bits ^ bits >> 32) * 0x100000001b3;
  }
  std::printf(" %s=%x", name, unsigned(digest ^ digest >> 32));
}

template struct noise<float>;
template struct noise<double>;
template struct noise<unsigned char>;
template struct noise<short>;
template struct noise<int>;
template struct noise<unsigned>;
template struct noise<long>;
