#include "passes/raise/Reductions.h"

#include "passes/raise/Explain.h"
#include "passes/raise/Selection.h"
#include "llvm/ADT/StringExtras.h"

namespace cuke::passes {
namespace {

/// Matches a carried value that one associative operator updates.
class RunningValue {
public:
  RunningValue(const Op &Loop, unsigned Slot)
      : Loop(Loop), Slot(Slot), Argument(carriedArguments(Loop)[Slot]),
        Reach(Loop, Slot) {}

  std::optional<Combiner::Kind> match();

private:
  bool isRunningValue(const Value *V);
  bool isUpdate(const Op &O);
  bool updates(Combiner::Kind With, llvm::ArrayRef<Value *> Candidates);

  const Op &Loop;
  unsigned Slot;
  const Value *Argument;
  Influence Reach;
  llvm::DenseSet<const Value *> Chain;
  std::optional<Combiner::Kind> Kind;
  bool Converts = false;
};

bool RunningValue::updates(Combiner::Kind With,
                           llvm::ArrayRef<Value *> Candidates) {
  const auto Running = [&](const Value *V) { return Reach.reaches(V); };
  if (Kind.value_or(With) != With || llvm::count_if(Candidates, Running) != 1)
    return false;
  Kind = With;
  return isRunningValue(*llvm::find_if(Candidates, Running));
}

bool RunningValue::isUpdate(const Op &O) {
  const auto Operands = O.operands();
  const auto AreApart = [&](llvm::ArrayRef<Value *> Others) {
    return llvm::none_of(Others, [&](Value *V) { return Reach.reaches(V); });
  };
  switch (O.Kind) {
  case OpKind::Add:
    return updates(Combiner::Add, Operands);
  case OpKind::Sub:
    return AreApart(Operands[1]) && updates(Combiner::Add, Operands[0]);
  case OpKind::Mul:
    return updates(Combiner::Mul, Operands);
  case OpKind::And:
    return updates(Combiner::And, Operands);
  case OpKind::Or:
    return updates(Combiner::Or, Operands);
  case OpKind::Xor:
    return updates(Combiner::Xor, Operands);
  case OpKind::Min:
    return updates(Combiner::Min, Operands);
  case OpKind::Max:
    return updates(Combiner::Max, Operands);
  case OpKind::Math:
    if (O.Attrs.Callee == MathFn::Fma)
      return AreApart(Operands.drop_back()) &&
             updates(Combiner::Add, Operands[2]);
    return (O.Attrs.Callee == MathFn::Fmin &&
            updates(Combiner::Min, Operands)) ||
           (O.Attrs.Callee == MathFn::Fmax && updates(Combiner::Max, Operands));
  case OpKind::Select:
    return AreApart(Operands[0]) && isRunningValue(Operands[1]) &&
           isRunningValue(Operands[2]);
  case OpKind::Cast: {
    // The update may be computed in a wider type of the same kind.
    const Type Own = Argument->type(), From = Operands[0]->type();
    Converts = true;
    return From.isFloat() == Own.isFloat() && From.bits() >= Own.bits() &&
           (Own.isFloat() || (Own.isInteger() && From.isInteger())) &&
           isRunningValue(Operands[0]);
  }
  default:
    return false;
  }
}

/// Whether \p V is the carried value after any number of updates.
bool RunningValue::isRunningValue(const Value *V) {
  if (V == Argument || V->isUndef() || Chain.contains(V))
    return true;
  if (!Reach.reaches(V))
    return false;
  Chain.insert(V);
  const Op *Source = V->definition();
  if (!Source) {
    const Op &Inner = *V->argumentOf()->parent();
    const unsigned InnerSlot = V->index() - Inner.isCounted();
    if (Inner.isCounted())
      Chain.insert(Inner.result(InnerSlot));
    return isRunningValue(initialValues(Inner)[InnerSlot]) &&
           isRunningValue(backEdge(Inner).operand(InnerSlot));
  }
  if (Source->isCounted())
    return isRunningValue(carriedArguments(*Source)[V->index()]);
  if (Source->is(OpKind::While))
    return isRunningValue(Source->block().yield().operand(V->index() + 1));
  if (Source->is(OpKind::If))
    return !Reach.reaches(Source->operand(0)) &&
           llvm::all_of(Source->blocks(), [&](const Block &Arm) {
             return isRunningValue(Arm.yield().operand(V->index()));
           });
  return isUpdate(*Source);
}

std::optional<Combiner::Kind> RunningValue::match() {
  Chain.insert(Argument);
  if (Reach.Observed || !isRunningValue(backEdge(Loop).operand(Slot)) ||
      Reach.NextValues != llvm::ArrayRef(Slot) ||
      Chain.size() != Reach.Affected.size() ||
      (Converts && (Kind == Combiner::Min || Kind == Combiner::Max)))
    return std::nullopt;
  return Kind;
}

/// The operation that computes \p V, even within the loop or branch that gives
/// it.
const Op *originOf(const Value *V) {
  const Op *Source = V->definition();
  if (!Source || (!Source->isCounted() && !Source->is(OpKind::If)))
    return Source;
  for (const Block &Body : Source->blocks())
    if (const Op *Inner = originOf(Body.yield().operand(V->index()));
        Inner && Source->contains(Inner))
      return Inner;
  return Source;
}

/// The first operation to use \p V, even within a loop that it is handed to.
const Op *firstUserOf(const Value *V) {
  const Op *First = nullptr;
  for (const Op *User : V->users())
    if (!First || precedes(*User, *First))
      First = User;
  if (First && First->isCounted())
    for (auto [Initial, Argument] :
         llvm::zip(initialValues(*First), carriedArguments(*First)))
      if (Initial == V)
        return firstUserOf(Argument);
  return First;
}

} // namespace

std::vector<Obstacle::End> endsOfCarried(const Op &Loop, unsigned Slot) {
  const Value *Argument = carriedArguments(Loop)[Slot];
  const std::string Name = quoted(Argument->Name, "a variable");
  const Op *Writer = originOf(backEdge(Loop).operand(Slot)),
           *Reader = firstUserOf(Argument);
  return {{(Writer ? Writer : &Loop)->Loc, Name + " is set"},
          {(Reader ? Reader : &Loop)->Loc, Name + " is used"}};
}

Obstacle carriedObstacle(const Op &Loop, unsigned Slot) {
  const Value *Next = backEdge(Loop).operand(Slot);
  if (Next->type().isPointer() && Next->argumentOf() == &Loop.block()) {
    Obstacle Why = buffersChangePlaces();
    Why.Ends = endsOfCarried(Loop, Slot);
    return Why;
  }
  const std::string Name =
      quoted(carriedArguments(Loop)[Slot]->Name, "a variable");
  return {"each iteration uses the value that the one before left in " + Name,
          "compute " + Name +
              " from the loop's counter, or use it only to gather a sum, "
              "product, minimum or maximum",
          endsOfCarried(Loop, Slot)};
}

std::optional<Obstacle> findCombiners(Function &F, Op &Loop) {
  llvm::SmallVector<Combiner, 0> Combiners(Loop.numResults());
  llvm::SmallVector<unsigned> Left;
  for (unsigned Slot = 0; Slot < Loop.numResults(); ++Slot) {
    const std::optional<Combiner::Kind> Kind = RunningValue(Loop, Slot).match();
    const Value *Argument = carriedArguments(Loop)[Slot];
    if (!Kind)
      Left.push_back(Slot);
    else if (F.Strict && Argument->type().isFloat() && *Kind <= Combiner::Mul)
      return Obstacle{"the kernel is strict, and another order would round " +
                          quoted(Argument->Name, "the result") + " differently",
                      "remove [[cuke::strict]] to allow that",
                      endsOfCarried(Loop, Slot)};
    else
      Combiners[Slot].How = *Kind;
  }

  std::vector<std::unique_ptr<Selection>> Selections;
  const auto Try = [&](llvm::ArrayRef<unsigned> Group, bool HasKey) {
    const auto InGroup = [&](unsigned S) {
      return llvm::is_contained(Group, S);
    };
    auto Candidate = std::make_unique<Selection>(F, Loop, Group, HasKey);
    if (llvm::count_if(Left, InGroup) != std::ssize(Group) ||
        !Candidate->match())
      return;
    Selections.push_back(std::move(Candidate));
    llvm::erase_if(Left, InGroup);
  };
  for (const unsigned Key : llvm::SmallVector<unsigned>(Left)) {
    llvm::SmallVector<unsigned> Group{Key};
    for (const unsigned Slot : Influence(Loop, Key).NextValues)
      if (!llvm::is_contained(Group, Slot))
        Group.push_back(Slot);
    Try(Group, /*HasKey=*/true);
  }
  for (const unsigned Slot : llvm::SmallVector<unsigned>(Left))
    Try(Slot, /*HasKey=*/false);
  if (!Left.empty())
    return carriedObstacle(Loop, Left.front());

  for (const auto &Found : Selections)
    Found->apply(Combiners);
  Loop.Attrs.Combiners = Combiners;
  return std::nullopt;
}

void splitOffNaNs(Function &F, Op &Loop) {
  llvm::SmallVector<std::pair<Op *, Value *>> Tests;
  for (auto [Argument, Next] :
       llvm::zip(carriedArguments(Loop), backEdge(Loop).operands())) {
    const Op *Select = definedBy(Next, OpKind::Select);
    Op *Test = Select ? Select->operand(0)->definition() : nullptr;
    if (Test && (Test->is(OpKind::Lt) || Test->is(OpKind::Le)) &&
        Argument->type().isFloat() && Select->operand(1) == Argument &&
        !Select->operand(2)->argumentOf() &&
        llvm::is_contained(Test->operands(), Argument) &&
        llvm::is_contained(Test->operands(), Select->operand(2)) &&
        llvm::all_of(Test->result()->users(), [&](const Op *User) {
          return User->is(OpKind::Select) && !User->result()->type().isBool();
        }))
      Tests.emplace_back(Test, Argument);
  }
  if (Tests.empty() || hasSideEffects(Loop))
    return;

  Builder After(F, Loop.next());
  const Values Results = Loop.results();
  Op *Redo = After.ifElse(F.undef(Scalar::Bool), [&](Builder &B) {
    ValueMap Map;
    Op *Original = B.clone(Loop, Map);
    Original->Attrs.Independent = false;
    return Original->results();
  });
  for (Value *Result : Results) {
    Result->replaceAllUsesWith(Redo->result(Result->index()));
    Redo->block(1).yield().addOperand(Result);
  }

  Builder Before(F, &Loop);
  Value *MetNaN = addCarried(Loop, F.boolean(false));
  Value *StartsNaN = F.boolean(false);
  for (auto [Test, Key] : Tests) {
    Value *Left = Test->operand(0), *Right = Test->operand(1);
    Value *Start = Loop.operand(Key->index());
    Value *Element = Key == Left ? Right : Left;
    StartsNaN =
        Before.either(StartsNaN, Before.binary(OpKind::Ne, Start, Start));
    Builder B(F, &backEdge(Loop));
    MetNaN = B.either(MetNaN, B.binary(OpKind::Ne, Element, Element));
    Test->Kind = Test->is(OpKind::Lt) ? OpKind::Le : OpKind::Lt;
    Test->setOperand(0, Right);
    Test->setOperand(1, Left);
    for (Op *Select : llvm::SmallVector<Op *>(Test->result()->users())) {
      Value *Kept = Select->operand(1);
      Select->setOperand(1, Select->operand(2));
      Select->setOperand(2, Kept);
    }
  }
  Loop.setOperand(Results.size() + 1, StartsNaN);
  backEdge(Loop).setOperand(Results.size(), MetNaN);
  Redo->setOperand(0, Loop.result(Results.size()));
}

std::string describeCombiners(const Op &Loop) {
  // In the order of Combiner::Kind.
  static constexpr llvm::StringLiteral Names[] = {
      "sum",         "product", "bitwise and", "bitwise or",
      "bitwise xor", "minimum", "maximum",     "",
      "selection",   "minimum", "minimum",     "maximum",
      "maximum"};
  llvm::SmallVector<std::string> Parts;
  for (auto [Merge, Argument] :
       llvm::zip(Loop.Attrs.Combiners, carriedArguments(Loop))) {
    if (Merge.How == Combiner::Taken ||
        (Argument->Name.empty() && Argument->type().isBool()))
      continue;
    const std::string Part =
        "a " + Names[Merge.How].str() +
        (Argument->Name.empty() ? "" : " into " + quoted(Argument->Name, ""));
    if (!llvm::is_contained(Parts, Part))
      Parts.push_back(Part);
  }
  return Parts.empty() ? "a map" : llvm::join(Parts, ", ");
}

} // namespace cuke::passes
