#include "passes/loops/Dependences.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/cpu/Cost.h"
#include "passes/raise/Reductions.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {

AccessList accessesIn(const Nest &Analysis, llvm::ArrayRef<Op *> Ops) {
  AccessList All;
  for (const Op *O : Ops)
    All.append(Analysis.accessesIn(*O));
  return All;
}

bool neverMeet(Nest &Analysis, const AccessList &First,
               const AccessList &Second, const Op &Within,
               llvm::ArrayRef<Row> When) {
  Requirements Needed = Analysis.Required;
  for (const Access *A : First)
    for (const Access *B : Second)
      if (!Analysis.neverMeet(*A, *B, Within, When, Needed))
        return false;
  Analysis.Required = std::move(Needed);
  return true;
}

bool areIndependent(Nest &Analysis, const Op &Loop,
                    const AccessList &Accesses) {
  AccessList Shared = Accesses;
  llvm::erase_if(Shared, [&](const Access *Of) {
    return definedBy(Of->At.Base, OpKind::Alloca) && Loop.defines(Of->At.Base);
  });
  const Polynomial Index = positionIn(Analysis, Loop);
  return neverMeet(Analysis, Shared, Shared, Loop, ahead(Index, Index));
}

bool carriesOnlyReductions(Function &F, Op &Loop) {
  if (!Loop.is(OpKind::For) || !Loop.numResults())
    return Loop.is(OpKind::For);
  Op *Scratch =
      Builder(F, &Loop).ifElse(F.undef(Scalar::Bool), [&](Builder &B) {
        ValueMap Map;
        B.clone(Loop, Map);
        return Values{};
      });
  Op &Copy = Scratch->block(0).front();
  splitOffNaNs(F, Copy);
  const bool Found = !findCombiners(F, Copy);
  Scratch->erase();
  return Found;
}

bool isParallel(Nest &Analysis, Op &Loop) {
  return carriesOnlyReductions(Analysis.F, Loop) &&
         areIndependent(Analysis, Loop, Analysis.accessesIn(Loop));
}

std::optional<Polynomial> mostIterations(Nest &Analysis, Op &Loop) {
  if (!Loop.isCounted() ||
      llvm::any_of(sliceOf(Loop.operand(0), Analysis.Scope),
                   [](Op *O) { return touchesMemory(*O); }))
    return std::nullopt;
  const std::optional<Span> Indices =
      Analysis.hullOf({positionIn(Analysis, Loop), 1},
                      Analysis.factsAt(Loop.block().yield()), Analysis.Scope);
  return Indices ? std::optional(Indices->High) : std::nullopt;
}

/// The offset of \p Access from its base, if no index wraps.
static Polynomial hopefulOffsetOf(Atoms &Table, const Op &Access) {
  const auto Hopeful = [](const Polynomial &, Interval) { return true; };
  return IndexForms(Table, Hopeful).offsetOf(addressOf(Access));
}

std::optional<Polynomial> strideOf(Atoms &Table, const Op &Access,
                                   const Op &Loop) {
  const Polynomial Offset = hopefulOffsetOf(Table, Access);
  const Atom Index = Table.leaf(indexOf(Loop)).atoms().front();
  Polynomial Stride = Offset.coefficientOf(Index);
  const auto MovesToo = [&](Atom A) {
    return A != Index && dependsOn(Table[A].Source, indexOf(Loop));
  };
  if (!Offset.isValid() || Stride.mentions(Index) ||
      llvm::any_of(Offset.atoms(), MovesToo) ||
      dependsOn(baseOf(addressOf(Access)), indexOf(Loop)))
    return std::nullopt;
  return Stride;
}

int64_t likelyStrideOf(Atoms &Table, const Op &Access, const Op &Loop) {
  return likelyValueOf(Table, strideOf(Table, Access, Loop).value_or(0))
      .value_or(0);
}

bool isLikelyNear(Atoms &Table, const Op &Access, const Op &Other,
                  int64_t Bytes) {
  if (baseOf(addressOf(Access)) != baseOf(addressOf(Other)))
    return false;
  const std::optional<int64_t> Gap = likelyValueOf(
      Table, hopefulOffsetOf(Table, Access) - hopefulOffsetOf(Table, Other));
  return Gap && std::abs(*Gap) < Bytes;
}

