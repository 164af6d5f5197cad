#include "passes/gpu/Inspectors.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/Liveness.h"
#include "passes/gpu/Box.h"
#include "passes/raise/Explain.h"
#include "passes/raise/Materialize.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

/// Elements this close together are touched as one range.
constexpr int64_t MaxTouchStride = 64;
/// Each repeats the work of those before it, and costs a launch.
constexpr unsigned MaxInspectors = 8;

llvm::SmallVector<Op *> everyOp(Op &Root) {
  return collect(Root, [](const Op &) { return true; });
}

Op *buildTouch(Builder &B, Value *Low, Value *Size, Value *Mask) {
  Op *Touch = B.create(OpKind::Touch, {Low, B.add(Low, Size)});
  if (Mask)
    Touch->addOperand(Mask);
  return Touch;
}

/// Touches \p Bytes with a range for its densest loop, and loops for the rest.
Op *buildTouch(Builder B, const Box &Bytes, const Atoms &Table) {
  Materializer Evaluate(Table, B, /*Checked=*/false);
  Value *Low = Evaluate.build(Bytes.Offset), *Size = B.i64(Bytes.Size);
  Value *Runs = Bytes.Runs.build(B);
  for (const Box::Dimension &Each : llvm::reverse(Bytes.Dimensions)) {
    const int64_t Step = Each.Stride.asConstant().value_or(INT64_MAX);
    if (Step >= -MaxTouchStride && Step <= MaxTouchStride) {
      Value *Travel = B.mul(B.sub(Each.count(), B.i64(1)), B.i64(Step));
      Size = Step > 0 ? B.add(Size, Travel) : B.sub(Size, Travel);
      Low = Step > 0 ? Low : B.add(Low, Travel);
      continue;
    }
    Value *Stride = Evaluate.build(Each.Stride);
    Op *Loop = B.forLoop(Each.count(), {}, [](auto &&...) { return Values{}; });
    Loop->Attrs.Independent = true;
    B = Builder(B.function(), &Loop->block().yield());
    Low = B.add(Low, B.mul(Loop->block().argument(0), Stride));
  }
  return buildTouch(B, Low, Size, Runs);
}

/// Whether \p Load may see what \p Store, in the same nest, has written.
bool maySeeStore(const Function &F, const Op &Load, const Op &Store, Op &Root) {
  if (holds(Root, [](const Op &O) {
        return O.is(OpKind::Sync) || O.is(OpKind::Atomic);
      }))
    return mayShareObject(F, Load, Store);
  for (const Op *Outer = Load.parentOp(); Outer != &Root;
       Outer = Outer->parentOp())
    if (Outer->isLoop() && !Outer->Attrs.Independent && Outer->contains(&Store))
      return mayShareObject(F, Load, Store);
  return precedes(Store, Load) && mayAlias(F, Load, Store);
}

/// Whether \p O, in \p Root, gives what no slice of one thread could compute.
bool isBeyondSlice(const Op &O, const Op &Root) {
  if (!O.is(OpKind::Load) || !isPrivate(O, Root))
    return O.numResults() && effectOf(O.Kind) == Effect::Writes;
  const Op *Local = definedBy(baseOf(addressOf(O)), OpKind::Alloca);
  llvm::SmallVector<Op *> Accesses;
  return !Local || isShared(*Local) || !findAccesses(Local->result(), Accesses);
}

/// Works on a model of the nest, which has a touch for each unknown access and
/// no reductions, so that a slice of it holds only what it uses.
class Inspection {
public:
  Inspection(Nest &Analysis, llvm::ArrayRef<const Access *> Unknown,
             const DeviceChecks &Checks, DistinctBases &Distinct);
  std::optional<Obstacle> run();

private:
  Op *addTouch(Op &Access);
  Liveness sliceFor(llvm::ArrayRef<Op *> Wanted) const;
  llvm::SmallVector<Op *> loadsOf(const Liveness &Slice) const;
  std::optional<unsigned> levelOf(Op &Wanted);
  void keepInStep(const Liveness &Slice);
  void declareReaches(llvm::ArrayRef<Op *> Touches);
  Op *buildInspector(const Liveness &Slice);

