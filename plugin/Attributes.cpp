#include "plugin/Attributes.h"
#include "plugin/ClangVersions.h"

#include "plugin/Definitions.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cuke::plugin {
namespace {

constexpr const char *ScopedNames[] = {
    "cuke::kernel", "cuke::strict", "cuke::require", "cuke::block_size",
    "cuke::pure",   "cuke::tune",   "cuke::schedule"};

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
/// has no effect on the code that Clang generates. An argument follows the name
/// after a space.
SmallVector<const SwiftAttrAttr *> marksOn(const FunctionDecl &Function,
                                           Mark Which) {
  SmallVector<const SwiftAttrAttr *> Marks;
  for (const FunctionDecl *Declaration : Function.redecls())
    for (const auto *Kept : Declaration->specific_attrs<SwiftAttrAttr>())
      if (Kept->getAttribute().split(' ').first == scopedName(Which))
        Marks.push_back(Kept);
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Marks.empty() && Pattern && Pattern != &Function
             ? marksOn(*Pattern, Which)
             : Marks;
}

const SwiftAttrAttr *markOn(const FunctionDecl &Function, Mark Which) {
  const auto Marks = marksOn(Function, Which);
  return Marks.empty() ? nullptr : Marks.front();
}

/// Clang leaves an argument that is one name as that name.
const Expr *firstArgumentOf(Sema &S, const ParsedAttr &Written) {
  if (Written.isArgExpr(0))
    return Written.getArgAsExpr(0);
  CXXScopeSpec NoQualifier;
  UnqualifiedId Name;
  setIdentifier(Name, *Written.getArgAsIdent(0));
  return S
      .ActOnIdExpression(S.getCurScope(), NoQualifier, SourceLocation(), Name,
                         /*HasTrailingLParen=*/false,
                         /*IsAddressOfOperand=*/false)
      .get();
}

/// Zero unless \p Written has one argument, which is a valid size.
unsigned blockSizeIn(Sema &S, const ParsedAttr &Written) {
  const Expr *Argument =
      Written.getNumArgs() == 1 ? firstArgumentOf(S, Written) : nullptr;
  if (!Argument || Argument->isInstantiationDependent())
    return 0;
  const auto Threads = Argument->getIntegerConstantExpr(S.Context);
  return Threads && !Threads->isNegative() &&
                 ir::isValidBlockSize(Threads->getLimitedValue())
             ? Threads->getLimitedValue()
             : 0;
}

/// Null unless \p Written has one argument, which is a plain string.
const StringLiteral *stringIn(const ParsedAttr &Written) {
  const auto *Literal =
      Written.getNumArgs() == 1 && Written.isArgExpr(0)
          ? dyn_cast<StringLiteral>(
                Written.getArgAsExpr(0)->IgnoreParenImpCasts())
          : nullptr;
  return Literal && Literal->getCharByteWidth() == 1 ? Literal : nullptr;
}

/// The schedule in its usual spelling; nothing, after an error, if it is none.
std::optional<std::string> scheduleIn(Sema &S, const ParsedAttr &Written) {
  const StringLiteral *Text = stringIn(Written);
  if (!Text) {
    reportMisuse(S.getDiagnostics(), Written.getLoc(), Mark::Schedule,
                 "cuke: [[%0]] takes one string, such as \"tile(i=32, j=64); "
                 "parallel(i)\"");
    return std::nullopt;
  }
  auto Requests = ir::parseSchedule(Text->getString());
  if (Requests)
    return ir::spellingOf(*Requests);
  S.Diag(Text->getBeginLoc(),
         S.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error,
                                            "cuke: in the schedule, %0"))
      << toString(Requests.takeError()) << Text->getSourceRange();
  return std::nullopt;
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
    else if (const std::optional<std::string> Text = textOf(S, Written)) {
      D->addAttr(
          SwiftAttrAttr::CreateImplicit(S.Context, *Text, Written.getRange()));
      return AttributeApplied;
    }
    return AttributeNotApplied;
  }

