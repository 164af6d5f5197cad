#include "passes/requests/PerfectNest.h"

#include "passes/loops/Code.h"
#include "passes/raise/Explain.h"
#include "passes/raise/Reductions.h"
#include "passes/requests/Legality.h"
#include "passes/simplify/Simplify.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {
namespace {

/// The slot of \p Outer that hands its value to \p Slot of \p Inner, takes it
/// back, and does no more.
std::optional<unsigned> feederOf(const Op &Outer, const Op &Inner,
                                 unsigned Slot) {
  const Value *Initial = initialValues(Inner)[Slot];
  const Value *Result = Inner.result(Slot);
  if (Initial->argumentOf() != &Outer.block() || loopOfIndex(Initial) ||
      Initial->users().size() != 1 || Result->users().size() != 1 ||
      backEdge(Outer).operand(Initial->index() - 1) != Result)
    return std::nullopt;
  return Initial->index() - 1;
}

/// A part of \p Bytes for the iteration at \p Index of the last of \p Loops,
/// and the current one of the others. \p Array is made, ahead of them, if it is
/// null.
Value *partOf(Code &C, Value *&Array, llvm::StringRef Name, Value *Bytes,
              llvm::ArrayRef<Op *> Loops, Value *Index) {
  if (!Array) {
    Code Ahead(Builder(C.B.function(), Loops.front()));
    Array = Ahead.allocate(countOf(Ahead, Loops) * Bytes, Name);
  }
  Int Flat = C(0);
  for (const Op *Loop : Loops)
    Flat = Flat * Loop->operand(0) +
           (Loop == Loops.back() ? Index : indexOf(*Loop));
  return C.B.offset(Array, Flat * Bytes);
}

/// Makes the local arrays of the last of \p Loops outlive its iterations, where
/// their number and size are known ahead of the first.
void expandLocals(Function &F, llvm::ArrayRef<Op *> Loops) {
  const auto Varies = [&](const Op *O) {
    return !O->operands().empty() && Loops.front()->defines(O->operand(0));
  };
  if (llvm::any_of(Loops, Varies))
    return;
  for (Op &Local : llvm::make_early_inc_range(Loops.back()->block())) {
    if (!Local.is(OpKind::Alloca) || Local.operands().size() > 1 ||
        Varies(&Local))
      continue;
    Code C(Builder(F, &Local));
    Value *Array = nullptr;
    Local.replaceWith(partOf(C, Array, Local.result()->Name,
                             Local.operands().empty() ? C(Local.Attrs.Size).V
                                                      : Local.operand(0),
                             Loops, indexOf(*Loops.back())));
  }
}

/// Clears one loop of a band of all but the next loop. Those further in are
/// clear already.
class Peeler {
public:
  Peeler(Nest &Analysis, const Band &Loops, size_t Level);
  std::optional<Obstacle> check();
  void run();

private:
  bool mayRepeat(Op &O);
  bool isPerfectAlready();
  std::optional<Obstacle> sortCarriedValues();
  std::optional<Obstacle> findWhatCrosses();
  Value *placeFor(Code &C, const Value *V, Value *Index);
  void buildLoopBefore();
  void keepInArray(unsigned Slot);
  void buildLoopAfter();

