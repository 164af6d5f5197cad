#ifndef CUKE_RUNTIME_DEVICE_BYTESET_H
#define CUKE_RUNTIME_DEVICE_BYTESET_H

#include "runtime/device/PageMask.h"
#include <memory>
#include <span>
#include <vector>

namespace cuke::runtime::device {

/// An exact set of addresses. A dense array takes three entries whatever its
/// size, and the worst pattern takes about a bit for each byte of its pages.
class ByteSet {
public:
  class Builder;

  ByteSet() = default;
  explicit ByteSet(Range Bytes);

  /// Where two copies of \p Bytes differ.
  static ByteSet differences(Range Bytes, const char *One, const char *Other);

  bool empty() const { return Pieces.empty(); }
  Range hull() const;
  bool overlaps(Range Bytes) const { return firstFrom(Bytes.Low) < Bytes.High; }
  /// The widest range round \p At, which is no member, that holds no member.
  Range gapAround(Address At) const { return {endBefore(At), firstFrom(At)}; }
  /// With each gap of less than a page filled in. It touches no further page.
  ByteSet bridged() const;

  /// Calls \p Visit with each longest run inside \p Within, in rising order.
  template <typename Visitor>
  void forEachRun(Range Within, Visitor Visit) const;

  ByteSet &operator|=(const ByteSet &Other);
  ByteSet &operator-=(const ByteSet &Other);
  ByteSet operator|(const ByteSet &Other) const;
  ByteSet operator-(const ByteSet &Other) const;
  ByteSet operator&(const ByteSet &Other) const;

private:
  using SharedMask = std::shared_ptr<const PageMask>;

  /// Pages that all have one mask, which is null if they are full.
  struct Piece {
    Range Pages;
    SharedMask Mask;
  };
  using PieceSpan = std::span<const Piece>;
  enum class Operation { Union, Difference, Intersection };

  static PieceSpan endingAfter(PieceSpan All, Address At);
  static ByteSet combine(Operation Op, PieceSpan Left, PieceSpan Right);
  void appendCombined(Operation Op, Range Pages, const SharedMask &Left,
                      const SharedMask &Right);
  void update(Operation Op, const ByteSet &Other);
  void splice(Operation Op, PieceSpan Other);
  void append(Range Pages, const SharedMask &Mask);
  void append(Range Pages, const PageMask &Mask);
  Address firstFrom(Address At) const;
  Address endBefore(Address At) const;

  std::vector<Piece> Pieces;
};

/// Takes runs in rising order.
class ByteSet::Builder {
public:
  void add(Range Run);
  /// Adds \p First and its copies, \p Stride apart. They must not overlap.
  void addRepeated(Range First, Address Stride, Address Count);
  ByteSet finish();

private:
  void closePage();

  ByteSet Result;
  Range OpenPage;
  PageMask OpenMask;
};

template <typename Visitor>
void ByteSet::forEachRun(Range Within, Visitor Visit) const {
  Range Run;
  auto Extend = [&](Range More) {
    if (More.Low != Run.High) {
      if (!Run.empty())
        Visit(Run);
      Run.Low = More.Low;
    }
    Run.High = More.High;
  };
  for (const Piece &Each : endingAfter(Pieces, Within.Low)) {
    const Range Part = Each.Pages.clippedTo(Within);
    if (Part.empty())
      break;
    if (!Each.Mask) {
      Extend(Part);
      continue;
    }
    for (Address At = Part.Low; At < Part.High;) {
      const Address Page = roundDown(At, PageSize);
      const Address Low = Each.Mask->next(At - Page, true);
      At = Page + Each.Mask->next(Low, false);
      if (const Range Found = Range{Page + Low, At}.clippedTo(Part);
          !Found.empty())
        Extend(Found);
    }
  }
  if (!Run.empty())
    Visit(Run);
}

} // namespace cuke::runtime::device

#endif
