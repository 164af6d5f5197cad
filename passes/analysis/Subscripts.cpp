#include "passes/analysis/Subscripts.h"

#include "passes/analysis/Bounds.h"
#include <numeric>

namespace cuke::passes {
namespace {

/// The unknown factors of what varies in \p Scope, outermost dimension first.
llvm::SmallVector<Polynomial> findStrides(const Polynomial &First,
                                          const Polynomial &Second,
                                          const Atoms &Table, const Op &Scope) {
  struct Candidate {
    Polynomial Stride;
    unsigned Depth;
  };
  llvm::SmallVector<Candidate> Candidates;
  for (const Polynomial *Offset : {&First, &Second})
    for (const Atom A : Offset->atoms()) {
      const Polynomial Stride = Offset->coefficientOf(A).primitive();
      if (Table.varies(A, Scope) && Stride.isValid() && !Stride.asConstant() &&
          !Table.varies(Stride, Scope))
        Candidates.push_back({Stride, Table.depthOf(A)});
    }
  llvm::sort(Candidates, [](const Candidate &A, const Candidate &B) {
    const auto Rank = [](const Candidate &C) {
      return std::tuple(-static_cast<int>(C.Stride.leadingMonomial().size()),
                        C.Stride.terms().size(), C.Depth,
                        C.Stride.leadingMonomial());
    };
    return Rank(A) < Rank(B);
  });
  // A diagonal's n + 1 is a row's n and one more.
  llvm::SmallVector<Polynomial> Strides;
  for (const Candidate &Next : Candidates)
    if (llvm::none_of(Strides, [&](const Polynomial &Taken) {
          return Taken.leadingMonomial() == Next.Stride.leadingMonomial();
        }))
      Strides.push_back(Next.Stride);
  return Strides;
}

} // namespace

bool addOverlapRows(const ByteRange &First, const ByteRange &Second,
                    ConflictQuestion &Question, std::vector<Clause> &Provided,
                    Atoms &Table, const Op &Scope) {
  // Terms that both runs share cancel, however unruly they are.
  Polynomial A = First.Offset, B = Second.Offset;
  for (const auto &[Product, Coefficient] : Second.Offset.terms()) {
    const Polynomial Term = Polynomial::term(Product, Coefficient);
    if (!Table.varies(Term, Question.Loop)) {
      A = A - Term;
      B = B - Term;
    }
  }

  llvm::SmallVector<ConflictQuestion::Row> Rows;
  std::vector<Clause> Needed;
  for (const Polynomial &Stride : findStrides(A, B, Table, Scope)) {
    auto [SubscriptA, RestA] = A.divide(Stride);
    const auto [SubscriptB, RestB] = B.divide(Stride);
    const int64_t Unit = std::gcd(SubscriptA.content(), SubscriptB.content());
    Bounds OfA(Table, Question.First, Scope),
        OfB(Table, Question.Second, Scope);
    const Bounds::Bound LowA = OfA.lower(RestA), HighA = OfA.upper(RestA);
    const Bounds::Bound LowB = OfB.lower(RestB), HighB = OfB.upper(RestB);
    if (Unit == 0)
      continue;
    if (!LowA || !HighA || !LowB || !HighB)
      return false;

    const Polynomial Pitch = Stride * Unit;
    Polynomial Above = *HighA + First.Size - *LowB;
    Polynomial Below = *HighB + Second.Size - *LowA;
    // In i * n + (n - 1 - j), the lone n belongs with j rather than with i.
    for (const int64_t Borrow : {1, -1}) {
      const Polynomial &Crowded = Borrow > 0 ? Below : Above;
      const Polynomial Excess = Crowded - Pitch;
      if (!Excess.terms().empty() && !Excess.asConstant() &&
          Excess.leadingMonomial() == Pitch.leadingMonomial() &&
          Excess.terms().rbegin()->second > 0) {
        SubscriptA = SubscriptA - Unit * Borrow;
        RestA = RestA + Pitch * Borrow;
        Above = Above + Pitch * Borrow;
        Below = Below - Pitch * Borrow;
        break;
      }
    }
    for (const Polynomial &Reach : {Above, Below}) {
      if ((Pitch - Reach).asConstant().value_or(0) < 0)
        return false;
      Needed.push_back({Pitch - Reach, -Pitch - Reach});
    }
    Rows.push_back({SubscriptA, SubscriptB});
    A = RestA;
    B = RestB;
  }
  Rows.push_back({A, B, 1 - First.Size, Second.Size - 1});
  Question.Rows.append(Rows);
  llvm::append_range(Provided, Needed);
  return true;
}

} // namespace cuke::passes
