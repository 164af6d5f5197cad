#include "rewriter/Returns.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cuke::rewriter {

static bool namesLocal(const Expr &Operand) {
  const auto *Name = dyn_cast<DeclRefExpr>(
      Operand.IgnoreUnlessSpelledInSource()->IgnoreParens());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->hasLocalStorage() &&
         !Variable->getType()->isReferenceType() &&
         !Name->refersToEnclosingVariableOrCapture();
}

static bool hasOpenComma(const Expr &Operand) {
  const Expr *Written = Operand.IgnoreUnlessSpelledInSource();
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Written))
    return Call->getOperator() == OO_Comma;
  const auto *Binary = dyn_cast<BinaryOperator>(Written);
  return Binary && Binary->isCommaOp();
}

static void findReturns(const Stmt *Within, const plugin::Region &R,
                        WatchableReturns &Found) {
  // A `return` within an expression is a lambda's, or is not worth finding.
  if (!Within || isa<Expr>(Within))
    return;
  const auto *Return = dyn_cast<ReturnStmt>(Within);
  if (!Return) {
    for (const Stmt *Child : Within->children())
      findReturns(Child, R, Found);
    return;
  }
  constexpr llvm::StringLiteral Keyword = "return";
  const SourceLocation At = Return->getReturnLoc();
  const Expr *Operand = Return->getRetValue();
  if (At.isFileID() && R.Begin <= At && At < R.End && Operand &&
      !hasOpenComma(*Operand))
    Found.try_emplace(At.getLocWithOffset(Keyword.size()), true)
        .first->second &= namesLocal(*Operand);
}

WatchableReturns findWatchableReturns(const plugin::Kernel &K,
                                      const plugin::Region &R) {
  if (R.Variants.size() != K.Instantiations.size())
    return {};
  WatchableReturns Found;
  for (const FunctionDecl *Each : K.Instantiations) {
    const QualType Type = Each->getReturnType();
    if (Type->isVoidType() || Type->isReferenceType() || Type.hasQualifiers())
      return {};
    findReturns(Each->getBody(), R, Found);
  }
  return Found;
}

} // namespace cuke::rewriter
