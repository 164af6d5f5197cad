#include "passes/gpu/TileStencils.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/gpu/Inspectors.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"

namespace cuke::passes {
namespace {

constexpr int64_t RowsPerThread = 4;
/// For each row. More would not fit in a thread's registers.
constexpr size_t MaxLoads = 27;

/// For each row and each load, the earlier row and load that read the same.
using Repeats =
    std::map<std::pair<int64_t, const Op *>, std::pair<int64_t, const Op *>>;

Repeats findRepeats(const Op &Rows, llvm::ArrayRef<Op *> Loads) {
  Atoms Table;
  IndexForms Forms(Table);
  Repeats Found;
  for (const Op *Later : Loads)
    for (const Op *Earlier : Loads) {
      const Polynomial Pitch = strideOf(Table, *Later, Rows).value_or(0);
      if (Pitch == 0 || maskOf(*Later) || maskOf(*Earlier) ||
          baseOf(addressOf(*Later)) != baseOf(addressOf(*Earlier)) ||
          accessedType(*Later) != accessedType(*Earlier))
        continue;
      const Polynomial Gap = Forms.offsetOf(addressOf(*Earlier)) -
                             Forms.offsetOf(addressOf(*Later));
      for (int64_t Row = 1; Row < RowsPerThread; ++Row)
        for (int64_t Back = 1; Back <= Row; ++Back)
          if (Gap == Pitch * Back && !Table.varies(Pitch, Rows))
            Found[{Row, Later}] = {Row - Back, Earlier};
    }
  return Found;
}

/// The innermost loop of the perfect nest from \p Rows, if its body is straight
/// and loads before it stores.
Op *findPlainBody(Op &Rows, llvm::SmallVectorImpl<Op *> &Within) {
  for (Op *Loop = perfectlyNested(Rows); Loop; Loop = perfectlyNested(*Loop)) {
    if (!Loop->is(OpKind::Generate) || Rows.defines(Loop->operand(0)))
      return nullptr;
    Within.push_back(Loop);
  }
  if (Within.empty() || !Rows.is(OpKind::Generate))
    return nullptr;
  bool Stored = false;
  for (const Op *O : collect(Rows, [](const Op &O) {
         return effectOf(O.Kind) != Effect::Pure || mayTrap(O);
       })) {
    Stored |= O->is(OpKind::Store);
    if (O != &Rows && !llvm::is_contained(Within, O) &&
        (!isAccess(*O) || O->parentOp() != Within.back() ||
         (Stored && O->is(OpKind::Load))))
      return nullptr;
  }
  return Within.back();
}

void buildRows(Code &C, Op &Rows, Op &Innermost, const Repeats &Same,
               const Rebuilder &Point, Int First) {
  std::vector<Rebuilder> Copies(RowsPerThread, Point);
  for (const OpKind Kind : {OpKind::Load, OpKind::Store})
    for (int64_t Row = 0; Row < RowsPerThread; ++Row) {
      Rebuilder &Own = Copies[Row];
      if (Kind == OpKind::Load)
        Own.Map.set(indexOf(Rows), First + Row);
      for (Op *Access : collect(Innermost, Kind)) {
        if (const auto Known = Same.find({Row, Access}); Known != Same.end()) {
          const auto [From, Load] = Known->second;
          Own.Map.set(Access->result(), Copies[From].Map[Load->result()]);
        } else if (Op *Copy = Own.copy(*Access); Row > 0) {
          Builder B(C.B.function(), Copy);
          addMask(B, *Copy, B.lt(Own.Map[indexOf(Rows)], Rows.operand(0)));
        }
      }
    }
}

void buildNest(Code &C, llvm::ArrayRef<Op *> Loops, Rebuilder &Point,
               llvm::function_ref<void()> Body) {
  if (Loops.empty())
    return Body();
  C.loop(Code::Raised, C(Loops.front()->operand(0)), [&](Int Index) {
     Point.Map.set(indexOf(*Loops.front()), Index);
     buildNest(C, Loops.drop_front(), Point, Body);
   })->Loc = Loops.front()->Loc;
}

} // namespace

void tileStencils(Function &F) {
  for (Op *Rows : outermostRaised(F.body())) {
    llvm::SmallVector<Op *> Within;
    Op *Innermost = isInspector(*Rows) ? nullptr : findPlainBody(*Rows, Within);
    const llvm::SmallVector<Op *> Loads = collect(*Rows, OpKind::Load);
    if (!Innermost || Loads.size() > MaxLoads ||
        countWalks(*Rows, *Innermost).WithOuter)
      continue;
    const Repeats Same = findRepeats(*Rows, Loads);
    if (Same.empty())
      continue;
    Code C(Builder(F, Rows));
    const Int Tiles = divideUp(most(C(Rows->operand(0)), 0), RowsPerThread);
    Op *Tiled = C.loop(Code::Raised, Tiles, [&](Int Tile) {
      Rebuilder Point(C, *Rows);
      buildNest(C, Within, Point, [&] {
        buildRows(C, *Rows, *Innermost, Same, Point, Tile * RowsPerThread);
      });
    });
    Tiled->Attrs = Rows->Attrs;
    Rows->erase();
  }
}

} // namespace cuke::passes
