#include "passes/analysis/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

namespace cuke::passes {

static constexpr unsigned MaxTerms = 96, MaxDegree = 8;

Polynomial Polynomial::term(const Monomial &Product, int64_t Coefficient) {
  Polynomial Result;
  Result.addTerm(Product, Coefficient);
  return Result;
}

void Polynomial::addTerm(const Monomial &Product, int64_t Coefficient) {
  if (Coefficient == 0)
    return;
  int64_t &Sum = Terms[Product];
  // INT64_MIN is left out so that every coefficient can be negated.
  const bool TooLarge = llvm::AddOverflow(Sum, Coefficient, Sum) ||
                        Sum == INT64_MIN || Product.size() > MaxDegree ||
                        Terms.size() > MaxTerms;
  Valid &= !TooLarge;
  if (Sum == 0 || TooLarge)
    Terms.erase(Product);
}

std::optional<int64_t> Polynomial::asConstant() const {
  if (!Valid || (!Terms.empty() && !leadingMonomial().empty()))
    return std::nullopt;
  return constantTerm();
}

int64_t Polynomial::constantTerm() const {
  const auto Found = Terms.find({});
  return Found == Terms.end() ? 0 : Found->second;
}

llvm::SmallVector<Atom> Polynomial::atoms() const {
  llvm::SmallVector<Atom> All;
  for (const auto &[Product, Coefficient] : Terms)
    All.append(Product);
  llvm::sort(All);
  All.erase(llvm::unique(All), All.end());
  return All;
}

bool Polynomial::isAtLeast(const Polynomial &Other) const {
  const auto Unknowns = [](const TermMap &All) {
    return llvm::drop_begin(All, !All.empty() && All.begin()->first.empty());
  };
  return Valid && Other.Valid &&
         llvm::equal(Unknowns(Terms), Unknowns(Other.Terms)) &&
         constantTerm() >= Other.constantTerm();
}

bool Polynomial::mentions(Atom A) const {
  return llvm::any_of(
      Terms, [&](auto &Term) { return llvm::is_contained(Term.first, A); });
}

Polynomial Polynomial::coefficientOf(Atom A) const {
  return divide(of(A)).first;
}

int64_t Polynomial::content() const {
  int64_t Divisor = 0;
  for (const auto &[Product, Coefficient] : Terms)
    Divisor = std::gcd(Divisor, Coefficient);
  return Divisor;
}

Polynomial Polynomial::primitive() const {
  if (Terms.empty())
    return *this;
  return divide(Terms.rbegin()->second < 0 ? -content() : content()).first;
}

std::pair<Polynomial, Polynomial>
Polynomial::divide(const Polynomial &Divisor) const {
  const auto &[Lead, LeadCoefficient] = *Divisor.Terms.rbegin();
  Polynomial Quotient, Remainder, Left = *this;
  while (Left.Valid && !Left.Terms.empty()) {
    const auto [Product, Coefficient] = *Left.Terms.rbegin();
    if (Coefficient % LeadCoefficient == 0 &&
        std::includes(Product.begin(), Product.end(), Lead.begin(),
                      Lead.end())) {
      Monomial Rest;
      std::set_difference(Product.begin(), Product.end(), Lead.begin(),
                          Lead.end(), std::back_inserter(Rest));
      Quotient.addTerm(Rest, Coefficient / LeadCoefficient);
      Left = Left - term(Rest, Coefficient / LeadCoefficient) * Divisor;
    } else {
      Remainder.addTerm(Product, Coefficient);
      Left.Terms.erase(Product);
    }
  }
  Quotient.Valid &= Left.Valid;
  Remainder.Valid &= Left.Valid;
  return {Quotient, Remainder};
}

Polynomial operator+(Polynomial A, const Polynomial &B) {
  A.Valid &= B.Valid;
  for (const auto &[Product, Coefficient] : B.Terms)
    A.addTerm(Product, Coefficient);
  return A;
}

Polynomial operator*(const Polynomial &A, const Polynomial &B) {
  Polynomial Result;
  Result.Valid = A.Valid && B.Valid;
  for (const auto &[ProductA, CoefficientA] : A.Terms)
    for (const auto &[ProductB, CoefficientB] : B.Terms) {
      Monomial Product;
      std::merge(ProductA.begin(), ProductA.end(), ProductB.begin(),
                 ProductB.end(), std::back_inserter(Product));
      int64_t Coefficient = 0;
      Result.Valid &=
          !llvm::MulOverflow(CoefficientA, CoefficientB, Coefficient);
      Result.addTerm(Product, Coefficient);
    }
  return Result;
}

} // namespace cuke::passes
