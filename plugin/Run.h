#ifndef CUKE_PLUGIN_RUN_H
#define CUKE_PLUGIN_RUN_H

#include "plugin/Obstacle.h"
#include "plugin/Uses.h"
#include <variant>

namespace cuke::plugin {

/// What holds for every run of one kernel.
struct Setting {
  clang::ASTContext &Context;
  UseCache &AllUses;
  /// What remains of the work that the kernel may take.
  int64_t &NodesLeft;
  bool StrictAliasing = true;
  bool Strict = false;
  /// False where the return type is deduced, and not one arithmetic type.
  bool CanNameReturnType = true;
  /// Whether launches are to look for faults as they run.
  bool Checked = false;
};

/// Consecutive statements of one instantiation, as IR.
struct LiftedRun {
  /// Has an `Output::Returned` only if `Returns` is `Sometimes`.
  Variant Lifted;
  /// What the inputs and outputs of `Lifted` index.
  std::vector<std::string> Captures;
  Region::ReturnKind Returns = Region::Never;
  /// The loops within, by their keywords, and the calls that stand for loops.
  std::vector<clang::SourceLocation> Loops;
};

std::variant<LiftedRun, Obstacle>
liftRun(const Setting &Settings, const clang::FunctionDecl &Kernel,
        llvm::ArrayRef<const clang::Stmt *> Run);

} // namespace cuke::plugin

#endif
