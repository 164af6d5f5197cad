#include "passes/cpu/TileColumns.h"

#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"
#include "passes/requests/Requests.h"
#include "llvm/ADT/MapVector.h"

namespace cuke::passes {
namespace {

/// A strip is about a page of each row. A tile's lines fit in the first cache.
constexpr int64_t MaxStrip = 1024, MinStrip = 32, TileLength = 128,
                  TileBreadth = 64;

/// Moves the loop \p Outer inside \p Inner, a strip at a time. What an
/// iteration has in variables goes into arrays.
class Sinker {
public:
  Sinker(Code &C, Op &Outer, Op &Inner) : C(C), Outer(Outer), Inner(Inner) {}
  void buildStrip(Int First, Int Count);

private:
  void forColumns(bool Restore,
                  llvm::function_ref<void(Rebuilder &, Int)> Body);
  Value *slotOf(Value *V, Int At) {
    return C.element(Arrays[V], At, V->type());
  }

  Code &C;
  Op &Outer, &Inner;
  Int First, Count;
  /// For the carried values, and for earlier ones that cannot be made again.
  llvm::MapVector<Value *, Value *> Arrays;
  Values Kept;
};

void Sinker::forColumns(bool Restore,
                        llvm::function_ref<void(Rebuilder &, Int)> Body) {
  C.loop(Code::Raised, Count, [&](Int At) {
    Rebuilder Copy(C, Outer);
    Copy.Map.set(indexOf(Outer), First + At);
    if (Restore)
      for (Value *V : Kept)
        Copy.Map.set(V, C.B.load(V->type(), slotOf(V, At)));
    Body(Copy, At);
  });
}

void Sinker::buildStrip(Int FirstColumn, Int Columns) {
  First = FirstColumn;
  Count = Columns;
  const auto Before =
      llvm::make_range(Outer.block().begin(), Inner.getIterator());
  const auto After = llvm::make_range(std::next(Inner.getIterator()),
                                      Outer.block().yield().getIterator());
  const Values Carried = carriedArguments(Inner);
  for (const Op &O : Before)
    if (effectOf(O.Kind) != Effect::Pure)
      Kept.append(O.results());
  for (Value *V : llvm::concat<Value *const>(Kept, Carried))
    Arrays[V] = C.B.allocate(MaxStrip * V->type().bytes(), V->Name);

  forColumns(false, [&](Rebuilder &Copy, Int At) {
    for (Op &O : Before)
      Copy.copy(O);
    for (Value *V : Kept)
      C.B.store(Copy(V), slotOf(V, At));
    for (auto [V, Initial] : llvm::zip(Carried, initialValues(Inner)))
      C.B.store(Copy(Initial), slotOf(V, At));
  });
  C.loop(Code::Serial, C(Inner.operand(0)), [&](Int Row) {
     forColumns(true, [&](Rebuilder &Copy, Int At) {
       Copy.Map.set(indexOf(Inner), Row);
       for (Value *V : Carried)
         Copy.Map.set(V, C.B.load(V->type(), slotOf(V, At)));
       for (auto [V, Next] : llvm::zip(Carried, Copy.copyBody(Inner.block())))
         C.B.store(Next, slotOf(V, At));
     });
   })->Loc = Inner.Loc;
  forColumns(true, [&](Rebuilder &Copy, Int At) {
    for (auto [V, Result] : llvm::zip(Carried, Inner.results()))
      Copy.Map.set(Result, C.B.load(V->type(), slotOf(V, At)));
    for (Op &O : After)
      Copy.copy(O);
  });
}

/// Within a tile the stores go in order, since a leap costs them the most.
void buildTiles(Code &C, Op &Outer, Op &Inner, Int First, Int Count) {
  Atoms Table;
  const bool Swaps =
      llvm::any_of(collect(Inner, OpKind::Store), [&](const Op *Store) {
        return likelyStrideOf(Table, *Store, Outer) ==
               accessedType(*Store).bytes();
      });
  const auto Tile = [&](Int Top, Int Height, Int Left, Int Width) {
    C.loop(Code::Serial, Swaps ? Width : Height, [&](Int Slow) {
      C.loop(Code::Raised, Swaps ? Height : Width, [&](Int Fast) {
        Rebuilder Copy(C, Outer);
        Copy.Map.set(indexOf(Outer), First + Top + (Swaps ? Fast : Slow));
        Copy.Map.set(indexOf(Inner), Left + (Swaps ? Slow : Fast));
        Copy.copyBody(Inner.block());
      });
    });
  };
  C.pieces(Code::Serial, Count, C(Swaps ? TileLength : TileBreadth),
           [&](Int Top, Int Height) {
             C.pieces(
                 Code::Serial, C(Inner.operand(0)),
                 C(Swaps ? TileBreadth : TileLength),
                 [&](Int Left, Int Width) { Tile(Top, Height, Left, Width); });
           });
}

/// The flat loop in the body of \p Outer that leaps the most, if any does.
Op *findLeapingLoop(Op &Outer) {
  Op *Found = nullptr;
  unsigned Most = 0;
  for (Op &Inner : Outer.block()) {
    if (Inner.is(OpKind::Alloca))
      return nullptr;
    if (!Inner.isCounted() || containsLoop(Inner.block()) ||
        Outer.defines(Inner.operand(0)))
      continue;
    if (const unsigned Leaps = countWalks(Outer, Inner).WithOuter;
        Leaps > Most) {
      Most = Leaps;
      Found = &Inner;
    }
  }
  return Found;
}

bool tile(Function &F, Op &Outer, bool IsRoot) {
  Op *Inner = Outer.is(OpKind::Generate) ? findLeapingLoop(Outer) : nullptr;
  if (!Inner)
    return false;
  const bool Transposes = countWalks(Outer, *Inner).WithInner != 0;
  const auto Loads = [&](Op &O) { return &O != Inner && touchesMemory(O); };
  if (Transposes && (!Inner->is(OpKind::Generate) || !perfectlyNested(Outer) ||
                     llvm::any_of(Outer.block(), Loads)))
    return false;

  Code C(Builder(F, &Outer));
  const Int Columns = C(Outer.operand(0)), Rows = C(Inner->operand(0));
  const Int Points = clamp(Rows, 0, INT32_MAX) * clamp(Columns, 0, INT32_MAX);
  const Int IsLarge = C.machine(MachineFact::Cache2) / 16 < Points;
  C.when(IsLarge, [&] {
    const Int Threads = IsRoot ? C.machine(MachineFact::Threads) : C(1);
    const Int Strips = roundUp(divideUp(Columns, MaxStrip), Threads);
    const Int Width = roundUp(divideUp(Columns, Strips), MinStrip);
    Op *All = C.pieces(Code::Raised, Columns, Width, [&](Int First, Int Count) {
      if (Transposes)
        buildTiles(C, Outer, *Inner, First, Count);
      else
        Sinker(C, Outer, *Inner).buildStrip(First, Count);
    });
    All->Attrs.Coarse = true;
  });
  Outer.moveBefore(&Outer.previous()->block(1).yield());
  return true;
}

void tileWithin(Function &F, Report &Log, Op &Loop, bool IsRoot) {
  if (scheduleAllows(F, Log, Loop, RequestKind::TileColumns) &&
      tile(F, Loop, IsRoot))
    return Log.choices().chose(RequestKind::TileColumns, Loop.Loc);
  for (Block &Body : Loop.blocks())
    for (Op *Inner : outermostLoops(Body))
      tileWithin(F, Log, *Inner, false);
}

} // namespace

void tileColumns(Function &F, Report &Log) {
  for (Op *Root : outermostRaised(F.body()))
    if (!Root->Attrs.Cold)
      tileWithin(F, Log, *Root, true);
}

} // namespace cuke::passes
