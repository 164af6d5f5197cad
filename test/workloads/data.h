// Inputs that are the same under every compiler, and checks of outputs.
#ifndef CUKE_TEST_WORKLOADS_DATA_H
#define CUKE_TEST_WORKLOADS_DATA_H

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

// Draws 24 bits at a time, so that scaling them in double is exact.
class random_numbers {
public:
  explicit random_numbers(std::uint64_t seed = 1) : state(seed) {}

  double real(double low, double high) {
    return low + (high - low) * (next() * 0x1p-24);
  }
  int below(int limit) { return int(next() * limit >> 24); }

  template <class T = float>
  std::vector<T> reals(std::size_t count, double low = -1, double high = 1) {
    std::vector<T> values(count);
    for (T &value : values)
      value = T(real(low, high));
    return values;
  }

  std::vector<int> indices(std::size_t count, int limit) {
    std::vector<int> values(count);
    for (int &value : values)
      value = below(limit);
    return values;
  }

private:
  std::int64_t next() {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return std::int64_t(state >> 40);
  }

  std::uint64_t state;
};

// Signed weights make a value in the wrong place show. Twice the norm keeps the
// total away from zero, so that it can be compared by relative error.
template <class... T> double checksum(const std::vector<T> &...outputs) {
  random_numbers weights(2);
  double weighted = 0, squares = 0;
  const auto add = [&](const auto &output) {
    for (const double value : output) {
      weighted += weights.real(-1, 1) * value;
      squares += value * value;
    }
  };
  (add(outputs), ...);
  return weighted + 2 * std::sqrt(squares);
}

// The norm of the difference, as a share of the norm of `wanted`.
template <class T>
double relative_error(const std::vector<T> &found,
                      const std::vector<T> &wanted) {
  double errors = 0, squares = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const double value = wanted[i], error = found[i] - value;
    errors += error * error;
    squares += value * value;
  }
  return std::sqrt(errors / squares);
}

#endif
