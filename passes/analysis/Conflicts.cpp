#include "passes/analysis/Conflicts.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <isl/constraint.h>
#include <isl/ctx.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/val.h>
#include <set>

namespace cuke::passes {
namespace {

/// An index that only a long loop reaches.
constexpr int64_t FarIndex = 1 << 20;
/// A question that takes more of isl's steps than this is answered "they meet".
constexpr unsigned long MaxOperations = 300'000;
constexpr int MaxClauses = 8;
/// Each may double isl's work.
constexpr size_t MaxDefinitions = 10;

/// Writes a question in isl's notation. A product of atoms is one unknown.
class Transcript {
public:
  Transcript(Atoms &Table, const Op &Scope, const ConflictQuestion &Question);

  /// The runs of the two accesses that also satisfy \p Extra.
  std::string set(llvm::StringRef Extra) const;
  /// What the unknowns that are clamps, choices, or remainders and quotients by
  /// a constant satisfy. Empty if there are none.
  std::string definitions();

  std::string Meeting;
  std::set<std::string> Indices;
  std::vector<Monomial> Parameters;

private:
  std::string nameOf(const Monomial &Product, unsigned Run);
  std::string affine(const Polynomial &P, unsigned Run);
  std::string conjunction(const Domain &Facts, unsigned Run);
  std::string definitionOf(Atom A, unsigned Run);

