#include "passes/raise/Indices.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/Bounds.h"
#include "passes/raise/Materialize.h"

namespace cuke::passes {

static void setAddress(Function &F, Op &Access, const Atoms &Table, Value *Stem,
                       const Polynomial &Offset) {
  if (!Offset.isValid())
    return;
  Materializer Evaluate(Table, Builder(F, &Access), /*Checked=*/false);
  Access.setOperand(addressIndex(Access), Evaluate.buildAddress(Stem, Offset));
}

void normalizeAddresses(Nest &Analysis, bool KeepBuffers) {
  for (const Access &Of : Analysis.Accesses) {
    if (baseOf(addressOf(*Of.Source)) != Of.At.Base) // Moved to a local.
      continue;
    const Op *Buffer = bufferOf(addressOf(*Of.Source));
    Value *Stem = KeepBuffers && Buffer && !Analysis.Scope.contains(Buffer)
                      ? Buffer->result()
                      : Of.At.Base;
    setAddress(Analysis.F, *Of.Source, Analysis.Table, Stem,
               Of.At.Bytes.Offset - IndexForms(Analysis.Table).offsetOf(Stem));
  }
}

static void normalizeWithin(Function &F, Block &Body, Atoms &Table) {
  for (Op &O : Body) {
    if (isAccess(O) && !splitFixedOffset(addressOf(O)).Stem->argumentOf())
      setAddress(F, O, Table, baseOf(addressOf(O)),
                 IndexForms(Table).offsetOf(addressOf(O)));
    if (!isRaised(O) && !O.is(OpKind::Threads))
      for (Block &Inner : O.blocks())
        normalizeWithin(F, Inner, Table);
  }
}

void normalizeSequentialAddresses(Function &F) {
  Atoms Table;
  for (Op *Loop : outermostLoops(F.body()))
    if (!isRaised(*Loop))
      for (Block &Body : Loop->blocks())
        normalizeWithin(F, Body, Table);
}

/// Whether \p P is at least zero once the sizes in it are large enough.
static bool holdsForLargeSizes(const std::optional<Polynomial> &P) {
  return P && P->isValid() && P->asConstant().value_or(0) >= 0 &&
         llvm::all_of(P->terms(), [](const auto &Term) {
           return Term.first.empty() || Term.second > 0;
         });
}

void cheapenRemainders(Nest &Analysis) {
  for (Op *Rem : collect(Analysis.Scope, OpKind::Rem)) {
    Value *Dividend = Rem->operand(0), *Divisor = Rem->operand(1);
    if (Divisor->isConstant() || Analysis.Scope.defines(Divisor))
      continue;
    const Polynomial Form = Analysis.exactAt(Dividend, *Rem);
    const Polynomial Period = Analysis.exactAt(Divisor, *Rem);
    Bounds Of(Analysis.Table, Analysis.factsAt(*Rem), Analysis.Scope);
    const Bounds::Bound Above = Of.lower(Form);
    const Bounds::Bound Below = Of.lower(Period * 2 - 1 - Form);
    const auto OnlyPeriod = [&](const Polynomial &P) {
      return llvm::all_of(P.atoms(),
                          [&](Atom A) { return Period.mentions(A); });
    };
    // Any other size might well be negative, and fail the guard.
    if (!holdsForLargeSizes(Above) || !holdsForLargeSizes(Below) ||
        !OnlyPeriod(*Above) || !OnlyPeriod(*Below) ||
        llvm::any_of(Form.atoms(), [&](Atom A) {
          const Value *Source = Analysis.Table[A].Source;
          return Analysis.Scope.defines(Source) && !loopOfIndex(Source);
        }))
      continue;
    Analysis.Required.Clauses.push_back({*Above});
    Analysis.Required.Clauses.push_back({*Below});
    Builder B(Analysis.F, Rem);
    Value *Within = B.lt(Dividend, Divisor);
    Rem->result()->replaceAllUsesWith(
        B.select(Within, Dividend, B.sub(Dividend, Divisor)));
  }
}

} // namespace cuke::passes