  Nest &Analysis;
  Function &F;
  Op &Root;
  const DeviceChecks &Checks;
  DistinctBases &Distinct;
  Op *Model;
  llvm::SmallVector<Op *> Stores;
  llvm::DenseMap<const Op *, Op *> OriginalOf, TouchOf;
  llvm::MapVector<Op *, const Access *> AccessOf;
  /// How many inspectors must run before one that has this touch or assertion.
  llvm::DenseMap<const Op *, std::optional<unsigned>> Levels;
};

Inspection::Inspection(Nest &Analysis, llvm::ArrayRef<const Access *> Unknown,
                       const DeviceChecks &Checks, DistinctBases &Distinct)
    : Analysis(Analysis), F(Analysis.F), Root(Analysis.Scope), Checks(Checks),
      Distinct(Distinct) {
  ValueMap Map;
  Model = Builder(F, &Root).clone(Root, Map);
  llvm::DenseMap<const Op *, Op *> CopyOf;
  for (auto [Original, Copy] : llvm::zip(everyOp(Root), everyOp(*Model))) {
    OriginalOf[Copy] = Original;
    CopyOf[Original] = Copy;
    if (isAccessOrUpdate(*Copy) && !Copy->is(OpKind::Load))
      Stores.push_back(Copy);
    if (isRaised(*Copy)) {
      Copy->Kind = OpKind::For;
      Copy->Attrs = {.Independent = true};
    }
  }
  for (const Access *Of : Unknown) {
    Op *Copy = CopyOf[Of->Source];
    AccessOf[TouchOf[Copy] = addTouch(*Copy)] = Of;
  }
}

/// One touch serves all the loops whose part in the address is regular.
Op *Inspection::addTouch(Op &Access) {
  Atoms Table;
  std::optional<Box> Widest;
  Op *At = &Access;
  for (Op *Outer = At->parentOp(); Outer != Model; Outer = Outer->parentOp())
    if (Outer->isCounted())
      if (std::optional<Box> Bytes = boxOf(Access, *Outer, Table)) {
        Widest = std::move(Bytes);
        At = Outer;
      }
  Builder B(F, At);
  if (Widest)
    return buildTouch(B, *Widest, Table);
  return buildTouch(B, buildOffsetFromBase(B, addressOf(Access)),
                    B.i64(accessedType(Access).bytes()), maskOf(Access));
}

Liveness Inspection::sliceFor(llvm::ArrayRef<Op *> Wanted) const {
  Liveness Slice(*Model->parent());
  llvm::SmallVector<Op *> Pending(Wanted);
  while (!Pending.empty()) {
    for (Op *O : Pending)
      Slice.need(O);
    Slice.propagate();
    // A local that is read must be written too.
    Pending.clear();
    for (Op *Store : Stores)
      if (isPrivate(*Store, *Model) && !Slice.needs(Store) &&
          Slice.needs(baseOf(addressOf(*Store))))
        Pending.push_back(Store);
  }
  return Slice;
}

llvm::SmallVector<Op *> Inspection::loadsOf(const Liveness &Slice) const {
  return collect(*Model, [&](const Op &O) {
    return O.is(OpKind::Load) && Slice.needs(&O) && !isPrivate(O, *Model);
  });
}

std::optional<unsigned> Inspection::levelOf(Op &Wanted) {
  // One that depends on itself finds none here.
  if (const auto [Known, IsNew] = Levels.try_emplace(&Wanted); !IsNew)
    return Known->second;
  const Liveness Slice = sliceFor(&Wanted);
  if (llvm::any_of(carriedArguments(*Model),
                   [&](const Value *V) { return Slice.needs(V); }) ||
      llvm::any_of(everyOp(*Model), [&](const Op *O) {
        return Slice.needs(O) && isBeyondSlice(*O, *Model);
      }))
    return std::nullopt;
  unsigned Level = 0;
  for (const Op *Load : loadsOf(Slice)) {
    for (const Op *Store : Stores)
      if (baseOf(addressOf(*Store)) == baseOf(addressOf(*Load)) &&
          maySeeStore(F, *Load, *Store, *Model))
        return std::nullopt;
    if (Op *Touch = TouchOf.lookup(Load)) {
      const std::optional<unsigned> Below = levelOf(*Touch);
      if (!Below)
        return std::nullopt;
      Level = std::max(Level, *Below + 1);
    }
  }
  return Levels[&Wanted] = Level;
}

