#include "ir/InventedMemory.h"

#include "llvm/Support/FormatVariadic.h"
#include <cmath>

namespace cuke::ir {

// Objects lie far apart, at addresses that no process has.
constexpr uint64_t FirstObject = uint64_t{1} << 56;
constexpr uint64_t Spacing = uint64_t{1} << 32;
constexpr uint64_t RoomOnEachSide = uint64_t{1} << 26;

static uint64_t objectIndex(uint64_t Address) {
  return (Address - FirstObject + Spacing / 2) / Spacing;
}

bool InventedMemory::Span::holds(uint64_t Address, uint64_t Size) const {
  return Address >= Begin && Address <= End && Size <= End - Address;
}

void InventedMemory::Span::include(uint64_t Address, uint64_t Size) {
  Begin = std::min(Begin, Address);
  End = std::max(End, Address + Size);
}

uint64_t InventedMemory::addObject(uint64_t Size, bool Bounded) {
  const uint64_t Address = FirstObject + Objects.size() * Spacing;
  const uint64_t Margin = Bounded ? 0 : RoomOnEachSide;
  Objects.push_back({{Address - Margin, Address + Size + Margin}});
  return Address;
}

void InventedMemory::addFields(uint64_t Address, uint64_t Size) {
  if (Size == 0)
    return;
  Fields.push_back({Address, Address + Size});
  objectAt(Address)->Reached.include(Address, Size);
}

InventedMemory::Object *InventedMemory::objectAt(uint64_t Address) {
  const uint64_t Index = objectIndex(Address);
  return Index < Objects.size() ? &Objects[Index] : nullptr;
}

std::string InventedMemory::describe(uint64_t Address) const {
  const uint64_t Index = objectIndex(Address);
  return llvm::formatv(
      "byte {0} of object {1}",
      static_cast<int64_t>(Address - FirstObject - Index * Spacing), Index);
}

Datum InventedMemory::inventFloat(Type Ty) {
  constexpr long double Specials[] = {NAN, INFINITY, -INFINITY, -0.0L};
  if (Wanted.Specials && Random() % 8 == 0)
    return Datum::floating(Ty, Specials[Random() % std::size(Specials)]);
  return Datum::floating(Ty, static_cast<int>(Random() % 9) - 4);
}

uint64_t InventedMemory::inventPointer(uint64_t Address) {
  const uint64_t Length = std::max<int64_t>(Wanted.Length, 0) * ElementSize;
  const uint64_t Step = Type(Scalar::Ptr).bytes();
  uint64_t Pointer = 0;
  if (const uint64_t Begin = Pointers.lookup(Address - Step)) {
    Pointer = Begin + Length;
    objectAt(Begin)->Reached.include(Begin, Length);
  } else if (const uint64_t End = Pointers.lookup(Address + Step)) {
    Pointer = End - Length;
    objectAt(End)->Reached.include(Pointer, Length);
  } else {
    Pointer = addObject();
  }
  return Pointers[Address] = Pointer;
}

Datum InventedMemory::invent(uint64_t Address, Type Ty) {
  if (Ty.isFloat())
    return inventFloat(Ty);
  if (Ty.isPointer())
    return Datum::of(inventPointer(Address));
  if (Ty.isBool())
    return Datum::integer(Ty, Random() % 2);
  const bool IsField = llvm::any_of(
      Fields, [&](const Span &S) { return S.holds(Address, Ty.bytes()); });
  const int64_t Number =
      IsField ? Wanted.Length
              : Wanted.Low +
                    static_cast<int64_t>(Random() % (Wanted.High - Wanted.Low));
  return Datum::integer(Ty, Ty.isSigned() ? Number : std::abs(Number));
}

Datum InventedMemory::valueAfter(const Stores &Changes, uint64_t Address,
                                 Type Ty) {
  std::array<uint8_t, 16> Bytes{}, Invented{};
  bool HasInvented = false;
  for (unsigned Index = 0; Index < Ty.bytes(); ++Index) {
    if (auto Found = Changes.find(Address + Index); Found != Changes.end()) {
      Bytes[Index] = Found->second.Byte;
      continue;
    }
    auto [First, IsNew] = FirstValues.try_emplace(Address + Index);
    if (IsNew) {
      if (!std::exchange(HasInvented, true))
        invent(Address, Ty).store(Ty, Invented.data());
      First->second = Invented[Index];
    }
    Bytes[Index] = First->second;
  }
  return Datum::load(Ty, Bytes.data());
}

InventedMemory::Stores InventedMemory::finishRun() {
  InReferenceRun = false;
  return std::exchange(Changed, Stores());
}

bool InventedMemory::admits(uint64_t Address, uint64_t Size) {
  Object *Home = objectAt(Address);
  if (!Home || !Home->Room.holds(Address, Size))
    return false;
  if (InReferenceRun)
    Home->Reached.include(Address, Size);
  return Home->Reached.holds(Address, Size);
}

void InventedMemory::checkType(Access At) {
  if (!InReferenceRun || At.MayAlias ||
      (At.Ty.isInteger() && At.Ty.bytes() == 1))
    return;
  const Scalar Used = (At.Ty.isInteger() ? At.Ty.asSigned() : At.Ty).Element;
  for (unsigned Index = 0; Index < At.Ty.bytes(); ++Index)
    MixedTypes |=
        TypesUsed.try_emplace(At.Address + Index, Used).first->second != Used;
}

Datum InventedMemory::load(Access At) {
  checkType(At);
  return valueAfter(Changed, At.Address, At.Ty);
}

void InventedMemory::store(Access At, Datum Stored) {
  checkType(At);
  std::array<uint8_t, 16> Bytes{};
  Stored.store(At.Ty, Bytes.data());
  for (unsigned Index = 0; Index < At.Ty.bytes(); ++Index)
    Changed[At.Address + Index] = {Bytes[Index]};
  Changed[At.Address].Starts = At.Ty.Element;
}

} // namespace cuke::ir
