// Runs a workload's kernel as the command line asks, and prints what it found.
//
//   --size=small   Odd sizes, for tests.
//   --size=full    For timing a CPU; the default.
//   --size=large   For timing a GPU, where a launch would hide less work.
//   --scale=TIMES  Makes the work that many times larger.
//   --NAME=NUMBER  Sets one size, such as --steps=10.
//   --resident     Keeps the arrays in device memory, and times that as well.
//   --once         Calls the kernel once, and does not time it.
//   --save=FOLDER  Writes the arguments and results there; see saved_call.h.
//
// If the macro EXPERT is defined, the function that it names runs instead.
#ifndef CUKE_TEST_WORKLOADS_HARNESS_H
#define CUKE_TEST_WORKLOADS_HARNESS_H

#include "data.h"
#include "device_arrays.h"
#include "fail.h"
#include "options.h"
#include "saved_call.h"
#include "timing.h"
#include <climits>
#include <cmath>
#include <cstdio>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

// What one call has to do.
struct cost {
  double bytes;           // The fewest to read and write, in a step at a time.
  double flops;           // A math function or a comparison counts as one.
  double local_bytes = 0; // In arrays that the kernel declares.
};

class harness {
public:
  harness(int argc, char **argv)
      : given(argc, argv), scale(given.take("size", "full")),
        times(std::atof(given.take("scale", "1").c_str())),
        resident(given.take_flag("resident")), once(given.take_flag("once")),
        saved{given.take("save", "")} {
    if (scale != "small" && scale != "full" && scale != "large")
      fail("--size must be small, full or large");
    if (!(times > 0))
      fail("--scale needs a positive number");
  }

  // The size grows with this power of --scale.
  int size(const char *name, int small, int full, int large, double power = 0) {
    const int usual = scale == "small" ? small : scale == "full" ? full : large;
    const double scaled = std::ceil(usual * std::pow(times, power));
    if (scaled > INT_MAX)
      fail(std::string("--scale makes ") + name + " too large for an int");
    return given.take_number(name, int(scaled));
  }

  // Times the kernel on spare outputs, and then calls it on the real ones. Give
  // a vector for each pointer or span.
  template <class Result, class... Parameters, class... Arguments>
  Result run(Result (*kernel)(Parameters...), Arguments &&...arguments) {
    given.refuse_the_rest();
#ifdef EXPERT
    kernel = EXPERT;
#endif
    // Keeps the kernel from being inlined or specialized for its arguments.
    Result (*volatile hidden)(Parameters...) = kernel;
    const auto measure = [&](bool on_device, auto &&...values) {
      device_arrays device(on_device);
      const std::tuple passed{pass<Parameters>(values, device)...};
      return fastest([&] {
        std::apply(*hidden, passed);
        device.wait();
      });
    };

    argument_bytes = (bytes_of(arguments) + ...);
    if (int position = 0; saved)
      (saved.write_argument(position++, arguments), ...);
    if (!once)
      std::printf("seconds %.9f\n", measure(false, spare(arguments)...));
    if (!once && resident)
      std::printf("resident_seconds %.9f\n",
                  measure(true, spare(arguments)...));
    device_arrays device(resident);
    return hidden(pass<Parameters>(arguments, device)...);
  }

  template <class... T>
  void report(const cost &call, const std::vector<T> &...results) const {
    if (int position = 0; saved)
      (saved.write("result", position++, results), ...);
    std::printf("checksum %.12g\n", checksum(results...));
    std::printf("bytes %.0f\nflops %.0f\n", call.bytes, call.flops);
    std::printf("array_bytes %.0f\n", argument_bytes + call.local_bytes);
  }

private:
  template <class Parameter, class T>
  static Parameter pass(T &value, device_arrays &device) {
    if constexpr (std::is_arithmetic_v<Parameter>)
      return value;
    else if constexpr (std::is_pointer_v<Parameter>)
      return device.place(Parameter(value.data()), value.size());
    else
      return {pass<typename Parameter::pointer>(value, device), value.size()};
  }

  // A copy of whatever the kernel could change.
  template <class T>
  static std::conditional_t<std::is_const_v<T>, T &, T> spare(T &value) {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): no temporary.
    return value;
  }

  template <class T> static double bytes_of(const T &value) {
    if constexpr (std::is_arithmetic_v<T>)
      return 0;
    else
      return double(value.size() * sizeof(value[0]));
  }

  options given;
  std::string scale;
  double times;
  bool resident, once;
  saved_call saved;
  double argument_bytes = 0;
};

#endif
