#ifndef CUKE_RUNTIME_DEVICE_RESIDENTS_H
#define CUKE_RUNTIME_DEVICE_RESIDENTS_H

#include "runtime/device/Driver.h"
#include <vector>

namespace cuke::runtime::device {

/// The program's own device memory, as far as a session has met it.
class Residents {
public:
  explicit Residents(const std::optional<Allocation> &First) {
    if (First)
      Met.push_back(*First);
  }

  /// None if \p At is host memory.
  std::optional<Allocation> find(Address At) {
    for (const Allocation &Each : Met)
      if (Each.Bytes.contains({At, At + 1}))
        return Each;
    const std::optional<Allocation> Found = allocationAt(At);
    if (Found)
      Met.push_back(*Found);
    return Found;
  }

  bool any() const { return !Met.empty(); }
  bool anyManaged() const {
    return std::any_of(Met.begin(), Met.end(),
                       [](const Allocation &Each) { return Each.IsManaged; });
  }

private:
  std::vector<Allocation> Met;
};

} // namespace cuke::runtime::device

#endif
