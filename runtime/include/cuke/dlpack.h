/// Shares elements with other libraries, with no copy. Needs DLPack's header.
#ifndef CUKE_DLPACK_H
#define CUKE_DLPACK_H

#include "tensor/tensor.h"

#include <algorithm>
#include <cstdint>
#include <dlpack/dlpack.h>

namespace cuke_detail {

template <class T> constexpr DLDataType dlpack_type() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8,
                "cuke: DLPack takes numbers of up to 64 bits");
  constexpr int bool_code = 6; // Before DLPack 0.8 it has no name.
  constexpr int code = std::same_as<T, bool>    ? bool_code
                       : std::floating_point<T> ? kDLFloat
                       : std::is_signed_v<T>    ? kDLInt
                                                : kDLUInt;
  return {code, 8 * sizeof(T), 1};
}

/// What a `DLManagedTensor` points to: a tensor or a view, and its layout.
template <class Holder> struct dlpack_export {
  explicit dlpack_export(Holder &&given, DLDevice device = {kDLCPU, 0})
      : holder(std::move(given)) {
    const cuke::view elements(holder);
    std::ranges::copy(elements.shape().at, extents);
    std::ranges::copy(elements.strides().at, strides);
    using T = element_of<Holder>;
    managed.dl_tensor = {const_cast<T *>(elements.data()),
                         device,
                         Holder::rank,
                         dlpack_type<T>(),
                         extents,
                         strides,
                         0};
    managed.manager_ctx = this;
    managed.deleter = [](DLManagedTensor *self) {
      delete static_cast<dlpack_export *>(self->manager_ctx);
    };
  }

  Holder holder;
  std::int64_t extents[Holder::rank] = {}, strides[Holder::rank] = {};
  DLManagedTensor managed = {};
};

} // namespace cuke_detail

namespace cuke {

/// A view of elements that `from` still owns. Throws `std::invalid_argument`
/// for another type or rank, or for a device other than the CPU and CUDA.
template <class T, int Rank> view<T, Rank> from_dlpack(const DLTensor &from) {
  using namespace cuke_detail;
  constexpr DLDataType type = dlpack_type<std::remove_const_t<T>>();
  if (from.dtype.code != type.code || from.dtype.bits != type.bits ||
      from.dtype.lanes != 1)
    primitive::fail(
        error::invalid_argument, "from_dlpack",
        "the type has the code #, # bits and # lanes, not #, # and 1",
        index_t{from.dtype.code}, index_t{from.dtype.bits},
        index_t{from.dtype.lanes}, index_t{type.code}, index_t{type.bits});
  if (from.ndim != Rank)
    primitive::fail(error::invalid_argument, "from_dlpack",
                    "the rank is #, not #", index_t{from.ndim}, index_t{Rank});
  if (const DLDeviceType device = from.device.device_type;
      device != kDLCPU && device != kDLCUDA && device != kDLCUDAHost &&
      device != kDLCUDAManaged)
    primitive::fail(error::invalid_argument, "from_dlpack",
                    "the device type # is neither the CPU nor CUDA",
                    index_t{device});

  shape<Rank> extents;
  std::copy_n(from.shape, Rank, extents.at);
  point<Rank> strides = row_major(extents);
  if (from.strides)
    std::copy_n(from.strides, Rank, strides.at);
  return {
      reinterpret_cast<T *>(static_cast<char *>(from.data) + from.byte_offset),
      extents, strides};
}

/// Takes over `a`, until the receiver calls the result's `deleter`.
template <class T, int Rank> DLManagedTensor *to_dlpack(tensor<T, Rank> &&a) {
  return &(new cuke_detail::dlpack_export<tensor<T, Rank>>(std::move(a)))
              ->managed;
}

/// The elements must outlive the result. A view does not know where they are,
/// so `device` must say.
template <class T, int Rank>
DLManagedTensor *to_dlpack(view<T, Rank> a, DLDevice device = {kDLCPU, 0}) {
  return &(new cuke_detail::dlpack_export<view<T, Rank>>(std::move(a), device))
              ->managed;
}

} // namespace cuke

#endif
