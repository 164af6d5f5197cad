#include "passes/methods/Targets.h"

#include "passes/analysis/Alias.h"
#include "passes/raise/Materialize.h"
#include "llvm/ADT/MapVector.h"

namespace cuke::passes {
namespace {

constexpr int64_t MaxAssumedBytes = 128 << 10;

llvm::MapVector<Value *, llvm::SmallVector<Op *>> accessesByBase(Op &Loop) {
  llvm::MapVector<Value *, llvm::SmallVector<Op *>> Groups;
  for (Op *Access : collect(Loop, isAccess))
    if (Value *Base = baseOf(addressOf(*Access)); !Loop.defines(Base))
      Groups[Base].push_back(Access);
  return Groups;
}

/// Whether what \p Load gives decides where or whether \p Root accesses memory.
bool steers(const Op &Load, Op &Root) {
  const auto Uses = [&](const Value *V) {
    return V && dependsOn(V, Load.result());
  };
  return holds(Root, [&](const Op &O) {
    if (isAccess(O))
      return Uses(addressOf(O)) || Uses(maskOf(O));
    return O.is(OpKind::While) || (O.numBlocks() && Uses(O.operand(0)));
  });
}

/// Notes in \p Lowest and \p Highest where \p Of goes. One note serves all the
/// loops whose part in the address is regular.
void noteReach(Nest &Analysis, const Op &Root, const Access &Of, Value *Lowest,
               Value *Highest, llvm::SmallVectorImpl<Op *> &Notes) {
  Op *At = Of.Source;
  Span Bytes{Of.At.Bytes.Offset, Of.At.Bytes.Offset + Of.At.Bytes.Size};
  for (Op *Outer = At->parentOp(); Outer != &Root; Outer = Outer->parentOp())
    if (Outer->isCounted())
      if (const auto Hull = Analysis.hullOf(Of.At.Bytes, Of.When, *Outer)) {
        At = Outer;
        Bytes = *Hull;
      }
  Builder B(Analysis.F, At);
  const auto Note = [&](OpKind Keep, const Polynomial &Offset, Value *Bound) {
    Value *Own =
        Materializer(Analysis.Table, B, /*Checked=*/false).build(Offset);
    Value *Before = B.load(Scalar::I64, Bound);
    Value *After = B.binary(Keep, Before, Own);
    Notes.append(
        {Before->definition(), After->definition(),
         B.store(After, Bound, At == Of.Source ? maskOf(*At) : nullptr)});
  };
  Note(OpKind::Min, Bytes.Low, Lowest);
  Note(OpKind::Max, Bytes.High, Highest);
}

/// Runs \p Root without its stores, to find the bounds of each of \p Unknown.
void inspect(Code &C, Nest &Analysis, Op &Root,
             llvm::ArrayRef<Reach *> Unknown) {
  Values Bounds;
  llvm::SmallVector<Op *> Notes;
  for (const Reach *Each : Unknown) {
    Value *Lowest = C.B.allocate(sizeof(int64_t), "lowest");
    Value *Highest = C.B.allocate(sizeof(int64_t), "highest");
    C.B.store(C(INT64_MAX / 4), Lowest);
    C.B.store(C(INT64_MIN / 4), Highest);
    Bounds.append({Lowest, Highest});
    for (const Access *Of : Each->Accesses)
      noteReach(Analysis, Root, *Of, Lowest, Highest, Notes);
  }
  ValueMap Map;
  Op *Look = C.B.clone(Root, Map);
  Look->Attrs.Independent = true;
  for (Op *Note : llvm::reverse(Notes))
    Note->erase();
  for (Op *Store : collect(*Look, OpKind::Store))
    if (Value *Base = baseOf(addressOf(*Store));
        !llvm::is_contained(Bounds, Base) &&
        !(Look->defines(Base) && definedBy(Base, OpKind::Alloca)))
      Store->erase();
  for (auto [Number, Each] : llvm::enumerate(Unknown)) {
    Each->Low = C(C.B.load(Scalar::I64, Bounds[2 * Number]));
    Each->High = C(C.B.load(Scalar::I64, Bounds[2 * Number + 1]));
  }
}

void abandonIfOverlapping(Code &C, const Reach &A, const Reach &B) {
  const Int Gap =
      C(C.B.cast(B.Base, Scalar::I64)) - C.B.cast(A.Base, Scalar::I64);
  C.B.abandonIf((Gap + B.Low < A.High) & (A.Low < Gap + B.High));
}

} // namespace

bool ScatterAccesses::addTarget(Nest &Analysis, const Op &Root,
                                llvm::ArrayRef<Op *> Sources) {
  AccessList Accesses;
  for (const Op *Source : Sources)
    Accesses.append(Analysis.accessesIn(*Source));
  const std::vector<Update> Updates = asUpdates(Analysis.F, Sources);
  if (Updates.empty() || areIndependent(Analysis, Root, Accesses))
    return true;
  const Op &Store = *Updates.front().Store;
  const Access &Model = *Accesses.front();
  Target Array{{Model.At.Base, Accesses, Model.At.Hull},
               accessedType(Store),
               Updates.front().How,
               Updates,
               Store.Attrs,
               Store.Loc};
  for (const Access *Of : Accesses) {
    if (Of->At.Bytes.Offset.content() % Array.Ty.bytes() != 0)
      return false;
    // An update beyond a vector would be lost in a copy of just its elements.
    const Op *Buffer = bufferOf(addressOf(*Of->Source));
    const bool IsWatched = Buffer && Buffer->Attrs.Checked;
    // What a type allows is far more than data will use.
    if (!Array.Hull || !Of->At.Hull || IsWatched ||
        Analysis.Table.rangeOf(Of->At.Hull->High - Of->At.Hull->Low).Low >
            MaxAssumedBytes)
      Array.Hull.reset();
    else
      Array.Hull = Analysis.join(*Array.Hull, *Of->At.Hull);
  }
  Targets.push_back(Array);
  return true;
}

bool ScatterAccesses::plan(Nest &Analysis, Op &Root) {
  for (const auto &[Base, Sources] : accessesByBase(Root))
    if (!addTarget(Analysis, Root, Sources))
      return false;
  AccessList Rest, Reads, Writes;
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
    if (llvm::any_of(Targets, MayOverlap)) {
      // An inspection would follow values that the loop may have changed.
      if (!Of->At.Hull && (Of->writes() || Root.defines(Of->At.Base) ||
                           steers(*Of->Source, Root)))
        return false;
      Others.push_back({Of->At.Base, {Of}, Of->At.Hull});
    }
    Rest.push_back(Of);
    (Of->writes() ? Writes : Reads).push_back(Of);
  }
  OthersWrite = !Writes.empty();
  for (const Target &Array : Targets) {
    Analysis.CheckedApart.push_back(Array.Base);
    const auto Consider = [&](const Reach &Other) {
      if (mayShareObject(Analysis.F, *Array.Accesses.front()->Source,
                         *Other.Accesses.front()->Source))
        Rivals.emplace_back(&Array, &Other);
    };
    llvm::for_each(Others, Consider);
    llvm::for_each(llvm::ArrayRef(Targets.data(), &Array), Consider);
  }
  const auto IsUnknown = [](const Reach &Each) { return !Each.Hull; };
  const bool Inspects =
      llvm::any_of(Targets, IsUnknown) || llvm::any_of(Others, IsUnknown);
  return !Targets.empty() && areIndependent(Analysis, Root, Rest) &&
         (!Inspects || (!holds(Root, OpKind::Fail) &&
                        neverMeet(Analysis, Writes, Reads, Root)));
}

void ScatterAccesses::buildChecks(Code &C, Nest &Analysis, Op &Root) {
  llvm::SmallVector<Reach *> Unknown;
  const auto Bound = [&](Reach &Each) {
    if (!Each.Hull)
      return Unknown.push_back(&Each);
    Each.Low = evaluate(C, Analysis, Each.Hull->Low);
    Each.High = evaluate(C, Analysis, Each.Hull->High);
  };
  llvm::for_each(Targets, Bound);
  llvm::for_each(Others, Bound);
  if (!Unknown.empty())
    inspect(C, Analysis, Root, Unknown);
  for (Target &Array : Targets)
    Array.Low = Array.Low & -int64_t{Array.Ty.bytes()};
  for (const auto &[Array, Other] : Rivals)
    abandonIfOverlapping(C, *Array, *Other);
}

bool updatesAnArray(const Function &F, Op &Loop) {
  return llvm::any_of(accessesByBase(Loop), [&](const auto &Group) {
    return !asUpdates(F, Group.second).empty();
  });
}

} // namespace cuke::passes