  Atoms &Table;
  const Op &Scope, &Loop;
  std::set<std::string> Unknowns;
  /// The unknowns that are single values, each with its run.
  std::vector<std::pair<Atom, unsigned>> Computed;
  std::string Runs;
};

Transcript::Transcript(Atoms &Table, const Op &Scope,
                       const ConflictQuestion &Question)
    : Table(Table), Scope(Scope), Loop(Question.Loop) {
  Runs = conjunction(Question.First, 0);
  Runs += " and " + conjunction(Question.Second, 1);
  Meeting = "true";
  for (const ConflictQuestion::Row &Row : Question.Rows) {
    // Without the constants, accesses to neighbouring fields ask the same.
    const int64_t Shift = Row.Second.constantTerm();
    const std::string First = affine(Row.First - Shift, 0);
    Meeting += llvm::formatv(" and {0} <= {1} + {2}", Row.Low, First,
                             affine(Shift - Row.Second, 1));
    if (Row.High)
      Meeting += " <= " + std::to_string(*Row.High);
  }
  if (Question.DistinctIterations)
    for (const Polynomial &Fact : Question.First.NonNegative)
      for (const Atom A : Fact.atoms())
        if (loopOfIndex(Table[A].Source) == &Loop) {
          Meeting += " and " + nameOf({A}, 0) + " != " + nameOf({A}, 1);
          return;
        }
}

std::string Transcript::nameOf(const Monomial &Product, unsigned Run) {
  const auto Varies = [&](const Op &Within) {
    return llvm::any_of(Product,
                        [&](Atom A) { return Table.varies(A, Within); });
  };
  if (!Varies(Scope)) {
    const size_t Number = llvm::find(Parameters, Product) - Parameters.begin();
    if (Number == Parameters.size())
      Parameters.push_back(Product);
    return "p" + std::to_string(Number);
  }
  std::string Name = !Varies(Loop) ? "shared" : Run ? "second" : "first";
  for (const Atom A : Product)
    Name += "_" + std::to_string(A);
  if (Unknowns.insert(Name).second && Product.size() == 1)
    Computed.emplace_back(Product.front(), Run);
  if (Product.size() == 1 && loopOfIndex(Table[Product.front()].Source))
    Indices.insert(Name);
  return Name;
}

std::string Transcript::affine(const Polynomial &P, unsigned Run) {
  std::string Text = std::to_string(P.constantTerm());
  for (const auto &[Product, Coefficient] : P.terms())
    if (!Product.empty())
      Text += llvm::formatv(" + {0}*{1}", Coefficient, nameOf(Product, Run));
  return Text;
}

std::string Transcript::conjunction(const Domain &Facts, unsigned Run) {
  std::string Text = "true";
  for (const Polynomial &Fact : Facts.NonNegative)
    Text += " and " + affine(Fact, Run) + " >= 0";
  for (const Polynomial &Fact : Facts.NonZero)
    Text += " and " + affine(Fact, Run) + " != 0";
  return Text;
}

std::string Transcript::definitionOf(Atom A, unsigned Run) {
  const Op *Source = Table[A].Source ? Table[A].Source->definition() : nullptr;
  if (!Source || effectOf(Source->Kind) != Effect::Pure ||
      Source->operands().size() < 2 || !Source->result()->type().isInteger())
    return "";
  // Of the value over one of its operands.
  const auto Excess = [&](unsigned Operand, int64_t Times = 1) {
    return Polynomial::of(A) * Times -
           IndexForms(Table).exact(Source->operand(Operand));
  };
  const auto Text = [&](const Polynomial &P) {
    return "(" + affine(P, Run) + ")";
  };
  const int64_t Constant = Source->operand(1)->asInteger().value_or(0);
  const bool IsSmall = Constant > 0 && Constant <= FarIndex;
  for (unsigned Operand = 0; Operand < Source->operands().size(); ++Operand)
    if (Source->operand(Operand)->type().isFloat() ||
        !Excess(Operand, IsSmall ? Constant : 1).isValid())
      return "";

  if (Source->is(OpKind::Min) || Source->is(OpKind::Max)) {
    const std::string First = Text(Excess(0)), Second = Text(Excess(1));
    return llvm::formatv("(({0} = 0 and {1} {2} 0) or ({1} = 0 and {0} {2} 0))",
                         First, Second, Source->is(OpKind::Min) ? "<=" : ">=");
  }
  if (Source->is(OpKind::Select)) {
    std::string Arms[2];
    for (const unsigned Arm : {0, 1}) {
      Domain Chosen;
      Chosen.assume(Source->operand(0), Arm == 0, Table);
      Arms[Arm] = conjunction(Chosen, Run);
      Arms[Arm] += " and " + Text(Excess(1 + Arm)) + " = 0";
    }
    return llvm::formatv("(({0}) or ({1}))", Arms[0], Arms[1]);
  }
  if (IsSmall && Source->is(OpKind::Div))
    return llvm::formatv("{0} < {1} < {2}", -Constant,
                         Text(Excess(0, Constant)), Constant);
  if (IsSmall && (Source->is(OpKind::Rem) ||
                  (Source->is(OpKind::And) && llvm::isMask_64(Constant)))) {
    const Interval Range = Table.rangeOf(A);
    return llvm::formatv("{0} mod {1} = 0 and {2} <= {3} <= {4}",
                         Text(Excess(0)), Constant + Source->is(OpKind::And),
                         static_cast<int64_t>(Range.Low), nameOf({A}, Run),
                         static_cast<int64_t>(Range.High));
  }
  return "";
}

std::string Transcript::definitions() {
  llvm::SmallVector<std::string> Found;
  // A definition may bring further unknowns.
  for (size_t Next = 0; Next < Computed.size() && Found.size() < MaxDefinitions;
       ++Next) {
    const auto [A, Run] = Computed[Next];
    if (std::string Text = definitionOf(A, Run); !Text.empty())
      Found.push_back(std::move(Text));
  }
  return llvm::join(Found, " and ");
}

std::string Transcript::set(llvm::StringRef Extra) const {
  llvm::SmallVector<std::string> Names;
  for (size_t Number = 0; Number < Parameters.size(); ++Number)
    Names.push_back("p" + std::to_string(Number));
  return llvm::formatv("[{0}] -> {{ [{1}] : {2} and {3} }",
                       llvm::join(Names, ", "), llvm::join(Unknowns, ", "),
                       Runs, Extra);
}

/// Null after any error in isl, which every isl call passes on.
using Set =
    std::unique_ptr<isl_set, decltype([](isl_set *S) { isl_set_free(S); })>;

Set parametersOf(isl_ctx *Context, const std::string &Text) {
  return Set(isl_set_params(isl_set_read_from_str(Context, Text.c_str())));
}

bool isEmpty(const Set &S) {
  return isl_set_is_empty(S.get()) == isl_bool_true;
}

std::optional<int64_t> take(isl_val *Number) {
  const bool Fits = Number && isl_val_cmp_si(Number, INT32_MAX) <= 0 &&
                    isl_val_cmp_si(Number, INT32_MIN) >= 0;
  const std::optional<int64_t> Result =
      Fits ? std::optional<int64_t>(isl_val_get_num_si(Number)) : std::nullopt;
  isl_val_free(Number);
  return Result;
}

/// Adds to the clause the ways to break a constraint. Leaving one out is safe.
isl_stat addNegation(isl_constraint *Constraint, void *Into) {
  Clause &Ways = *static_cast<Clause *>(Into);
  std::optional<Polynomial> Slack =
      take(isl_constraint_get_constant_val(Constraint));
  for (int Index = 0;
       Slack && Index < isl_constraint_dim(Constraint, isl_dim_param);
       ++Index) {
    const std::optional<int64_t> Coefficient = take(
        isl_constraint_get_coefficient_val(Constraint, isl_dim_param, Index));
    if (Coefficient)
      Slack = *Slack + Polynomial::of(Index) * *Coefficient;
    else
      Slack.reset();
  }
  if (Slack)
    Ways.push_back(-*Slack - 1);
  if (Slack && isl_constraint_is_equality(Constraint) == isl_bool_true)
    Ways.push_back(*Slack - 1);
  isl_constraint_free(Constraint);
  return isl_stat_ok;
}

isl_stat addClause(isl_basic_set *Piece, void *Into) {
  Clause &Ways = static_cast<std::vector<Clause> *>(Into)->emplace_back();
  const isl_stat Status =
      isl_basic_set_foreach_constraint(Piece, addNegation, &Ways);
  isl_basic_set_free(Piece);
  return Ways.empty() ? isl_stat_error : Status;
}

std::optional<std::vector<Clause>> solve(isl_ctx *Context,
                                         const Transcript &Text) {
  isl_ctx_reset_operations(Context);
  Set Bad = parametersOf(Context, Text.set(Text.Meeting));
  if (isEmpty(Bad))
    return std::vector<Clause>{};
  Bad.reset(isl_set_remove_divs(Bad.release()));

  Set Running = parametersOf(Context, Text.set("true"));
  Set Long(isl_set_copy(Running.get()));
  for (const std::string &Index : Text.Indices) {
    Set Longer = parametersOf(
        Context, Text.set(Index + " >= " + std::to_string(FarIndex)));
    Longer.reset(isl_set_intersect(Longer.release(), isl_set_copy(Long.get())));
    if (!isEmpty(Longer))
      Long = std::move(Longer);
  }
  if (isl_set_is_subset(Long.get(), Bad.get()) != isl_bool_false)
    return std::nullopt;

  Bad.reset(isl_set_coalesce(isl_set_remove_divs(
      isl_set_gist(Bad.release(), isl_set_remove_divs(Running.release())))));
  std::vector<Clause> Clauses;
  if (isl_set_n_basic_set(Bad.get()) > MaxClauses ||
      isl_set_foreach_basic_set(Bad.get(), addClause, &Clauses) != isl_stat_ok)
    return std::nullopt;
  return Clauses;
}

} // namespace

ConflictSolver::ConflictSolver(Atoms &Table, const Op &Scope)
    : Table(Table), Scope(Scope), Context(isl_ctx_alloc()) {
  isl_options_set_on_error(Context, ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(Context, MaxOperations);
}

ConflictSolver::~ConflictSolver() { isl_ctx_free(Context); }

std::optional<std::vector<Clause>>
ConflictSolver::avoid(const ConflictQuestion &Question) {
  if (llvm::any_of(Question.Rows, [](const ConflictQuestion::Row &Row) {
        return !(Row.First - Row.Second).isValid();
      }))
    return std::nullopt;
  Transcript Text(Table, Scope, Question);
  const auto [Entry, IsNew] = Answers.try_emplace(Text.set(Text.Meeting));
  if (IsNew)
    Entry->second = solve(Context, Text);

  std::optional<std::vector<Clause>> Answer = Entry->second;
  // Conditions drawn from the definitions would often be futile.
  if (!Answer || !Answer->empty())
    if (const std::string Known = Text.definitions(); !Known.empty()) {
      const auto [Sharper, IsUnasked] =
          Answers.try_emplace(Text.set(Text.Meeting + " and " + Known));
      isl_ctx_reset_operations(Context);
      if (IsUnasked && isEmpty(Set(isl_set_read_from_str(
                           Context, Sharper->first().str().c_str()))))
        Sharper->second.emplace();
      if (Sharper->second)
        return Sharper->second;
    }
  if (Answer)
    for (Clause &Ways : *Answer)
      for (Polynomial &Way : Ways) {
        Polynomial Translated = Way.constantTerm();
        for (const auto &[Product, Coefficient] : Way.terms())
          if (!Product.empty())
            Translated =
                Translated +
                Polynomial::term(Text.Parameters[Product.front()], Coefficient);
        Way = Translated;
      }
  return Answer;
}

} // namespace cuke::passes
