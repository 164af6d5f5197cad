#include "passes/methods/Owners.h"

#include "passes/cpu/Cost.h"

namespace cuke::passes {

/// How many iterations a thread sifts at a time.
static constexpr int64_t ListLength = 1024;

std::optional<Owners> Owners::plan(Code &C, Nest &Analysis, Op &Root,
                                   llvm::ArrayRef<Target> Targets) {
  Owners Plan(C, Root);
  if (Root.numResults() || holds(Root, OpKind::Fail) ||
      !llvm::all_of(Targets, [&](const Target &Array) {
        return Plan.Sites.add(C, Analysis, Root, Array);
      }))
    return std::nullopt;
  if (std::optional<StagedSums> Found = findStagedSums(Analysis.F, Root))
    Plan.Sums.emplace(*Found);
  return Plan;
}

/// Rows go round the threads, which spreads those in demand. Elements go in
/// ranges, which keeps a mesh's neighbours and a cache line together.
Int Owners::owns(const UpdateSites::Site &Each, Rebuilder &Copy, Int Thread) {
  const Int Place = C(Copy(Each.Place));
  if (Each.Pitch)
    return equal((Place & INT32_MAX) % Threads, Thread);
  const Target &Array = *Each.Array;
  const Int Share =
      roundUp(divideUp(most(Array.High - Array.Low, 1), Threads), CacheLine);
  return C(C.B.lt(C.B.cast(Place - (Array.Low + Thread * Share), Scalar::U64),
                  C.B.cast(Share, Scalar::U64)));
}

Op *Owners::buildUpdates(Int Thread, Int Count,
                         llvm::function_ref<Int(Int)> IndexAt) {
  Value *Spare = C.B.allocate(sizeof(int64_t), "spare");
  C.B.store(C(0), Spare)->Attrs.MayAlias = true;
  Values Owned;
  Op *Loop = C.loop(Code::Serial, Count, [&](Int At) {
    Rebuilder Copy(C, Root);
    Copy.Map.set(indexOf(Root), IndexAt(At));
    for (const UpdateSites::Site &Each : Sites.All)
      Owned.push_back(owns(Each, Copy, Thread));
    Copy.copyBody(Root.block());
  });
  if (Sites.All.size() == 1)
    return Loop;
  for (auto [Each, IsOwned] : llvm::zip(Sites.All, Owned)) {
    const Update Pair = Each.in(Root, *Loop);
    for (Op *Half : {Pair.Load, Pair.Store}) {
      Builder B(C.B.function(), Half);
      if (Each.Pitch)
        addMask(B, *Half, IsOwned);
      else // A branch on this would often be mispredicted.
        Half->setOperand(addressIndex(*Half),
                         B.select(IsOwned, addressOf(*Half), Spare));
    }
  }
  return Loop;
}

void Owners::buildThreads(Int First, Int Count, Value *Staged) {
  C.loop(Code::Coarse, Threads, [&](Int Thread) {
    Value *List = C.B.allocate(ListLength * sizeof(int64_t), "own");
    const auto Slot = [&](Int At) { return C.element(List, At, Scalar::I64); };
    C.pieces(Code::Serial, Count, C(ListLength), [&](Int Done, Int Length) {
      const auto Sift = [&](Int At, llvm::ArrayRef<Value *> Listed) {
        Rebuilder Copy(C, Root);
        Copy.Map.set(indexOf(Root), First + Done + At);
        Int Any = C(C.B.function().boolean(false));
        for (const UpdateSites::Site &Each : Sites.All)
          Any = Any | owns(Each, Copy, Thread);
        C.B.store(Done + At, Slot(C(Listed[0])));
        return Values{C(C.B.cast(Any, Scalar::I64)) + Listed[0]};
      };
      const Int Listed =
          C(C.loop(Code::Serial, Length, C(0).V, Sift)->result());
      Int Iteration;
      Op *Updates = buildUpdates(Thread, Listed, [&](Int At) {
        Iteration = C(C.B.load(Scalar::I64, Slot(At)));
        return First + Iteration;
      });
      if (Staged)
        Sums->consume(C.B.function(), *Updates, Iteration, Staged);
    });
  });
}

void Owners::build() {
  Threads = C.machine(MachineFact::Threads);
  Sites.abandonIfRowsOverlap(C);
  if (!Sums) {
    C.B.abandonIf(Threads < 2);
    return buildThreads(C(0), C(Root.operand(0)), nullptr);
  }
  Sums->inRounds(
      C, [&](Value *Array, Int First, Int Count, llvm::ArrayRef<Value *>) {
        Sums->produce(C, Code::Independent, Array, First, Count);
        buildThreads(First, Count, Array);
        return Values{};
      });
}

} // namespace cuke::passes
