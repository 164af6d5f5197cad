// <cmath> and <complex>. The kernel is strict, so every bit must agree.
// RUN: FLAGS=-ffp-contract=off && %same_answer
#include "Inputs/sweep.h"
#include <cmath>
#include <complex>
#include <limits>

// Mostly ordinary numbers, and some of every special kind.
double awkward(int n) {
  using limits = std::numeric_limits<double>;
  constexpr double special[] = {limits::infinity(), -limits::infinity(),
                                limits::quiet_NaN(), -0.0,
                                limits::denorm_min()};
  return n >= 0 && n < 5 ? special[n] : n / 8.0;
}

double exact_functions(int n) {
  const double x = awkward(n);
  return std::sqrt(std::abs(x)) + std::floor(x) + 2 * std::ceil(x) +
         3 * std::trunc(x) + 5 * std::round(x) + 7 * std::nearbyint(x) +
         std::fmin(x, 3) + std::fmax(x, -3) + std::copysign(2, x) +
         std::fma(x, x, 1) + std::fmod(x, 3) + std::ldexp(x, n & 3);
}
double to_integers(int n) {
  double whole;
  const double fraction = std::modf(n / 8.0, &whole);
  return std::lround(n / 4.0) + 3 * std::lrint(n / 4.0f) + whole * fraction;
}
double exponents(int n) {
  int exponent;
  const double fraction = std::frexp(awkward(n), &exponent);
  double sine, cosine;
  sincos(n, &sine, &cosine);
  return std::scalbn(fraction, 2) + exponent + sine - 2 * cosine;
}
double transcendentals(int n) {
  const double x = n / 500.0;
  return std::exp(x) + std::log(x + 3) + std::sin(x) * std::cos(x) +
         std::tanh(x) + std::erf(x) + std::pow(x + 3, 1.7) + std::pow(x, 2) +
         std::atan2(x, 2) + std::hypot(x, 1) + std::cbrt(n) + expf(float(x)) +
         double(std::log2(x + 3.0L));
}
int classes(int n) {
  const double x = awkward(n);
  return std::isnan(x) + 2 * std::isinf(x) + 4 * std::isfinite(x) +
         8 * std::isnormal(x) + 16 * std::signbit(x) +
         32 * std::isgreater(x, 1.0) + 64 * std::isunordered(x, 1.0) +
         128 * std::fpclassify(x);
}
double complex_arithmetic(int n) {
  using namespace std::complex_literals;
  const std::complex<double> a(n / 8.0, 2), b = 3.0 - 1.5i;
  std::complex<double> c = a * b + std::conj(a) / b - 2.0 * a / 4.0;
  c *= -a;
  c += std::complex<float>(1, n);
  return c.real() + 3 * c.imag() + std::norm(a) + (a == 2.0i);
}
double complex_functions(int n) {
  const std::complex<float> z = std::polar(1.5f, n / 100.0f);
  return std::abs(z) + std::arg(z) + std::exp(z).real() + std::log(z).imag() +
         std::sqrt(z).imag();
}
int complex_infinities(int n) {
  const std::complex<double> product =
      std::complex(awkward(n), awkward(n)) * std::complex(1.0, 0.0);
  return std::isinf(product.real()) + 2 * std::isnan(product.imag());
}

int main() {
  SWEEP(exact_functions);
  SWEEP(to_integers);
  SWEEP(exponents);
  SWEEP(transcendentals);
  SWEEP(classes);
  SWEEP(complex_arithmetic);
  SWEEP(complex_functions);
  SWEEP(complex_infinities);
}
