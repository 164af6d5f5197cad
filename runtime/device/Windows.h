#ifndef CUKE_RUNTIME_DEVICE_WINDOWS_H
#define CUKE_RUNTIME_DEVICE_WINDOWS_H

#include "runtime/device/Coherence.h"
#include "runtime/device/Residents.h"

namespace cuke::runtime::device {

/// Serves the loads and stores of a wrapper's own code.
///
/// A wrapper does not say which bytes of a window it stores to. So its stores
/// go to a draft of the page, which is compared with the original before the
/// next kernel. Device memory is drafted for loads too.
class Windows {
public:
  Windows(std::span<cuke_rt_window> All, Coherence &Memory, Residents &OnDevice,
          Queue &Work)
      : All(All), Reaches(All.size()), Memory(Memory), OnDevice(OnDevice),
        Work(Work) {}

  char *open(cuke_rt_window &Window, Range Access, bool Writes);
  /// Closes all windows and carries out their stores. Returns the bytes that
  /// have changed since it was last called.
  ByteSet settle();

  /// Of the program's device memory.
  Address BytesToDevice = 0, BytesToHost = 0;

private:
  struct Draft {
    Range Bytes;
    bool IsOfDevice;
    std::unique_ptr<char[]> Text;
    /// Null until a store may have changed the text.
    std::unique_ptr<char[]> Original;
  };

  Range gapAmongDrafts(Address At) const;
  Draft *findDraft(Range Access);
  Draft &addDraft(Range Bytes, bool IsOfDevice);
  Range widen(const cuke_rt_window &Window, Range Access);
  Range surelyHostMemory(Range Access) const;
  void applyDrafts();
  void applyToDevice(const Draft &Done, const ByteSet &Changes);

  const std::span<cuke_rt_window> All;
  /// How much each window fetches at its next miss.
  std::vector<Address> Reaches;
  Coherence &Memory;
  Residents &OnDevice;
  Queue &Work;
  std::map<Address, Draft> Drafts;
  Address DraftedOfHost = 0, DraftedOfDevice = 0;
  ByteSet Changed;
};

} // namespace cuke::runtime::device

#endif
