#include "passes/analysis/Alias.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"
#include "passes/raise/Materialize.h"
#include "passes/reorder/Reorder.h"
#include "passes/reorder/Rewrite.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace cuke::passes {
namespace {

/// The stores that could begin an array's use as scratch: each is the first
/// access to it in \p Root, and sets a run of elements that only its own loop
/// chooses.
llvm::SmallVector<Op *> findSetters(Op &Root) {
  llvm::SmallVector<Op *> Setters;
  llvm::DenseSet<const Value *> Seen;
  for (Op *Access : collect(Root, isAccess)) {
    const Value *Base = baseOf(addressOf(*Access));
    const Op &Own = *Access->parentOp();
    if (Seen.insert(Base).second && !Root.defines(Base) &&
        Access->is(OpKind::Store) && !maskOf(*Access) && &Own != &Root &&
        Own.is(OpKind::For) && !dependsOn(addressOf(*Access), indexOf(Root)))
      Setters.push_back(Access);
  }
  return Setters;
}

struct Scratch {
  Op *Setter;
  /// From the root down to the loop in whose iterations the array is private.
  llvm::SmallVector<Op *> Path;
  AccessList Uses;
  /// What the setter's loop sets.
  Span Bytes;
};

std::optional<Scratch> asScratch(Nest &Analysis, Op &Root, Op &Setter) {
  Op &Filler = *Setter.parentOp();
  Scratch Found{&Setter};
  for (Op *Loop = Filler.parentOp(); Loop != &Analysis.Scope;
       Loop = Loop->parentOp()) {
    if (!Loop->is(OpKind::For) || Root.defines(Loop->operand(0)))
      return std::nullopt;
    Found.Path.insert(Found.Path.begin(), Loop);
  }
  const Place &At = Analysis.accessesIn(Setter).front()->At;
  const int64_t Size = At.Bytes.Size;
  const Polynomial Low = At.Bytes.Offset - positionIn(Analysis, Filler) * Size;
  if (Root.defines(Filler.operand(0)) || Analysis.Table.varies(Low, Root) ||
      !Low.isValid())
    return std::nullopt;
  Found.Bytes = {Low, Low + Analysis.Table.leaf(Filler.operand(0)) * Size};

  const Access &Write = *Analysis.accessesIn(Setter).front();
  for (const Access &Of : Analysis.Accesses) {
    if (Of.At.Base != At.Base) {
      if (!Analysis.keepWhollyApart(Write, Of))
        return std::nullopt;
      continue;
    }
    const bool IsSet =
        !Filler.contains(Of.Source) ||
        (Of.At.Bytes.Offset == At.Bytes.Offset && Of.At.Bytes.Size == Size);
    if (!IsSet || !Of.At.Hull || !Found.Path.back()->contains(Of.Source) ||
        accessedType(*Of.Source) != accessedType(Setter) ||
        // A bound that comes from a type is no use to the guard.
        Analysis.isIndirect(Of))
      return std::nullopt;
    Analysis.Required.Clauses.push_back({Of.At.Hull->Low - Found.Bytes.Low});
    Analysis.Required.Clauses.push_back({Found.Bytes.High - Of.At.Hull->High});
    Found.Uses.push_back(&Of);
  }
  return Found;
}

/// The last iteration leaves its copy in the array, for whoever looks later.
void makePrivate(Nest &Analysis, const Scratch &Array) {
  Function &F = Analysis.F;
  Block &Home = Array.Path.back()->block();
  Value *Base = Array.Uses.front()->At.Base;
  const Type Ty = accessedType(*Array.Setter);
  Code C(Builder(F, &Analysis.Scope));
  const Int Low =
      C(Materializer(Analysis.Table, C.B, false).build(Array.Bytes.Low));
  const Int Count = most(C(Array.Setter->parentOp()->operand(0)), 0);
  const std::optional<int64_t> Fixed =
      Array.Setter->parentOp()->operand(0)->asInteger();
  const Int Bytes = Fixed ? C(*Fixed * Ty.bytes()) : Count * Ty.bytes();

  C.B = Builder(F, &Home.front());
  Value *Own = C.allocate(Bytes, Array.Setter->Attrs.Text);
  Value *Shifted = C.B.offset(Own, 0 - Low);
  for (const Access *Use : Array.Uses)
    rebase(F, *Use->Source, Shifted);

  C.B = Builder(F, &Home.yield());
  C.B.Loc = {};
  Value *IsLast = F.boolean(true);
  for (const Op *Loop : Array.Path)
    IsLast = C.B.both(IsLast, equal(C(Loop->operand(0)) - 1, indexOf(*Loop)));
  C.when(C(IsLast), [&] {
    C.loop(Code::Serial, C(Array.Setter->parentOp()->operand(0)), [&](Int At) {
      C.B.store(C.B.load(Ty, C.element(Own, At, Ty)),
                C.element(C.B.offset(Base, Low), At, Ty))
          ->Attrs = Array.Setter->Attrs;
    });
  });
}

} // namespace

Block *privatize(const Reordering &Task, Op &Loop) {
  // A device has no heap.
  if (Task.OnDevice || findSetters(Loop).empty())
    return nullptr;
  Rewrite Trial(Task.F, Loop);
  if (!Trial.begin())
    return nullptr;
  llvm::SmallVector<std::string> Names;
  for (Op *Setter : findSetters(*Trial.Root))
    Trial.step([&](Nest &Analysis) {
      const auto Array = asScratch(Analysis, *Trial.Root, *Setter);
      if (Array) {
        Names.push_back(quoted(Setter->Attrs.Text, "an array"));
        makePrivate(Analysis, *Array);
      }
      return Array.has_value();
    });
  if (Names.empty() || !Trial.step([&](Nest &Analysis) {
        return isParallel(Analysis, *Trial.Root);
      }))
    return nullptr;
  Task.Log.reordered(Loop, "each iteration has its own copy of " +
                               llvm::join(Names, " and "));
  return &Trial.finish(Task.OnDevice);
}

} // namespace cuke::passes
