#ifndef CUKE_PASSES_METHODS_ROUNDS_H
#define CUKE_PASSES_METHODS_ROUNDS_H

#include "passes/loops/Code.h"

namespace cuke::passes {

/// Runs a loop whose chunks each need a running total from those before. It
/// takes a few chunks for each thread at a time, few enough to stay in cache:
/// all work out their own totals, one thread adds those up, and all finish.
class Rounds {
public:
  Rounds(Code &C, Op &Root);

  /// An array with an element for each iteration of a round.
  Value *allocate(Type Ty, llvm::StringRef Name);

  struct Chunk {
    Int First, Count;
    /// Where its elements begin in the arrays.
    Int Place;
  };
  using Begin = llvm::function_ref<Values(const Chunk &)>;
  using Finish =
      llvm::function_ref<void(const Chunk &, llvm::ArrayRef<Value *> Before,
                              llvm::ArrayRef<Value *> Own)>;
  /// Gives the running totals at the end.
  Values build(llvm::ArrayRef<Combiner> Combiners,
               llvm::ArrayRef<Value *> Initial, Begin First, Finish Second);

private:
  Code &C;
  Int Total, ChunkLength, RoundLength;
};

/// Whether, in the body of \p Loop, no store comes before any load that \p
/// Wanted need.
bool loadsComeFirst(Op &Loop, llvm::ArrayRef<Value *> Wanted);

} // namespace cuke::passes

#endif
