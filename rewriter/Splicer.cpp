#include "rewriter/Splicer.h"
#include "rewriter/Prelude.h"
#include "rewriter/Returns.h"
#include "rewriter/Shield.h"
#include "rewriter/Spelling.h"
#include "rewriter/Thunk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using cuke::plugin::Region;
using cuke::plugin::Variant;

namespace cuke::rewriter {

static constexpr char TunedSiteSupport[] =
#include "tuned_site.inc"
    ;
static constexpr char VerifySiteSupport[] =
#include "verify_site.inc"
    ;

class Splicer::KernelSplicer {
public:
  KernelSplicer(Splicer &Unit, const plugin::Kernel &K,
                const OptimizedVariants &Results)
      : Unit(Unit), Sources(Unit.Context.getSourceManager()), K(K),
        Results(Results), IsTemplate(K.Definition->isDependentContext()) {
    // A kernel within a kernel must not shadow the outer one's names.
    if (K.Definition->getParentFunctionOrMethod())
      Suffix = "_" + std::to_string(Sources.getFileOffset(K.BodyStart));
  }

  std::vector<Unspliced> run();

private:
  void splice(const Region &R);
  std::string select(const Region &R, const Thunk &Entry,
                     ArrayRef<Choice> Choices);
  std::string dispatch(const Region &R, const Thunk &Entry,
                       const std::string &Selection);
  std::string ending(const Region &R, const Thunk &Entry,
                     const std::string &Selection) const;
  std::string returnStatement(const Thunk &Entry);
  QualType returnType() const;
  void openBody();
  void giveUp(const Variant &V, const Region &R, const char *Reason,
              const char *Remedy);

  std::string call() const { return "__cuke_this_call" + Suffix; }
  std::string key() const { return "__cuke_key" + Suffix; }
  std::string exit() const { return "__cuke_this_exit" + Suffix; }
  std::string result() const { return "__cuke_result" + Suffix; }

