#include "plugin/Definitions.h"

#include "plugin/Attributes.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// Walks declarations only, which is much cheaper than walking bodies. Local
/// classes and lambdas are declarations of their function.
class Finder {
public:
  void visit(const Decl *D);
  std::vector<const FunctionDecl *> Found;

private:
  void visitTemplate(const TemplateDecl &Template);
  llvm::DenseSet<const Decl *> Seen;
};

void Finder::visitTemplate(const TemplateDecl &Template) {
  visit(Template.getTemplatedDecl());
  if (const auto *Function = dyn_cast<FunctionTemplateDecl>(&Template))
    for (const FunctionDecl *Instance : Function->specializations())
      visit(Instance->getDefinition());
  if (const auto *Class = dyn_cast<ClassTemplateDecl>(&Template))
    for (const CXXRecordDecl *Instance : Class->specializations())
      visit(Instance->getDefinition());
}

void Finder::visit(const Decl *D) {
  if (!isa_and_nonnull<DeclContext, TemplateDecl, FriendDecl>(D) ||
      !Seen.insert(D).second)
    return;
  if (const auto *Namespace = dyn_cast<NamespaceDecl>(D);
      Namespace && Namespace->isStdNamespace())
    return;
  if (const auto *Friend = dyn_cast<FriendDecl>(D))
    visit(Friend->getFriendDecl());
  if (const auto *Template = dyn_cast<TemplateDecl>(D))
    visitTemplate(*Template);
  if (const auto *Function = dyn_cast<FunctionDecl>(D);
      Function && Function->doesThisDeclarationHaveABody() &&
      Function->getBody() &&
      (hasMark(*Function, Mark::Kernel) || hasMark(*Function, Mark::Strict) ||
       hasMark(*Function, Mark::Tune) || hasMark(*Function, Mark::Require) ||
       hasMark(*Function, Mark::BlockSize) ||
       hasMark(*Function, Mark::Schedule)))
    Found.push_back(Function);
  if (const auto *Scope = dyn_cast<DeclContext>(D))
    for (const Decl *Member : Scope->decls())
      visit(Member);
}

} // namespace

std::vector<const FunctionDecl *> markedDefinitions(const ASTContext &Context) {
  Finder Search;
  Search.visit(Context.getTranslationUnitDecl());
  return std::move(Search.Found);
}

} // namespace cuke::plugin
