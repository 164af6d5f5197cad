#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

/// How many operations deep a key or a test may be.
constexpr unsigned MaxKeyDepth = 12;

/// Rewrites one carried value, `next = select(test, new, carried)`, of a loop
/// that writes nothing.
class Search {
public:
  Search(Function &F, Op &Loop, unsigned Slot, Op &Select)
      : F(F), Loop(Loop), Slot(Slot), Select(Select),
        Carried(carriedArguments(Loop)[Slot]) {}

  bool carryKey();
  bool finishAfterwards();

private:
  bool isComputedFrom(const Value *V, llvm::ArrayRef<Value *> Sources,
                      unsigned Depth = MaxKeyDepth) const;
  bool isSameOfNew(Value *OfCarried, Value *OfNew,
                   unsigned Depth = MaxKeyDepth);
  bool isSameAddress(Value *OfCarried, Value *OfNew);
  Value *rebuild(Builder &B, Value *V, Value *Instead, Value *Mask);
  bool carryPosition(
      Value *Pointer,
      llvm::function_ref<Value *(Builder &, Value *, Value *)> Finish);
  /// A new carried value that the test replaces by \p New.
  Value *carryAlong(Value *Initial, Value *New);

  Function &F;
  Op &Loop;
  unsigned Slot;
  Op &Select;
  Value *Carried;
};

bool Search::isComputedFrom(const Value *V, llvm::ArrayRef<Value *> Sources,
                            unsigned Depth) const {
  const Op *Source = V->definition();
  return llvm::is_contained(Sources, V) ||
         (Depth && Source && Loop.contains(Source) &&
          llvm::any_of(Source->operands(), [&](const Value *From) {
            return isComputedFrom(From, Sources, Depth - 1);
          }));
}

/// Whether \p OfCarried, which uses nothing else that varies, would be \p OfNew
/// if the carried value were the new one.
bool Search::isSameOfNew(Value *OfCarried, Value *OfNew, unsigned Depth) {
  if (OfCarried == Carried)
    return OfNew == Select.operand(1);
  if (!Loop.defines(OfCarried))
    return OfNew == OfCarried;
  const Op *Old = OfCarried->definition(), *New = OfNew->definition();
  if (!Depth || !Old || Old->numBlocks() || isIntegerDivision(*Old) ||
      Old->operands().empty() || OfCarried->type() != OfNew->type())
    return false;
  if (Old->is(OpKind::Load))
    return New && New->is(OpKind::Load) && !maskOf(*Old) && !maskOf(*New) &&
           isSameAddress(addressOf(*Old), addressOf(*New));
  return New && Old->Kind == New->Kind && Old->Attrs == New->Attrs &&
         Old->operands().size() == New->operands().size() &&
         llvm::all_of(llvm::zip(Old->operands(), New->operands()),
                      [&](auto Pair) {
                        return isSameOfNew(std::get<0>(Pair), std::get<1>(Pair),
                                           Depth - 1);
                      });
}

/// The new index has been simplified, so offsets are compared as polynomials.
bool Search::isSameAddress(Value *OfCarried, Value *OfNew) {
  Atoms Table;
  IndexForms Forms(Table);
  Value *New = Select.operand(1), *Base = baseOf(OfCarried);
  Polynomial Offset = Forms.offsetOf(OfCarried), OfIndex;
  if (Base == Carried) {
    Base = baseOf(New);
    OfIndex = Forms.offsetOf(New);
  } else if (Carried->type().isInteger()) {
    const auto [Factor, Rest] = Offset.divide(Table.leaf(Carried));
    if (Table.varies(Factor, Loop))
      return false;
    Offset = Rest;
    OfIndex = Factor * Forms.exact(New);
  }
  return Base == baseOf(OfNew) && !Loop.defines(Base) &&
         !Table.varies(Offset, Loop) && (Offset + OfIndex).isValid() &&
         Offset + OfIndex == Forms.offsetOf(OfNew);
}

Value *Search::rebuild(Builder &B, Value *V, Value *Instead, Value *Mask) {
  if (!Loop.defines(V) || V == Carried)
    return V == Carried ? Instead : V;
  // An index that cancels out of an address.
  if (!V->definition())
    return B.constant(V->type(), 0);
  ValueMap Map;
  for (Value *Operand : V->definition()->operands())
    Map.set(Operand, rebuild(B, Operand, Instead, Mask));
  Op *Copy = B.clone(*V->definition(), Map);
  if (Copy->is(OpKind::Load))
    addMask(B, *Copy, Mask);
  return Copy->result();
}

