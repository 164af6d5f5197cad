// A reduction: the least-squares line through a million points.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so line_fit.cpp -lcuke_rt
//
// A compiler must add floating-point numbers in the order written, one after
// another. cuke may reorder a sum, so it keeps a partial sum in each vector
// lane and merges them in a fixed order: the answer is the same for any number
// of threads. [[cuke::strict]] forbids the reordering.
#include "measure.h"
#include <array>
#include <span>

struct line {
  double slope, intercept;
};

[[cuke::kernel]] line fit(std::span<const float> x, std::span<const float> y) {
  double sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    sum_x += x[i];
    sum_y += y[i];
    sum_xx += x[i] * x[i];
    sum_xy += x[i] * y[i];
  }
  const auto n = static_cast<double>(x.size());
  const double slope =
      (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x * sum_x);
  return {slope, (sum_y - slope * sum_x) / n};
}

int main() {
  const std::vector<float> x = random_floats(1'000'000);
  std::vector<float> y = x;
  for (float &height : y)
    height = 3 * height + next_random();
  line best{};
  print_time([&] { best = fit(x, y); });
  print_checksum(std::array{best.slope, best.intercept});
}
