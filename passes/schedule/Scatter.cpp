#include "passes/analysis/Alias.h"
#include "passes/raise/Materialize.h"
#include "passes/raise/Runs.h"
#include "passes/raise/Updates.h"
#include "passes/schedule/Schedule.h"
#include "llvm/ADT/MapVector.h"

namespace cuke::passes {
namespace {

/// For all the copies together.
constexpr int64_t MaxScratchBytes = 8 << 20;
constexpr int64_t MaxCopies = 64;
/// Copies lie this far apart, so that threads share no cache line.
constexpr int64_t CopyAlignment = 128;
/// How many positions are computed in vectors before they are used one by one.
constexpr int64_t BlockLength = 256;

/// An array that the loop does nothing with but update.
struct Target {
  Value *Base;
  Type Ty;
  Combiner::Kind How;
  AccessList Accesses;
  std::vector<Update> Updates;
  Attributes Attrs;
  /// None if only a look at the data can tell.
  std::optional<Span> Hull;

  // As built: the bytes that are updated, and the copies of them.
  Int Low, High, Pitch;
  Value *Copies = nullptr;
  /// The offset of an element of the chunk's copy that stands for none.
  Int Spare;
};

llvm::MapVector<Value *, llvm::SmallVector<Op *>> accessesByBase(Op &Loop) {
  llvm::MapVector<Value *, llvm::SmallVector<Op *>> Groups;
  for (Op *Access : collect(Loop, isAccess))
    if (Value *Base = baseOf(addressOf(*Access)); !Loop.defines(Base))
      Groups[Base].push_back(Access);
  return Groups;
}

class Scatter : public Schedule {
public:
  bool plan(Nest &Analysis, Op &Root) override;
  Values build(Code &C, Nest &Analysis, Op &Root) override;
  std::string describe() const override {
    return "updates of an array, made in a copy for each thread";
  }
  bool keepsBodyWhole() const override { return true; }
  bool mayGiveUp() const override { return true; }

private:
  bool addTarget(Nest &Analysis, const Op &Root, llvm::ArrayRef<Op *> Sources);
  void inspect(Code &C, Op &Root, Target &Array) const;
  void checkApart(Code &C, const Nest &Analysis, const Target &Array) const;
  void deferUpdates(Code &C, Op &Root, Op &Run) const;
  Values buildChunk(Code &C, Op &Root, Int Chunk, Int First, Int Count,
                    llvm::ArrayRef<Value *> Carried);

