// Prices of European call and put options.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <cmath>
#include <vector>

float normal_cdf(float x) { return 0.5f * std::erfc(-x / std::sqrt(2.0f)); }

[[cuke::kernel]] void black_scholes(int n, const float *spot,
                                    const float *strike, const float *years,
                                    float rate, float volatility, float *call,
                                    float *put) {
  for (int i = 0; i < n; ++i) {
    float spread = volatility * std::sqrt(years[i]);
    float d1 = (std::log(spot[i] / strike[i]) +
                (rate + 0.5f * volatility * volatility) * years[i]) /
               spread;
    float d2 = d1 - spread;
    float discounted = strike[i] * std::exp(-rate * years[i]);
    call[i] = spot[i] * normal_cdf(d1) - discounted * normal_cdf(d2);
    put[i] = call[i] - spot[i] + discounted;
  }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int n = bench.size("n", 20'011, 4'000'000, 50'000'000, 1);
  random_numbers random;
  const auto spot = random.reals(n, 50, 150), strike = random.reals(n, 50, 150),
             years = random.reals(n, 0.25, 5);
  std::vector<float> call(n), put(n);
  bench.run(black_scholes, n, spot, strike, years, 0.03f, 0.3f, call, put);
  bench.report({.bytes = 20.0 * n, .flops = 26.0 * n}, call, put);
}
