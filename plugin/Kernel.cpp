#include "plugin/Kernel.h"

#include "plugin/Attributes.h"
#include "plugin/Definitions.h"
#include "plugin/Layout.h"
#include "plugin/Limits.h"
#include "plugin/LoopNames.h"
#include "plugin/Regions.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// Groups each template with its instantiations, which share its body's text.
std::vector<Kernel> findKernels(const ASTContext &Context) {
  llvm::MapVector<SourceLocation, Kernel,
                  llvm::DenseMap<SourceLocation, unsigned>,
                  std::vector<std::pair<SourceLocation, Kernel>>>
      ByBody;
  for (const FunctionDecl *Function : markedDefinitions(Context)) {
    if (!hasMark(*Function, Mark::Kernel) || Function->isConsteval() ||
        Function->isDefaulted() || isa<CoroutineBodyStmt>(Function->getBody()))
      continue;
    Kernel &Found = ByBody[Function->getBody()->getBeginLoc()];
    if (!Found.Definition || !Function->getTemplateInstantiationPattern())
      Found.Definition = Function;
    if (!Function->isDependentContext())
      Found.Instantiations.push_back(Function);
  }
  std::vector<Kernel> Kernels;
  for (auto &[Body, Found] : ByBody)
    Kernels.push_back(std::move(Found));
  return Kernels;
}

bool canNameReturnType(const Kernel &Found, const ASTContext &Context) {
  if (!Found.Definition->getDeclaredReturnType()->getContainedDeducedType())
    return true;
  return llvm::all_of(Found.Instantiations, [&](const FunctionDecl *Instance) {
    const QualType T = Instance->getReturnType();
    return (T->isBuiltinType() || isMadeOfTensors(Context, T)) &&
           !T->isNullPtrType() &&
           Context.hasSameType(T, Found.Instantiations[0]->getReturnType());
  });
}

} // namespace

std::vector<Kernel> liftKernels(ASTContext &Context, bool StrictAliasing,
                                bool Checked) {
  std::vector<Kernel> Kernels = findKernels(Context);
  UseCache AllUses;
  for (Kernel &Found : Kernels) {
    Found.Strict = hasMark(*Found.Definition, Mark::Strict);
    Found.Required = hasMark(*Found.Definition, Mark::Require);
    int64_t NodesLeft = MaxNodesInAllTries * std::ssize(Found.Instantiations);
    chooseRegions(Found,
                  {Context, AllUses, NodesLeft, StrictAliasing, Found.Strict,
                   canNameReturnType(Found, Context), Checked});
    nameLoops(Found, Context.getSourceManager());
  }
  return Kernels;
}

} // namespace cuke::plugin
