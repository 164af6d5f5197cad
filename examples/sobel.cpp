// An image filter on bytes: Sobel's edge detector.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so sobel.cpp -lcuke_rt
//
// A store of one byte may change any object, even the image's own width, so a
// compiler reloads everything for each pixel. cuke checks once, before the
// loops, that the pixels lie apart from the rest, and runs the code as written
// if they do not. CUKE_TRACE=1 shows which of the two ran.
#include "measure.h"
#include <cstdint>
#include <cstdlib>

struct image {
  image(int width, int height)
      : width(width), height(height), pixels(width * height) {}
  std::uint8_t &at(int x, int y) { return pixels[y * width + x]; }
  int at(int x, int y) const { return pixels[y * width + x]; }

  int width, height;
  std::vector<std::uint8_t> pixels;
};

[[cuke::kernel]] void find_edges(const image &in, image &out) {
  for (int y = 1; y < in.height - 1; ++y)
    for (int x = 1; x < in.width - 1; ++x) {
      auto column = [&](int at) {
        return in.at(at, y - 1) + 2 * in.at(at, y) + in.at(at, y + 1);
      };
      auto row = [&](int at) {
        return in.at(x - 1, at) + 2 * in.at(x, at) + in.at(x + 1, at);
      };
      const int across = column(x + 1) - column(x - 1);
      const int down = row(y + 1) - row(y - 1);
      out.at(x, y) = std::min(std::abs(across) + std::abs(down), 255);
    }
}

int main() {
  image photo(1920, 1080), edges(1920, 1080);
  for (std::uint8_t &pixel : photo.pixels)
    pixel = static_cast<std::uint8_t>(96 * next_random());
  print_time([&] { find_edges(photo, edges); });
  print_checksum(edges.pixels);
}
