#include "passes/requests/Buffering.h"

#include "passes/loops/Code.h"
#include "passes/raise/Explain.h"
#include "passes/requests/Legality.h"

namespace cuke::passes {
namespace {

using BufferAxes = llvm::ArrayRef<std::pair<Op *, Value *>>;

/// What decides where \p Access goes, and whether it goes anywhere.
Values locatorsOf(const Op &Access) {
  return Values(Access.operands().drop_front(addressIndex(Access)));
}

/// The loops round \p Access within \p Home, and not that one.
Band pathTo(const Op &Access, const Op &Home) {
  const auto Loops = loopsRound(Access, Home);
  return {Loops.begin() + 1, Loops.end()};
}

/// What decides all the elements that \p Access reaches within \p Home.
Values choosersOf(const Op &Access, const Op &Home) {
  Values Inputs = locatorsOf(Access);
  for (const Op *Inner : pathTo(Access, Home))
    Inputs.push_back(Inner->operand(0));
  return Inputs;
}

bool movesElement(const Op &Loop, const Op &Access) {
  return llvm::any_of(locatorsOf(Access), [&](const Value *V) {
    return dependsOn(V, indexOf(Loop));
  });
}

Value *slotIn(Code &C, Value *Array, BufferAxes Axes, const ValueMap &Indices,
              Type Ty) {
  Int Flat = C(0);
  for (const auto &[Loop, Extent] : Axes)
    Flat = Flat * Extent + Indices[indexOf(*Loop)];
  return C.element(Array, Flat, Ty);
}

/// Runs \p Body at each point of those of \p Path that are \p Axes, unless one
/// of the others has no iterations.
void visitElements(Code &C, Rebuilder Copy, llvm::ArrayRef<Op *> Path,
                   BufferAxes Axes,
                   llvm::function_ref<void(Rebuilder &)> Body) {
  if (Path.empty())
    return Body(Copy);
  const Op *Loop = Path.front();
  const Int Count = C(Copy(Loop->operand(0)));
  const auto Next = [&](Int Index) {
    Copy.Map.set(indexOf(*Loop), Index);
    visitElements(C, Copy, Path.drop_front(), Axes, Body);
  };
  if (llvm::is_contained(llvm::make_first_range(Axes), Loop))
    C.loop(Code::Independent, Count, Next)->Loc = {};
  else
    C.when(0 < Count, [&] { Next(C(0)); });
}

} // namespace

void Buffering::findGroups(Nest &Analysis) {
  AccessList Left = Analysis.accessesIn(Loop);
  llvm::erase_if(Left, [&](const Access *Of) {
    return nameOf(*Of) != quoted(Asked.Array, "") ||
           accessedType(*Of->Source).isPointer();
  });
  const auto RankOf = [&](const Access *Of) {
    return std::pair(!Of->writes(), loopsRound(*Of->Source, Loop).size());
  };
  while (!Left.empty()) {
    const Access &Model = **std::ranges::min_element(Left, {}, RankOf);
    Group &Uses = Groups.emplace_back(Group{Model.Source});
    llvm::erase_if(Left, [&](const Access *Of) {
      const bool Joins =
          Of == &Model ||
          (Model.writes() && Of->At.Base == Model.At.Base &&
           Of->At.Bytes.Offset == Model.At.Bytes.Offset &&
           accessedType(*Of->Source) == accessedType(*Model.Source) &&
           Model.Source->parentOp()->contains(Of->Source));
      if (Joins)
        Uses.Members.push_back(Of->Source);
      return Joins;
    });
  }
}

/// Whether the elements that an iteration will use are known at its start.
std::optional<Obstacle> Buffering::checkShape(const Function &F,
                                              const Group &Uses,
                                              const Op *Tiled) const {
  const Op &Outermost = Tiled ? *Tiled : Loop;
  const Op &Model = *Uses.Model;
  const std::string Name = quoted(Asked.Array, "");
  const Obstacle::End Use{Model.Loc, Name + " is used"};
  for (const Op *Outer = Model.parentOp(); Outer != Outermost.parentOp();
       Outer = Outer->parentOp()) {
    if (!Outer->is(OpKind::For) || (writesMemory(Model) && maskOf(Model)))
      return Obstacle{
          "whether an element is used depends on a condition", "", {Use}};
    Value *Count = Outer->operand(0);
    const auto MovesCount = [&](const Op *Inner) {
      return dependsOn(Count, indexOf(*Inner));
    };
    if (Tiled ? Outermost.defines(Count)
              : llvm::any_of(pathTo(Model, Loop), MovesCount))
      return boundsVary(F, *Outer);
  }
  Values Inputs = choosersOf(Model, Outermost);
  for (const Op *O : sliceOf(Values(Inputs), Outermost))
    Inputs.append(O->operands().begin(), O->operands().end());
  for (const Value *V : Inputs)
    if (Outermost.defines(V) && !loopOfIndex(V) &&
        !definedBy(V, OpKind::Load) &&
        (!V->definition() || effectOf(V->definition()->Kind) != Effect::Pure))
      return Obstacle{"the elements of " + Name +
                          " that an iteration uses are not known at its start",
                      "",
                      {Use}};
  return std::nullopt;
}

/// Whether nothing can tell that the elements are read early and written late.
std::optional<Obstacle> Buffering::checkMemory(Nest &Analysis,
                                               const Group &Uses,
                                               const Op *Tiled) const {
  const Op &Within = Tiled ? *Tiled : Loop;
  llvm::SmallVector<Row> Same;
  if (!Tiled)
    Same.push_back(together(Analysis, Loop));
  const AccessList Members = accessesIn(Analysis, Uses.Members);
  AccessList Moved =
      accessesIn(Analysis, sliceOf(choosersOf(*Uses.Model, Within), Within));
  Moved.append(Members);
  for (const Access *Early : Moved)
    for (const Access *Other : Analysis.accessesIn(Within))
      if (!(llvm::is_contained(Members, Early) &&
            llvm::is_contained(Members, Other)) &&
          !Analysis.neverMeet(*Early, *Other, Within, Same, Analysis.Required))
        return staleCopy(Analysis, *Early, *Other);
  if (!writesMemory(*Uses.Model))
    return std::nullopt;

  const Access &Store = *Analysis.accessesIn(*Uses.Model).front();
  for (const Op *Axis : loopsRound(*Uses.Model, Within)) {
    if ((!Tiled && Axis == &Loop) || !movesElement(*Axis, *Uses.Model))
      continue;
    const Polynomial Index = positionIn(Analysis, *Axis);
    llvm::SmallVector<Row> When = Same;
    When.push_back(ahead(Index, Index));
    if (!Analysis.neverMeet(Store, Store, Within, When, Analysis.Required))
      return staleCopy(Analysis, Store, Store);
  }
  return std::nullopt;
}

std::optional<Obstacle> Buffering::check(Nest &Analysis, const Op *Tiled) {
  findGroups(Analysis);
  if (Groups.empty())
    return Obstacle{nameOf(Analysis.F, Loop) + " walks through no array " +
                        quoted(Asked.Array, ""),
                    ""};
  for (const Group &Uses : Groups) {
    if (auto Why = checkShape(Analysis.F, Uses, Tiled))
      return Why;
    if (auto Why = checkMemory(Analysis, Uses, Tiled))
      return Why;
  }
  return std::nullopt;
}

void Buffering::buildCopies(Function &F, Op &Home) {
  for (Group &Uses : Groups) {
    const Op &Model = *Uses.Model;
    const Type Ty = accessedType(Model);
    const Band Path = pathTo(Model, Home);
    Code C(Builder(F, &Home.block().front()));
    // No tile is larger than the first.
    Rebuilder AtStart(C, Home);
    Int Bytes = C(Ty.bytes());
    for (Op *Inner : Path) {
      if (movesElement(*Inner, Model)) {
        Uses.Axes.emplace_back(Inner, most(C(AtStart(Inner->operand(0))), 0));
        Bytes = Bytes * Uses.Axes.back().second;
      }
      AtStart.Map.set(indexOf(*Inner), C(0));
    }
    Uses.Array = C.allocate(Bytes, Asked.Array);

    const auto Slot = [&](const Rebuilder &At) {
      return slotIn(C, Uses.Array, Uses.Axes, At.Map, Ty);
    };
    if (!llvm::all_of(Uses.Members, [](Op *O) { return writesMemory(*O); }))
      visitElements(C, {C, Home}, Path, Uses.Axes, [&](Rebuilder &At) {
        Value *Address = At(addressOf(Model));
        Value *Element =
            C.B.load(Ty, Address, maskOf(Model) ? At(maskOf(Model)) : nullptr);
        Element->definition()->Attrs = Model.Attrs;
        C.B.store(Element, Slot(At));
      });
    C.B = Builder(F, &backEdge(Home));
    if (writesMemory(Model))
      visitElements(C, {C, Home}, Path, Uses.Axes, [&](Rebuilder &At) {
        Value *Element = C.B.load(Ty, Slot(At));
        C.B.store(Element, At(addressOf(Model)))->Attrs = Model.Attrs;
      });
  }
}

void Buffering::redirectAccesses(Function &F) const {
  for (const Group &Uses : Groups)
    for (Op *Access : Uses.Members) {
      Code C(Builder(F, Access));
      Access->setOperand(
          addressIndex(*Access),
          slotIn(C, Uses.Array, Uses.Axes, ValueMap(), accessedType(*Access)));
      Access->Attrs = {.Text = Asked.Array};
    }
}

} // namespace cuke::passes
