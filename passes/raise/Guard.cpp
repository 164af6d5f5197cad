#include "passes/raise/Guard.h"

#include "passes/raise/Materialize.h"

namespace cuke::passes {
namespace {

/// Whether \p Weak holds whenever \p Strong does, as far as constants tell.
bool implies(const Clause &Strong, const Clause &Weak) {
  return llvm::all_of(Strong, [&](const Polynomial &Way) {
    return llvm::any_of(
        Weak, [&](const Polynomial &Other) { return Other.isAtLeast(Way); });
  });
}

void addClause(std::vector<Clause> &All, Clause New, const Atoms &Table) {
  llvm::erase_if(
      New, [&](const Polynomial &Way) { return Table.rangeOf(Way).High < 0; });
  if (llvm::any_of(
          New,
          [&](const Polynomial &Way) { return Table.rangeOf(Way).Low >= 0; }) ||
      llvm::any_of(All, [&](const Clause &Old) { return implies(Old, New); }))
    return;
  llvm::erase_if(All, [&](const Clause &Old) { return implies(New, Old); });
  All.push_back(New);
}

} // namespace

Value *buildGuard(Nest &Analysis, Builder &B) {
  Atoms &Table = Analysis.Table;
  std::vector<Clause> Clauses;
  for (const Clause &Ways : Analysis.Required.Clauses)
    addClause(Clauses, Ways, Table);

  Materializer Evaluate(Table, B, /*Checked=*/true);
  Value *All = Analysis.F.boolean(true);
  for (const Clause &Ways : Clauses)
    All = B.both(All, Evaluate.build(Ways));

  for (const auto &[Bases, Needs] : Analysis.Required.Separations) {
    const auto Bound = [&](Value *Base, const Polynomial &Offset) {
      return Evaluate.build(Table.leaf(Base) + Offset);
    };
    const auto Precedes = [&](Value *Base, const Span &Part, Value *OtherBase,
                              const Span &Other) {
      Value *End = Bound(Base, Part.High);
      return B.le(End, Bound(OtherBase, Other.Low));
    };
    Value *Apart =
        Precedes(Bases.first, Needs.First, Bases.second, Needs.Second);
    Apart = B.either(
        Apart, Precedes(Bases.second, Needs.Second, Bases.first, Needs.First));
    if (Needs.InPlace) {
      std::vector<Clause> Extra = Clauses;
      for (const Clause &Ways : *Needs.InPlace)
        addClause(Extra, Ways, Table);
      Value *Same = B.eq(Bases.first, Bases.second);
      for (const Clause &Ways : Extra)
        if (!llvm::is_contained(Clauses, Ways))
          Same = B.both(Same, Evaluate.build(Ways));
      Apart = B.either(Apart, Same);
    }
    All = B.both(All, Apart);
  }
  return B.both(All, Evaluate.noOverflow());
}

} // namespace cuke::passes
