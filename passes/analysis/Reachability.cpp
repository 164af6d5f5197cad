#include "passes/analysis/Reachability.h"

namespace cuke::passes {

static bool mayFail(const Op &O) {
  return O.is(OpKind::Fail) || O.is(OpKind::Abandon) ||
         llvm::any_of(O.blocks(), [](const Block &Inner) {
           return llvm::any_of(Inner, mayFail);
         });
}

std::optional<EntryCondition> EntryCondition::of(const Op &Inner,
                                                 const Op &Loop) {
  EntryCondition Result;
  if (isAccessOrUpdate(Inner) && maskOf(Inner))
    Result.Tests.emplace_back(maskOf(Inner), true);
  for (const Op *At = &Inner; At != &Loop; At = At->parentOp()) {
    for (const Op *Before = At->previous(); Before; Before = Before->previous())
      if (mayFail(*Before))
        return std::nullopt;
    const Op &Outer = *At->parentOp();
    const bool InFirstBlock = At->parent() == &Outer.block(0);
    if (Outer.is(OpKind::If))
      Result.Tests.emplace_back(Outer.operand(0), InFirstBlock);
    else if (Outer.isCounted())
      Result.Counts.push_back(Outer.operand(0));
    else if (!InFirstBlock)
      return std::nullopt;
  }
  if (llvm::any_of(Result.inputs(), [&](Value *V) { return Loop.defines(V); }))
    return std::nullopt;
  return Result;
}

Values EntryCondition::inputs() const {
  Values Inputs = Counts;
  llvm::append_range(Inputs, llvm::make_first_range(Tests));
  return Inputs;
}

bool EntryCondition::followsFrom(const EntryCondition &Other) const {
  const auto Among = [](const auto &Part, const auto &Whole) {
    return llvm::all_of(Part, [&](const auto &Each) {
      return llvm::is_contained(Whole, Each);
    });
  };
  return Among(Tests, Other.Tests) && Among(Counts, Other.Counts);
}

Value *EntryCondition::build(Builder &B) const {
  Value *All = nullptr;
  const auto Add = [&](Value *Part) { All = All ? B.both(All, Part) : Part; };
  for (Value *Count : Counts)
    Add(B.lt(B.i64(0), Count));
  for (const auto &[Test, Truth] : Tests)
    Add(Truth ? Test : B.negation(Test));
  return All;
}

} // namespace cuke::passes
