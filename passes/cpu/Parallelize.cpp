#include "passes/cpu/Parallelize.h"

#include "passes/cpu/Cost.h"
#include "passes/cpu/VectorPlan.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"
#include "passes/loops/Segments.h"
#include "passes/raise/Runs.h"
#include "passes/requests/Requests.h"

namespace cuke::passes {
namespace {

// Work is in simple instructions. Waking the threads takes a few microseconds,
// and handing out a chunk well under one.
constexpr double WorkForThreads = 200'000, WorkPerChunk = 40'000;
/// Enough to balance many cores. A reduction has fewer: its partial results are
/// on the stack, and one thread merges them.
constexpr int64_t MaxChunks = 1024, MaxReductionChunks = 256;
/// Chunks of a flat loop are whole vectors and whole cache lines.
constexpr int64_t FlatGranule = 64;
constexpr int64_t ChunksPerThread = 2;
/// A row of a sparse matrix costs as much as this many of its entries.
constexpr int64_t EntriesPerRow = 4;

class Splitter {
public:
  Splitter(Function &F, Op &Root, bool OnOneThread)
      : F(F), Root(Root), OnOneThread(OnOneThread), B(F, &Root) {}
  void run();

private:
  Value *buildWork(Op &Loop, double Lanes);
  Value *buildCountOf(const Op &Loop);
  void buildChunking(Value *Work, int64_t Granule);
  Value *buildPieces(Value *Work);
  void narrowToPiece(Op &Run, Value *Piece) const;
  Int buildBalancedStart(Code &C, Int Chunk) const;
  unsigned widestUseful() const;
  Value *number(double Amount) { return F.floating(Scalar::F64, Amount); }

