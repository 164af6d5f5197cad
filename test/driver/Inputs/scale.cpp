#include <cstdio>

[[cuke::kernel]] void scale(float *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] *= 2;
}

int main() {
  float x[40] = {1, 2, 3};
  scale(x, 40);
  std::printf("%g\n", static_cast<double>(x[2]));
}
