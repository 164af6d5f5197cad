#include "runtime/device/Box.h"
#include <gtest/gtest.h>
#include <random>
#include <set>

namespace cuke::runtime::device {
namespace {

using Addresses = std::set<Address>;

Addresses membersOf(const ByteSet &Bytes) {
  Addresses Members;
  Bytes.forEachRun(Everything, [&](Range Run) {
    for (Address At = Run.Low; At < Run.High; ++At)
      Members.insert(At);
  });
  return Members;
}

/// A box with strides of any sign and order, and its bytes one by one.
std::pair<Box, Addresses> randomBox(std::minstd_rand &Random) {
  const auto From = [&](long long Low, long long High) {
    return std::uniform_int_distribution(Low, High)(Random);
  };
  constexpr Address Base = 1 << 20;
  const long long Offset = From(-5000, 5000), Size = From(1, 24);
  Addresses Members;
  for (long long Byte = 0; Byte < Size; ++Byte)
    Members.insert(Base + Offset + Byte);
  std::vector<long long> Axes;
  for (long long Rank = From(0, 3); Rank > 0; --Rank) {
    const long long Stride = From(0, 1) ? From(-30, 30) : From(-3000, 3000);
    const long long Count = From(1, 6);
    Axes.insert(Axes.end(), {Stride, Count});
    for (const Address At : Addresses(Members))
      for (long long Step = 1; Step < Count; ++Step)
        Members.insert(At + Step * Stride);
  }
  return {Box::of(Base, Offset, Size, Axes).value_or(Box()), Members};
}

TEST(DeviceBytes, ABoxHoldsExactlyWhatItsLoopsReach) {
  std::minstd_rand Random;
  for (int Round = 0; Round < 500; ++Round) {
    const auto [Reach, Members] = randomBox(Random);
    ASSERT_EQ(membersOf(Reach.bytes()), Members);
    ASSERT_EQ(Reach.hull(), (Range{*Members.begin(), *Members.rbegin() + 1}));
  }
}

TEST(DeviceBytes, ABoxPastTheEndOfMemoryIsRefused) {
  const long long Axes[] = {1LL << 40, 1LL << 40};
  EXPECT_FALSE(Box::of(4096, 0, 4, Axes));
}

TEST(DeviceBytes, SetsCombineByteByByte) {
  std::minstd_rand Random;
  for (int Round = 0; Round < 300; ++Round) {
    const auto [One, InOne] = randomBox(Random);
    const auto [Other, InOther] = randomBox(Random);
    Addresses Either, Both, OnlyOne;
    std::ranges::set_union(InOne, InOther, std::inserter(Either, Either.end()));
    std::ranges::set_intersection(InOne, InOther,
                                  std::inserter(Both, Both.end()));
    std::ranges::set_difference(InOne, InOther,
                                std::inserter(OnlyOne, OnlyOne.end()));
    ASSERT_EQ(membersOf(One.bytes() | Other.bytes()), Either);
    ASSERT_EQ(membersOf(One.bytes() & Other.bytes()), Both);
    ASSERT_EQ(membersOf(One.bytes() - Other.bytes()), OnlyOne);
  }
}

} // namespace
} // namespace cuke::runtime::device