  std::vector<Target> Targets;
  AccessList Others;
};

bool Scatter::addTarget(Nest &Analysis, const Op &Root,
                        llvm::ArrayRef<Op *> Sources) {
  AccessList Accesses;
  for (const Op *Source : Sources)
    Accesses.append(Analysis.accessesIn(*Source));
  const std::vector<Update> Updates = asUpdates(Analysis.F, Sources);
  if (Updates.empty() || areIndependent(Analysis, Root, Accesses))
    return true;
  const Op &Store = *Updates.front().Store;
  const Access &Model = *Accesses.front();
  Target Array{
      Model.At.Base, accessedType(Store), Updates.front().How, Accesses,
      Updates,       Store.Attrs,         Model.At.Hull};
  for (const Access *Of : Accesses) {
    if (Of->At.Bytes.Offset.content() % Array.Ty.bytes() != 0)
      return false;
    // What a type allows is far more than data will use.
    if (!Array.Hull || !Of->At.Hull ||
        Analysis.Table.rangeOf(Of->At.Hull->High - Of->At.Hull->Low).Low >
            MaxScratchBytes / MaxCopies)
      Array.Hull.reset();
    else
      Array.Hull = Analysis.join(*Array.Hull, *Of->At.Hull);
  }
  Targets.push_back(Array);
  return true;
}

bool Scatter::plan(Nest &Analysis, Op &Root) {
  for (const auto &[Base, Sources] : accessesByBase(Root))
    if (!addTarget(Analysis, Root, Sources))
      return false;
  AccessList Reads, Writes;
  for (const Access *Of : Analysis.accessesIn(Root)) {
    const auto Reaches = [&](const Target &Array) {
      return Array.Base == Of->At.Base;
    };
    const auto MayOverlap = [&](const Target &Array) {
      return mayShareObject(Analysis.F, *Array.Accesses.front()->Source,
                            *Of->Source);
    };
    if (llvm::any_of(Targets, Reaches) ||
        (definedBy(Of->At.Base, OpKind::Alloca) && Root.defines(Of->At.Base)))
      continue;
    if (!Of->At.Hull && llvm::any_of(Targets, MayOverlap))
      return false;
    Others.push_back(Of);
    (Of->writes() ? Writes : Reads).push_back(Of);
  }
  // An inspection runs the loop without its stores.
  const bool Inspects =
      llvm::any_of(Targets, [](const Target &Array) { return !Array.Hull; });
  return !Targets.empty() && areIndependent(Analysis, Root, Others) &&
         (!Inspects || (collect(Root, OpKind::Fail).empty() &&
                        neverMeet(Analysis, Writes, Reads, Root)));
}

void Scatter::inspect(Code &C, Op &Root, Target &Array) const {
  Value *Lowest = C.B.allocate(sizeof(int64_t), "lowest");
  Value *Highest = C.B.allocate(sizeof(int64_t), "highest");
  C.B.store(C(INT64_MAX / 4), Lowest);
  C.B.store(C(INT64_MIN / 4), Highest);
  ValueMap Map;
  Op *Look = C.B.clone(Root, Map);
  Look->Attrs.Independent = true;
  for (Op *Store : collect(*Look, OpKind::Store)) {
    Value *Base = baseOf(addressOf(*Store));
    if (Look->defines(Base) && definedBy(Base, OpKind::Alloca))
      continue;
    Builder B(C.B.function(), Store);
    for (const auto &[Bound, Keep] :
         {std::pair(Lowest, OpKind::Min), std::pair(Highest, OpKind::Max)})
      if (Base == Array.Base)
        B.store(B.binary(Keep, B.load(Scalar::I64, Bound),
                         buildOffsetFromBase(B, addressOf(*Store))),
                Bound, maskOf(*Store));
    Store->erase();
  }
  Array.Low = C(C.B.load(Scalar::I64, Lowest));
  Array.High = C(C.B.load(Scalar::I64, Highest)) + Array.Ty.bytes();
}

void Scatter::checkApart(Code &C, const Nest &Analysis,
                         const Target &Array) const {
  const auto Check = [&](const Access &Of, Int Low, Int High) {
    if (!mayShareObject(Analysis.F, *Array.Accesses.front()->Source,
                        *Of.Source))
      return;
    const Int Gap = C(C.B.cast(Of.At.Base, Scalar::I64)) -
                    C.B.cast(Array.Base, Scalar::I64);
    C.B.abandonIf((Gap + Low < Array.High) & (Array.Low < Gap + High));
  };
  for (const Access *Of : Others)
    if (Of->At.Hull)
      Check(*Of, evaluate(C, Analysis, Of->At.Hull->Low),
            evaluate(C, Analysis, Of->At.Hull->High));
  for (const Target *Other = Targets.data(); Other != &Array; ++Other)
    Check(*Other->Accesses.front(), Other->Low, Other->High);
}

/// Splits \p Run, a block of a flat loop, into one that lists the updates and
/// can be vectorized, and one that makes them.
void Scatter::deferUpdates(Code &C, Op &Root, Op &Run) const {
  struct List {
    const Target *Array;
    Value *Offsets, *Amounts, *Same;
  };
  Function &F = C.B.function();
  std::vector<List> Lists;
  llvm::DenseMap<const Op *, Op *> Copied;
  for (auto [Old, New] :
       llvm::zip_equal(collect(Root, isAccess), collect(Run, isAccess)))
    Copied[Old] = New;
  for (const Target &Array : Targets)
    for (const Update &Model : Array.Updates) {
      const Update Pair{Copied[Model.Load], Copied[Model.Store], Model.How};
      Builder Before(F, &Run);
      List Own{&Array,
               Before.allocate(BlockLength * sizeof(int32_t), "offsets"),
               Before.allocate(BlockLength * Array.Ty.bytes(), "amounts")};
      Code Here(Builder(F, &Run.block().front()));
      const Int Index = Here(indexOf(Run));
      Value *Offset = Here.element(Own.Offsets, Index, Scalar::I32);
      Value *Amount = Here.element(Own.Amounts, Index, Array.Ty);
      const bool Always =
          Pair.Store->parentOp() == &Run && !maskOf(*Pair.Store);
      if (!Always) { // The spare element takes what is skipped.
        Here.B.store(Here.B.cast(Array.Spare, Scalar::I32), Offset);
        Here.B.store(Here.B.constant(Array.Ty, 0), Amount);
      }
      Value *Added = amountOf(F, Pair);
      Own.Same = Run.defines(Added) ? nullptr : Added;
      Here.B = Builder(F, Pair.Store);
      Here.B.store(
          Here.B.cast(buildOffsetFromBase(Here.B, addressOf(*Pair.Store)),
                      Scalar::I32),
          Offset, maskOf(*Pair.Store));
      Here.B.store(Added, Amount, maskOf(*Pair.Store));
      Pair.Store->erase();
      Lists.push_back(Own);
    }
  Run.Attrs.Independent = true;
  C.loop(Code::Serial, C(Run.operand(0)), [&](Int Index) {
    for (const List &Own : Lists) {
      const Type Ty = Own.Array->Ty;
      Value *Offset =
          C.B.load(Scalar::I32, C.element(Own.Offsets, Index, Scalar::I32));
      Value *Bin = C.B.offset(Own.Array->Copies, C.B.cast(Offset, Scalar::I64));
      Value *Amount =
          Own.Same ? Own.Same : C.B.load(Ty, C.element(Own.Amounts, Index, Ty));
      Value *Old = C.B.load(Ty, Bin);
      C.B.store(mergeNumbers(C.B, Own.Array->How, Old, Amount), Bin);
    }
  });
}

Values Scatter::buildChunk(Code &C, Op &Root, Int Chunk, Int First, Int Count,
                           llvm::ArrayRef<Value *> Carried) {
  Rebuilder Copy(C, Root);
  for (Target &Array : Targets) {
    Value *Own = C.B.offset(Array.Copies, Chunk * Array.Pitch);
    C.loop(Code::Independent, Array.Pitch / Array.Ty.bytes(), [&](Int At) {
      C.B.store(identityOf(C.B, Array.How, Array.Ty),
                C.element(Own, At, Array.Ty));
    });
    Copy.Map.set(Array.Base, C.B.offset(Own, 0 - Array.Low));
    Array.Spare = (Chunk + 1) * Array.Pitch - Array.Ty.bytes();
  }
  // Positions that are simply read gain nothing from a list.
  const auto Computes = [](const Op &O) {
    return O.numResults() && O.result()->type().isFloat() &&
           !O.is(OpKind::Load) && !O.is(OpKind::Add);
  };
  if (containsLoop(Root.block()) || collect(Root, Computes).empty())
    return Copy.copyRun(Root, First, Count, Carried)->results();
  const auto Block = [&](Int Number, llvm::ArrayRef<Value *> SoFar) {
    const Int Done = Number * BlockLength;
    Op *Run = Copy.copyRun(Root, First + Done, least(Count - Done, BlockLength),
                           SoFar);
    deferUpdates(C, Root, *Run);
    return Run->results();
  };
  return C.loop(Code::Serial, divideUp(Count, BlockLength), Carried, Block)
      ->results();
}

void mergeCopies(Code &C, const Target &Array, Int Chunks) {
  const Type Ty = Array.Ty;
  const Int Elements = (Array.High - Array.Low) / Ty.bytes();
  C.loop(Code::Independent, Elements, [&](Int At) {
    Value *Nothing = identityOf(C.B, Array.How, Ty);
    const auto Add = [&](Int Chunk, llvm::ArrayRef<Value *> Sum) {
      Value *Own = C.B.offset(Array.Copies, Chunk * Array.Pitch);
      Value *Part = C.B.load(Ty, C.element(Own, At, Ty));
      return Values{mergeNumbers(C.B, Array.How, Sum[0], Part)};
    };
    Value *Total = C.loop(Code::Serial, Chunks, Nothing, Add)->result();
    const auto Bits = [&](Value *V) {
      return Ty.isFloat() ? C.B.value(OpKind::Bitcast, V, Ty.asUnsigned()) : V;
    };
    // The array need not even have the elements that nothing touched.
    Value *Touched = C.B.binary(OpKind::Ne, Bits(Total), Bits(Nothing));
    Value *Address = C.element(C.B.offset(Array.Base, Array.Low), At, Ty);
    Value *Old = C.B.load(Ty, Address, Touched);
    Old->definition()->Attrs = Array.Attrs;
    C.B.store(mergeNumbers(C.B, Array.How, Old, Total), Address, Touched)
        ->Attrs = Array.Attrs;
  });
}

Values Scatter::build(Code &C, Nest &Analysis, Op &Root) {
  const Int Count = most(C(Root.operand(0)), 0);
  const Int Work = least(Count, INT32_MAX) * C.workOf(Root, Root);
  Int Chunks = least(Work / (C.machine(MachineFact::Grain) * 2), Count);
  C.B.abandonIf(Chunks < 2);

  Int Bytes = C(0);
  for (Target &Array : Targets) {
    if (Array.Hull) {
      Array.Low =
          evaluate(C, Analysis, Array.Hull->Low) & -int64_t{Array.Ty.bytes()};
      Array.High = evaluate(C, Analysis, Array.Hull->High);
    } else {
      inspect(C, Root, Array);
    }
    checkApart(C, Analysis, Array);
    Array.Pitch = roundUp(clamp(Array.High - Array.Low, 0, MaxScratchBytes) +
                              Array.Ty.bytes(),
                          CopyAlignment);
    Bytes = Bytes + Array.Pitch;
  }
  // The number of threads plays no part, so that it changes no rounding.
  Chunks = least(least(Chunks, MaxCopies),
                 least(MaxScratchBytes / Bytes, Work / (Bytes * 2)));
  C.B.abandonIf(Chunks < 2);
  Chunks = C.select(Chunks < 8, Chunks & -2, Chunks & -8);

  for (Target &Array : Targets)
    Array.Copies = C.allocate(Array.Pitch * Chunks, Array.Attrs.Text);
  const auto Chunk = [&](Int Number, llvm::ArrayRef<Value *> Carried) {
    const auto Start = [&](Int Of) {
      return Count / Chunks * Of + least(Of, Count % Chunks);
    };
    const Int First = Start(Number);
    return buildChunk(C, Root, Number, First, Start(Number + 1) - First,
                      Carried);
  };
  const Op *All = C.loop(Code::Coarse, Chunks, initialValues(Root), Chunk);
  for (const Target &Array : Targets)
    mergeCopies(C, Array, Chunks);
  return All->results();
}

} // namespace

SchedulePtr asScatter(Function &F, Op &Loop) {
  const auto IsUpdated = [&](const auto &Group) {
    return !asUpdates(F, Group.second).empty();
  };
  return llvm::any_of(accessesByBase(Loop), IsUpdated)
             ? std::make_unique<Scatter>()
             : nullptr;
}

} // namespace cuke::passes
