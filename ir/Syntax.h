/// What the printer, the parser and the verifier agree on: spellings, and the
/// types that go without saying.
#ifndef CUKE_IR_SYNTAX_H
#define CUKE_IR_SYNTAX_H

#include "ir/IR.h"

namespace cuke::ir {

using Types = llvm::SmallVector<Type, 4>;

/// A bool field of \p Record, which is true where its word is written.
template <typename Record> struct Flag {
  llvm::StringLiteral Word;
  bool Record::*Field;
};

inline constexpr Flag<Attributes> OpFlags[] = {
    {"exact", &Attributes::Exact},
    {"may_alias", &Attributes::MayAlias},
    {"independent", &Attributes::Independent},
    {"of_numbers", &Attributes::OfNumbers},
    {"apart", &Attributes::Apart},
    {"coarse", &Attributes::Coarse},
    {"cold", &Attributes::Cold},
    {"throws", &Attributes::Throws},
    {"owned", &Attributes::Owned},
    {"scoped", &Attributes::Scoped},
    {"kept", &Attributes::Kept},
    {"tensor", &Attributes::Tensor},
    {"checked", &Attributes::Checked},
    {"tiles", &Attributes::Tiles},
};

/// In the order of `Role`.
inline constexpr llvm::StringLiteral RoleWords[] = {
    "",        "reads",   "writes", "may_write", "along_x",
    "along_y", "along_z", "grid",   "teams",     "teams_if_few",
    "blocks",  "warps",   "given",
};

inline constexpr Flag<PointerFacts> PointerFlags[] = {
    {"variable", &PointerFacts::Variable},
    {"record", &PointerFacts::Record},
    {"noalias", &PointerFacts::NoAlias},
};

/// In the order of `Combiner::Kind`.
inline constexpr llvm::StringLiteral CombinerWords[] = {
    "add",   "mul",     "and",  "or",         "xor",     "min",           "max",
    "taken", "payload", "less", "less_equal", "greater", "greater_equal",
};

/// Such as `f32` or `f32x8`.
std::string spellingOf(Type Ty);
std::optional<Type> typeSpelled(llvm::StringRef Spelling);

/// The result types that the operands and blocks of \p O imply, or nothing
/// where they are a free choice, as for a load. \p O may be malformed.
std::optional<Types> impliedResults(const Op &O);

/// The argument types that block \p Index of \p O must have.
Types impliedArguments(const Op &O, unsigned Index);

} // namespace cuke::ir

#endif