  Function &F;
  Op &Root;
  bool OnOneThread;
  Builder B;
  Value *ChunkSize = nullptr, *Chunks = nullptr;
  /// Set if the loop within is cut up too, into pieces of this size.
  Value *PieceSize = nullptr;
  bool Vectorized = false;
  /// Set if the rows say where their entries lie, and so how much work each is.
  std::optional<Segments> Rows;
};

Value *Splitter::buildCountOf(const Op &Loop) {
  if (Loop.isCounted() && !Root.defines(Loop.operand(0)))
    return B.cast(Loop.operand(0), Scalar::F64);
  if (Rows && Rows->isRow(Loop)) {
    Code C(B);
    return B.binary(OpKind::Div, B.cast(Rows->entries(C), Scalar::F64),
                    B.cast(most(C(Root.operand(0)), 1), Scalar::F64));
  }
  // A tile is as long as it may be.
  if (Loop.isCounted() && requestOn(F, Loop, RequestKind::Tile))
    return number(static_cast<double>(
        std::min<Wide>(rangeOf(Loop.operand(0)).High, INT32_MAX)));
  if (!Loop.isCounted() || isRagged(Loop) || expectedCount(Loop) < FlatGranule)
    return number(expectedCount(Loop));
  // Most likely a triangle.
  return B.mul(B.cast(Root.operand(0), Scalar::F64), number(0.5));
}

/// An estimate for one run of \p Loop, within a loop that has \p Lanes.
Value *Splitter::buildWork(Op &Loop, double Lanes) {
  if (Lanes == 1)
    if (const auto Shape = VectorPlanner(F, TypicalWidth).shapeOf(Loop)) {
      Lanes = Shape->Lanes;
      Vectorized = true;
    }
  Value *Iteration = number(0);
  for (Block &Body : Loop.blocks()) {
    const double Own =
        blockCost(Body, TypicalWidth, [](const Op &) { return 0; });
    Iteration = B.add(Iteration, number((1 + Own) / Lanes));
    for (Op *Inner : outermostLoops(Body))
      Iteration = B.add(Iteration, buildWork(*Inner, Lanes));
  }
  return B.mul(Iteration, buildCountOf(Loop));
}

void Splitter::buildChunking(Value *Work, int64_t Granule) {
  Value *Count = Root.operand(0);
  if (OnOneThread)
    Work = number(0);
  else if (Root.Attrs.Coarse)
    Work = B.mul(B.cast(Count, Scalar::F64), number(WorkForThreads));
  const auto Split = [&](Builder &Inner) {
    const auto DivideUp = [&](Value *Whole, Value *Part) {
      Value *Fewer = Inner.sub(Whole, Inner.i64(1));
      return Inner.add(Inner.binary(OpKind::Div, Fewer, Part), Inner.i64(1));
    };
    Value *Most =
        number(Root.numResults() || Rows ? MaxReductionChunks : MaxChunks);
    Value *Wanted = Inner.mul(Work, number(1 / WorkPerChunk));
    Wanted = Inner.cast(Inner.select(Inner.lt(Wanted, Most), Wanted, Most),
                        Scalar::I64);
    Value *Size =
        Inner.mul(DivideUp(DivideUp(Count, Wanted), Inner.i64(Granule)),
                  Inner.i64(Granule));
    return Values{Size, DivideUp(Count, Size)};
  };
  const Op *Choice = B.ifElse(
      B.both(B.lt(B.i64(0), Count), B.le(number(WorkForThreads), Work)), Split,
      [&](Builder &) { return Values{Count, B.i64(1)}; });
  ChunkSize = Choice->result(0);
  ChunkSize->Name = "chunk_size";
  Chunks = Choice->result(1);
  Chunks->Name = "chunks";
}

/// A short loop round a long one has too few iterations for many threads. Gives
/// the number of pieces into which each is cut.
Value *Splitter::buildPieces(Value *Work) {
  Op *Inner = perfectlyNested(Root);
  if (Root.numResults() || Root.Attrs.Coarse || OnOneThread || !Inner ||
      requestOn(F, *Inner, RequestKind::Serial) ||
      !Inner->is(OpKind::Generate) || Root.defines(Inner->operand(0)) ||
      rangeOf(Inner->operand(0)).High <= FlatGranule ||
      rangeOf(Root.operand(0)).Low >= MaxChunks ||
      // It would be read again after another piece has run.
      llvm::any_of(Root.block(),
                   [&](Op &O) { return &O != Inner && touchesMemory(O); }))
    return nullptr;
  Code C(B);
  const Int Length = most(C(Inner->operand(0)), 1);
  const Int Wanted = C.machine(MachineFact::Threads) * ChunksPerThread;
  const Int Pieces = C.select(C(B.le(number(4 * WorkForThreads), Work)),
                              divideUp(Wanted, most(C(Chunks), 1)), 1);
  // Whole vectors, so that the number of threads changes no rounding.
  const auto Shape =
      VectorPlanner(F, *std::rbegin(VectorWidths)).shapeOf(*Inner);
  PieceSize = roundUp(divideUp(Length, Pieces), Shape ? FlatGranule : 1);
  return divideUp(Length, C(PieceSize));
}

void Splitter::narrowToPiece(Op &Run, Value *Piece) const {
  Op &Inner = *perfectlyNested(Run);
  Code C(Builder(F, &Inner));
  const Int First = C(Piece) * PieceSize;
  buildRun(C.B, Inner, First, least(C(Inner.operand(0)) - First, PieceSize),
           {});
  Inner.erase();
}

/// The first row before which lies \p Chunk's share of the work. Bisection
/// gives rising answers even if the rows are out of order.
Int Splitter::buildBalancedStart(Code &C, Int Chunk) const {
  const Int Count = C(Root.operand(0));
  const Int Wanted =
      (Rows->entries(C) + Count * EntriesPerRow) / Chunks * Chunk;
  Op *Search = C.B.create(
      OpKind::While,
      {C.select(Chunk < Chunks, 0, Count), C.select(0 < Chunk, Count, 0)},
      Type(Scalar::I64));
  Block &Header = Search->addBlock();
  const Int Low = C(Header.addArgument(Scalar::I64)),
            High = C(Header.addArgument(Scalar::I64));
  C.within(Header, [&] { C.B.yield({Low < High, Low}); });
  C.within(Search->addBlock(), [&] {
    const Int Middle = (Low + High) / 2;
    const Int IsShort =
        Rows->entriesBefore(C, Middle) + Middle * EntriesPerRow < Wanted;
    C.B.yield(
        {C.select(IsShort, Middle + 1, Low), C.select(IsShort, High, Middle)});
  });
  return C(Search->result());
}

/// Scalar code gains nothing from wider vectors but the FMA that comes with
/// them.
unsigned Splitter::widestUseful() const {
  const auto Multiplies = [](const Op &O) {
    return O.is(OpKind::Mul) && O.result()->type().isFloat();
  };
  if (Root.Attrs.Cold)
    return VectorWidths[0];
  if (Vectorized || holds(Root, OpKind::Scan))
    return *std::rbegin(VectorWidths);
  return F.Strict || !holds(Root, Multiplies) ? VectorWidths[0] : TypicalWidth;
}

void Splitter::run() {
  int64_t Granule = FlatGranule;
  if (containsLoop(Root.block())) {
    const auto Shape = VectorPlanner(F, TypicalWidth).shapeOf(Root);
    Granule = Shape ? Shape->iterations() : 1;
  }
  if (Granule == 1 && !Root.Attrs.Coarse)
    Rows = findSegments(Root);
  if (Rows)
    Rows->loadEnds(B);
  Value *Work = buildWork(Root, 1);
  buildChunking(Work, Granule);
  Value *Pieces = Granule == 1 && !Rows ? buildPieces(Work) : nullptr;

  const Values Start = startOfRun(B, Root);
  Values Partials;
  for (const Value *V : Start)
    Partials.push_back(
        B.allocate(MaxReductionChunks * V->type().bytes(), "partial"));
  const auto PartialOf = [&](Builder &Inner, size_t Slot, Value *Chunk) {
    return Inner.offset(
        Partials[Slot],
        Inner.mul(Chunk, Inner.i64(Start[Slot]->type().bytes())));
  };

  Op *Launch =
      B.create(OpKind::Parallel, Pieces ? B.mul(Chunks, Pieces) : Chunks);
  for (const unsigned Width : VectorWidths) {
    Launch->Attrs.Integers.push_back(Width);
    Builder Inner = B.within(Launch->addBlock());
    Value *Chunk = Inner.block().addArgument(Scalar::I64, "chunk");
    Value *First = Inner.mul(
        Pieces ? Inner.binary(OpKind::Div, Chunk, Pieces) : Chunk, ChunkSize);
    Value *Count =
        Inner.binary(OpKind::Min, ChunkSize, Inner.sub(Root.operand(0), First));
    if (Rows) {
      Code C(Inner);
      First = buildBalancedStart(C, C(Chunk));
      Count = buildBalancedStart(C, C(Chunk) + 1) - First;
    }
    if (Root.operand(0)->isConstant())
      Count = Inner.binary(OpKind::Min, Count, Root.operand(0));
    Value *Piece = Pieces ? Inner.binary(OpKind::Rem, Chunk, Pieces) : nullptr;
    Op *Run = buildRun(Inner, Root, First, Count, Start);
    if (Piece)
      narrowToPiece(*Run, Piece);
    for (Value *Result : Run->results())
      Inner.store(Result, PartialOf(Inner, Result->index(), Chunk));
    Inner.yield();
    if (Width >= widestUseful())
      break;
  }

  const Op *Merge = B.forLoop(
      Chunks, initialValues(Root),
      [&](Builder &Inner, Value *Chunk, llvm::ArrayRef<Value *> Total) {
        Values Own;
        for (auto [Slot, V] : llvm::enumerate(Total))
          Own.push_back(Inner.load(V->type(), PartialOf(Inner, Slot, Chunk)));
        return mergeRuns(Inner, Root.Attrs.Combiners, Total, Own);
      });
  Root.replaceWith(Merge->results());
}

/// The threads go to the outermost raised loop, so those round the one that the
/// schedule names become plain loops.
void makeWayForRequests(Function &F, Report &Log) {
  const auto IsWanted = [&](const Op &O) {
    return isRaised(O) && !O.Attrs.Cold &&
           requestOn(F, O, RequestKind::Parallel);
  };
  for (const Op *Wanted : collect(F.body(), IsWanted)) {
    llvm::SmallVector<Op *> Around;
    for (Op *Outer = Wanted->parentOp(); Outer; Outer = Outer->parentOp())
      if (isRaised(*Outer))
        Around.push_back(Outer);
    // Its tiles have the threads, or another request was there first.
    if (llvm::any_of(Around, [&](const Op *Outer) { return IsWanted(*Outer); }))
      continue;
    for (Op *Outer : Around) {
      Log.keptOnOneThread(*Outer);
      Outer->Kind = OpKind::For;
      Outer->Attrs.Combiners.clear();
    }
  }
}

} // namespace

void parallelize(Function &F, Report &Log) {
  makeWayForRequests(F, Log);
  for (Op *Loop : outermostRaised(F.body())) {
    // Only the bodies of a `parallel` can have vectors.
    const bool OnOneThread = requestOn(F, *Loop, RequestKind::Serial);
    if (OnOneThread)
      Log.keptOnOneThread(*Loop);
    else
      Log.threaded(*Loop);
    Splitter(F, *Loop, OnOneThread).run();
  }
}

} // namespace cuke::passes
