// Gives a library or a twin the call that a workload saved in the folder argv[1], and
// prints its error and its times. Positions are those of the kernel's
// parameters, and of the results that the workload reports.
#ifndef CUKE_TEST_GPU_BUNDLE_PEERS_PEER_H
#define CUKE_TEST_GPU_BUNDLE_PEERS_PEER_H

#include "data.h"
#include "must.h"
#include "saved_call.h"
#include "timing.h"
#include <cstdio>
#include <vector>

// T is the type of the one result.
template <class T> class peer {
public:
  peer(int argc, char **argv) {
    if (argc != 2)
      fail("give the folder of a saved call");
    saved.folder = argv[1];
    wanted = saved.read<T>("result", 0);
    found.resize(wanted.size());
  }

  template <class U> U scalar(int position) const {
    return saved.read<U>("scalar", position).at(0);
  }

  template <class U> std::size_t length(int position) const {
    return saved.read<U>("array", position).size();
  }

  template <class U> U *input(int position) {
    const std::vector<U> values = saved.read<U>("array", position);
    const char *bytes = reinterpret_cast<const char *>(values.data());
    const std::size_t size = values.size() * sizeof(U);
    inputs.push_back({{bytes, bytes + size}, zeros(size)});
    return static_cast<U *>(inputs.back().device);
  }

  T *output() const {
    return static_cast<T *>(zeros(found.size() * sizeof(T)));
  }

  // `call` leaves its result at `result`, which is an input or an output.
  template <class Call> void run(const T *result, Call call) {
    const auto with_transfers = [&] {
      for (const copied &each : inputs)
        must(cudaMemcpy(each.device, each.host.data(), each.host.size(),
                        cudaMemcpyHostToDevice));
      call();
      must(cudaMemcpy(found.data(), result, found.size() * sizeof(T),
                      cudaMemcpyDeviceToHost));
    };
    std::printf("seconds %.9f\n", fastest(with_transfers));
    std::printf("error %g\n", relative_error(found, wanted));
    std::printf("resident_seconds %.9f\n", fastest([&] {
                  call();
                  must(cudaDeviceSynchronize());
                }));
  }

private:
  static void *zeros(std::size_t size) {
    void *memory = nullptr;
    must(cudaMalloc(&memory, size));
    must(cudaMemset(memory, 0, size));
    return memory;
  }

  struct copied {
    std::vector<char> host;
    void *device;
  };
  saved_call saved;
  std::vector<copied> inputs;
  std::vector<T> wanted, found;
};

#endif