Value *Search::carryAlong(Value *Initial, Value *New) {
  Value *Argument = addCarried(Loop, Initial);
  backEdge(Loop).setOperand(
      Loop.numResults() - 1,
      Builder(F, &backEdge(Loop)).select(Select.operand(0), New, Argument));
  return Argument;
}

bool Search::carryKey() {
  Op *Test = Select.operand(0)->definition();
  if (!Test || !(Test->is(OpKind::Lt) || Test->is(OpKind::Le)) ||
      Test->parent() != &Loop.block())
    return false;
  for (const unsigned Side : {0, 1}) {
    Value *Key = Test->operand(Side), *NewKey = Test->operand(1 - Side);
    if (Key == Carried || !Loop.defines(Key) ||
        isComputedFrom(NewKey, carriedArguments(Loop)) ||
        !isSameOfNew(Key, NewKey))
      continue;
    Builder B(F, &Loop);
    Value *Initial = rebuild(B, Key, initialValues(Loop)[Slot],
                             B.lt(B.i64(0), Loop.operand(0)));
    Test->setOperand(Side, carryAlong(Initial, NewKey));
    return true;
  }
  return false;
}

/// Carries, in the place of the carried value, where \p Pointer was when the
/// test last held. \p Finish gives the loop's result from that, if it ever
/// held.
bool Search::carryPosition(
    Value *Pointer,
    llvm::function_ref<Value *(Builder &, Value *, Value *)> Finish) {
  const auto [Stem, Bytes] = splitFixedOffset(Pointer);
  Value *Base = baseOf(Stem);
  if (Loop.defines(Base) || Carried->users().size() != 1 ||
      Select.result()->users().size() != 1)
    return false;

  Builder Inside(F, &Select);
  Value *Distance = Inside.i64(0);
  for (const Value *At = Stem; At != Base; At = At->definition()->operand(0))
    if (const Op *Step = definedBy(At, OpKind::Offset))
      Distance = Inside.add(Distance, Step->operand(1));
  // No real distance is this, and a flag would be one more value to carry.
  Value *Never = Inside.i64(INT64_MIN);
  carryAlong(Never, Distance);

  Builder After(F, Loop.next());
  Value *Last = Loop.result(Loop.numResults() - 1);
  Value *Found = After.binary(OpKind::Ne, Last, Never);
  Value *Stop = After.offset(Base, After.select(Found, Last, After.i64(0)));
  Value *Result = Finish(After, After.offset(Stop, After.i64(Bytes)), Found);
  Loop.result(Slot)->replaceAllUsesWith(
      After.select(Found, Result, initialValues(Loop)[Slot]));
  backEdge(Loop).setOperand(Slot, Carried);
  return true;
}

bool Search::finishAfterwards() {
  Value *Test = Select.operand(0), *New = Select.operand(1);
  // There are no vectors of pointers.
  if (Carried->type().isPointer() && !definedBy(New, OpKind::Load))
    return carryPosition(New, [](Builder &, Value *At, Value *) { return At; });
  const Op *Load = definedBy(New, OpKind::Load);
  return Load && maskOf(*Load) == Test && New->users().size() == 1 &&
         isComputedFrom(Test, carriedArguments(Loop)) &&
         carryPosition(addressOf(*Load),
                       [&](Builder &B, Value *At, Value *Found) {
                         Value *Loaded = B.load(New->type(), At, Found);
                         Loaded->definition()->Attrs = Load->Attrs;
                         return Loaded;
                       });
}

} // namespace

bool carrySearches(const Scope &Within) {
  const auto Loops = collect(Within.Body, [](const Op &O) {
    return O.is(OpKind::For) && O.numResults() && !hasSideEffects(O);
  });
  bool Changed = false;
  for (Op *Loop : Loops)
    for (unsigned Slot = 0, Count = Loop->numResults(); Slot < Count; ++Slot) {
      Op *Select = definedBy(backEdge(*Loop).operand(Slot), OpKind::Select);
      if (!Select || Select->result()->type().isVector() ||
          Select->operand(2) != carriedArguments(*Loop)[Slot])
        continue;
      Search Rewrite(Within.F, *Loop, Slot, *Select);
      Changed |= Rewrite.carryKey() || Rewrite.finishAfterwards();
    }
  return Changed;
}

} // namespace cuke::passes
