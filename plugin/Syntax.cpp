#include "plugin/Syntax.h"

using namespace clang;

namespace cuke::plugin {

bool isLoop(const Stmt &S) {
  if (const auto *Do = dyn_cast<DoStmt>(&S)) {
    const Expr *Condition = Do->getCond()->IgnoreParenImpCasts();
    if (const auto *Number = dyn_cast<IntegerLiteral>(Condition))
      return !Number->getValue().isZero();
    const auto *Truth = dyn_cast<CXXBoolLiteralExpr>(Condition);
    return !Truth || Truth->getValue();
  }
  return isa<ForStmt, WhileStmt, CXXForRangeStmt>(S);
}

const Stmt *lastChild(const Stmt &S) {
  const Stmt *Last = nullptr;
  for (const Stmt *Child : S.children())
    Last = Child;
  return Last;
}

Statements withLabelsApart(const Stmt &Block) {
  Statements List;
  auto Add = [&](const Stmt *S) {
    for (; isa<SwitchCase, LabelStmt>(S); S = lastChild(*S))
      List.push_back(S);
    List.push_back(S);
  };
  if (isa<CompoundStmt>(Block))
    llvm::for_each(Block.children(), Add);
  else
    Add(&Block);
  return List;
}

bool anyWithin(const Stmt *S, llvm::function_ref<bool(const Stmt &)> Holds) {
  return S && (Holds(*S) || llvm::any_of(S->children(), [&](const Stmt *Child) {
                 return anyWithin(Child, Holds);
               }));
}

} // namespace cuke::plugin
