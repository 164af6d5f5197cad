#include "passes/methods/UpdateSites.h"

#include "passes/analysis/Alias.h"
#include "passes/raise/Materialize.h"

namespace cuke::passes {

/// An offset, as what changes from one iteration of \p Root to the next and
/// what does not. None if those are mixed, or if the first needs more than
/// loads at the top of the body.
static std::optional<std::pair<Polynomial, Polynomial>>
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

bool UpdateSites::add(Code &C, Nest &Analysis, Op &Root, const Target &Array) {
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
    All.push_back(
        {&Array, Pair,
         Materializer(Table, Builder(Analysis.F, Top), false).build(Place),
         InRows ? evaluate(C, Analysis, *Pitch).V : nullptr, Within});
  }
  return true;
}

void UpdateSites::abandonIfRowsOverlap(Code &C) const {
  for (const Int Each : Slack)
    C.B.abandonIf(Each < 0);
}

Update UpdateSites::Site::in(Op &Root, Op &Copy) const {
  const auto Originals = collect(Root, OpKind::Store);
  Op *Store = collect(
      Copy,
      OpKind::Store)[llvm::find(Originals, Pair.Store) - Originals.begin()];
  const bool IsSecond =
      Pair.Store->operand(0)->definition()->operand(1) == Pair.Load->result();
  return {Store->operand(0)->definition()->operand(IsSecond)->definition(),
          Store, Pair.How};
}

} // namespace cuke::passes