  Nest &Analysis;
  Function &F;
  llvm::ArrayRef<Op *> Loops;
  size_t Level;
  Op &Outer, &Inner;
  llvm::SmallVector<Op *> Before, After;
  /// The values that the inner loop carries for itself, and those that the
  /// outer one carries for what follows.
  llvm::SmallVector<unsigned> InnerSlots, LateSlots;
  /// What later code needs of `Before`: either computed again, or stored.
  llvm::SetVector<Op *> Repeated;
  llvm::SetVector<Value *> Stored;
  llvm::DenseMap<const Value *, Value *> Arrays;
};

Peeler::Peeler(Nest &Analysis, const Band &Loops, size_t Level)
    : Analysis(Analysis), F(Analysis.F), Loops(Loops), Level(Level),
      Outer(*Loops[Level]), Inner(*Loops[Level + 1]) {
  for (Op &O : llvm::drop_end(Outer.block()))
    if (&O != &Inner)
      (precedes(O, Inner) ? Before : After).push_back(&O);
}

bool Peeler::mayRepeat(Op &O) {
  if (!O.is(OpKind::Load))
    return effectOf(O.Kind) == Effect::Pure;
  return neverMeet(Analysis, Analysis.accessesIn(O),
                   Analysis.accessesIn(*Loops.front()), *Loops.front());
}

bool Peeler::isPerfectAlready() {
  return InnerSlots.empty() && LateSlots.empty() && After.empty() &&
         llvm::all_of(Before, [&](Op *O) { return mayRepeat(*O); });
}

std::optional<Obstacle> Peeler::sortCarriedValues() {
  LateSlots = llvm::to_vector(llvm::seq(Outer.numResults()));
  for (unsigned Slot = 0; Slot < Inner.numResults(); ++Slot)
    if (const std::optional<unsigned> Feeder = feederOf(Outer, Inner, Slot))
      llvm::erase(LateSlots, *Feeder);
    else
      InnerSlots.push_back(Slot);
  for (const unsigned Slot : LateSlots)
    if (llvm::any_of(carriedArguments(Outer)[Slot]->users(),
                     [&](const Op *User) { return !precedes(Inner, *User); }))
      return carriedObstacle(Outer, Slot);
  return std::nullopt;
}

std::optional<Obstacle> Peeler::findWhatCrosses() {
  llvm::SetVector<Value *> Needed;
  const auto Need = [&](llvm::ArrayRef<Value *> List) {
    Needed.insert(List.begin(), List.end());
  };
  Need(Inner.operand(0));
  Need(capturesOf(Inner));
  Need(backEdge(Outer).operands());
  for (Op *O : After)
    Need(inputsOf(*O));
  for (size_t Next = 0; Next < Needed.size(); ++Next) {
    Value *V = Needed[Next];
    Op *Source = V->definition();
    if (!llvm::is_contained(Before, Source))
      continue;
    if (mayRepeat(*Source)) {
      Repeated.insert(Source);
      Need(Source->operands());
    } else if (V->type().isPointer()) {
      return Obstacle{"each iteration of " + nameOf(F, Outer) +
                          " has an array or pointer of its own" +
                          (V->Name.empty() ? "" : ", " + quoted(V->Name, "")),
                      "declare it before the loop"};
    } else {
      Stored.insert(V);
    }
  }
  return std::nullopt;
}

std::optional<Obstacle> Peeler::check() {
  if (auto Why = sortCarriedValues(); Why || isPerfectAlready())
    return Why;
  if (auto Why = findWhatCrosses())
    return Why;
  if (!Stored.empty() || !InnerSlots.empty())
    for (const Op *Loop : Loops.take_front(Level + 1))
      if (Loops.front()->defines(Loop->operand(0)))
        return boundsVary(F, *Loop);

  const Polynomial Index = positionIn(Analysis, Outer);
  const AccessList Early = accessesIn(Analysis, Before),
                   Main = Analysis.accessesIn(Inner),
                   Late = accessesIn(Analysis, After);
  for (const auto &[Moved, Passed] :
       {std::pair{&Early, &Main}, {&Early, &Late}, {&Main, &Late}})
    if (auto Why = whyNotOvertake(Analysis, *Moved, *Passed, Outer,
                                  ahead(Index, Index)))
      return Why;
  return std::nullopt;
}

/// Where \p V is kept for the iteration \p Index of the outer loop.
Value *Peeler::placeFor(Code &C, const Value *V, Value *Index) {
  return partOf(C, Arrays[V], V->Name, C(V->type().bytes()),
                Loops.take_front(Level + 1), Index);
}

void Peeler::buildLoopBefore() {
  Code C(Builder(F, &Outer));
  Op *Own = C.loop(Code::Serial, C(Outer.operand(0)), [&](Int Index) {
    ValueMap Map;
    Map.set(indexOf(Outer), Index);
    for (const Op *O : Before)
      C.B.clone(*O, Map);
    for (Value *V : Stored)
      C.B.store(Map[V], placeFor(C, V, Index));
    for (const unsigned Slot : InnerSlots)
      C.B.store(Map[initialValues(Inner)[Slot]],
                placeFor(C, carriedArguments(Inner)[Slot], Index));
  });
  Own->Loc = {};
  Own->moveBefore(&Outer); // Behind the arrays that it came to need.

  C.B = Builder(F, &Outer.block().front());
  for (Value *V : Stored)
    V->replaceAllUsesWith(C.B.load(V->type(), placeFor(C, V, indexOf(Outer))));
}

/// The innermost loop updates the array, and the rest are left with nothing.
void Peeler::keepInArray(unsigned Slot) {
  const Value *Key = carriedArguments(Inner)[Slot];
  const Type Ty = Key->type();
  Code C(Builder(F, &Outer.block().front()));
  Value *Place = placeFor(C, Key, indexOf(Outer));
  Inner.result(Slot)->replaceAllUsesWith(
      Builder(F, Inner.next()).load(Ty, Place));
  After.insert(After.begin(), Inner.next());
  Inner.setOperand(Slot + 1, F.undef(Ty));
  for (const Op *Loop : Loops.drop_front(Level + 1).drop_back())
    Slot = backEdge(*Loop).operand(Slot)->index();

  const Op &Innermost = *Loops.back();
  carriedArguments(Innermost)[Slot]->replaceAllUsesWith(
      Builder(F, &Innermost.block().front()).load(Ty, Place));
  Op &Yield = backEdge(Innermost);
  Builder(F, &Yield).store(Yield.operand(Slot), Place);
}

void Peeler::buildLoopAfter() {
  Values Initial;
  for (const unsigned Slot : LateSlots)
    Initial.push_back(initialValues(Outer)[Slot]);
  Code C(Builder(F, Outer.next()));
  Op *Own = C.loop(Code::Serial, C(Outer.operand(0)), Initial,
                   [&](Int Index, llvm::ArrayRef<Value *> Carried) {
                     Rebuilder Copy(C, Outer);
                     Copy.Map.set(indexOf(Outer), Index);
                     for (auto [Slot, New] : llvm::zip(LateSlots, Carried)) {
                       New->Name = carriedArguments(Outer)[Slot]->Name;
                       Copy.Map.set(carriedArguments(Outer)[Slot], New);
                     }
                     for (Op *O : After)
                       Copy.copy(*O);
                     Values Next;
                     for (const unsigned Slot : LateSlots)
                       Next.push_back(Copy(backEdge(Outer).operand(Slot)));
                     return Next;
                   });
  Own->Loc = {};
  for (auto [Slot, Result] : llvm::zip(LateSlots, Own->results())) {
    Outer.result(Slot)->replaceAllUsesWith(Result);
    backEdge(Outer).setOperand(Slot, carriedArguments(Outer)[Slot]);
  }
}

void Peeler::run() {
  if (isPerfectAlready())
    return;
  buildLoopBefore();
  for (const unsigned Slot : InnerSlots)
    keepInArray(Slot);
  buildLoopAfter();
  for (Op *O : llvm::reverse(After))
    O->erase();
  for (Op *O : llvm::reverse(Before))
    if (!Repeated.contains(O))
      O->erase();
}

} // namespace

