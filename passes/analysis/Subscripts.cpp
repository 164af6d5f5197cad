#include "passes/analysis/Subscripts.h"

#include "passes/analysis/Bounds.h"
#include <numeric>
#include <set>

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

/// The constant factors of what varies, but for the least: the lengths of the
/// rows of `double a[][100]`. The longest comes first.
llvm::SmallVector<Polynomial> findFixedStrides(const Polynomial &First,
                                               const Polynomial &Second,
                                               const Atoms &Table,
                                               const Op &Scope, int64_t Size) {
  std::set<int64_t> Factors{Size};
  for (const Polynomial *Offset : {&First, &Second})
    for (const auto &[Product, Coefficient] : Offset->terms())
      if (Product.size() == 1 && Table.varies(Product.front(), Scope))
        Factors.insert(std::abs(Coefficient));
  llvm::SmallVector<Polynomial> Strides;
  int64_t Shorter = Size;
  for (const int64_t Factor : Factors)
    if (Factor / 3 >= Shorter) { // Else a step along a row, or a diagonal.
      Strides.insert(Strides.begin(), Factor);
      Shorter = Factor;
    }
  return Strides;
}

/// As `divide`, but a constant leaves the least remainders, of either sign.
std::pair<Polynomial, Polynomial> splitAt(const Polynomial &Offset,
                                          const Polynomial &Stride) {
  const std::optional<int64_t> Fixed = Stride.asConstant();
  if (!Fixed)
    return Offset.divide(Stride);
  Polynomial Subscript;
  for (const auto &[Product, Coefficient] : Offset.terms())
    Subscript =
        Subscript +
        Polynomial::term(
            Product, llvm::divideFloorSigned(Coefficient + *Fixed / 2, *Fixed));
  return {Subscript, Offset - Subscript * Stride};
}

} // namespace

bool addOverlapRows(const ByteRange &First, const ByteRange &Second,
                    ConflictQuestion &Question, std::vector<Clause> &Provided,
                    Atoms &Table, const Op &Scope, bool FixedRows) {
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
  llvm::SmallVector<Polynomial> Strides = findStrides(A, B, Table, Scope);
  if (FixedRows) {
    const auto Fixed = findFixedStrides(A, B, Table, Scope, First.Size);
    if (Fixed.empty())
      return false;
    Strides.append(Fixed);
  }
  for (const Polynomial &Stride : Strides) {
    auto [SubscriptA, RestA] = splitAt(A, Stride);
    const auto [SubscriptB, RestB] = splitAt(B, Stride);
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
      if (!Pitch.asConstant() && !Excess.terms().empty() &&
          (Excess.asConstant() ||
           Excess.leadingMonomial() == Pitch.leadingMonomial()) &&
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
