#ifndef CUKE_PASSES_ANALYSIS_CONFLICTS_H
#define CUKE_PASSES_ANALYSIS_CONFLICTS_H

#include "passes/analysis/Domain.h"
#include "llvm/ADT/StringMap.h"

struct isl_ctx;

namespace cuke::passes {

/// Holds if any of its polynomials is at least zero.
using Clause = llvm::SmallVector<Polynomial, 2>;

/// Can two runs of two accesses, within one run of a loop, meet?
struct ConflictQuestion {
  const Op &Loop;
  /// Whether a meeting within one iteration is harmless.
  bool DistinctIterations;
  const Domain &First, &Second;

  /// They meet if, for every row, `First - Second` lies in [Low, High].
  struct Row {
    Polynomial First, Second;
    int64_t Low = 0;
    /// None for no limit.
    std::optional<int64_t> High = 0;
  };
  llvm::SmallVector<Row> Rows;
};

/// Answers ConflictQuestions with isl. Whatever is not affine counts as
/// unknown, unless it is affine in pieces and that rules out any meeting.
class ConflictSolver {
public:
  /// Values from outside \p Scope are parameters.
  ConflictSolver(Atoms &Table, const Op &Scope);
  ConflictSolver(const ConflictSolver &) = delete;
  ConflictSolver &operator=(const ConflictSolver &) = delete;
  ~ConflictSolver();

  /// Conditions on the parameters under which the accesses never meet. None if
  /// they meet whenever the loops are long, since a guard would be futile.
  std::optional<std::vector<Clause>> avoid(const ConflictQuestion &Question);

  size_t questionsSolved() const { return Answers.size(); }

private:
  Atoms &Table;
  const Op &Scope;
  isl_ctx *Context;
  /// By the question's text. Atom k of an answer is its parameter k.
  llvm::StringMap<std::optional<std::vector<Clause>>> Answers;
};

} // namespace cuke::passes

#endif
