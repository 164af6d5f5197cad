// Prints the GPU's name, and the bytes that a copy within it reads and writes in
// a second. The copy is timed as a workload is: from the host, with the wait.
#include "must.h"
#include "timing.h"
#include <cstdio>

int main() {
  cudaDeviceProp card{};
  must(cudaGetDeviceProperties(&card, 0));
  const std::size_t size = std::size_t(1) << 30;
  void *from = nullptr, *to = nullptr;
  must(cudaMalloc(&from, size));
  must(cudaMalloc(&to, size));
  must(cudaMemset(from, 1, size));
  const double seconds = fastest([&] {
    must(cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice));
    must(cudaDeviceSynchronize());
  });
  std::printf("name %s\ncopy_bytes_per_second %.0f\n", card.name,
              2.0 * size / seconds);
}