  Splicer &Unit;
  const SourceManager &Sources;
  const plugin::Kernel &K;
  const OptimizedVariants &Results;
  bool IsTemplate;
  std::string Suffix;
  /// Made at the body's start, where no local hides a name.
  std::string KeyAlias, ResultAlias;
  std::vector<std::pair<SourceLocation, std::string>> Insertions;
  std::vector<Unspliced> Failures;
};

std::vector<Unspliced> Splicer::KernelSplicer::run() {
  // In source order: where one region ends at the start of the next, it must
  // close first.
  auto Regions = llvm::to_vector(llvm::make_pointer_range(K.Regions));
  llvm::sort(Regions, [](const Region *A, const Region *B) {
    return A->Begin < B->Begin;
  });
  for (const Region *R : Regions)
    splice(*R);
  openBody();
  return std::move(Failures);
}

/// The type that a `return` gives, or null where it is deduced and varies.
QualType Splicer::KernelSplicer::returnType() const {
  if (!K.Definition->getDeclaredReturnType()->getContainedDeducedType())
    return K.Definition->getReturnType();
  QualType First = K.Instantiations.front()->getReturnType();
  bool Uniform = llvm::all_of(K.Instantiations, [&](const FunctionDecl *F) {
    return Unit.Context.hasSameType(F->getReturnType(), First);
  });
  return Uniform && spell(First.getCanonicalType()) ? First : QualType();
}

void Splicer::KernelSplicer::giveUp(const Variant &V, const Region &R,
                                    const char *Reason, const char *Remedy) {
  // A wrapper alone makes nothing faster, so its loss is worth no warning.
  if (const Optimized *O = Results.lookup(&V); O && !O->Code.empty())
    Failures.push_back({&V, R.Begin, Reason, Remedy});
}

void Splicer::KernelSplicer::splice(const Region &R) {
  std::vector<const Variant *> Gainful;
  for (const Variant &V : R.Variants)
    if (const Optimized *O = Results.lookup(&V);
        O && (!O->Code.empty() || O->hasWrapper()))
      Gainful.push_back(&V);
  if (Gainful.empty())
    return;

  if (R.Returns != Region::Never && returnType().isNull()) {
    for (const Variant *V : Gainful)
      giveUp(*V, R,
             "it returns, and the deduced return type is not one type with "
             "a name in every instantiation",
             "declare the return type");
    return;
  }

  Thunk Entry(R, ++Unit.Regions);
  SmallVector<Choice> Choices;
  for (const FunctionDecl *Instantiation : K.Instantiations)
    Choices.push_back({Instantiation});
  for (const Variant *V : Gainful) {
    Unit.Called.insert(Results.lookup(V));
    Unit.AnyTuned |= V->Code->Tuned;
    int Number = Entry.add(*V, *Results.lookup(V));
    for (Choice &C : Choices)
      if (declaresSameEntity(C.Instantiation, V->Instantiation))
        C.Variant = Number;
  }
  std::string Selection = IsTemplate ? select(R, Entry, Choices) : "";
  Unit.Thunks += Entry.definition(IsTemplate) + "\n";
  Unit.Epilogue += Entry.globalAccessors();
  Insertions.emplace_back(R.Begin, dispatch(R, Entry, Selection));
  if (R.Returns != Region::Never)
    for (const auto &[Where, IsOfLocal] : findWatchableReturns(K, R))
      Insertions.emplace_back(Where, (IsOfLocal ? " ::__cuke_returns_local<"
                                                : " ::__cuke_returns<") +
                                         result() + ">{" + call() + "} += ");
  Insertions.emplace_back(R.End, " } " + ending(R, Entry, Selection) + "} }");
}

/// Returns the expression that gives the thunk its `variant`.
std::string Splicer::KernelSplicer::select(const Region &R, const Thunk &Entry,
                                           ArrayRef<Choice> Choices) {
  std::string Name = Entry.name() + "_select";
  Selector Built = buildSelector(Name, *K.Definition, Choices, Unit.Marks);
  Unit.Thunks += Built.Declaration;
  Unit.Epilogue += Built.Definition;
  for (const Variant &V : R.Variants)
    if (llvm::is_contained(Built.Indistinct, V.Instantiation))
      giveUp(
          V, R,
          "its instantiations need different code, but differ only in "
          "template arguments that have no name outside a function or class",
          "declare those types at namespace scope, and write lambdas outside "
          "macros and templates, capturing containers by reference");
  KeyAlias = " using " + key() + " = " + keyTypeOf(*K.Definition) + ";";
  return "::" + Name + "(" + key() + "{})";
}

std::string Splicer::KernelSplicer::returnStatement(const Thunk &Entry) {
  QualType Type = returnType();
  if (Type->isVoidType())
    return "return;";
  std::string Name = Type.getAsString(Unit.Context.getPrintingPolicy());
  if (!Type->isBuiltinType() &&
      K.Definition->getDeclaredReturnType()->getContainedDeducedType()) {
    Name = spell(Type.getCanonicalType()).value_or("");
  } else if (Type->isBuiltinType()) {
    // Named at the top, because `int` can be a macro.
    Name = Entry.name() + "_result";
    Unit.Thunks +=
        "using " + Name + " = " +
        spell(Type.getCanonicalType().getUnqualifiedType()).value_or("") +
        ";\n";
  }
  ResultAlias = " using " + result() + " = " + Name + ";";
  return "return ::__cuke_returned_value<" + result() + ">(" + exit() + ");";
}

std::string Splicer::KernelSplicer::dispatch(const Region &R,
                                             const Thunk &Entry,
                                             const std::string &Selection) {
  std::vector<std::string> Arguments = {call()};
  if (!Selection.empty())
    Arguments.push_back(Selection);
  std::string Setup, AfterCall = "{}";
  if (R.Returns != Region::Never) {
    Arguments.push_back(exit());
    Setup = Entry.exitType() + " " + exit() + "{}; ";
    std::string Test = "if (" + exit() + ".__cuke_returned) ";
    AfterCall = "{ " + (R.Returns == Region::Sometimes ? Test : "") +
                returnStatement(Entry) + " }";
  }
  for (const std::string &Capture : R.Captures)
    Arguments.push_back("__CUKE_AT(" + Capture + ")");
  return "{ if (" + Setup + call() + ".__cuke_settings && ::" + Entry.name() +
         "(" + llvm::join(Arguments, ", ") + ")) " + AfterCall +
         " else { __CUKE_WATCH(__cuke_watcher" + Suffix + ", " + call() +
         "); { ";
}

/// What follows the user's code for \p R.
std::string Splicer::KernelSplicer::ending(const Region &R, const Thunk &Entry,
                                           const std::string &Selection) const {
  if (R.Returns == Region::Always)
    return "";
  std::string Arguments = call() + (Selection.empty() ? "" : ", " + Selection);
  for (const std::string &Capture : R.Captures)
    Arguments += ", __CUKE_AT(" + Capture + ")";
  return "if (::__cuke_verifies(" + call() + ")) ::" + Entry.endName() + "(" +
         Arguments + "); ";
}

void Splicer::KernelSplicer::openBody() {
  std::string Opening = " __CUKE_ENTER(" + call() + ", " +
                        quote(K.Definition->getNameAsString()) + ");" +
                        KeyAlias + ResultAlias;
  // Floating-point pragmas must stay first in their block.
  const auto *Body = dyn_cast<CompoundStmt>(K.Definition->getBody());
  if (Body && Body->hasStoredFPFeatures() && Body->getRBracLoc().isFileID()) {
    Opening += " {";
    Insertions.emplace_back(Body->getRBracLoc(), "} ");
  }
  Unit.insert(K.BodyStart, Opening);
  for (auto &[Where, Text] : Insertions)
    Unit.insert(Where, std::move(Text));
}

void Splicer::insert(SourceLocation Where, std::string Text) {
  const SourceManager &Sources = Context.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedLoc(Where);
  // A directive must start its line.
  if (Sources.getBufferData(File).substr(Offset).ltrim(" \t").starts_with("#"))
    Text += "\n#line " + std::to_string(Sources.getPresumedLineNumber(Where)) +
            "\n";
  Result.Edits[File].push_back({Offset, 0, std::move(Text)});
}

std::vector<Unspliced> Splicer::add(const plugin::Kernel &K,
                                    const OptimizedVariants &Results) {
  if (K.BodyStart.isInvalid() || K.Instantiations.empty())
    return {};
  Result.Required |= K.Required;
  return KernelSplicer(*this, K, Results).run();
}

void Splicer::markClosures() {
  for (auto [Closure, Number] : Marks) {
    insert(Closure->getLocation(),
           " ::__cuke_mark<" + std::to_string(Number) + ">(");
    insert(Closure->getLambdaCallOperator()->getEndLoc().getLocWithOffset(1),
           ")");
  }
}

std::vector<const GpuCode *> Splicer::gpuCode() const {
  return gpuCodeOf(Called.getArrayRef());
}

Rewrite Splicer::finish(StringRef DeviceModule) {
  if (Result.empty())
    return {};
  markClosures();

  std::string Support;
  if (!Called.empty())
    Support += std::string("\n") + VerifySiteSupport;
  if (AnyTuned)
    Support += std::string("\n") + TunedSiteSupport;
  std::string Prelude =
      preludeFor(Called.getArrayRef(), Support) + "\n" + Thunks;
  Prelude += DeviceModule;

  auto IsMacro = [&](StringRef Name) {
    return Context.Idents.get(Name).hadMacroDefinition();
  };
  Result.Prelude = shield(Prelude, IsMacro);
  if (!Epilogue.empty())
    Result.Epilogue = shield(Epilogue, IsMacro);
  return std::move(Result);
}

} // namespace cuke::rewriter
