#include "plugin/Limits.h"

#include "plugin/Syntax.h"

using namespace clang;

namespace cuke::plugin {

static unsigned statementsDirectlyIn(const Stmt &S) {
  const auto IsBare = [](const Stmt *Part) {
    return Part && !isa<CompoundStmt>(Part);
  };
  if (const auto *Block = dyn_cast<CompoundStmt>(&S))
    return Block->size();
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return IsBare(If->getThen()) + IsBare(If->getElse());
  return isa<ForStmt, WhileStmt, CXXForRangeStmt>(S) && IsBare(lastChild(S));
}

std::optional<Obstacle> limitPassedBy(const Stmt &Body) {
  unsigned Count = 0;
  // Each with the number of loops round it.
  SmallVector<std::pair<const Stmt *, unsigned>> Pending = {{&Body, 0}};
  while (!Pending.empty()) {
    auto [S, Depth] = Pending.pop_back_val();
    Count += statementsDirectlyIn(*S);
    Depth += isLoop(*S);
    if (Depth > MaxLoopDepth)
      return Obstacle(Cause::NestTooDeep, "this loop", S->getBeginLoc());
    for (const Stmt *Child : S->children())
      if (Child)
        Pending.emplace_back(Child, Depth);
  }
  if (Count <= MaxStatements)
    return std::nullopt;
  return Obstacle(Cause::TooManyStatements,
                  "the kernel, with " + std::to_string(Count) + " statements,",
                  Body.getBeginLoc());
}

} // namespace cuke::plugin
