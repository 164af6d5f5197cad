#include "passes/analysis/Alias.h"
#include "passes/methods/Owners.h"
#include "passes/raise/Materialize.h"
#include "passes/raise/Runs.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuke::passes {
namespace {

using namespace std::string_literals;

/// For all the copies together.
constexpr int64_t MaxScratchBytes = 8 << 20;
constexpr int64_t MaxCopies = 64;
/// Copies lie this far apart, so that threads share no cache line.
constexpr int64_t CopyAlignment = 128;
/// How many positions are computed in vectors before they are used one by one.
constexpr int64_t BlockLength = 256;

class Scatter : public Method, ScatterAccesses {
public:
  bool plan(Nest &Analysis, Op &Root) override {
    return ScatterAccesses::plan(Analysis, Root);
  }
  Values build(Code &C, Nest &Analysis, Op &Root) override;
  std::string describe() const override {
    return "updates of an array, made in a copy for each thread"s +
           (HasOwners ? " or by the thread that owns their place" : "");
  }
  bool keepsBodyWhole() const override { return true; }
  bool mayGiveUp() const override { return true; }

private:
  using BlockCopier =
      llvm::function_ref<Op *(Int Done, Int Length, llvm::ArrayRef<Value *>)>;
  void deferUpdates(Code &C, Op &Loop, Op &Run) const;
  Values buildBlocks(Code &C, Op &Loop, Int Count,
                     llvm::ArrayRef<Value *> Carried,
                     BlockCopier CopyBlock) const;
  Op *binningLoopIn(Op &Root) const;
  Values buildChunk(Code &C, Op &Root, Int Chunk, Int First, Int Count,
                    llvm::ArrayRef<Value *> Carried);
  Values buildCopies(Code &C, Op &Root, Int Chunks);

  bool HasOwners = false;
};

/// Splits \p Run, a block of the flat \p Loop, into one that lists the updates
/// and can be vectorized, and one that makes them.
void Scatter::deferUpdates(Code &C, Op &Loop, Op &Run) const {
  struct List {
    const Target *Array;
    Value *Offsets, *Amounts, *Same;
  };
  Function &F = C.B.function();
  std::vector<List> Lists;
  llvm::DenseMap<const Op *, Op *> Copied;
  for (auto [Old, New] :
       llvm::zip_equal(collect(Loop, isAccess), collect(Run, isAccess)))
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

/// Runs \p Count iterations of the flat \p Loop, a block at a time.
Values Scatter::buildBlocks(Code &C, Op &Loop, Int Count,
                            llvm::ArrayRef<Value *> Carried,
                            BlockCopier CopyBlock) const {
  const auto Block = [&](Int Number, llvm::ArrayRef<Value *> SoFar) {
    const Int Done = Number * BlockLength;
    Op *Run = CopyBlock(Done, least(Count - Done, BlockLength), SoFar);
    deferUpdates(C, Loop, *Run);
    return Run->results();
  };
  return C.loop(Code::Serial, divideUp(Count, BlockLength), Carried, Block)
      ->results();
}

/// The flat loop within \p Root that makes all the updates, and no other store,
/// if it finds their positions from floats.
Op *Scatter::binningLoopIn(Op &Root) const {
  llvm::SmallVector<const Op *> Halves;
  for (const Target &Array : Targets)
    for (const Update &Each : Array.Updates)
      Halves.append({Each.Load, Each.Store});
  const auto Bins = [](const Op &O) {
    return O.is(OpKind::Cast) && O.operand(0)->type().isFloat() &&
           O.result()->type().isInteger();
  };
  const auto Found = collect(Root.block(), [&](const Op &O) {
    return O.is(OpKind::For) && !containsLoop(O.block()) &&
           holds(O.block(), Bins) &&
           llvm::all_of(Halves,
                        [&](const Op *Half) { return O.contains(Half); }) &&
           !holds(O.block(), [&](const Op &Inner) {
             return writesMemory(Inner) && !llvm::is_contained(Halves, &Inner);
           });
  });
  return Found.empty() ? nullptr : Found.front();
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
  if (!containsLoop(Root.block()) && holds(Root, Computes))
    return buildBlocks(C, Root, Count, Carried,
                       [&](Int Done, Int Length, auto SoFar) {
                         return Copy.copyRun(Root, First + Done, Length, SoFar);
                       });

  Op *Run = Copy.copyRun(Root, First, Count, Carried);
  const Op *Binning = binningLoopIn(Root);
  for (auto [Model, Own] :
       llvm::zip_equal(collect(Root, std::mem_fn(&Op::isLoop)),
                       collect(*Run, std::mem_fn(&Op::isLoop))))
    if (Op *Inner = Own; Model == Binning) {
      Code Here(Builder(C.B.function(), Inner));
      Inner->replaceWith(buildBlocks(
          Here, *Model, most(Here(Inner->operand(0)), 0), initialValues(*Inner),
          [&](Int Done, Int Length, auto SoFar) {
            return Rebuilder(Here, *Inner).copyRun(*Inner, Done, Length, SoFar);
          }));
    }
  return Run->results();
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
    const llvm::SaveAndRestore Place(C.B.Loc, Array.Place);
    Value *Old = C.B.load(Ty, Address, Touched);
    Old->definition()->Attrs = Array.Attrs;
    C.B.store(mergeNumbers(C.B, Array.How, Old, Total), Address, Touched)
        ->Attrs = Array.Attrs;
  });
}

Values Scatter::buildCopies(Code &C, Op &Root, Int Chunks) {
  const Int Count = most(C(Root.operand(0)), 0);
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

Values Scatter::build(Code &C, Nest &Analysis, Op &Root) {
  const Int Count = most(C(Root.operand(0)), 0);
  const Int Work = least(Count, INT32_MAX) * C.workOf(Root, Root);
  Int Chunks = least(Work / (C.machine(MachineFact::Grain) * 2), Count);
  C.B.abandonIf(Chunks < 2);
  buildChecks(C, Analysis, Root);
  std::optional<Owners> Shared =
      OthersWrite ? std::nullopt : Owners::plan(C, Analysis, Root, Targets);
  HasOwners = Shared.has_value();
  if (Shared && Shared->holdsContraction()) {
    Shared->build();
    return {};
  }

  Int Bytes = C(0);
  for (Target &Array : Targets) {
    Array.Pitch = roundUp(clamp(Array.High - Array.Low, 0, MaxScratchBytes) +
                              Array.Ty.bytes(),
                          CopyAlignment);
    Bytes = Bytes + Array.Pitch;
  }
  // The number of threads plays no part, so that it changes no rounding.
  Chunks = least(least(Chunks, MaxCopies),
                 least(MaxScratchBytes / Bytes, Work / (Bytes * 2)));
  if (!Shared) {
    C.B.abandonIf(Chunks < 2);
    return buildCopies(C, Root, Chunks);
  }
  C.when(
      Chunks < 2, [&] { Shared->build(); },
      [&] { buildCopies(C, Root, Chunks); });
  return {};
}

} // namespace

MethodPtr asScatter(Function &F, Op &Loop) {
  return updatesAnArray(F, Loop) ? std::make_unique<Scatter>() : nullptr;
}

} // namespace cuke::passes
