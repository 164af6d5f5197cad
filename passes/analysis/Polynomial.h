#ifndef CUKE_PASSES_ANALYSIS_POLYNOMIAL_H
#define CUKE_PASSES_ANALYSIS_POLYNOMIAL_H

#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <map>
#include <optional>

namespace cuke::passes {

/// An unknown integer: an entry of an `Atoms` table.
using Atom = unsigned;

/// A product of atoms, sorted. The empty one is 1.
using Monomial = llvm::SmallVector<Atom, 2>;

/// A polynomial with integer coefficients.
class Polynomial {
public:
  struct ByDegree {
    bool operator()(const Monomial &A, const Monomial &B) const {
      return A.size() != B.size() ? A.size() < B.size() : A < B;
    }
  };
  using TermMap = std::map<Monomial, int64_t, ByDegree>;

  Polynomial(int64_t Constant = 0) { addTerm({}, Constant); }
  static Polynomial of(Atom A) { return term({A}, 1); }
  static Polynomial term(const Monomial &Product, int64_t Coefficient);

  /// False once a coefficient or the number of terms has grown too large. Such
  /// a polynomial means nothing, nor does any computed from it.
  bool isValid() const { return Valid; }
  const TermMap &terms() const { return Terms; }
  std::optional<int64_t> asConstant() const;
  int64_t constantTerm() const;
  llvm::SmallVector<Atom> atoms() const;
  bool mentions(Atom A) const;
  /// Whether it is \p Other plus a constant that is not negative.
  bool isAtLeast(const Polynomial &Other) const;

  /// C, where the polynomial is C * \p A + a rest without \p A.
  Polynomial coefficientOf(Atom A) const;
  /// The greatest common divisor of the coefficients; 0 for zero.
  int64_t content() const;
  /// The polynomial over its content, with a positive leading coefficient.
  Polynomial primitive() const;
  const Monomial &leadingMonomial() const { return Terms.rbegin()->first; }
  /// Q and R such that the polynomial is Q * \p Divisor + R.
  std::pair<Polynomial, Polynomial> divide(const Polynomial &Divisor) const;

  friend Polynomial operator+(Polynomial A, const Polynomial &B);
  friend Polynomial operator*(const Polynomial &A, const Polynomial &B);
  friend Polynomial operator-(const Polynomial &A) { return A * -1; }
  friend Polynomial operator-(const Polynomial &A, const Polynomial &B) {
    return A + -B;
  }
  friend bool operator==(const Polynomial &A, const Polynomial &B) = default;

private:
  void addTerm(const Monomial &Product, int64_t Coefficient);

  TermMap Terms;
  bool Valid = true;
};

} // namespace cuke::passes

#endif
