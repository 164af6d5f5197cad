#include "passes/gpu/GroupRows.h"

#include "passes/gpu/Footprints.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuke::passes {
namespace {

constexpr int64_t TileRows = 64;
/// Tiles may have this many rows for each real one.
constexpr int64_t MaxPadding = 4;
/// Each key is looked for among all iterations, a chunk at a time.
constexpr int64_t MaxKeys = 4096, ChunkLength = 256;
constexpr Type EntryType = Scalar::I64;

Int readEntry(Code &C, Value *Array, Int At) {
  return C(C.B.load(EntryType, C.element(Array, At, EntryType)));
}

void writeEntry(Code &C, Int Number, Value *Array, Int At) {
  C.B.store(Number, C.element(Array, At, EntryType));
}

Op *asReduction(Op *Loop, llvm::ArrayRef<Combiner> How) {
  Loop->Kind = OpKind::Reduce;
  Loop->Attrs.Combiners.assign(How.begin(), How.end());
  return Loop;
}

Op *addUp(Code &C, Int Count, llvm::function_ref<Int(Int)> Term) {
  return C.loop(Code::Serial, Count, C(0).V,
                [&](Int At, llvm::ArrayRef<Value *> Sum) {
                  return Values{C(Sum[0]) + Term(At)};
                });
}

} // namespace

/// Gives the number of tiles, or 0 if they would be mostly empty.
Int RowGroups::sortIntoTiles(Code &C, Value *Keys, Int Lowest, Int Range) {
  const Int Count = C(Root.operand(0)), Chunks = divideUp(Count, ChunkLength);
  const auto NewArray = [&](Int Length, llvm::StringRef Name) {
    return C.allocate(Length * EntryType.bytes(), Name);
  };
  const auto Occurrences = [&](Int Bin, Int First, Int Length) {
    return C(addUp(C, Length, [&](Int At) {
               return C.select(
                   equal(readEntry(C, Keys, First + At), Lowest + Bin), 1, 0);
             })->result());
  };
  Value *InChunk = NewArray(Range * Chunks, "in_chunk"),
        *Before = NewArray(Range * Chunks, "before"),
        *TilesOf = NewArray(Range, "tiles"),
        *FirstTile = NewArray(Range, "first_tile");
  Nests.push_back(C.loop(Code::Raised, Range, [&](Int Bin) {
    C.loop(Code::Raised, Chunks, [&](Int Chunk) {
      const Int First = Chunk * ChunkLength;
      writeEntry(C, Occurrences(Bin, First, least(Count - First, ChunkLength)),
                 InChunk, Bin * Chunks + Chunk);
    });
  }));
  Nests.push_back(asReduction(
      addUp(C, Range,
            [&](Int Bin) {
              const Op *Members = C.loop(
                  Code::Serial, Chunks, C(0).V,
                  [&](Int Chunk, llvm::ArrayRef<Value *> SoFar) {
                    writeEntry(C, C(SoFar[0]), Before, Bin * Chunks + Chunk);
                    return Values{readEntry(C, InChunk, Bin * Chunks + Chunk) +
                                  SoFar[0]};
                  });
              const Int Own = divideUp(C(Members->result()), TileRows);
              writeEntry(C, Own, TilesOf, Bin);
              return Own;
            }),
      Combiner{Combiner::Add}));
  const Int Total = C(Nests.back()->result()), Room = Count * MaxPadding;
  const Int Fits = Total * TileRows <= Room;
  C.when(Fits, [&] {
    Nests.push_back(C.loop(Code::Raised, Range, [&](Int Bin) {
      const Op *Earlier =
          addUp(C, Bin, [&](Int At) { return readEntry(C, TilesOf, At); });
      writeEntry(C, C(Earlier->result()), FirstTile, Bin);
    }));
    Nests.push_back(C.loop(Code::Raised, Room,
                           [&](Int At) { writeEntry(C, C(-1), Order, At); }));
    Nests.push_back(C.loop(Code::Raised, Count, [&](Int At) {
      const Int Bin = readEntry(C, Keys, At) - Lowest, Chunk = At / ChunkLength;
      const Int Rank = readEntry(C, Before, Bin * Chunks + Chunk) +
                       Occurrences(Bin, Chunk * ChunkLength, At % ChunkLength);
      writeEntry(C, At, Order, readEntry(C, FirstTile, Bin) * TileRows + Rank);
    }));
  });
  return C.select(Fits, Total, 0);
}

