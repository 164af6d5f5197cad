#ifndef CUKE_IR_MEMORY_H
#define CUKE_IR_MEMORY_H

#include "ir/Evaluate.h"

namespace cuke::ir {

/// A load or store of one scalar.
struct Access {
  uint64_t Address;
  Type Ty;
  bool MayAlias = false;
};

/// The memory that an interpreted function reaches through its parameters.
class Memory {
public:
  virtual ~Memory() = default;

  /// Whether these bytes may be touched.
  virtual bool admits(uint64_t Address, uint64_t Size) = 0;
  /// These two need bytes that are admitted.
  virtual Datum load(Access At) = 0;
  virtual void store(Access At, Datum Stored) = 0;
};

/// Chosen parts of this process's own memory.
class HostMemory : public Memory {
public:
  /// Admits \p Size bytes at \p Start, and returns a pointer to them.
  Datum add(void *Start, uint64_t Size);
  template <typename T> Datum add(std::vector<T> &Elements) {
    return add(Elements.data(), Elements.size() * sizeof(T));
  }
  void remove(const void *Start);

  bool admits(uint64_t Address, uint64_t Size) override;
  Datum load(Access At) override;
  void store(Access At, Datum Stored) override;

private:
  struct Range {
    char *Start;
    uint64_t Size;
  };
  char *find(uint64_t Address, uint64_t Size) const;

  std::vector<Range> Ranges;
};

} // namespace cuke::ir

#endif
