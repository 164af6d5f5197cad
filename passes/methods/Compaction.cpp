#include "passes/analysis/Alias.h"
#include "passes/methods/Method.h"
#include "passes/methods/Pyramid.h"
#include "passes/methods/Rounds.h"
#include "llvm/ADT/Sequence.h"

namespace cuke::passes {
namespace {

/// A carried value that steps forward in some iterations: the `m` of
/// `out[m++]`, or the `p` of `*p++`.
struct Cursor {
  Value *Start;
  int64_t Step;
  /// It steps when this equals `Truth`.
  Value *Condition;
  bool Truth;
};

/// A store that is made where a cursor points, just when that steps.
struct Stream {
  size_t Slot;
  Op *Store;
  /// Where the first one goes, and the bytes to the next.
  Value *Begin = nullptr;
  int64_t Stride = 0;
  /// What takes the store's place in the analysis.
  Op *Probe = nullptr;
  Value *Buffer = nullptr;
};

std::optional<int64_t> stepFrom(const Value *Carried, const Value *Next) {
  const Op *Sum = Next->definition();
  if (!Sum || !(Sum->is(OpKind::Add) || Sum->is(OpKind::Offset)) ||
      Sum->operand(0) != Carried)
    return std::nullopt;
  return Sum->operand(1)->asInteger();
}

std::optional<Cursor> asCursor(const Op &Loop, const Value *Carried) {
  const unsigned Slot = Carried->index() - 1;
  const Value *Next = backEdge(Loop).operand(Slot);
  const Op *Choice = Next->definition();
  if (!Choice || !(Choice->is(OpKind::If) || Choice->is(OpKind::Select)))
    return std::nullopt;
  const auto Arm = [&](bool Truth) {
    return Choice->is(OpKind::If)
               ? Choice->block(!Truth).yield().operand(Next->index())
               : Choice->operand(2 - Truth);
  };
  for (const bool Truth : {true, false})
    if (const auto Step = stepFrom(Carried, Arm(Truth));
        Step > 0 && Arm(!Truth) == Carried)
      return Cursor{initialValues(Loop)[Slot], *Step, Choice->operand(0),
                    Truth};
  return std::nullopt;
}

bool runsWithStep(const Op &Store, const Cursor &Of, const Op &Loop) {
  const Op &Owner = *Store.parentOp();
  if (&Owner == &Loop)
    return Of.Truth && maskOf(Store) == Of.Condition;
  return !maskOf(Store) && Owner.is(OpKind::If) && Owner.parentOp() == &Loop &&
         Owner.operand(0) == Of.Condition &&
         Store.parent() == &Owner.block(!Of.Truth);
}

/// \p Of after \p Steps steps.
Value *advanced(Code &C, const Cursor &Of, Int Steps) {
  const Type Ty = Of.Start->type();
  return Ty.isPointer()
             ? C.B.offset(Of.Start, Steps * Of.Step)
             : C.B.add(Of.Start, C.B.cast(Steps * Of.Step, Ty, true));
}

class Compaction : public Method {
public:
  void prepare(Function &F, Op &Root) override;
  bool plan(Nest &Analysis, Op &Root) override;
  Values build(Code &C, Nest &Analysis, Op &Root) override;
  std::string describe() const override { return "a filter"; }
  bool keepsBodyWhole() const override { return true; }

protected:
  bool findStreams(Op &Root);
  void
  allocateBuffers(Op &Root,
                  llvm::function_ref<Value *(Type, llvm::StringRef)> Allocate);
  Values bufferOne(Code &C, Op &Root, Int Index, Int Place) const;
  Values select(Code &C, Op &Root, llvm::ArrayRef<Value *> Flags,
                const Rounds::Chunk &Own) const;

