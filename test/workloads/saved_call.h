// A call's arguments and results as files of raw numbers, so that a peer in
// another language can be given the same work and checked. saxpy's are
// scalar0.int32, scalar1.float32, array2.float32, array3.float32 and
// result0.float32.
#ifndef CUKE_TEST_WORKLOADS_SAVED_CALL_H
#define CUKE_TEST_WORKLOADS_SAVED_CALL_H

#include "fail.h"
#include <algorithm>
#include <cstdio>
#include <string>
#include <type_traits>
#include <vector>

struct saved_call {
  std::string folder; // Empty if nothing is to be saved.

  explicit operator bool() const { return !folder.empty(); }

  template <class T> std::string path(const char *kind, int position) const {
    return folder + '/' + kind + std::to_string(position) +
           (std::is_integral_v<T> ? ".int" : ".float") +
           std::to_string(8 * sizeof(T));
  }

  template <class T>
  void write(const char *kind, int position,
             const std::vector<T> &values) const {
    const std::string name = path<T>(kind, position);
    std::FILE *file = std::fopen(name.c_str(), "wb");
    const std::size_t count = values.size();
    if (!file || std::fwrite(values.data(), sizeof(T), count, file) != count ||
        std::fclose(file) != 0)
      fail("cannot write " + name);
  }

  template <class T> std::vector<T> read(const char *kind, int position) const {
    const std::string name = path<T>(kind, position);
    std::FILE *file = std::fopen(name.c_str(), "rb");
    if (!file || std::fseek(file, 0, SEEK_END) != 0)
      fail("cannot open " + name);
    std::vector<T> values(std::ftell(file) / sizeof(T));
    const std::size_t count = values.size();
    if (std::fseek(file, 0, SEEK_SET) != 0 ||
        std::fread(values.data(), sizeof(T), count, file) != count ||
        std::fclose(file) != 0)
      fail("cannot read " + name);
    return values;
  }

  template <class T> void write_argument(int position, T scalar) const {
    write("scalar", position, std::vector{scalar});
  }

  // An array of zeros is only room for a result, and is left out.
  template <class T>
  void write_argument(int position, const std::vector<T> &array) const {
    if (std::any_of(array.begin(), array.end(), [](T x) { return x != 0; }))
      write("array", position, array);
  }
};

#endif