Walks countWalks(const Op &Outer, Op &Inner) {
  Atoms Table;
  Walks Count;
  for (const Op *Access : collect(Inner, isAccess)) {
    const auto StepIn = [&](const Op &Loop) {
      const std::optional<Polynomial> Stride = strideOf(Table, *Access, Loop);
      return std::abs(
          likelyValueOf(Table, Stride.value_or(0)).value_or(INT64_MAX));
    };
    const auto WalksWith = [&](const Op &One, const Op &Other) {
      return StepIn(One) == accessedType(*Access).bytes() &&
             StepIn(Other) > CacheLine;
    };
    Count.WithOuter += WalksWith(Outer, Inner);
    Count.WithInner += WalksWith(Inner, Outer);
  }
  return Count;
}

Values inputsOf(Op &O) {
  Values Inputs(O.operands());
  Inputs.append(capturesOf(O));
  return Inputs;
}

llvm::SmallVector<Op *> sliceOf(llvm::ArrayRef<Value *> Roots,
                                const Op &Scope) {
  llvm::SetVector<Op *, llvm::SmallVector<Op *>> Slice;
  const auto Add = [&](llvm::ArrayRef<Value *> List) {
    for (const Value *V : List)
      if (V->definition() && Scope.defines(V))
        Slice.insert(V->definition());
  };
  Add(Roots);
  for (size_t Next = 0; Next < Slice.size(); ++Next)
    Add(inputsOf(*Slice[Next]));
  return Slice.takeVector();
}

bool isArithmetic(Value *V, const Op &Scope) {
  return llvm::all_of(sliceOf(V, Scope), [](const Op *O) {
    return effectOf(O->Kind) == Effect::Pure && !mayTrap(*O);
  });
}

bool touchesMemory(Op &O) { return holds(O, isAccessOrUpdate); }

llvm::SmallVector<Op *, 4> loopsRound(const Op &O, const Op &Root) {
  llvm::SmallVector<Op *, 4> Loops;
  for (Op *Outer = O.parentOp(); Outer && Root.contains(Outer);
       Outer = Outer->parentOp())
    if (Outer->isLoop())
      Loops.insert(Loops.begin(), Outer);
  return Loops;
}

/// A bit for each of \p Loops that selects what \p Load reads. A loop that only
/// picks it by an index array counts if nothing else does, since many of its
/// iterations may pick the same.
static uint64_t selectionOf(const Op &Load, llvm::ArrayRef<Op *> Loops) {
  Atoms Table;
  const Polynomial Offset = IndexForms(Table).offsetOf(addressOf(Load));
  uint64_t Direct = 0, All = 0;
  for (auto [Level, Loop] : llvm::enumerate(Loops.take_back(64))) {
    if (!Loop->isCounted() || !dependsOn(addressOf(Load), indexOf(*Loop)))
      continue;
    All |= uint64_t{1} << Level;
    if (llvm::any_of(Offset.atoms(), [&](Atom A) {
          return dependsOn(Table[A].Source, indexOf(*Loop)) &&
                 isArithmetic(Table[A].Source, *Loop);
        }))
      Direct |= uint64_t{1} << Level;
  }
  return Direct ? Direct : All;
}

bool holdsContraction(Op &Root) {
  return llvm::any_of(collect(Root, OpKind::For), [&](Op *Steps) {
    const auto Outer = loopsRound(*Steps, Root);
    if (!Steps->numResults() || Outer.size() < 2 ||
        Root.defines(Steps->operand(0)) ||
        Steps->operand(0)->asInteger().value_or(INT64_MAX) <= 4)
      return false;
    llvm::SmallVector<uint64_t> Selections;
    for (const Op *Load : collect(*Steps, OpKind::Load))
      Selections.push_back(selectionOf(*Load, Outer));
    return llvm::any_of(Selections, [&](uint64_t A) {
      return llvm::any_of(Selections,
                          [&](uint64_t B) { return (A & ~B) && (B & ~A); });
    });
  });
}

} // namespace cuke::passes
