#ifndef CUKE_RUNTIME_DEVICE_MIRRORS_H
#define CUKE_RUNTIME_DEVICE_MIRRORS_H

#include "runtime/device/ByteSet.h"
#include "runtime/device/Queue.h"
#include <map>
#include <optional>

namespace cuke::runtime::device {

/// The bytes that a kernel reaches from one pointer, with the gaps among them.
struct Extent {
  Address Base;
  Range Hull;
};

struct Mirror {
  Address Base;
  /// Rooms may overlap, as they include slack, but what is used never does.
  Range Used, Room;
  Range Memory;

  Address onDevice(Address At) const { return Memory.Low + (At - Room.Low); }
};

/// Where the copies of host memory lie on the device. A byte has one place at
/// most, which is aligned as the byte is, up to 256.
class Mirrors {
public:
  Mirrors(MemoryPool &Pool, Queue &Work) : Pool(Pool), Work(Work) {}
  Mirrors(const Mirrors &) = delete;
  Mirrors &operator=(const Mirrors &) = delete;
  /// No queued work may still use the copies.
  ~Mirrors() { clear(); }

  /// Gives \p Wanted one unbroken place. That may move other bytes, of which
  /// those in \p Valid keep their values.
  void place(Extent Wanted, const ByteSet &Valid);
  void clear() noexcept;
  /// Takes over \p Given, unless some of its bytes have a place.
  bool insert(const Mirror &Given);
  /// Gives up the mirror of just \p Bytes, if there is one.
  std::optional<Mirror> extract(Range Bytes);

  bool empty() const { return ByStart.empty(); }
  /// The placed bytes round \p At. Empty if it has no place.
  Range placedAround(Address At) const;
  Address onDevice(Address Placed) const;
  /// \p Bytes with short gaps filled in, as far as those have places.
  ByteSet bridge(const ByteSet &Bytes) const;
  Queue::Parts partsOf(const ByteSet &Placed) const;

private:
  using Iterator = std::map<Address, Mirror>::const_iterator;

  Iterator firstEndingAfter(Address At) const;
  Mirror allocate(Extent Wanted, Range Before);

  MemoryPool &Pool;
  Queue &Work;
  std::map<Address, Mirror> ByStart;
};

} // namespace cuke::runtime::device

#endif
