/// Loads and saves NumPy's .npy files. Needs xtensor, which reads and writes
/// their headers.
#ifndef CUKE_NPY_H
#define CUKE_NPY_H

#include "tensor/arrange.h"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <xtensor/xnpy.hpp>

namespace cuke_detail {

struct npy_header {
  /// Such as "<f4": the byte order, the kind and the size.
  std::string type;
  bool fortran_order = false;
  std::vector<std::size_t> extents;
};

[[noreturn]] inline void npy_error(const std::filesystem::path &file,
                                   const std::string &what) {
  throw std::runtime_error("cuke: '" + file.string() + "' " + what);
}

inline std::size_t bytes_left(std::istream &in) {
  const std::streampos here = in.tellg(), end = in.seekg(0, in.end).tellg();
  return in.seekg(here) ? std::size_t(end - here) : 0;
}

inline npy_header read_npy_header(const std::filesystem::path &file,
                                  std::istream &in) {
  npy_header header;
  try {
    unsigned char major = 0, minor = 0;
    xt::detail::read_magic(in, &major, &minor);
    // xtensor takes the bytes of this length to be signed.
    std::size_t length = 0;
    for (int byte = 0; byte < (major == 1 ? 2 : 4); ++byte)
      length |= std::size_t(in.get() & 0xff) << 8 * byte;
    if (length < 2 || length > bytes_left(in))
      throw std::runtime_error("it ends within its header");
    std::string text(length, ' ');
    in.read(text.data(), std::streamsize(length));
    xt::detail::parse_header(text, header.type, &header.fortran_order,
                             header.extents);
  } catch (const std::runtime_error &cause) {
    npy_error(file, "is truncated, or is no .npy file of numbers: " +
                        std::string(cause.what()));
  }
  return header;
}

template <class T> std::string npy_type() {
  static_assert(std::is_arithmetic_v<T>, "cuke: an .npy file holds numbers");
  return xt::detail::build_typestring<T>();
}

} // namespace cuke_detail

namespace cuke {

/// Throws `std::runtime_error` unless the file is whole, and has that type and
/// rank.
template <class T, int Rank>
tensor<T, Rank> load_npy(const std::filesystem::path &file) {
  using namespace cuke_detail;
  std::ifstream in(file, std::ios::binary);
  if (!in)
    npy_error(file,
              "cannot be read: " + std::generic_category().message(errno));
  npy_header header = read_npy_header(file, in);
  const std::string type = npy_type<T>();
  if (header.type.substr(1) != type.substr(1))
    npy_error(file, "holds the type " + header.type.substr(1) + ", not " +
                        type.substr(1));
  if (header.extents.size() != Rank)
    npy_error(file, "has the rank " + std::to_string(header.extents.size()) +
                        ", not " + std::to_string(Rank));

  if (header.fortran_order)
    std::ranges::reverse(header.extents);
  shape<Rank> extents;
  std::ranges::copy(header.extents, extents.at);
  index_t bytes = sizeof(T);
  for (const index_t extent : extents.at)
    if (extent < 0 || __builtin_mul_overflow(bytes, extent, &bytes))
      npy_error(file, "has a shape that is too large");
  if (const std::size_t left = bytes_left(in); left < std::size_t(bytes))
    npy_error(file, "is truncated: it has " + std::to_string(left) + " of " +
                        std::to_string(bytes) + " bytes of elements");

  auto loaded = access::make<tensor<T, Rank>>(extents);
  char *const first = reinterpret_cast<char *>(access::open(loaded).first);
  if (!in.read(first, bytes))
    npy_error(file,
              "cannot be read: " + std::generic_category().message(errno));
  if (header.type[0] == (std::endian::native == std::endian::big ? '<' : '>'))
    for (char *element = first; element != first + bytes; element += sizeof(T))
      std::reverse(element, element + sizeof(T));
  if (header.fortran_order)
    return cuke::transpose(std::move(loaded));
  return loaded;
}

/// Throws `std::runtime_error` if the file cannot be written.
template <cuke_detail::array A>
void save_npy(const std::filesystem::path &file, const A &a) {
  using namespace cuke_detail;
  using T = element_of<A>;
  if constexpr (!is_tensor<A>) {
    cuke::save_npy(file, cuke::copy(a));
  } else {
    const auto elements = cuke_detail::read(a);
    std::ofstream out(file, std::ios::binary);
    xt::detail::write_header(
        out, npy_type<T>(), /*fortran_order=*/false,
        std::vector<index_t>(elements.extents.at,
                             elements.extents.at + A::rank));
    out.write(reinterpret_cast<const char *>(elements.first),
              a.size() * std::streamsize(sizeof(T)));
    out.close();
    if (!out)
      npy_error(file,
                "cannot be written: " + std::generic_category().message(errno));
  }
}

} // namespace cuke

#endif
