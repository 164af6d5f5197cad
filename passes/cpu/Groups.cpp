#include "passes/cpu/Groups.h"

namespace cuke::passes {

/// Packing a matrix costs about as much as using it twice.
static constexpr int64_t MinMeanSize = 3;
/// How many possible keys may be counted for each iteration.
static constexpr int64_t MaxKeysEach = 64;
static constexpr Type Entry = Scalar::I64;

Int Groups::load(Value *Array, Int At) const {
  return C(C.B.load(Entry, C.element(Array, At, Entry)));
}

void Groups::store(Int Number, Value *Array, Int At) const {
  C.B.store(Number, C.element(Array, At, Entry));
}

void Groups::findKeys() {
  Keys = C.allocate(Count * Entry.bytes(), "keys");
  const Op *Look =
      C.loop(Code::Serial, Count, {C(INT64_MAX), C(INT64_MIN)},
             [&](Int At, llvm::ArrayRef<Value *> Range) {
               Rebuilder Copy(C, Loop);
               Copy.Map.set(indexOf(Loop), At);
               const Int Own = C(C.B.cast(Copy(Key), Entry));
               store(Own, Keys, At);
               return Values{least(Own, Range[0]), most(Own, Range[1])};
             });
  Lowest = C(Look->result(0));
  Highest = C(Look->result(1));
}

/// Gives the number of groups.
Int Groups::countMembers() {
  const Int Range = Highest - Lowest + 1;
  Ends = C.allocate(Range * Entry.bytes(), "ends");
  C.loop(Code::Serial, Range, [&](Int At) { store(C(0), Ends, At); });
  return C(C.loop(Code::Serial, Count, C(0).V,
                  [&](Int At, llvm::ArrayRef<Value *> Found) {
                    const Int Bin = load(Keys, At) - Lowest,
                              Before = load(Ends, Bin);
                    store(Before + 1, Ends, Bin);
                    return Values{C.select(Before < 1, 1, 0) + Found[0]};
                  })
               ->result());
}

void Groups::sort() {
  C.loop(Code::Serial, Highest - Lowest + 1, C(0).V,
         [&](Int Bin, llvm::ArrayRef<Value *> Before) {
           const Int Members = load(Ends, Bin);
           store(C(Before[0]), Ends, Bin);
           return Values{Members + Before[0]};
         });
  Order = C.allocate(Count * Entry.bytes(), "order");
  C.loop(Code::Serial, Count, [&](Int At) {
    const Int Bin = load(Keys, At) - Lowest, Place = load(Ends, Bin);
    store(At, Order, Place);
    store(Place + 1, Ends, Bin);
  });
}

void Groups::ifWorthwhile(Code &C, Op &Loop, Value *Key,
                          llvm::function_ref<void(const Groups &)> Use) {
  Groups All(C, Loop, Key);
  All.findKeys();
  // Halves, so that the difference cannot overflow.
  C.when(All.Highest / 2 - All.Lowest / 2 < All.Count * (MaxKeysEach / 2), [&] {
    C.when(All.countMembers() * MinMeanSize <= All.Count, [&] {
      All.sort();
      Use(All);
    });
  });
}

Groups::Pieces Groups::cut(Int Size) const {
  Value *Starts = C.allocate((Count + 1) * Entry.bytes(), "starts");
  const Op *Cuts = C.loop(Code::Serial, Highest - Lowest + 1, {C(0), C(0)},
                          [&](Int Bin, llvm::ArrayRef<Value *> Before) {
                            const Int Made = C(Before[0]), First = C(Before[1]),
                                      End = load(Ends, Bin);
                            const Int Parts = divideUp(End - First, Size);
                            C.loop(Code::Serial, Parts, [&](Int Part) {
                              store(First + (End - First) * Part / Parts,
                                    Starts, Made + Part);
                            });
                            return Values{Made + Parts, End};
                          });
  const Int Made = C(Cuts->result(0));
  store(Count, Starts, Made);
  return {Made, Starts};
}

Groups::Piece Groups::piece(const Pieces &All, Int Number) const {
  const Int First = load(All.Starts, Number);
  return {First, load(All.Starts, Number + 1) - First,
          C.B.cast(load(Keys, load(Order, First)), Key->type())};
}

} // namespace cuke::passes
