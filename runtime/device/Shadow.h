#ifndef CUKE_RUNTIME_DEVICE_SHADOW_H
#define CUKE_RUNTIME_DEVICE_SHADOW_H

#include "runtime/device/Queue.h"
#include <memory>
#include <unordered_map>

namespace cuke::runtime::device {

/// A second place for each byte of the host's memory that is given one.
class Shadow {
public:
  /// Bytes have neighbouring places as far as the next multiple of this.
  static constexpr Address SlabSize = Queue::PartSize;

  Shadow() = default;
  Shadow(const Shadow &) = delete;
  Shadow &operator=(const Shadow &) = delete;
  ~Shadow();

  void reserve(Range Bytes);
  char *operator[](Address Reserved) const {
    return Slabs.find(Reserved / SlabSize)->second.get() + Reserved % SlabSize;
  }

private:
  std::unordered_map<Address, std::unique_ptr<char[]>> Slabs;
};

} // namespace cuke::runtime::device

#endif
