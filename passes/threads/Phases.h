#ifndef CUKE_PASSES_THREADS_PHASES_H
#define CUKE_PASSES_THREADS_PHASES_H

#include "passes/loops/Code.h"
#include "passes/threads/Uniformity.h"
#include <unordered_map>

namespace cuke::passes {

/// Writes one block of a launch as a series of phases. Each is a nest of loops
/// over its threads, with the `Role`s of their axes, and ends at a barrier.
///
///   a = x[i]; sync; y[i] = a   =>   generate t: kept[t] = x[i]
///                                   generate t: y[i] = kept[t]
///
/// What is the same for all threads is done once, between the phases. Needs
/// what convergeLoops leaves.
class PhaseWriter {
public:
  /// \p BlockIndex has the three indices of the block, which \p C has computed.
  PhaseWriter(const Grid &Shape, Code &C, llvm::ArrayRef<Value *> BlockIndex);
  void run() { write(Shape.body()); }

private:
  struct Phase {
    Op *Nest, *Row;
    /// Where its next operation goes.
    Builder B;
    Value *Rank;
    std::unordered_map<const Value *, Value *> Known;
    /// What no load may pass.
    llvm::SmallVector<Op *> Effects;
  };
  /// Where a thread's value was computed.
  struct Birth {
    Value *Copy, *Rank;
  };

  Phase &phase();
  void endPhase() { Open.reset(); }
  Builder aheadOfPhase();
  Value *allocate(int64_t BytesPerThread, llvm::StringRef Name,
                  int64_t Spare = 0);
  Value *arrayFor(Value *V);
  bool isWorthRecomputing(const Value *V);
  Value *inThread(Value *V);
  void bind(const Value *Original, Value *Copy);
  void assign(llvm::ArrayRef<Value *> Targets, llvm::ArrayRef<Value *> Sources);
  Values uniformOf(llvm::ArrayRef<Value *> Targets,
                   llvm::ArrayRef<Value *> Sources);
  void bindUniform(llvm::ArrayRef<Value *> Originals,
                   llvm::ArrayRef<Value *> Copies);

  void write(Block &Body);
  Values writeInto(Block &Target, Block &Body,
                   llvm::ArrayRef<Value *> Receivers, unsigned Skip = 0);
  void writeAlloca(Op &Alloca);
  void writeOnce(Op &O);
  void writeInThreads(Op &O);
  void writeIf(Op &If);
  void writeDivergentIf(Op &If);
  void writeLoop(Op &Loop);

  // In PhaseCollectives.cpp.
  Value *tallyBlock(Combiner::Kind How, Type Ty,
                    llvm::function_ref<Value *(Builder &)> Own);
  void writeWarpTally(const Op &O);
  void writeExchange(const Op &Exchange);

  Grid Shape;
  Function &F;
  Code &C;
  /// Builds at the start of the block.
  Code Start;
  const Uniformity Same;
  Value *ThreadCount;
  /// For the arrays of all threads. The rest go on the heap.
  int64_t StackLeft = 256 << 10;
  std::optional<Phase> Open;
  /// The branches that only some threads are in, and which way those went.
  llvm::SmallVector<std::pair<Value *, bool>> Taken;
  ValueMap Uniform;
  llvm::DenseMap<const Value *, Birth> Births;
  /// An element for each thread: of a value, or of an alloca's bytes.
  llvm::DenseMap<const Value *, Value *> Arrays;
  llvm::DenseMap<const Value *, bool> Recomputed;
};

} // namespace cuke::passes

#endif