std::optional<Obstacle> makePerfect(Rewrite &Trial, const Band &Loops) {
  Function &F = Trial.F;
  for (const Op *Loop : Loops) {
    if (!Loop->is(OpKind::For))
      return unknownTripCount(nameOf(F, *Loop));
    if (Loop != Loops.front() && !Loop->parentOp()->isLoop())
      return Obstacle{nameOf(F, *Loop) + " runs only under a condition",
                      "move the test into its body"};
  }
  std::optional<Obstacle> Why;
  for (size_t Level = Loops.size() - 1; !Why && Level-- > 0;) {
    expandLocals(F, llvm::ArrayRef(Loops).take_front(Level + 1));
    Trial.step([&](Nest &Analysis) {
      Peeler Peel(Analysis, Loops, Level);
      Why = Peel.check();
      if (!Why)
        Peel.run();
      return !Why;
    });
    removeDeadCode(Scope{F, Trial.Gate->block(0)});
  }
  return Why;
}

bool isPerfect(const Band &Loops) {
  for (const auto [Outer, Inner] : llvm::zip(Loops, llvm::drop_begin(Loops))) {
    if (perfectlyNested(*Outer) != Inner ||
        Outer->numResults() != Inner->numResults())
      return false;
    for (unsigned Slot = 0; Slot < Inner->numResults(); ++Slot)
      if (!feederOf(*Outer, *Inner, Slot))
        return false;
  }
  return Loops.back()->is(OpKind::For);
}

} // namespace cuke::passes
