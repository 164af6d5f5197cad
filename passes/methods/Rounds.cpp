#include "passes/methods/Rounds.h"

#include "passes/loops/Dependences.h"
#include "passes/raise/Runs.h"

namespace cuke::passes {

static constexpr int64_t RoundChunksPerThread = 4;

Rounds::Rounds(Code &C, Op &Root) : C(C), Total(most(C(Root.operand(0)), 0)) {
  // The same for any number of threads, since it decides the rounding.
  ChunkLength = C.machine(MachineFact::Grain) / 8;
  RoundLength =
      ChunkLength * RoundChunksPerThread * C.machine(MachineFact::Threads);
}

Value *Rounds::allocate(Type Ty, llvm::StringRef Name) {
  return C.allocate(least(RoundLength, Total) * Ty.bytes(), Name);
}

Values Rounds::build(llvm::ArrayRef<Combiner> Combiners,
                     llvm::ArrayRef<Value *> Initial, Begin First,
                     Finish Second) {
  // For each value and chunk, the total before it and its own.
  const size_t Slots = Initial.size();
  constexpr Type Cell = Scalar::I64;
  Value *Totals = C.allocate(
      RoundLength / ChunkLength * (2 * Slots * Cell.bytes()), "totals");
  const auto CellOf = [&](Int Chunk, bool Own, size_t Slot) {
    return C.element(Totals, (Chunk * 2 + Own) * Slots + Slot, Cell);
  };
  const auto Put = [&](Int Chunk, bool Own, llvm::ArrayRef<Value *> List) {
    for (auto [Slot, V] : llvm::enumerate(List))
      C.B.store(V, CellOf(Chunk, Own, Slot));
  };
  const auto Get = [&](Int Chunk, bool Own) {
    Values List;
    for (auto [Slot, V] : llvm::enumerate(Initial))
      List.push_back(C.B.load(V->type(), CellOf(Chunk, Own, Slot)));
    return List;
  };

  const auto Round = [&](Int Number, llvm::ArrayRef<Value *> Before) {
    const Int Start = Number * RoundLength;
    const Int Length = least(RoundLength, Total - Start);
    const Int Chunks = divideUp(Length, ChunkLength);
    const auto ChunkAt = [&](Int At) {
      const Int Place = At * ChunkLength;
      return Chunk{Start + Place, least(ChunkLength, Length - Place), Place};
    };
    C.loop(Code::Coarse, Chunks,
           [&](Int At) { Put(At, true, First(ChunkAt(At))); });
    const Op *Sums =
        C.loop(Code::Serial, Chunks, Before,
               [&](Int At, llvm::ArrayRef<Value *> SoFar) {
                 Put(At, false, SoFar);
                 return mergeRuns(C.B, Combiners, SoFar, Get(At, true));
               });
    C.loop(Code::Coarse, Chunks, [&](Int At) {
      const Values Earlier = Get(At, false), Own = Get(At, true);
      Second(ChunkAt(At), Earlier, Own);
    });
    return Sums->results();
  };
  return C.loop(Code::Serial, divideUp(Total, RoundLength), Initial, Round)
      ->results();
}

bool loadsComeFirst(Op &Loop, llvm::ArrayRef<Value *> Wanted) {
  const auto Effect = llvm::find_if(Loop.block(), hasSideEffects);
  return llvm::all_of(sliceOf(Wanted, Loop), [&](Op *O) {
    return !hasSideEffects(*O) &&
           (!touchesMemory(*O) || Effect == Loop.block().end() ||
            precedes(*O, *Effect));
  });
}

} // namespace cuke::passes
