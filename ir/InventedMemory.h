#ifndef CUKE_IR_INVENTEDMEMORY_H
#define CUKE_IR_INVENTEDMEMORY_H

#include "ir/Memory.h"
#include "llvm/ADT/DenseMap.h"
#include <random>

namespace cuke::ir {

/// The values to invent. Numbers are small and whole, so that sums are exact in
/// any order, and indices stay near their arrays.
struct Recipe {
  unsigned Seed = 0;
  /// The integers of a parameter's own fields, which are often sizes, and the
  /// elements between two pointers that lie side by side, as in std::vector.
  int64_t Length = 0;
  /// Other integers lie from here to below there.
  int64_t Low = 0, High = 8;
  /// Whether some floats are NaN, infinite or -0.0.
  bool Specials = false;
};

/// Test data for a function that nobody has described: each byte gets its value
/// when it is first read, to suit the type that reads it.
///
/// A reference run may roam freely, and so stakes out how far each object
/// reaches. Later runs see the same values, and must stay within that reach.
class InventedMemory : public Memory {
public:
  /// The bytes that a run has stored, by address.
  struct StoredByte {
    uint8_t Byte = 0;
    /// The type of the store, in its first byte.
    std::optional<Scalar> Starts;
  };
  using Stores = llvm::DenseMap<uint64_t, StoredByte>;

  /// \p ElementSize is a multiple of the size of everything accessed.
  InventedMemory(const Recipe &Wanted, unsigned ElementSize)
      : Wanted(Wanted), ElementSize(ElementSize), Random(Wanted.Seed) {}

  /// The address of a new object, with room on both sides unless \p Bounded.
  uint64_t addObject(uint64_t Size = 0, bool Bounded = false);
  /// Promises \p Size bytes at \p Address, within an object, to a parameter.
  void addFields(uint64_t Address, uint64_t Size);
  Datum inventFloat(Type Ty);

  /// Hands over what the run stored, and goes back to the first values.
  Stores finishRun();
  /// The value of \p Ty at \p Address after a run that made \p Changes.
  Datum valueAfter(const Stores &Changes, uint64_t Address, Type Ty);
  /// Whether the reference run broke the IR's rule on types and aliasing.
  bool mixedTypes() const { return MixedTypes; }
  /// Such as "byte -8 of object 1".
  std::string describe(uint64_t Address) const;

  bool admits(uint64_t Address, uint64_t Size) override;
  Datum load(Access At) override;
  void store(Access At, Datum Stored) override;

private:
  struct Span {
    uint64_t Begin = UINT64_MAX, End = 0;
    bool holds(uint64_t Address, uint64_t Size) const;
    void include(uint64_t Address, uint64_t Size);
  };
  struct Object {
    Span Room, Reached;
  };

  Object *objectAt(uint64_t Address);
  void checkType(Access At);
  uint64_t inventPointer(uint64_t Address);
  Datum invent(uint64_t Address, Type Ty);

  Recipe Wanted;
  unsigned ElementSize;
  std::minstd_rand Random;
  std::vector<Object> Objects;
  std::vector<Span> Fields;
  llvm::DenseMap<uint64_t, uint8_t> FirstValues;
  llvm::DenseMap<uint64_t, uint64_t> Pointers;
  llvm::DenseMap<uint64_t, Scalar> TypesUsed;
  Stores Changed;
  bool InReferenceRun = true;
  bool MixedTypes = false;
};

} // namespace cuke::ir

#endif