private:
  /// What to keep; nothing, after an error, if the arguments are wrong.
  static std::optional<std::string> textOf(Sema &S, const ParsedAttr &Written) {
    if (Which == Mark::Schedule) {
      if (const std::optional<std::string> Text = scheduleIn(S, Written))
        return scopedName(Which) + (" " + *Text);
    } else if (Which == Mark::Pure && Written.getNumArgs() != 0) {
      const StringLiteral *Body = stringIn(Written);
      if (Body && !Body->getString().contains('\0'))
        return (scopedName(Which) + (" " + Body->getString())).str();
      reportMisuse(S.getDiagnostics(), Written.getLoc(), Which,
                   "cuke: [[%0]] takes at most one string, the body of the "
                   "function in CUDA");
    } else if (Which != Mark::BlockSize) {
      if (Written.getNumArgs() == 0)
        return scopedName(Which);
      reportMisuse(S.getDiagnostics(), Written.getLoc(), Which,
                   "cuke: [[%0]] takes no arguments");
    } else {
      if (const unsigned Threads = blockSizeIn(S, Written))
        return (scopedName(Which) + (" " + Twine(Threads))).str();
      reportMisuse(S.getDiagnostics(), Written.getLoc(), Which,
                   "cuke: [[%0]] takes one constant, a multiple of 32 from 32 "
                   "to 1024 that depends on no template parameter");
    }
    return std::nullopt;
  }

  static void reportNotOnFunction(Sema &S, const ParsedAttr &Written) {
    reportMisuse(S.getDiagnostics(), Written.getLoc(), Which,
                 "cuke: [[%0]] applies only to functions; put it before the "
                 "function that holds the loops");
  }
};

void checkValuesAgree(const FunctionDecl &Function, Mark Which,
                      DiagnosticsEngine &Diagnostics) {
  const auto Marks = marksOn(Function, Which);
  for (const SwiftAttrAttr *Each : Marks)
    if (Each->getAttribute() != Marks.front()->getAttribute())
      return reportMisuse(Diagnostics, Each->getLocation(), Which,
                          "cuke: this kernel has two different values of "
                          "[[%0]]; keep one");
}

} // namespace

void registerAttributes() {
  static const ParsedAttrInfoRegistry::Add<MarkInfo<Mark::Kernel>> Kernel(
      "cuke-kernel", "");
  static const ParsedAttrInfoRegistry::Add<MarkInfo<Mark::Strict>> Strict(
      "cuke-strict", "");
  static const ParsedAttrInfoRegistry::Add<MarkInfo<Mark::Require>> Require(
      "cuke-require", "");
  static const ParsedAttrInfoRegistry::Add<MarkInfo<Mark::BlockSize>> BlockSize(
      "cuke-block-size", "");
  static const ParsedAttrInfoRegistry::Add<MarkInfo<Mark::Pure>> Pure(
      "cuke-pure", "");
  static const ParsedAttrInfoRegistry::Add<MarkInfo<Mark::Tune>> Tune(
      "cuke-tune", "");
  static const ParsedAttrInfoRegistry::Add<MarkInfo<Mark::Schedule>> Schedule(
      "cuke-schedule", "");
}

bool isAttributeName(StringRef Name) {
  return llvm::is_contained(ScopedNames, ("cuke::" + Name).str());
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
      for (const Mark Which : {Mark::BlockSize, Mark::Schedule})
        checkValuesAgree(*Function, Which, Context.getDiagnostics());
      continue;
    }
    for (const Mark Which : {Mark::Strict, Mark::Require, Mark::BlockSize,
                             Mark::Tune, Mark::Schedule})
      if (const Attr *Alone = markOn(*Function, Which))
        reportMisuse(Context.getDiagnostics(), Alone->getLocation(), Which,
                     "cuke: [[%0]] needs [[cuke::kernel]] beside it");
  }
}

bool hasMark(const FunctionDecl &Function, Mark Which) {
  return markOn(Function, Which) != nullptr;
}

unsigned blockSizeOf(const FunctionDecl &Function) {
  unsigned Threads = 0;
  if (const SwiftAttrAttr *Kept = markOn(Function, Mark::BlockSize))
    Kept->getAttribute().split(' ').second.getAsInteger(10, Threads);
  return Threads;
}

WrittenSchedule scheduleOf(const FunctionDecl &Function) {
  const SwiftAttrAttr *Kept = markOn(Function, Mark::Schedule);
  if (!Kept)
    return {};
  return {
      llvm::cantFail(ir::parseSchedule(Kept->getAttribute().split(' ').second)),
      Kept->getRange()};
}

StringRef cudaBodyOf(const FunctionDecl &Function) {
  for (const SwiftAttrAttr *Kept : marksOn(Function, Mark::Pure))
    if (const StringRef Body = Kept->getAttribute().split(' ').second;
        !Body.empty())
      return Body;
  return {};
}

} // namespace cuke::plugin
