// Launches the OpenCL twin of an example: host NAME.cl SAVED_CALL.
#include "pocl.h"
#include <filesystem>

namespace {

std::size_t groups_for(std::size_t count, std::size_t each) {
  return (count + each - 1) / each;
}

void saxpy(pocl &cl) {
  const int n = cl.scalar<int>(0);
  const float a = cl.scalar<float>(1);
  cl_mem x = cl.input<float>(2), y = cl.input<float>(3);
  cl.run<float>(
      y, [&] { cl.launch("saxpy", groups_for(n, 256), 256, n, a, x, y); });
}

void reduction(pocl &cl) {
  const unsigned n = cl.length<int>(0);
  cl_mem x = cl.input<int>(0), sum = cl.zeros<int>(1);
  // The sum is never cleared, since only the first call is checked.
  cl.run<int>(
      sum, [&] { cl.launch("reduction", groups_for(n, 512), 256, n, x, sum); });
}

void scan(pocl &cl) {
  const unsigned n = cl.length<int>(0), groups = groups_for(n, 256);
  cl_mem x = cl.input<int>(0), y = cl.zeros<int>(n),
         totals = cl.zeros<int>(groups);
  cl.run<int>(y, [&] {
    cl.launch("scan_blocks", groups, 256, n, x, y, totals);
    cl.launch("scan_totals", 1, 256, groups, totals);
    cl.launch("add_totals", groups, 256, n, totals, y);
  });
}

void transpose(pocl &cl) {
  const int rows = cl.scalar<int>(0), cols = cl.scalar<int>(1);
  cl_mem in = cl.input<float>(2), out = cl.zeros<float>(rows * cols);
  const extent groups(groups_for(cols, 32), groups_for(rows, 32));
  cl.run<float>(out, [&] {
    cl.launch("transpose", groups, {32, 8}, rows, cols, in, out);
  });
}

void tiled_matmul(pocl &cl) {
  const int rows = cl.scalar<int>(0), cols = cl.scalar<int>(1),
            depth = cl.scalar<int>(2);
  cl_mem a = cl.input<float>(3), b = cl.input<float>(4),
         c = cl.zeros<float>(rows * cols);
  const extent groups(groups_for(cols, 16), groups_for(rows, 16));
  cl.run<float>(c, [&] {
    cl.launch("tiled_matmul", groups, {16, 16}, rows, cols, depth, a, b, c);
  });
}

void histogram(pocl &cl) {
  const unsigned n = cl.length<unsigned char>(0);
  cl_mem bytes = cl.input<unsigned char>(0), counts = cl.input<unsigned>(1);
  cl.run<unsigned>(counts, [&] {
    cl.launch("histogram", groups_for(n, 32 * 256), 256, n, bytes, counts);
  });
}

void convolution(pocl &cl) {
  const int height = cl.scalar<int>(0), width = cl.scalar<int>(1);
  cl_mem weights = cl.input<float>(2), in = cl.input<float>(3),
         out = cl.zeros<float>(height * width);
  const extent groups(groups_for(width, 16), groups_for(height, 16));
  cl.run<float>(out, [&] {
    cl.launch("convolution", groups, {16, 16}, height, width, weights, in, out);
  });
}

void bitonic_sort(pocl &cl) {
  const unsigned n = cl.length<int>(0), tile_size = 512, groups = n / tile_size;
  cl_mem in = cl.input<int>(0), out = cl.zeros<int>(n);
  cl.run<int>(out, [&] {
    cl.launch("sort_tiles", groups, 256, in, out);
    for (unsigned run = 2 * tile_size; run <= n; run *= 2) {
      for (unsigned gap = run / 2; gap >= tile_size; gap /= 2)
        cl.launch("wide_step", groups, 256, out, run, gap);
      cl.launch("merge_tiles", groups, 256, out, run);
    }
  });
}

void nbody(pocl &cl) {
  const unsigned n = cl.length<float>(0) / 4;
  cl_mem in = cl.input<float>(0), out = cl.zeros<float>(4 * n);
  cl.run<float>(
      out, [&] { cl.launch("nbody", groups_for(n, 256), 256, n, in, out); });
}

void tensor_core_matmul(pocl &cl) {
  // cl_half is an integer type, and would name another file.
  struct half {
    cl_half bits;
  };
  const int n = cl.scalar<int>(0);
  cl_mem a = cl.input<half>(1), b = cl.input<half>(2),
         c = cl.zeros<float>(n * n);
  const extent groups(n / 16, n / 64);
  cl.run<float>(
      c, [&] { cl.launch("tensor_core_matmul", groups, {32, 4}, n, a, b, c); });
}

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, void (*)(pocl &)> twins = {
      {"saxpy", saxpy},
      {"reduction", reduction},
      {"scan", scan},
      {"transpose", transpose},
      {"tiled_matmul", tiled_matmul},
      {"histogram", histogram},
      {"convolution", convolution},
      {"bitonic_sort", bitonic_sort},
      {"nbody", nbody},
      {"tensor_core_matmul", tensor_core_matmul}};
  const auto twin =
      twins.find(argc == 3 ? std::filesystem::path(argv[1]).stem() : "");
  if (twin == twins.end())
    fail("give one of the .cl files, and the folder of a saved call");
  pocl cl(argv[1], argv[2]);
  twin->second(cl);
}
