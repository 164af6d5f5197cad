// memset and memcpy reach the bytes between an object's fields.
// RUN: %same_answer
#include "Inputs/sweep.h"

struct tagged {
  char tag;
  int number;
};
struct nested {
  tagged items[3];
  bool flag;
  const char *name;
  short last;
};

template <class T> [[cuke::kernel, cuke::require]] void clear(T *to, int n) {
  for (int i = 0; i < n; ++i)
    std::memset(&to[i], 0, sizeof to[i]);
}
template <class T>
[[cuke::kernel, cuke::require]] void copy(T *to, const T *from, int n) {
  for (int i = 0; i < n; ++i)
    std::memcpy(&to[i], &from[i], sizeof to[i]);
}

template <class T> void check() {
  constexpr int n = 1000;
  static T first[n], second[n];
  static const T zeros[n] = {};
  std::memset(first, 1, sizeof first);
  copy(second, first, n);
  std::printf("%d ", std::memcmp(first, second, sizeof first) == 0);
  clear(first, n);
  std::printf("%d\n", std::memcmp(first, zeros, sizeof first) == 0);
}

int main() {
  check<tagged>();
  check<nested>();
  check<long double>();
}
