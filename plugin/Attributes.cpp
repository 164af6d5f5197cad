#include "plugin/Attributes.h"

#include "plugin/Definitions.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cuke::plugin {
namespace {

constexpr const char *ScopedNames[] = {"cuke::kernel", "cuke::strict",
                                       "cuke::require"};

const char *scopedName(Mark Which) {
  return ScopedNames[static_cast<unsigned>(Which)];
}

template <unsigned Length>
void reportMisuse(DiagnosticsEngine &Diagnostics, SourceLocation Where,
                  Mark Which, const char (&Format)[Length]) {
  Diagnostics.Report(
      Where, Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, Format))
      << scopedName(Which);
}

/// Marks are kept as `swift_attr`, which holds a string and, unlike `annotate`,
/// has no effect on the code that Clang generates.
const Attr *markOn(const FunctionDecl &Function, Mark Which) {
  for (const FunctionDecl *Declaration : Function.redecls())
    for (const auto *Kept : Declaration->specific_attrs<SwiftAttrAttr>())
      if (Kept->getAttribute() == scopedName(Which))
        return Kept;
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern && Pattern != &Function ? markOn(*Pattern, Which) : nullptr;
}

template <Mark Which> class MarkInfo : public ParsedAttrInfo {
public:
  MarkInfo() {
    // Clang parses arguments, and answers __has_cpp_attribute, only for an
    // attribute that has an unscoped spelling too.
    static const Spelling Names[] = {
        {ParsedAttr::AS_CXX11, scopedName(Which)},
        {ParsedAttr::AS_CXX11, scopedName(Which) + sizeof("cuke::") - 1}};
    Spellings = Names;
    OptArgs = 15; // So that the error about arguments is cuke's.
  }

  bool diagAppertainsToStmt(Sema &S, const ParsedAttr &Written,
                            const Stmt *) const override {
    reportNotOnFunction(S, Written);
    return false;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &Written) const override {
    if (!Written.hasScope())
      reportMisuse(S.getDiagnostics(), Written.getLoc(), Which,
                   "cuke: this attribute is spelled [[%0]]");
    else if (!isa<FunctionDecl>(D))
      reportNotOnFunction(S, Written);
    else if (Written.getNumArgs() > 0)
      reportMisuse(S.getDiagnostics(), Written.getLoc(), Which,
                   "cuke: [[%0]] takes no arguments");
    else {
      D->addAttr(SwiftAttrAttr::CreateImplicit(S.Context, scopedName(Which),
                                               Written.getRange()));
      return AttributeApplied;
    }
    return AttributeNotApplied;
  }

private:
  static void reportNotOnFunction(Sema &S, const ParsedAttr &Written) {
    reportMisuse(S.getDiagnostics(), Written.getLoc(), Which,
                 "cuke: [[%0]] applies only to functions; put it before the "
                 "function that holds the loops");
  }
};

} // namespace

void registerAttributes() {
  static const ParsedAttrInfoRegistry::Add<MarkInfo<Mark::Kernel>> Kernel(
      "cuke-kernel", "");
  static const ParsedAttrInfoRegistry::Add<MarkInfo<Mark::Strict>> Strict(
      "cuke-strict", "");
  static const ParsedAttrInfoRegistry::Add<MarkInfo<Mark::Require>> Require(
      "cuke-require", "");
}

void checkAttributes(ASTContext &Context) {
  for (const FunctionDecl *Function : markedDefinitions(Context)) {
    if (Function->isTemplateInstantiation())
      continue;
    if (const Attr *Kernel = markOn(*Function, Mark::Kernel)) {
      if (isa<CoroutineBodyStmt>(Function->getBody()))
        reportMisuse(Context.getDiagnostics(), Kernel->getLocation(),
                     Mark::Kernel,
                     "cuke: a coroutine cannot be a [[%0]]; move its loops "
                     "into a function of their own");
      continue;
    }
    for (const Mark Which : {Mark::Strict, Mark::Require})
      if (const Attr *Alone = markOn(*Function, Which))
        reportMisuse(Context.getDiagnostics(), Alone->getLocation(), Which,
                     "cuke: [[%0]] needs [[cuke::kernel]] beside it");
  }
}

bool hasMark(const FunctionDecl &Function, Mark Which) {
  return markOn(Function, Which) != nullptr;
}

} // namespace cuke::plugin
