#include "passes/raise/Selection.h"

namespace cuke::passes {

/// For each of \p Group, which are results or arguments of one operation, the
/// matching one of \p From.
static Values pick(const Values &Group, llvm::ArrayRef<Value *> From) {
  Values Picked;
  for (const Value *V : Group)
    Picked.push_back(From[V->index()]);
  return Picked;
}

static Values pick(llvm::ArrayRef<unsigned> Slots,
                   llvm::ArrayRef<Value *> From) {
  Values Picked;
  for (const unsigned Slot : Slots)
    Picked.push_back(From[Slot]);
  return Picked;
}

Selection::Selection(Function &F, Op &Loop, llvm::ArrayRef<unsigned> Slots,
                     bool HasKey)
    : F(F), Loop(Loop), Slots(Slots), HasKey(HasKey), Reach(Loop, Slots) {}

bool Selection::isNew(const Values &Group) const {
  return llvm::none_of(Group, [&](const Value *V) { return Reach.reaches(V); });
}

std::optional<Selection::Fork> Selection::forkOf(const Values &Group) const {
  Op *First = Group.front()->definition();
  if (!First || !(First->is(OpKind::If) || First->is(OpKind::Select)))
    return std::nullopt;
  Fork Result{First->operand(0), First->is(OpKind::If) ? First : nullptr};
  for (const Value *V : Group) {
    const Op *Source = V->definition();
    if (!Source || Source->operands().empty() ||
        Source->operand(0) != Result.Condition ||
        (Result.If && Source != Result.If))
      return std::nullopt;
    for (const unsigned Arm : {0, 1}) {
      if (Result.If)
        Result.Arms[Arm].push_back(
            Source->block(Arm).yield().operand(V->index()));
      else if (Source->is(OpKind::Select))
        Result.Arms[Arm].push_back(Source->operand(Arm + 1));
      else if (Source->is(OpKind::Or)) // `found = true`, folded.
        Result.Arms[Arm].push_back(Arm ? Source->operand(1) : F.boolean(true));
      else
        return std::nullopt;
    }
  }
  return Result;
}

Value *Selection::join(const Fork &Split, const Values &Group, Value *Then,
                       Value *Else) {
  if (!Then || !Else)
    return nullptr;
  Explained.insert(Group.begin(), Group.end());
  if (!Building)
    return Then;
  if (!Split.If)
    return Builder(F, Group.front()->definition())
        .select(Split.Condition, Then, Else);
  Split.If->block(0).yield().addOperand(Then);
  Split.If->block(1).yield().addOperand(Else);
  return Split.If->addResult(Scalar::Bool);
}

Value *Selection::flagOfReplacement(const Values &Group, const Value *Key,
                                    const Values &Old) {
  if (Group == Old)
    return flagOf(Old);
  if (Group.front() == Key && isNew(Group))
    return F.boolean(true);
  const std::optional<Fork> Split = forkOf(Group);
  if (!Split || Reach.reaches(Split->Condition))
    return nullptr;
  Value *Then = flagOfReplacement(Split->Arms[0], Key, Old);
  return join(*Split, Group, Then, flagOfReplacement(Split->Arms[1], Key, Old));
}

Value *Selection::flagOfComparison(const Fork &Split, const Values &Group) {
  Values Tests = conjunctsOf(Split.Condition);
  const bool Alone = Tests.size() == 1;
  llvm::erase_if(Tests, [&](const Value *V) { return !Reach.reaches(V); });
  if (!HasKey || Tests.size() != 1)
    return nullptr;
  const Op *Negation = definedBy(Tests.front(), OpKind::Not);
  const Op *Test =
      (Negation ? Negation->operand(0) : Tests.front())->definition();
  if (!Test || !(Test->is(OpKind::Lt) || Test->is(OpKind::Le)))
    return nullptr;

  const bool KeyIsLeft = Reach.reaches(Test->operand(0));
  const Value *OldKey = Test->operand(KeyIsLeft ? 0 : 1);
  const Value *NewKey = Test->operand(KeyIsLeft ? 1 : 0);
  const unsigned Kept = Split.Arms[1].front() == OldKey ? 1 : 0;
  // Replacing where a test fails is replacing where its opposite holds, but not
  // if NaN can fail both.
  const bool Opposite = (Kept == 0) != (Negation != nullptr);
  if (Split.Arms[Kept].front() != OldKey || (Kept == 0 && !Alone) ||
      (Opposite && OldKey->type().isFloat()))
    return nullptr;
  const bool Ties = Test->is(OpKind::Le) != Opposite;
  const Combiner::Kind Kind =
      KeyIsLeft != Opposite
          ? (Ties ? Combiner::GreaterEqual : Combiner::Greater)
          : (Ties ? Combiner::LessEqual : Combiner::Less);
  if (Order.value_or(Kind) != Kind)
    return nullptr;
  Order = Kind;

  Explained.insert(Test->result());
  Explained.insert(Tests.front());
  for (Values Joins{Split.Condition}; !Joins.empty();)
    if (const Op *And = definedBy(Joins.pop_back_val(), OpKind::And)) {
      Explained.insert(And->result());
      llvm::append_range(Joins, And->operands());
    }
  Value *Arms[2];
  Arms[Kept] = flagOf(Split.Arms[Kept]);
  Arms[1 - Kept] =
      flagOfReplacement(Split.Arms[1 - Kept], NewKey, Split.Arms[Kept]);
  return join(Split, Group, Arms[0], Arms[1]);
}

Value *Selection::flagOfInnerLoop(const Values &Group) {
  Op &Inner = *Group.front()->definition();
  if (llvm::any_of(Group, [&](Value *V) { return V->definition() != &Inner; }))
    return nullptr;
  Value *Before = flagOf(pick(Group, initialValues(Inner)));
  if (!Before)
    return nullptr;
  const Values Arguments = pick(Group, carriedArguments(Inner));
  const unsigned Slot = Inner.numResults();
  Flags[Arguments] = Building ? addCarried(Inner, Before) : Before;
  Explained.insert(Arguments.begin(), Arguments.end());
  Explained.insert(Group.begin(), Group.end());
  Value *Next = flagOf(pick(Group, backEdge(Inner).operands()));
  if (!Next || !Building)
    return Next;
  backEdge(Inner).setOperand(Slot, Next);
  return Inner.result(Slot);
}

/// Whether \p Group, the values as they stand at some point of an iteration,
/// were replaced by then. Null if they are not the values at all.
Value *Selection::flagOf(const Values &Group) {
  if (const auto Found = Flags.find(Group); Found != Flags.end())
    return Found->second;
  Value *Flag = nullptr;
  const Op *Source = Group.front()->definition();
  if (isNew(Group)) {
    Flag = HasKey ? nullptr : F.boolean(true);
  } else if (Source && Source->isCounted()) {
    Flag = flagOfInnerLoop(Group);
  } else if (const std::optional<Fork> Split = forkOf(Group)) {
    if (Reach.reaches(Split->Condition)) {
      Flag = flagOfComparison(*Split, Group);
    } else {
      Value *Then = flagOf(Split->Arms[0]);
      Flag = join(*Split, Group, Then, flagOf(Split->Arms[1]));
    }
  }
  return Flags[Group] = Flag;
}

bool Selection::match() {
  const Values Arguments = pick(Slots, carriedArguments(Loop));
  Flags[Arguments] = F.boolean(false);
  Explained.insert(Arguments.begin(), Arguments.end());
  return !Reach.Observed && flagOf(pick(Slots, backEdge(Loop).operands())) &&
         HasKey == Order.has_value() &&
         llvm::all_of(Reach.Affected,
                      [&](const Value *V) { return Explained.contains(V); }) &&
         llvm::all_of(Reach.NextValues, [&](unsigned Slot) {
           return llvm::is_contained(Slots, Slot);
         });
}

void Selection::apply(llvm::SmallVectorImpl<Combiner> &Combiners) {
  const unsigned Group = Loop.numResults();
  Building = true;
  Flags = {{pick(Slots, carriedArguments(Loop)),
            addCarried(Loop, F.boolean(false))}};
  backEdge(Loop).setOperand(Group,
                            flagOf(pick(Slots, backEdge(Loop).operands())));
  Combiners.push_back({Combiner::Taken, Group});
  for (const unsigned Slot : Slots)
    Combiners[Slot] = {Combiner::Payload, Group};
  if (Order)
    Combiners[Slots.front()].How = *Order;
}

} // namespace cuke::passes
