/// The copies of tensors that stay on a device between calls.
#ifndef CUKE_RUNTIME_DEVICE_TENSORCOPIES_H
#define CUKE_RUNTIME_DEVICE_TENSORCOPIES_H

#include "runtime/Tensors.h"
#include "runtime/device/Coherence.h"
#include "runtime/device/Gpu.h"

namespace cuke::runtime::device {

struct TensorCopy {
  Gpu *On = nullptr;
  Context Owner = nullptr;
  Coherence::Lasting Bytes;
};

/// Whoever holds the lock may use or change any of them.
struct TensorCopies {
  static TensorCopies &instance();

  std::recursive_mutex Lock;
  std::map<TensorBlock *, TensorCopy> ByBlock;
};

inline Range elementsOf(TensorBlock &Block) {
  const Address Low = addressOf(Block.elements());
  return {Low, Low + Block.bytes};
}

/// Brings the host's elements up to date, and if \p Drop gives up the copy.
/// Throws a Fault.
void bringHome(TensorBlock &Block, bool Drop);

void dropCopy(TensorBlock &Block) noexcept;

} // namespace cuke::runtime::device

#endif
