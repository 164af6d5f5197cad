#include <cstdio>
#include <vector>

[[cuke::kernel]] void smooth(int n, const float *x, float *y) {
  for (int i = 1; i < n - 1; ++i)
    y[i] = (x[i - 1] + 2 * x[i] + x[i + 1]) / 4;
}

// The toy back end has nothing for a sum, so cuke's own takes it.
[[cuke::kernel]] double mean(const std::vector<float> &x) {
  double sum = 0;
  for (float v : x)
    sum += v;
  return sum / static_cast<double>(x.size());
}

int main() {
  const int n = 100'000;
  std::vector<float> x(n), y(n);
  for (int i = 0; i < n; ++i)
    x[i] = static_cast<float>(i * 7 % 13);
  smooth(n, x.data(), y.data());
  std::printf("%g %.6f\n", y[2], mean(y));
}
