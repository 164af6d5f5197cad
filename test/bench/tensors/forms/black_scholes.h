#include "common.h"

namespace as_tensors {
auto normal_cdf(const auto &x) { return 0.5F * erfc(-x / std::sqrt(2.0F)); }

[[cuke::kernel]] void black_scholes(int n, const float *spots,
                                    const float *strikes, const float *times,
                                    float rate, float volatility, float *calls,
                                    float *puts) {
  const view spot(spots, n), strike(strikes, n), years(times, n);
  const auto spread = volatility * sqrt(years);
  const auto d1 =
      (log(spot / strike) + (rate + 0.5F * volatility * volatility) * years) /
      spread;
  const auto discounted = strike * exp(-rate * years);
  const auto call =
      spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
  const auto put = call - spot + discounted;
  view{calls, n} = call;
  view{puts, n} = put;
}
} // namespace as_tensors
