#ifndef CUKE_PASSES_RAISE_SELECTION_H
#define CUKE_PASSES_RAISE_SELECTION_H

#include "passes/raise/Influence.h"

namespace cuke::passes {

/// Carried values that an iteration replaces together or not at all: the best
/// element so far and its position, or the last element that passed a test.
class Selection {
public:
  /// If \p HasKey, the first of \p Slots is compared to decide.
  Selection(Function &F, Op &Loop, llvm::ArrayRef<unsigned> Slots, bool HasKey);

  /// Whether the values do form a selection.
  bool match();
  /// After a match: makes the loop carry whether it replaced them, and sets the
  /// combiners of the values and of that flag.
  void apply(llvm::SmallVectorImpl<Combiner> &Combiners);

private:
  /// Values that differ by a condition.
  struct Fork {
    Value *Condition;
    Op *If;
    Values Arms[2];
  };
  std::optional<Fork> forkOf(const Values &Group) const;
  Value *join(const Fork &Split, const Values &Group, Value *Then, Value *Else);
  Value *flagOf(const Values &Group);
  Value *flagOfInnerLoop(const Values &Group);
  Value *flagOfComparison(const Fork &Split, const Values &Group);
  Value *flagOfReplacement(const Values &Group, const Value *Key,
                           const Values &Old);
  bool isNew(const Values &Group) const;

  Function &F;
  Op &Loop;
  llvm::SmallVector<unsigned> Slots;
  bool HasKey;
  Influence Reach;
  /// False while only matching, when any constant stands for a flag.
  bool Building = false;
  std::optional<Combiner::Kind> Order;
  std::map<Values, Value *> Flags;
  llvm::DenseSet<const Value *> Explained;
};

} // namespace cuke::passes

#endif
