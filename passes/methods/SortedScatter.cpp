#include "passes/methods/Pyramid.h"
#include "passes/methods/UpdateSites.h"
#include "passes/raise/Runs.h"

namespace cuke::passes {
namespace {

constexpr int64_t DigitBits = 8, Digits = 1 << DigitBits, SortedChunk = 256;
/// One thread makes all the updates of a place, so there must be places enough.
constexpr int64_t MinUpdates = 256, MaxUpdatesOfPlace = 4096;
constexpr Type Ordinal = Scalar::I32;

class SortedScatter : public Method, ScatterAccesses {
public:
  bool plan(Nest &Analysis, Op &Root) override {
    return !Root.numResults() && !holds(Root, OpKind::Fail) &&
           ScatterAccesses::plan(Analysis, Root) && Targets.size() == 1 &&
           !OthersWrite;
  }
  Values build(Code &C, Nest &Analysis, Op &Root) override;
  std::string describe() const override {
    return "updates of an array, sorted by place";
  }
  bool keepsBodyWhole() const override { return true; }
  bool hasFailed() const override { return Failed; }

private:
  bool findRows(Code &C, Nest &Analysis, const Op &Root);
  void listUpdates(Code &C, Op &Root);
  void sortByDigit(Code &C, Int Shift, Int From, Int To);
  void makeUpdates(Code &C, Int Sorted);

  static Int read(Code &C, Value *Array, Int At) {
    return C(C.B.cast(C.B.load(Ordinal, C.element(Array, At, Ordinal)),
                      Scalar::I64));
  }
  static Op *write(Code &C, Int Number, Value *Array, Int At) {
    return C.B.store(C.B.cast(Number, Ordinal), C.element(Array, At, Ordinal));
  }

