// An image pipeline in tensors: draws a scene, sharpens it, inks its edges and
// darkens its corners. `photo FILE.ppm` also writes the picture.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so photo.cpp -lcuke_rt
//
// Each step reads like NumPy and makes a tensor. cuke fuses the steps, helpers
// and all, into a few loops.
#include "measure.h"
#include <cstdint>
#include <cuke/cuke.h>
#include <fstream>

using cuke::all;
using cuke::index_t;
using cuke::new_axis;
using plane = cuke::tensor<float, 2>;
// By colour, row and column.
using image = cuke::tensor<float, 3>;

image draw(index_t height, index_t width) {
  return cuke::generate(
      cuke::shape(3, height, width), [](index_t colour, index_t y, index_t x) {
        const float ripple =
            std::sin(std::hypot(float(x), float(y)) / 40 + float(2 * colour));
        return 0.45F + 0.3F * ripple +
               ((x / 160 + y / 160) % 2 ? 0.15F : -0.15F);
      });
}

image blur(const image &in) {
  const image across = cuke::stencil(in, cuke::border::clamp, [](auto v) {
    return v(0, 0, -1) + 2 * v(0, 0, 0) + v(0, 0, 1);
  });
  return cuke::stencil(across, cuke::border::clamp, [](auto v) {
    return (v(0, -1, 0) + 2 * v(0, 0, 0) + v(0, 1, 0)) / 16;
  });
}

plane edges(const plane &grey) {
  return cuke::stencil(grey, cuke::border::clamp, [](auto v) {
    return std::abs(v(0, 1) - v(0, -1)) + std::abs(v(1, 0) - v(-1, 0));
  });
}

auto from_middle(index_t count) {
  return square(cuke::arange<float>(count) / float(count) - 0.5F);
}

[[cuke::kernel]] image develop(const image &in) {
  const image sharp = in + 1.5F * (in - blur(in));
  const plane grey = 0.3F * in[0] + 0.6F * in[1] + 0.1F * in[2];
  const plane vignette =
      1 - from_middle(in.extent(1))(all, new_axis) - from_middle(in.extent(2));
  return sqrt(clip(sharp * (1 - 3 * edges(grey)) * vignette, 0, 1));
}

bool write_ppm(const char *name, const image &picture) {
  const auto bytes =
      cuke::cast<std::uint8_t>(cuke::transpose<1, 2, 0>(255 * picture));
  std::ofstream file(name, std::ios::binary);
  file << "P6\n" << bytes.extent(1) << ' ' << bytes.extent(0) << "\n255\n";
  file.write(reinterpret_cast<const char *>(bytes.data()), bytes.size());
  file.close();
  return file.good();
}

int main(int argc, char **argv) {
  const image scene = draw(720, 1280);
  image picture;
  print_time([&] { picture = develop(scene); });
  print_checksum(picture);
  if (argc > 1 && !write_ppm(argv[1], picture)) {
    std::perror(argv[1]);
    return 1;
  }
}
