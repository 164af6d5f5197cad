#include "passes/gpu/Interleave.h"

#include "llvm/ADT/DenseSet.h"

namespace cuke::passes {

/// A longer body has work enough to do while it waits.
static constexpr unsigned MaxStreamingLoads = 6, MaxStreamingOps = 48;
/// Each stream starts where a warp's accesses stay aligned.
static constexpr int64_t StreamGranule = 32;

bool isStreaming(Op &Loop) {
  const size_t Loads = collect(Loop, OpKind::Load).size();
  return !containsLoop(Loop.block()) && Loads > 0 &&
         Loads <= MaxStreamingLoads &&
         countOps(Loop.block()) <= MaxStreamingOps &&
         !holds(Loop, OpKind::Touch);
}

/// The operations that must wait for the iteration before.
static llvm::DenseSet<const Op *> findWaiting(Op &Loop) {
  llvm::DenseSet<const Op *> Waiting;
  const auto IsLate = [&](const Value *V) {
    return Waiting.contains(V->definition()) ||
           (V->argumentOf() == &Loop.block() && !loopOfIndex(V));
  };
  bool EffectsWait = false;
  for (Op &O : Loop.block()) {
    const bool HasEffect = holds(O, [](const Op &Inner) {
      return isAccess(Inner) || hasSideEffects(Inner);
    });
    if ((HasEffect && EffectsWait) || llvm::any_of(O.operands(), IsLate) ||
        llvm::any_of(capturesOf(O), IsLate)) {
      Waiting.insert(&O);
      EffectsWait |= HasEffect;
    }
  }
  return Waiting;
}

Value *interleave(Op &Loop, Builder &Host) {
  Value *Count = Loop.operand(0);
  Value *Groups =
      Host.binary(OpKind::Div, Host.binary(OpKind::Max, Count, Host.i64(0)),
                  Host.i64(LoadsInFlight * StreamGranule));
  Groups->Name = "groups";
  Value *Part = Host.mul(Groups, Host.i64(StreamGranule));
  Part->Name = "quarter";
  Value *Done = Host.mul(Part, Host.i64(LoadsInFlight));
  Value *Rest = Host.sub(Count, Done);
  Rest->Name = "rest";

  const llvm::DenseSet<const Op *> Waiting = findWaiting(Loop);
  Block &Body = Loop.block();
  const auto InStep = [&](Builder &B, Value *Index,
                          llvm::ArrayRef<Value *> Before) {
    std::array<ValueMap, LoadsInFlight> Maps;
    for (auto [Stream, Map] : llvm::enumerate(Maps))
      Map.set(Body.argument(0),
              Stream ? B.add(Index, B.mul(Part, B.i64(Stream))) : Index);
    for (const Op &O : Body)
      if (!Waiting.contains(&O) && !O.is(OpKind::Yield))
        for (ValueMap &Map : Maps)
          B.clone(O, Map);
    for (auto [New, Old] : llvm::zip(Before, carriedArguments(Loop)))
      New->Name = Old->Name;
    Values Carried(Before);
    for (ValueMap &Map : Maps) {
      Map.set(carriedArguments(Loop), Carried);
      for (const Op &O : Body)
        if (Waiting.contains(&O) && !O.is(OpKind::Yield))
          B.clone(O, Map);
      Carried = Map[Body.yield().operands()];
    }
    return Carried;
  };
  Function &F = Host.function();
  Op *Main = Builder(F, &Loop).forLoop(Part, initialValues(Loop), InStep);
  Main->Attrs = Loop.Attrs;

  Loop.setOperand(0, Rest);
  for (Value *Result : Main->results())
    Loop.setOperand(Result->index() + 1, Result);
  Value *Later = Builder(F, &Body.front()).add(Done, Done);
  Body.argument(0)->replaceAllUsesWith(Later);
  Later->definition()->setOperand(1, Body.argument(0));
  return Host.binary(OpKind::Max, Part, Rest);
}

} // namespace cuke::passes
