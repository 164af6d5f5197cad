#ifndef CUKE_RUNTIME_DEVICE_INSPECTOR_H
#define CUKE_RUNTIME_DEVICE_INSPECTOR_H

#include "runtime/device/Launcher.h"

namespace cuke::runtime::device {

/// One call of cuke_rt_need_inspected.
struct Question {
  Address Base;
  unsigned How;
  /// The answer lies within these, which need not all exist.
  Range Bounds;

  auto operator<=>(const Question &) const = default;
};

/// Finds the bytes that indirect accesses reach, by running inspectors.
class Inspector {
public:
  Inspector(Launcher &Kernels, const Coherence &Memory, Residents &OnDevice,
            MemoryPool &Pool, Queue &Work)
      : Kernels(Kernels), Memory(Memory), OnDevice(OnDevice), Pool(Pool),
        Work(Work) {}

  /// Adds to \p Needs one for each question. Fails if the bytes of one lie too
  /// far apart to be mirrored.
  bool inspect(const Launch &What, std::span<const Question> Questions,
               std::vector<Need> &Needs);

  /// Device memory needs no copy, so its whole allocation serves as an answer
  /// until that seems to overlap something. This replaces such answers with
  /// true ones.
  bool sharpen(std::vector<Need> &Needs);
  void beginNest() { Skipped.clear(); }

  /// Forgets the answers that depend on bytes for which \p HasChanged holds.
  void forget(const std::function<bool(Range)> &HasChanged);

private:
  struct Inspection {
    Launch What;
    std::vector<Question> Questions;
    /// How many of the nest's needs came before it.
    size_t Position;
  };
  struct Memo {
    Inspection Asked;
    /// The needs that the inspector reads through.
    std::vector<Need> Inputs;
    std::vector<Need> Answers;
  };

  bool answer(const Inspection &Asked, std::vector<Need> &Needs);
  std::optional<std::vector<Need>> run(const Inspection &Asked,
                                       const std::vector<Need> &Before);
  void findPages(const Launch &What, Plan &Bytes, std::span<Need> Answers);

  Launcher &Kernels;
  const Coherence &Memory;
  Residents &OnDevice;
  MemoryPool &Pool;
  Queue &Work;
  std::vector<Inspection> Skipped;
  std::vector<Memo> Memos;
};

} // namespace cuke::runtime::device

#endif
