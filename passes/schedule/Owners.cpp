#include "passes/schedule/Owners.h"

#include "passes/analysis/Alias.h"
#include "passes/cpu/Cost.h"
#include "passes/raise/Materialize.h"

namespace cuke::passes {
namespace {

/// How many iterations a thread sifts at a time.
constexpr int64_t ListLength = 1024;

/// An offset, as what changes from one iteration of \p Root to the next and
/// what does not. None if those are mixed, or if the first needs more than
/// loads at the top of the body.
std::optional<std::pair<Polynomial, Polynomial>>
splitOffset(const Atoms &Table, const Polynomial &Offset, const Op &Root) {
  const auto IsInner = [&](Atom A) {
    const Op *Loop = loopOfIndex(Table[A].Source);
    return Loop && Root.defines(Table[A].Source) && Loop != &Root;
  };
  const auto IsOuter = [&](Atom A) {
    return Table.varies(A, Root) && !IsInner(A);
  };
  const auto IsHard = [&](Atom A) {
    Value *V = Table[A].Source;
    return IsOuter(A) && (V->block() != &Root.block() ||
                          llvm::any_of(sliceOf(V, Root), [](const Op *O) {
                            return O->numBlocks() || O->is(OpKind::Alloca);
                          }));
  };
  Polynomial Moving;
  for (const auto &[Product, Coefficient] : Offset.terms()) {
    if (llvm::none_of(Product, IsOuter))
      continue;
    if (llvm::any_of(Product, IsInner) || llvm::any_of(Product, IsHard))
      return std::nullopt;
    Moving = Moving + Polynomial::term(Product, Coefficient);
  }
  return Offset.isValid() ? std::optional(std::pair(Moving, Offset - Moving))
                          : std::nullopt;
}

} // namespace

bool Owners::addSites(Nest &Analysis, const Target &Array) {
  const Atoms &Table = Analysis.Table;
  const bool InRows = llvm::any_of(Array.Updates, [&](const Update &Pair) {
    return loopsRound(*Pair.Store, Root).size() > 1;
  });
  std::optional<Polynomial> Pitch;
  for (const Update &Pair : Array.Updates) {
    const Access &Write = *Analysis.accessesIn(*Pair.Store).front();
    const auto Parts = splitOffset(Table, Write.At.Bytes.Offset, Root);
    if (!Parts || Parts->first == 0 ||
        baseOf(addressOf(*Pair.Store)) != Array.Base)
      return false;
    const auto &[Moving, Within] = *Parts;
    Polynomial Place = Write.At.Bytes.Offset;
    if (InRows) {
      if (!Pitch)
        Pitch = Moving.coefficientOf(
            *llvm::find_if(Moving.leadingMonomial(),
                           [&](Atom A) { return Table.varies(A, Root); }));
      const auto [Row, Rest] = Moving.divide(*Pitch);
      const auto Hull = Analysis.hullOf({Within, Write.At.Bytes.Size},
                                        Write.When, Analysis.Scope);
      if (Table.varies(*Pitch, Root) || Rest != 0 || !Hull)
        return false;
      Slack.push_back(evaluate(C, Analysis, Hull->Low));
      Slack.push_back(evaluate(C, Analysis, *Pitch - Hull->High));
      Place = Row;
    }
    Op *Top = Pair.Load;
    while (Top->parentOp() != &Root)
      Top = Top->parentOp();
    Sites.push_back(
        {&Array, Pair,
         Materializer(Table, Builder(Analysis.F, Top), false).build(Place),
         InRows});
  }
  return true;
}

std::optional<Owners> Owners::plan(Code &C, Nest &Analysis, Op &Root,
                                   llvm::ArrayRef<Target> Targets) {
  Owners Plan(C, Root);
  if (Root.numResults() || !collect(Root, OpKind::Fail).empty() ||
      !llvm::all_of(Targets, [&](const Target &Array) {
        return Plan.addSites(Analysis, Array);
      }))
    return std::nullopt;
  if (std::optional<StagedSums> Found = findStagedSums(Analysis.F, Root))
    Plan.Sums.emplace(*Found);
  return Plan;
}

/// Rows go round the threads, which spreads those in demand. Elements go in
/// ranges, which keeps a mesh's neighbours and a cache line together.
Int Owners::owns(const Site &Each, Rebuilder &Copy, Int Thread) {
  const Int Place = C(Copy(Each.Place));
  if (Each.IsRow)
    return equal((Place & INT32_MAX) % Threads, Thread);
  const Target &Array = *Each.Array;
  const Int Share =
      roundUp(divideUp(most(Array.High - Array.Low, 1), Threads), CacheLine);
  return C(C.B.lt(C.B.cast(Place - (Array.Low + Thread * Share), Scalar::U64),
                  C.B.cast(Share, Scalar::U64)));
}

Op *Owners::buildUpdates(Int Thread, Int Count,
                         llvm::function_ref<Int(Int)> IndexAt) {
  Value *Spare = C.B.allocate(sizeof(int64_t), "spare");
  C.B.store(C(0), Spare)->Attrs.MayAlias = true;
  Values Owned;
  Op *Loop = C.loop(Code::Serial, Count, [&](Int At) {
    Rebuilder Copy(C, Root);
    Copy.Map.set(indexOf(Root), IndexAt(At));
    for (const Site &Each : Sites)
      Owned.push_back(owns(Each, Copy, Thread));
    Copy.copyBody(Root.block());
  });
  if (Sites.size() == 1)
    return Loop;
  const auto Originals = collect(Root, OpKind::Store),
             Copies = collect(*Loop, OpKind::Store);
  for (auto [Each, IsOwned] : llvm::zip(Sites, Owned)) {
    Op *Store =
        Copies[llvm::find(Originals, Each.Pair.Store) - Originals.begin()];
    const bool IsSecond = Each.Pair.Store->operand(0)->definition()->operand(
                              1) == Each.Pair.Load->result();
    Op *Load = Store->operand(0)->definition()->operand(IsSecond)->definition();
    for (Op *Half : {Load, Store}) {
      Builder B(C.B.function(), Half);
      if (Each.IsRow)
        addMask(B, *Half, IsOwned);
      else // A branch on this would often be mispredicted.
        Half->setOperand(addressIndex(*Half),
                         B.select(IsOwned, addressOf(*Half), Spare));
    }
  }
  return Loop;
}

void Owners::buildThreads(Int First, Int Count, Value *Staged) {
  C.loop(Code::Coarse, Threads, [&](Int Thread) {
    Value *List = C.B.allocate(ListLength * sizeof(int64_t), "own");
    const auto Slot = [&](Int At) { return C.element(List, At, Scalar::I64); };
    C.pieces(Code::Serial, Count, C(ListLength), [&](Int Done, Int Length) {
      const auto Sift = [&](Int At, llvm::ArrayRef<Value *> Listed) {
        Rebuilder Copy(C, Root);
        Copy.Map.set(indexOf(Root), First + Done + At);
        Int Any = C(C.B.function().boolean(false));
        for (const Site &Each : Sites)
          Any = Any | owns(Each, Copy, Thread);
        C.B.store(Done + At, Slot(C(Listed[0])));
        return Values{C(C.B.cast(Any, Scalar::I64)) + Listed[0]};
      };
      const Int Listed =
          C(C.loop(Code::Serial, Length, C(0).V, Sift)->result());
      Int Iteration;
      Op *Updates = buildUpdates(Thread, Listed, [&](Int At) {
        Iteration = C(C.B.load(Scalar::I64, Slot(At)));
        return First + Iteration;
      });
      if (Staged)
        Sums->consume(C.B.function(), *Updates, Iteration, Staged);
    });
  });
}

void Owners::build() {
  Threads = C.machine(MachineFact::Threads);
  for (const Int Each : Slack)
    C.B.abandonIf(Each < 0);
  if (!Sums) {
    C.B.abandonIf(Threads < 2);
    return buildThreads(C(0), C(Root.operand(0)), nullptr);
  }
  Sums->inRounds(
      C, [&](Value *Array, Int First, Int Count, llvm::ArrayRef<Value *>) {
        Sums->produce(C, Code::Independent, Array, First, Count);
        buildThreads(First, Count, Array);
        return Values{};
      });
}

} // namespace cuke::passes
