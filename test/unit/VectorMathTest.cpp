/// Holds every vector math entry to 4 ULP, against the C library's long double.
#include <cmath>
#include <cstring>
#include <cuke/abi.h>
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <limits>
#include <random>

namespace {

struct MathFunction {
  const char *Name;
  long double (*Exact)(long double, long double);
};

constexpr MathFunction Functions[] = {
#define ARGUMENTS1 X
#define ARGUMENTS2 X, Y
#define VECTOR(Name, Spelling, Count)                                          \
  {#Spelling, [](long double X, long double Y) {                               \
     return std::Spelling(ARGUMENTS##Count);                                   \
   }},
#define MATH(Name, Spelling, Count)
#include "ir/Math.def"
};

// A function of one operand ignores the second.
#define DEFINE_CALL(Bytes, Target)                                             \
  template <typename T>                                                        \
  [[gnu::target(Target)]] void call##Bytes(void *Entry, const T *X,            \
                                           const T *Y, T *Out) {               \
    using Vector [[gnu::vector_size(Bytes)]] = T;                              \
    const Vector Result =                                                      \
        reinterpret_cast<Vector (*)(const T *, const T *)>(Entry)(X, Y);       \
    std::memcpy(Out, &Result, Bytes);                                          \
  }
DEFINE_CALL(16, "sse2")
DEFINE_CALL(32, "avx2,fma")
DEFINE_CALL(64, "avx512f")

template <typename T> struct Operands {
  Operands() {
    using Limits = std::numeric_limits<T>;
    std::vector<T> Specials;
    for (const T Size :
         {T(0), Limits::denorm_min(), Limits::min() / 3, Limits::min(), T(0.5),
          T(1), T(2), T(3), T(100), T(720), Limits::max(), Limits::infinity(),
          Limits::quiet_NaN()})
      Specials.insert(Specials.end(), {Size, -Size});
    for (const T A : Specials)
      for (const T B : Specials) {
        X.push_back(B);
        Y.push_back(A);
      }
    std::mt19937 Random;
    std::uniform_real_distribution<T> Unit(-1, 1);
    while (X.size() < 8192) {
      const int Reach = X.size() % 4 == 0 ? Limits::max_exponent : 8;
      std::uniform_int_distribution<int> Exponent(-Reach, Reach);
      X.push_back(std::ldexp(Unit(Random), Exponent(Random)));
      Y.push_back(std::ldexp(Unit(Random), Exponent(Random)));
    }
  }

  std::vector<T> X, Y;
};

template <typename T> bool isCloseEnough(T Got, long double Exact) {
  using Limits = std::numeric_limits<T>;
  const T Rounded = static_cast<T>(Exact);
  if (std::isnan(Rounded))
    return std::isnan(Got);
  if (std::signbit(Got) != std::signbit(Rounded))
    return false;
  if (std::isinf(Rounded) || Exact == 0)
    return Got == Rounded;
  const int Exponent = std::ilogb(std::max(std::abs(Rounded), Limits::min()));
  return std::abs(Got - Exact) <=
         4 * std::ldexp(1.0L, Exponent - (Limits::digits - 1));
}

template <typename T> void checkEveryFunction(unsigned Bytes) {
  const unsigned Lanes = Bytes / sizeof(T);
  const auto Call = Bytes == 16   ? call16<T>
                    : Bytes == 32 ? call32<T>
                                  : call64<T>;
  const bool Runs = Bytes <= (cuke_rt_settings() & cuke_rt_width_mask);
  const Operands<T> In;
  for (const MathFunction &Function : Functions) {
    const std::string Name = std::string("cuke_rt_") + Function.Name + "_f" +
                             std::to_string(8 * sizeof(T)) + "x" +
                             std::to_string(Lanes);
    void *Entry = dlsym(RTLD_DEFAULT, Name.c_str());
    ASSERT_NE(Entry, nullptr) << Name;
    std::vector<T> Out(In.X.size());
    for (size_t At = 0; Runs && At < Out.size(); ++At) {
      if (At % Lanes == 0)
        Call(Entry, &In.X[At], &In.Y[At], &Out[At]);
      const long double Exact = Function.Exact(In.X[At], In.Y[At]);
      if (!isCloseEnough(Out[At], Exact)) {
        ADD_FAILURE() << std::setprecision(17) << Name << " of " << In.X[At]
                      << " (and " << In.Y[At] << ") is " << Out[At] << ", not "
                      << Exact;
        break;
      }
    }
  }
  if (!Runs)
    GTEST_SKIP() << "the entries exist, but this processor cannot run them";
}

struct VectorMath : testing::TestWithParam<unsigned> {};

TEST_P(VectorMath, Float) { checkEveryFunction<float>(GetParam()); }
TEST_P(VectorMath, Double) { checkEveryFunction<double>(GetParam()); }

INSTANTIATE_TEST_SUITE_P(Bytes, VectorMath, testing::Values(16, 32, 64),
                         testing::PrintToStringParamName());

} // namespace
