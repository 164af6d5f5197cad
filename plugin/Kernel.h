/// What lifting finds in a translation unit: the kernels, the regions of each
/// that became IR, and the loops that did not.
#ifndef CUKE_PLUGIN_KERNEL_H
#define CUKE_PLUGIN_KERNEL_H

#include "ir/IR.h"
#include "clang/Basic/SourceLocation.h"
#include <memory>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace cuke::plugin {

/// Where a parameter of a region's IR comes from.
struct Input {
  enum Kind : uint8_t {
    Value,   ///< The scalar at byte `Offset` of a capture.
    Address, ///< A capture's address.
    Global,  ///< The address of the variable `QualifiedName`.
  };
  Kind How = Value;
  unsigned Capture = 0;
  uint64_t Offset = 0;
  /// Valid at global scope at the end of the translation unit.
  std::string QualifiedName;
};

/// Where a result of a region's IR goes, unless the region is abandoned.
struct Output {
  enum Kind : uint8_t {
    Variable,    ///< The scalar at byte `Offset` of a capture.
    Returned,    ///< A bool: whether the region ran a `return`.
    ReturnValue, ///< The scalar at byte `Offset` of the value returned.
  };
  Kind How = Variable;
  unsigned Capture = 0;
  uint64_t Offset = 0;
};

/// A region as one instantiation of its kernel has it.
struct Variant {
  /// The kernel itself where it is no template.
  const clang::FunctionDecl *Instantiation = nullptr;
  std::unique_ptr<ir::Function> Code;
  std::vector<Input> Inputs;   ///< One for each parameter.
  std::vector<Output> Outputs; ///< One for each result.
};

/// A run of statements that holds a loop. Nothing that it declares is used
/// after it, and it is left only at its end or by `return`, so it can be
/// wrapped in braces. Regions do not overlap.
struct Region {
  /// Places in one file, outside any macro: just before the first statement and
  /// any pragma that belongs to it, and just past the last one's `;` or `}`.
  clang::SourceLocation Begin, End;
  /// Lvalues, spelled for the region's start: a variable's name, or `*this`.
  std::vector<std::string> Captures;
  /// A region returns only void, a trivially copyable value or tensors. Where
  /// the return type is deduced, it is the same in all variants.
  enum ReturnKind : uint8_t { Never, Sometimes, Always } Returns = Never;
  /// An instantiation that is missing here runs the user's code.
  std::vector<Variant> Variants;
};

/// A loop that stays as written.
struct Decline {
  clang::SourceLocation Loop;
  /// The construct in the way, in the user's code rather than a system header.
  clang::SourceRange Construct;
  std::string Reason, Remedy;
  struct Note {
    clang::SourceLocation Where;
    std::string Text;
  };
  std::vector<Note> Notes;
  /// For the report alone, not a warning: another decline covers the same nest,
  /// or the loop is ordinary code round nests that were lifted.
  bool Quiet = false;
  bool IsLaunch = false;
};

struct Kernel {
  /// The definition as written: for a template, its pattern.
  const clang::FunctionDecl *Definition = nullptr;
  /// Every instantiation in the translation unit, or else the definition.
  std::vector<const clang::FunctionDecl *> Instantiations;
  /// Just past the body's `{`. Invalid, with no regions, if a macro hides it.
  clang::SourceLocation BodyStart;
  bool Strict = false, Required = false;
  std::vector<Region> Regions;
  std::vector<Decline> Declines;
  /// What a schedule calls its loops, also those that are in no region.
  std::vector<std::string> LoopNames;
};

/// Lifts every kernel defined in \p Context, which must be free of errors.
/// Reports nothing itself.
std::vector<Kernel> liftKernels(clang::ASTContext &Context, bool StrictAliasing,
                                bool Checked);

} // namespace cuke::plugin

#endif
