/// What threads do together goes through memory, between two phases.
#include "passes/raise/Runs.h"
#include "passes/threads/Phases.h"
#include <cmath>

namespace cuke::passes {

/// Every processor has vectors of this many bytes.
static constexpr unsigned NarrowestVector = 16;

Value *PhaseWriter::tallyBlock(Combiner::Kind How, Type Ty,
                               llvm::function_ref<Value *(Builder &)> Own) {
  endPhase();
  Value *Total = Start.B.allocate(Ty.bytes(), "total");
  C.B.store(identityOf(C.B, How, Ty), Total);
  Builder &B = phase().B;
  // It is raised again once the total is a carried value.
  Open->Row->Kind = OpKind::For;
  Value *Part = Own(B);
  B.store(mergeNumbers(B, How, B.load(Ty, Total), Part), Total);
  endPhase();
  return C.B.load(Ty, Total);
}

static Value *mergeWarp(Builder &B, Combiner::Kind How, Type Ty, Value *First) {
  const Type Vector = Ty.withLanes(NarrowestVector / Ty.bytes());
  Values Parts;
  for (int64_t At = 0; At < WarpSize * Ty.bytes(); At += NarrowestVector)
    Parts.push_back(B.load(Vector, B.offset(First, B.i64(At))));
  const auto Halve = [&] {
    for (size_t Half = Parts.size() / 2; Half > 0; Half /= 2)
      for (size_t At = 0; At < Half; ++At)
        Parts[At] = mergeNumbers(B, How, Parts[At], Parts[At + Half]);
    return Parts.front();
  };
  Value *Last = Halve();
  Parts.clear();
  for (unsigned Lane = 0; Lane < Vector.Lanes; ++Lane)
    Parts.push_back(B.lane(Last, Lane));
  return Halve();
}

/// A vote is a tally of bits.
void PhaseWriter::writeWarpTally(const Op &O) {
  const bool Votes = O.is(OpKind::Vote);
  const Combiner::Kind How = Votes ? Combiner::Or : O.Attrs.Combiners[0].How;
  const Type Ty = O.result()->type();
  Value *Given = allocate(Ty.bytes(), "given");
  Value *Merged = Start.B.allocate(WarpSize * Ty.bytes(), "merged");
  const Int Warps = divideUp(Start(ThreadCount), WarpSize);

  Code Own(phase().B);
  if (!Taken.empty() || !Shape.hasWholeWarps()) {
    Code Ahead(aheadOfPhase());
    Value *Nothing = Ty.isFloat() && How >= Combiner::Min
                         ? F.floating(Ty, NAN)
                         : identityOf(Ahead.B, How, Ty);
    Ahead.loop(Code::Raised, Ahead(Warps.V) * WarpSize, [&](Int Rank) {
      Ahead.B.store(Nothing, Ahead.element(Given, Rank, Ty));
    });
  }
  Value *Part = inThread(O.operand(0));
  if (Votes)
    Part = Own.B.binary(OpKind::Shl, Own.B.cast(Part, Ty),
                        Own.B.both(Own.B.cast(Open->Rank, Ty),
                                   Own.B.constant(Ty, WarpSize - 1)));
  Own.B.store(Part, Own.element(Given, Own(Open->Rank), Ty));
  endPhase();

  C.loop(Code::Serial, C(Warps.V), [&](Int Warp) {
    Value *All = mergeWarp(C.B, How, Ty, C.element(Given, Warp * WarpSize, Ty));
    C.B.store(All, C.element(Merged, Warp, Ty));
  });
  Code Next(phase().B);
  bind(O.result(),
       Next.B.load(Ty, Next.element(Merged, Next(Open->Rank) / WarpSize, Ty)));
}

/// The array has a warp to spare at each end, so that all lanes may load.
void PhaseWriter::writeExchange(const Op &Exchange) {
  const Type Ty = Exchange.result()->type();
  Value *Given = Start.element(allocate(Ty.bytes(), "given", 2 * WarpSize),
                               Start(WarpSize), Ty);
  Code Own(phase().B);
  Own.B.store(inThread(Exchange.operand(0)),
              Own.element(Given, Own(Open->Rank), Ty));
  endPhase();

  Code Next(phase().B);
  Builder &B = Next.B;
  const auto At = [&](Value *Rank) {
    return B.load(Ty, Next.element(Given, Next(B.cast(Rank, Scalar::I64)), Ty));
  };
  Value *Last = B.constant(Scalar::I32, WarpSize - 1);
  Value *Rank = B.cast(Open->Rank, Scalar::I32, /*Exact=*/true);
  Value *Lane = B.both(Rank, Last);
  Value *Operand =
      B.both(B.cast(inThread(Exchange.operand(1)), Scalar::I32), Last);
  Value *Received = nullptr;
  switch (LaneSource(Exchange.Attrs.Integers[0])) {
  case LaneSource::Lane:
    Received = At(B.add(B.sub(Rank, Lane), Operand));
    break;
  case LaneSource::Above:
    Received = B.select(B.le(B.add(Lane, Operand), Last),
                        At(B.add(Rank, Operand)), At(Rank));
    break;
  case LaneSource::Below:
    Received =
        B.select(B.le(Operand, Lane), At(B.sub(Rank, Operand)), At(Rank));
    break;
  case LaneSource::Flipped:
    Received = At(B.binary(OpKind::Xor, Rank, Operand));
    break;
  }
  bind(Exchange.result(), Received);
}

} // namespace cuke::passes