/// Sees to it that the nest computes the very values that \p Slice does.
void Inspection::keepInStep(const Liveness &Slice) {
  for (const Op *Load : loadsOf(Slice))
    for (const Op *Store : Stores)
      if (!isPrivate(*Store, *Model) && maySeeStore(F, *Load, *Store, *Model))
        Distinct.add(baseOf(addressOf(*Load)), baseOf(addressOf(*Store)));

  for (Op *O : everyOp(*Model)) {
    if (llvm::none_of(O->results(), [&](const Value *V) {
          return V->type().isFloat() && Slice.needs(V);
        }))
      continue;
    Root.Attrs.Exact |= O->is(OpKind::Mul);
    if (Op *Original = OriginalOf.lookup(O); Original->is(OpKind::Reduce)) {
      Original->Kind = OpKind::For;
      Original->Attrs = {};
    }
  }
}

void Inspection::declareReaches(llvm::ArrayRef<Op *> Touches) {
  llvm::MapVector<std::pair<Value *, Role>, llvm::SmallVector<const Access *>>
      Groups;
  for (Op *Touch : Touches) {
    const Access *Of = AccessOf[Touch];
    const std::pair Key(Of->At.Base,
                        Of->writes() ? Role::MayWrite : Role::Reads);
    Groups[Key].push_back(Of);
    Touch->Attrs.Integers = {Groups.find(Key) - Groups.begin()};
  }
  Builder B(F, &Root);
  for (const auto &[Key, Accesses] : Groups) {
    Values Operands{Key.first};
    if (const std::optional<BuiltHull> Hull = buildHull(Analysis, B, Accesses))
      Operands.append({Hull->Known, Hull->Low, Hull->High});
    Attributes &Attrs = B.create(OpKind::Reach, Operands)->Attrs;
    Attrs.Role = Key.second;
    Attrs.Apart = llvm::is_contained(Checks.Apart, Key.first);
  }
}

Op *Inspection::buildInspector(const Liveness &Slice) {
  ValueMap Map;
  Op *Inspector = Builder(F, &Root).clone(*Model, Map);
  for (auto [Own, Copy] : llvm::zip(everyOp(*Model), everyOp(*Inspector)))
    if (!Own->numBlocks() && hasSideEffects(*Own) && !Slice.needs(Own))
      Copy->replaceWith(undefsLike(F, Copy->results()));
  return Inspector;
}

std::optional<Obstacle> Inspection::run() {
  std::map<unsigned, llvm::SmallVector<Op *>> TouchesByLevel;
  for (const auto &[Touch, Of] : AccessOf) {
    const std::optional<unsigned> Level = levelOf(*Touch);
    if (!Level || *Level >= MaxInspectors)
      return Obstacle{"only the loop itself can tell which part of " +
                          nameOf(*Of) + " it uses",
                      "pass it as a std::span or a std::vector"};
    TouchesByLevel[*Level].push_back(Touch);
  }

  llvm::SmallVector<Op *> Inspectors;
  for (auto &[Level, Wanted] : TouchesByLevel) {
    declareReaches(Wanted);
    // An assertion may be all that keeps an index from going astray.
    for (Op *Fail : collect(*Model, OpKind::Fail))
      if (const std::optional<unsigned> Own = levelOf(*Fail);
          Own && *Own <= Level)
        Wanted.push_back(Fail);
    const Liveness Slice = sliceFor(Wanted);
    keepInStep(Slice);
    Inspectors.push_back(buildInspector(Slice));
  }

  Model->erase();
  removeDeadCode(Scope{F, *Root.parent()});
  for (Op *Inspector : Inspectors) {
    Inspector->walk([](Op &O) {
      if (std::exchange(O.Attrs.Independent, false) && !O.numResults())
        O.Kind = OpKind::Generate;
    });
    Inspector->Attrs.Exact = Root.Attrs.Exact;
  }
  return std::nullopt;
}

} // namespace

std::optional<Obstacle> addInspectors(Nest &Analysis,
                                      llvm::ArrayRef<const Access *> Unknown,
                                      const DeviceChecks &Checks,
                                      DistinctBases &Distinct) {
  if (Unknown.empty())
    return std::nullopt;
  return Inspection(Analysis, Unknown, Checks, Distinct).run();
}

} // namespace cuke::passes