  UpdateSites Sites;
  bool Failed = false;
  /// An update is of `Width` elements, at `Pitch` times its key plus `Lowest`.
  /// The key `Places` stands for one that is not made.
  Int Updates, Width, Pitch, Lowest, Places;
  /// The first two have two halves, between which the sort goes back and forth.
  Value *Keys = nullptr, *Numbers = nullptr, *Amounts = nullptr;
};

/// False unless all updates are of one element, or all of whole rows alike.
bool SortedScatter::findRows(Code &C, Nest &Analysis, const Op &Root) {
  const UpdateSites::Site &First = Sites.All.front();
  const int64_t Size = Targets.front().Ty.bytes();
  Pitch = First.Pitch ? C(First.Pitch) : C(Size);
  Width = C(1);
  if (!First.Pitch)
    return true;
  const auto FillsRow = [&](const UpdateSites::Site &Each) {
    const Op &Row = *Each.Pair.Store->parentOp();
    return Row.isCounted() && Row.parentOp() == &Root &&
           !maskOf(*Each.Pair.Store) && !Root.defines(Row.operand(0)) &&
           Row.operand(0) == First.Pair.Store->parentOp()->operand(0) &&
           Each.Within == positionIn(Analysis, Row) * Size;
  };
  if (!llvm::all_of(Sites.All, FillsRow))
    return false;
  Width = C(First.Pair.Store->parentOp()->operand(0));
  return true;
}

void SortedScatter::listUpdates(Code &C, Op &Root) {
  const Type Ty = Targets.front().Ty;
  Values Given;
  Op *Loop = C.loop(Code::Independent, C(Root.operand(0)), [&](Int Index) {
    Rebuilder Copy(C, Root);
    Copy.Map.set(indexOf(Root), Index);
    for (const UpdateSites::Site &Each : Sites.All)
      Given.push_back(Copy(Each.Place));
    Copy.copyBody(Root.block());
  });
  std::vector<Update> Copies;
  Copies.reserve(Sites.All.size());
  for (const UpdateSites::Site &Each : Sites.All)
    Copies.push_back(Each.in(Root, *Loop));
  for (auto [Number, Each, Pair, Place] :
       llvm::enumerate(Sites.All, Copies, Given)) {
    Code Here(Builder(C.B.function(), &Loop->block().front()));
    const Int Own = Here(indexOf(*Loop)) * Copies.size() + Number;
    write(Here, Own, Numbers, Own);
    write(Here, Places, Keys, Own);
    Value *Amount = amountOf(C.B.function(), Pair);
    Op &Row = *Pair.Store->parentOp();
    Here.B = Builder(C.B.function(), Pair.Store);
    Here.B.store(Amount,
                 Here.element(Amounts,
                              Each.Pitch ? Own * Width.V + indexOf(Row) : Own,
                              Ty));
    if (Each.Pitch)
      Here.B = Builder(C.B.function(), &Row);
    Op *Key = write(
        Here, (Each.Pitch ? Here(Place) : Here(Place) / Ty.bytes()) - Lowest.V,
        Keys, Own);
    if (Value *Mask = maskOf(*Pair.Store))
      Key->addOperand(Mask);
    Pair.Store->erase();
  }
}

/// One pass of a radix sort, which keeps equal digits in their order.
void SortedScatter::sortByDigit(Code &C, Int Shift, Int From, Int To) {
  const Int Chunks = divideUp(Updates, SortedChunk);
  const auto DigitAt = [&](Int At) {
    return combine(OpKind::Shr, read(C, Keys, From + At), Shift) & (Digits - 1);
  };
  Value *Counts = C.allocate(Chunks * Digits * Ordinal.bytes(), "counts");
  C.loop(Code::Raised, Chunks * Digits,
         [&](Int At) { write(C, C(0), Counts, At); });
  C.loop(Code::Raised, Updates, [&](Int At) {
    Op *Count = write(C, C(1), Counts, DigitAt(At) * Chunks + At / SortedChunk);
    Count->Kind = OpKind::Update;
    Count->Attrs.Combiners = {{Combiner::Add}};
  });
  Pyramid Starts(C, Combiner::Add, C.B.constant(Ordinal, 0), Counts,
                 Chunks * Digits);
  C.loop(Code::Raised, Updates, [&](Int At) {
    const Int Digit = DigitAt(At), Chunk = At / SortedChunk;
    Value *Start = C.B.cast(Starts.before(Digit * Chunks + Chunk), Scalar::I64);
    const Op *Place = C.loop(Code::Serial, At % SortedChunk, Start,
                             [&](Int Other, llvm::ArrayRef<Value *> Before) {
                               const Int Same = equal(
                                   DigitAt(Chunk * SortedChunk + Other), Digit);
                               return Values{C.select(Same, 1, 0) + Before[0]};
                             });
    for (Value *Array : {Keys, Numbers})
      write(C, read(C, Array, From + At), Array, To + Place->result());
  });
}

void SortedScatter::makeUpdates(Code &C, Int Sorted) {
  const Target &Array = Targets.front();
  const auto KeyAt = [&](Int At) {
    return read(C, Keys, Sorted + clamp(At, 0, Updates - 1));
  };
  const auto MakeRun = [&](Int First, Int Key, Int Column) {
    Value *Address = C.element(C.B.offset(Array.Base, (Lowest + Key) * Pitch),
                               Column, Array.Ty);
    Value *Old = C.B.load(Array.Ty, Address);
    Old->definition()->Attrs = Array.Attrs;
    Op *Run = C.B.create(OpKind::While, {First, Old}, Array.Ty);
    Block &Header = Run->addBlock();
    const Int At = C(Header.addArgument(Scalar::I64));
    Value *Total = Header.addArgument(Array.Ty);
    C.within(Header, [&] {
      C.B.yield({(At < Updates) & equal(KeyAt(At), Key), Total});
    });
    C.within(Run->addBlock(), [&] {
      const Int Own = read(C, Numbers, Sorted + At) * Width + Column;
      Value *Amount = C.B.load(Array.Ty, C.element(Amounts, Own, Array.Ty));
      C.B.yield({At + 1, mergeNumbers(C.B, Array.How, Total, Amount)});
    });
    C.B.store(Run->result(), Address)->Attrs = Array.Attrs;
  };
  C.loop(Code::Raised, Updates, [&](Int First) {
    C.loop(Code::Raised, Width, [&](Int Column) {
      const Int Key = KeyAt(First);
      C.when((Key < Places) & ((First < 1) | (KeyAt(First - 1) < Key)),
             [&] { MakeRun(First, Key, Column); });
    });
  });
}

Values SortedScatter::build(Code &C, Nest &Analysis, Op &Root) {
  const Target &Array = Targets.front();
  Failed = !Sites.add(C, Analysis, Root, Array) || !findRows(C, Analysis, Root);
  if (Failed)
    return {};
  Updates = clamp(C(Root.operand(0)), 0, INT32_MAX) * Sites.All.size();
  C.B.abandonIf((Updates < MinUpdates) | (INT32_MAX / 2 < Updates) |
                (Width < 1));
  Sites.abandonIfRowsOverlap(C);
  buildChecks(C, Analysis, Root);
  Lowest = Array.Low / Pitch - 1;
  Places = Array.High / Pitch + 1 - Lowest;
  C.B.abandonIf((INT32_MAX < Places) |
                (Places < divideUp(Updates, MaxUpdatesOfPlace)));

  Keys = C.allocate(Updates * (2 * Ordinal.bytes()), "keys");
  Numbers = C.allocate(Updates * (2 * Ordinal.bytes()), "numbers");
  Amounts = C.allocate(Updates * Width * Array.Ty.bytes(), "amounts");
  listUpdates(C, Root);
  Int Passes = C(1);
  for (int64_t Bits = DigitBits; Bits < Ordinal.bits(); Bits += DigitBits)
    Passes = Passes + C.select(Places < (int64_t{1} << Bits), 0, 1);
  const auto Half = [&](Int Pass) { return (Pass & 1) * Updates; };
  C.loop(Code::Serial, Passes, [&](Int Pass) {
    sortByDigit(C, Pass * DigitBits, Half(Pass), Half(Pass + 1));
  });
  makeUpdates(C, Half(Passes));
  return {};
}

} // namespace

MethodPtr asSortedScatter(Function &F, Op &Loop) {
  return updatesAnArray(F, Loop) ? std::make_unique<SortedScatter>() : nullptr;
}

} // namespace cuke::passes
