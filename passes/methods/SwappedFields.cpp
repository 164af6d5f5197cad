#include "passes/methods/SwappedFields.h"

#include "passes/methods/Swaps.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {

Value *SwappedFields::Field::address(Builder &B) const {
  return B.offset(At.Stem, B.i64(At.Bytes));
}

Value *SwappedFields::Field::load(Builder &B) const {
  Value *Held = B.load(Ty, address(B));
  Held->definition()->Attrs = Attrs;
  return Held;
}

std::optional<size_t> SwappedFields::fieldOf(const Op &Access) const {
  const FixedOffset At = splitFixedOffset(addressOf(Access));
  for (const auto [Number, Each] : llvm::enumerate(Fields))
    if (Each.At == At && Each.Ty == accessedType(Access))
      return Number;
  return std::nullopt;
}

bool SwappedFields::find(const Function &F, Op &Loop) {
  // What lies just ahead of the loop may yet be simplified away.
  const auto IsFixed = [&](const Op *Access) {
    return Access && Access->parentOp() == &Loop && !maskOf(*Access) &&
           isDereferenceable(F, *Access) &&
           !Loop.parentOp()->defines(splitFixedOffset(addressOf(*Access)).Stem);
  };
  const auto IsMove = [&](const Op &O) {
    return O.is(OpKind::Store) && IsFixed(&O) &&
           IsFixed(definedBy(O.operand(0), OpKind::Load));
  };
  const llvm::SmallVector<Op *> Moves = collect(Loop, IsMove);
  for (const Op *Move : Moves)
    if (!fieldOf(*Move))
      Fields.push_back({splitFixedOffset(addressOf(*Move)), accessedType(*Move),
                        Move->Attrs, Fields.size()});

  llvm::DenseMap<const Value *, size_t> Origins;
  for (const Op *Access : collect(Loop, isAccessOrUpdate)) {
    const std::optional<size_t> Number = fieldOf(*Access);
    if (!Number) {
      // A guard would always fail on an array that has fields among its own.
      if (llvm::any_of(Moves, [&](const Op *Move) {
            return baseOf(addressOf(*Move)) == baseOf(addressOf(*Access)) &&
                   mayAlias(F, *Move, *Access);
          }))
        return false;
      continue;
    }
    if (Access->is(OpKind::Load))
      Origins[Access->result()] = Fields[*Number].Source;
    else if (IsMove(*Access) && Origins.contains(Access->operand(0)))
      Fields[*Number].Source = Origins.lookup(Access->operand(0));
    else
      return false;
  }
  return true;
}

void SwappedFields::carry(Function &F, Op &Loop) {
  if (!find(F, Loop) || Fields.empty())
    return Fields.clear();
  Steps = Loop.operand(0);
  const unsigned FirstSlot = Loop.numResults();
  Builder Ahead(F, &Loop);
  Values Held;
  for (const Field &Each : Fields)
    Held.push_back(addCarried(Loop, Each.load(Ahead)));
  for (Op *Access : collect(Loop, isAccess)) {
    const std::optional<size_t> Number = fieldOf(*Access);
    if (!Number)
      continue;
    if (Access->is(OpKind::Load)) {
      Access->replaceWith(Held[*Number]);
    } else {
      Held[*Number] = Access->operand(0);
      Access->erase();
    }
  }
  for (const auto [Number, Last] : llvm::enumerate(Held))
    backEdge(Loop).setOperand(FirstSlot + Number, Last);
  Period = periodOfSwaps(Loop).value_or(1);
  // A loop that read its bound from a field can now be counted.
  simplify(Scope{F, Loop.block()});
}

bool SwappedFields::keepApart(Nest &Analysis) const {
  Op &Trial = *Analysis.Scope.parentOp();
  const llvm::SmallVector<Op *> Others = collect(Trial, isAccessOrUpdate);
  Builder B(Analysis.F, &Analysis.Scope);
  return llvm::all_of(Fields, [&](const Field &Each) {
    const Access Own = Analysis.describe(*Each.load(B)->definition());
    return llvm::all_of(Others, [&](Op *Other) {
      return fieldOf(*Other) == fieldOf(*Own.Source) ||
             Analysis.keepWhollyApart(Analysis.describe(*Other), Own);
    });
  });
}

void SwappedFields::writeBack(Code &C) const {
  for (int64_t Turn = 1; Turn < Period; ++Turn)
    C.when(Turn <= most(C(Steps), 0) % Period, [&] {
      Values Held;
      for (const Field &Each : Fields)
        Held.push_back(Each.load(C.B));
      for (const Field &Each : Fields)
        C.B.store(Held[Each.Source], Each.address(C.B))->Attrs = Each.Attrs;
    });
}

} // namespace cuke::passes
