// `PROGRAM NAME FOLDER` times the function offered as NAME on the arguments in
// FOLDER/0.npy, 1.npy and so on, and leaves its result in FOLDER/result.npy.
#ifndef CUKE_TEST_BENCH_TENSORS_DRIVER_H
#define CUKE_TEST_BENCH_TENSORS_DRIVER_H

#include "../../workloads/fail.h"
#include "../../workloads/timing.h"
#include <cuke/cuke.h>
#include <cuke/npy.h>

using vector = cuke::tensor<float, 1>;
using matrix = cuke::tensor<float, 2>;
using cube = cuke::tensor<float, 3>;

constexpr int stencil_steps = 20;

class driver {
public:
  driver(int argc, char **argv) {
    if (argc != 3)
      fail("give a program's name and a folder");
    wanted = argv[1];
    folder = argv[2];
  }

  template <class Result, class... Tensor>
  void offer(const char *name, Result (*program)(const Tensor &...)) const {
    if (name != wanted)
      return;
    int position = 0;
    const std::tuple<Tensor...> arguments{
        cuke::load_npy<typename Tensor::value_type, Tensor::rank>(
            folder / (std::to_string(position++) + ".npy"))...};
    Result (*volatile hidden)(const Tensor &...) = program;
    std::printf("seconds %.9f\n",
                fastest([&] { std::apply(*hidden, arguments); }));
    cuke::save_npy(folder / "result.npy", std::apply(*hidden, arguments));
    // What getrusage says would include the process that started this one.
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);)
      if (line.starts_with("VmHWM:"))
        std::printf("peak_bytes %ld\n", 1024 * std::stol(line.substr(6)));
  }

private:
  std::string wanted;
  std::filesystem::path folder;
};

#endif