  std::vector<Cursor> Cursors;
  std::vector<Stream> Streams;
  bool Fits = false;
};

bool Compaction::findStreams(Op &Root) {
  const Values Carried = carriedArguments(Root);
  const auto UsesCursor = [&](const Value *V) {
    return llvm::any_of(Carried,
                        [&](const Value *C) { return dependsOn(V, C); });
  };
  for (const Value *V : Carried) {
    const std::optional<Cursor> Found = asCursor(Root, V);
    if (!Found || UsesCursor(Found->Condition))
      return false;
    Cursors.push_back(*Found);
  }
  for (Op *Store : collect(Root, OpKind::Store)) {
    Value *Address = addressOf(*Store);
    const auto Moves = [&](const Value *V) { return dependsOn(Address, V); };
    const size_t Slot = llvm::find_if(Carried, Moves) - Carried.begin();
    if (llvm::count_if(Carried, Moves) != 1 || Moves(indexOf(Root)) ||
        !isArithmetic(Address, Root) || UsesCursor(Store->operand(0)) ||
        accessedType(*Store).bytes() > sizeof(int64_t) ||
        !runsWithStep(*Store, Cursors[Slot], Root))
      return false;
    Streams.push_back({Slot, Store});
  }
  return llvm::all_of(llvm::seq(Cursors.size()), [&](size_t Slot) {
    return llvm::any_of(Streams,
                        [&](const Stream &Each) { return Each.Slot == Slot; });
  });
}

/// No store can go further than if every iteration made one. So the analysis is
/// shown that loop, and what is safe for it is safe for the real one.
void Compaction::prepare(Function &F, Op &Root) {
  Fits = Root.numResults() && findStreams(Root);
  if (!Fits)
    return;
  for (Stream &Each : Streams) {
    const auto AddressAfter = [&](Code &C, Int Steps) {
      Rebuilder Copy(C, Root);
      Copy.Map.set(carriedArguments(Root)[Each.Slot],
                   advanced(C, Cursors[Each.Slot], Steps));
      return Copy(addressOf(*Each.Store));
    };
    Code Before(Builder(F, &Root)), Within(Builder(F, &backEdge(Root)));
    Each.Begin = AddressAfter(Before, Before(0));
    Each.Probe = Within.B.store(F.undef(accessedType(*Each.Store)),
                                AddressAfter(Within, Within(indexOf(Root))));
    Each.Probe->Attrs = Each.Store->Attrs;
    Each.Store->setOperand(
        addressIndex(*Each.Store),
        Builder(F, &Root.block().front()).allocate(sizeof(int64_t)));
  }
}

bool Compaction::plan(Nest &Analysis, Op &Root) {
  if (!Fits || holds(Root, OpKind::Fail))
    return false;
  const Atom Index = positionIn(Analysis, Root).atoms().front();
  for (Stream &Each : Streams) {
    const Access &Write = *Analysis.accessesIn(*Each.Probe).front();
    Each.Stride =
        Write.At.Bytes.Offset.coefficientOf(Index).asConstant().value_or(0);
    if (Each.Stride <= 0 || Analysis.isIndirect(Write))
      return false;
    // In place, a load may meet the store of its own iteration if it is first.
    for (const Access *Other : Analysis.accessesIn(Root)) {
      const bool MayMeet =
          Other->writes() ? llvm::any_of(Streams,
                                         [&](const Stream &Kin) {
                                           return Kin.Probe == Other->Source &&
                                                  Kin.Slot == Each.Slot;
                                         })
                          : precedes(*Other->Source, *Each.Store);
      if (!MayMeet && !neverMeet(Analysis, {&Write}, {Other}, Root))
        return false;
    }
  }
  return areIndependent(Analysis, Root, Analysis.accessesIn(Root));
}

/// Sends the stores of one iteration to the buffers, and gives whether each
/// cursor steps.
Values Compaction::bufferOne(Code &C, Op &Root, Int Index, Int Place) const {
  Rebuilder Copy(C, Root);
  Copy.Map.set(indexOf(Root), Index);
  for (auto [Carried, Of] : llvm::zip(carriedArguments(Root), Cursors))
    Copy.Map.set(Carried, Of.Start);
  for (const Stream &Each : Streams)
    Copy.Map.set(baseOf(addressOf(*Each.Store)),
                 C.element(Each.Buffer, Place, accessedType(*Each.Store)));
  Copy.copyBody(Root.block());
  Values Steps;
  for (const Value *Carried : carriedArguments(Root)) {
    const Cursor Of = *asCursor(Root, Carried);
    Steps.push_back(Of.Truth ? Copy(Of.Condition)
                             : C.B.negation(Copy(Of.Condition)));
  }
  return Steps;
}

/// Leaves in the buffers what a chunk stores, and gives how many steps it
/// takes.
Values Compaction::select(Code &C, Op &Root, llvm::ArrayRef<Value *> Flags,
                          const Rounds::Chunk &Own) const {
  C.loop(Code::Independent, Own.Count, [&](Int At) {
    const Int Place = Own.Place + At;
    for (auto [Steps, Array] :
         llvm::zip(bufferOne(C, Root, Own.First + At, Place), Flags))
      C.B.store(C.B.cast(Steps, Scalar::U8), C.B.offset(Array, Place));
  });
  Values Counts(Cursors.size(), C(0));
  for (const Stream &Each : Streams) {
    const Type Ty = accessedType(*Each.Store);
    Value *Elements = C.element(Each.Buffer, Own.Place, Ty);
    Op *Squeeze =
        C.B.create(OpKind::Compact,
                   {Own.Count, Elements,
                    C.B.offset(Flags[Each.Slot], Own.Place), Elements},
                   Type(Scalar::I64));
    Squeeze->Attrs.Size = Ty.bytes();
    Counts[Each.Slot] = Squeeze->result();
  }
  return Counts;
}

/// What is not kept may as well be stored too, which spares a mask.
void storeAlways(Op &Store, const Op &Root) {
  if (maskOf(Store))
    Store.eraseOperand(addressIndex(Store) + 1);
  else if (Op *If = Store.parentOp();
           If != &Root && !If->defines(Store.operand(0)))
    Store.moveBefore(If);
}

void Compaction::allocateBuffers(
    Op &Root, llvm::function_ref<Value *(Type, llvm::StringRef)> Allocate) {
  for (Stream &Each : Streams) {
    Each.Probe->erase();
    Each.Buffer = Allocate(accessedType(*Each.Store), Each.Store->Attrs.Text);
    storeAlways(*Each.Store, Root);
  }
}

void deliver(Code &C, const Stream &Each, Value *From, Int At) {
  Value *Element = C.B.load(accessedType(*Each.Store), From);
  C.B.store(Element, C.B.offset(Each.Begin, At * Each.Stride))->Attrs =
      Each.Store->Attrs;
}

Values Compaction::build(Code &C, Nest &, Op &Root) {
  Rounds Plan(C, Root);
  Values Flags;
  for (size_t Slot = 0; Slot < Cursors.size(); ++Slot)
    Flags.push_back(Plan.allocate(Scalar::U8, "kept"));
  allocateBuffers(Root, [&](Type Ty, llvm::StringRef Name) {
    return Plan.allocate(Ty, Name);
  });
  const auto Select = [&](const Rounds::Chunk &Own) {
    return select(C, Root, Flags, Own);
  };
  const auto Deliver = [&](const Rounds::Chunk &Own,
                           llvm::ArrayRef<Value *> Before,
                           llvm::ArrayRef<Value *> Kept) {
    for (const Stream &Each : Streams)
      C.loop(Code::Independent, C(Kept[Each.Slot]), [&](Int At) {
        deliver(
            C, Each,
            C.element(Each.Buffer, Own.Place + At, accessedType(*Each.Store)),
            At + Before[Each.Slot]);
      });
  };
  const llvm::SmallVector<Combiner> Sums(Cursors.size());
  Values Results =
      Plan.build(Sums, Values(Cursors.size(), C(0)), Select, Deliver);
  for (auto [Of, Result] : llvm::zip(Cursors, Results))
    Result = advanced(C, Of, C(Result));
  return Results;
}

class DeviceCompaction : public Compaction {
public:
  Values build(Code &C, Nest &Analysis, Op &Root) override;
};

Values DeviceCompaction::build(Code &C, Nest &, Op &Root) {
  constexpr Type Position = Scalar::I32;
  const Int Count = C(Root.operand(0));
  C.B.abandonIf((Count <= 0) | (INT32_MAX < Count));
  const auto Allocate = [&](Type Ty, llvm::StringRef Name) {
    return C.allocate(most(Count, 1) * Ty.bytes(), Name);
  };
  allocateBuffers(Root, Allocate);
  Value *Flags = Allocate(Position, "kept"),
        *Origins = Allocate(Position, "origins");
  C.loop(Code::Raised, Count, [&](Int At) {
    Value *Steps = C.B.cast(bufferOne(C, Root, At, At).front(), Position);
    C.B.store(Steps, C.element(Flags, At, Position));
  });
  Pyramid Places(C, Combiner::Add, C.B.constant(Position, 0), Flags, Count);
  const auto Read = [&](Value *Array, Int At) {
    return C(C.B.cast(C.B.load(Position, C.element(Array, At, Position)),
                      Scalar::I64));
  };
  C.loop(Code::Raised, Count, [&](Int At) {
    C.when(0 < Read(Flags, At), [&] {
      const Int Place = C(C.B.cast(Places.before(At), Scalar::I64));
      C.B.store(C.B.cast(At, Position), C.element(Origins, Place, Position));
    });
  });
  // The host learns how many there are, and so which bytes are written.
  const Int Kept = C(C.B.cast(Places.total(), Scalar::I64));
  C.loop(Code::Raised, Kept, [&](Int At) {
    for (const Stream &Each : Streams)
      deliver(
          C, Each,
          C.element(Each.Buffer, Read(Origins, At), accessedType(*Each.Store)),
          At);
  });
  return {advanced(C, Cursors.front(), Kept)};
}

bool storesOutsideInnerLoops(Op &Loop) {
  return llvm::none_of(outermostLoops(Loop.block()),
                       [](const Op *Inner) { return hasSideEffects(*Inner); });
}

} // namespace

MethodPtr asDeviceCompaction(Function &, Op &Loop) {
  return Loop.numResults() == 1 && storesOutsideInnerLoops(Loop)
             ? std::make_unique<DeviceCompaction>()
             : nullptr;
}

MethodPtr asCompaction(Function &, Op &Loop) {
  return Loop.numResults() && storesOutsideInnerLoops(Loop)
             ? std::make_unique<Compaction>()
             : nullptr;
}

} // namespace cuke::passes
