/// The names by which a schedule knows loops. None depends on a line number,
/// since pasting a schedule moves the lines below it.
#include "plugin/LoopNames.h"

#include "ir/Schedule.h"
#include "plugin/Lifter.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// The first variable that \p S mentions, if any.
StringRef firstVariableIn(const Stmt *S) {
  StringRef Name;
  anyWithin(S, [&](const Stmt &Node) {
    const auto *Use = dyn_cast<DeclRefExpr>(&Node);
    if (Use && isa<VarDecl>(Use->getDecl()))
      Name = Use->getDecl()->getName();
    return !Name.empty();
  });
  return Name;
}

std::string counterOf(const Stmt &Loop) {
  StringRef Name;
  if (const auto *For = dyn_cast<ForStmt>(&Loop))
    Name = firstVariableIn(For->getInc() ? For->getInc() : For->getCond());
  else if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Loop))
    Name = Range->getLoopVariable()->getName();
  return Name.empty() ? "loop" : Name.str();
}

std::string identifierOf(const FunctionDecl &Function) {
  return Function.getIdentifier() ? Function.getName().str() : "op";
}

} // namespace

void Lifter::nameLoop(const Stmt *Written) {
  std::string Name = Written ? counterOf(*Written) : "loop";
  // A library's loops take the name of the function that the user called.
  for (const Frame &Call : llvm::reverse(Frames)) {
    if (!Call.InLibrary)
      break;
    Name = identifierOf(*Call.Function);
  }
  const FunctionDecl &Owner = *frame().Function;
  if (Written && Frames.size() > 1 && !frame().InLibrary &&
      Owner.getIdentifier())
    Name = identifierOf(Owner) + "::" + Name;
  Code->LoopNames.emplace(B.Loc, Name);
}

void nameLoops(Kernel &Found, const SourceManager &Sources) {
  using Place = std::tuple<std::string, unsigned, unsigned>;
  std::map<Place, std::string> Own, Others;
  anyWithin(Found.Definition->getBody(), [&](const Stmt &S) {
    if (!isLoop(S))
      return false;
    const PresumedLoc At =
        Sources.getPresumedLoc(Sources.getFileLoc(S.getBeginLoc()));
    if (At.isValid())
      Own.emplace(Place{At.getFilename(), At.getLine(), At.getColumn()},
                  counterOf(S));
    return false;
  });
  const auto ForEachLifted = [&](auto Visit) {
    for (const Region &Each : Found.Regions)
      for (const Variant &Lifted : Each.Variants)
        for (auto &[Where, Name] : Lifted.Code->LoopNames)
          Visit(Place{Lifted.Code->Files[Where.File], Where.Line, Where.Column},
                Name);
  };
  ForEachLifted([&](const Place &At, const std::string &Name) {
    if (!Own.contains(At))
      Others.emplace(At, Name);
  });

  SmallVector<std::string *> InOrder;
  for (auto *Names : {&Own, &Others})
    for (auto &[At, Name] : *Names)
      InOrder.push_back(&Name);
  ir::numberRepeats(InOrder);
  ForEachLifted([&](const Place &At, std::string &Name) {
    Name = Own.contains(At) ? Own[At] : Others[At];
  });
  for (const std::string *Name : InOrder)
    Found.LoopNames.push_back(*Name);
}

} // namespace cuke::plugin