RowGroups::RowGroups(Code &C, const Contraction &Nest,
                     llvm::SmallVectorImpl<Op *> &Nests)
    : Root(*Nest.Root), Key(Nest.Key), Nests(Nests) {
  const Int Count = C(Root.operand(0));
  const Int IsLarge =
      (TileRows <= Count) & (TileRows / 2 <= countOf(C, Nest.Columns)) &
      (1 < countOf(C, Nest.Steps)) & (0 < countOf(C, Nest.Rows)) &
      (0 < countOf(C, Nest.Batch));
  Order = C.allocate(
      C.select(IsLarge, Count * MaxPadding, 1) * EntryType.bytes(), "order");
  const auto Either = [&](Int Condition, llvm::function_ref<Int()> Then) {
    const auto Arm = [&](Builder &B) {
      const llvm::SaveAndRestore Here(C.B, B);
      return Values{Then()};
    };
    return C(
        Builder(C.B)
            .ifElse(Condition, Arm, [&](Builder &) { return Values{C(0)}; })
            ->result());
  };
  Tiles = Either(IsLarge, [&] {
    Value *Keys = C.allocate(Count * EntryType.bytes(), "keys");
    const auto Look = [&](Int At, llvm::ArrayRef<Value *> Range) {
      Rebuilder Copy(C, Root);
      Copy.Map.set(indexOf(Root), At);
      const Int Own = C(C.B.cast(Copy(Key), EntryType));
      writeEntry(C, Own, Keys, At);
      return Values{least(Range[0], Own), most(Range[1], Own)};
    };
    Nests.push_back(asReduction(
        C.loop(Code::Serial, Count, {C(INT64_MAX), C(INT64_MIN)}, Look),
        {{Combiner::Min}, {Combiner::Max}}));
    const Int Lowest = C(Nests.back()->result(0)),
              Highest = C(Nests.back()->result(1));
    // Halves, so that the difference cannot overflow.
    return Either(Highest / 2 - Lowest / 2 < MaxKeys / 2, [&] {
      return sortIntoTiles(C, Keys, Lowest, Highest - Lowest + 1);
    });
  });
}

void RowGroups::buildExecutor(Function &F) {
  Code C(Builder(F, &Root.parent()->front()));
  C.B.create(OpKind::Need,
             {Order, C(0), C(Tiles) * (TileRows * EntryType.bytes())})
      ->Attrs.Role = Role::Reads;
  C.B = Builder(F, &Root);
  const auto Tile = [&](Int Number) {
    const Int First = readEntry(C, Order, Number * TileRows);
    Rebuilder InTile(C, Root);
    InTile.Map.set(indexOf(Root), First);
    Value *Shared = InTile(Key);
    Value *IsReal = nullptr;
    Op *Rows = C.loop(Code::Raised, C(TileRows), [&](Int Row) {
      const Int Own = readEntry(C, Order, Number * TileRows + Row);
      IsReal = 0 <= Own;
      Rebuilder Copy(C, Root);
      Copy.Map.set(indexOf(Root), C.select(C(IsReal), Own, First));
      Copy.Map.set(Key, Shared);
      Copy.copyBody(Root.block());
    });
    for (Op *Store : collect(*Rows, isAccessOrUpdate))
      if (Builder B(F, Store);
          !Store->is(OpKind::Load) && !isPrivate(*Store, *Rows))
        addMask(B, *Store, IsReal);
  };
  C.when(0 < C(Tiles),
         [&] { C.loop(Code::Raised, C(Tiles), Tile)->Attrs = Root.Attrs; });
  Root.moveBefore(&Root.previous()->block(1).yield());
}

} // namespace cuke::passes
