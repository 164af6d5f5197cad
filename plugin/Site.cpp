#include "plugin/Site.h"

#include "plugin/Syntax.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// Pairs the parts of the written statement with those of each instance.
std::vector<Site> split(const Site &Whole,
                        llvm::function_ref<Statements(const Stmt &)> PartsOf) {
  std::vector<Site> Parts;
  for (const Stmt *Part : PartsOf(*Whole.Written))
    Parts.push_back({Part, {}});
  for (const Stmt *Instance : Whole.Instances) {
    Statements Own = Instance ? PartsOf(*Instance) : Statements();
    if (Own.size() != Parts.size())
      Own.assign(Parts.size(), nullptr);
    for (auto [Part, Instantiated] : llvm::zip_equal(Parts, Own))
      Part.Instances.push_back(Instantiated);
  }
  llvm::erase_if(Parts, [](const Site &Part) { return !Part.Written; });
  return Parts;
}

} // namespace

std::vector<Site> Site::asSequence() const {
  return split(*this, withLabelsApart);
}

std::vector<Site> Site::substatements(const ASTContext &Context) const {
  return split(*this, [&](const Stmt &S) -> Statements {
    if (const auto *If = dyn_cast<IfStmt>(&S)) {
      Statements Arms{If->getThen(), If->getElse()};
      if (If->isConsteval())
        Arms[If->isNegatedConsteval()] = nullptr;
      else if (const auto Kept = If->getNondiscardedCase(Context))
        Arms[*Kept == Arms[0]] = nullptr;
      return Arms;
    }
    if (const auto *Do = dyn_cast<DoStmt>(&S))
      return {Do->getBody()};
    if (isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt, CXXCatchStmt,
            AttributedStmt>(S))
      return {lastChild(S)};
    if (isa<CXXTryStmt>(S))
      return Statements(S.children());
    return {};
  });
}

bool Site::isDiscarded() const {
  return llvm::all_of(Instances, [](const Stmt *S) { return !S; });
}

} // namespace cuke::plugin
