#include "rewriter/RewriteFile.h"
#include "rewriter/Driver.h"
#include "rewriter/Expander.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/FileManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace cuke::rewriter {

namespace {
class RewriteAction : public ASTFrontendAction {
public:
  RewriteAction(const Options &Opts, bool Silent,
                std::optional<RewrittenFile> &Result)
      : Opts(Opts), Silent(Silent), Result(Result) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    Files.emplace(Compiler.getPreprocessor());
    ASTFrontendAction::ExecuteAction();
    // The -w that Clang was given is not the user's.
    Compiler.getDiagnosticOpts().IgnoreWarnings = Silent;
    Rewrite Changes = optimizeKernels(Compiler, Opts, Reader::AnyCompiler);
    if (!Compiler.getDiagnostics().hasErrorOccurred())
      Result = {Files->expand(std::move(Changes)), Files->dependencies()};
  }

  const Options &Opts;
  bool Silent;
  std::optional<RewrittenFile> &Result;
  std::optional<Expander> Files;
};

class FindAttributeAction : public PreprocessOnlyAction {
public:
  explicit FindAttributeAction(bool &Found) : Found(Found) {}

private:
  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    const IdentifierInfo *Scope = PP.getIdentifierInfo("cuke");
    Found = false;
    PP.setTokenWatcher([&](const Token &Next) {
      Found |= Next.is(tok::identifier) && Next.getIdentifierInfo() == Scope;
    });
    PreprocessOnlyAction::ExecuteAction();
    // After a missing header, the rest of the file is not to be trusted.
    Found |= PP.getDiagnostics().hasFatalErrorOccurred();
  }

  bool &Found;
};
} // namespace

/// Without \p Diagnostics, Clang prints its own.
static bool runClang(const CompileCommand &Command,
                     std::unique_ptr<FrontendAction> Action,
                     DiagnosticConsumer *Diagnostics) {
  std::vector<std::string> Line = {CUKE_CLANG_PATH, "-resource-dir",
                                   CUKE_CLANG_RESOURCE_DIR, "-xc++"};
  llvm::append_range(Line, Command.Flags);
  // Warnings are for the compiler of the output to give. GCC only warns of
  // narrowing that is not constant.
  Line.insert(Line.end(), {"-fsyntax-only", "-w", "-Wno-c++11-narrowing",
                           "-Wno-register", "-Qunused-arguments"});
  if (Diagnostics)
    Line.emplace_back("-fno-caret-diagnostics");
  Line.insert(Line.end(), {"--", Command.Source});

  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk =
      llvm::vfs::createPhysicalFileSystem();
  if (!Command.Folder.empty() &&
      Disk->setCurrentWorkingDirectory(Command.Folder)) {
    llvm::errs() << "cuke-rewrite: error: cannot enter the folder '"
                 << Command.Folder << "'\n";
    return false;
  }
  auto Files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk);
  tooling::ToolInvocation Invocation(std::move(Line), std::move(Action),
                                     Files.get());
  Invocation.setDiagnosticConsumer(Diagnostics);
  return Invocation.run();
}

std::optional<RewrittenFile> rewriteFile(const CompileCommand &Command,
                                         const Options &Opts) {
  std::optional<RewrittenFile> Result;
  if (!runClang(Command,
                std::make_unique<RewriteAction>(Opts, Command.Silent, Result),
                nullptr))
    return std::nullopt;
  return Result;
}

bool mayHaveKernels(const CompileCommand &Command) {
  bool Found = true;
  IgnoringDiagConsumer Nobody;
  runClang(Command, std::make_unique<FindAttributeAction>(Found), &Nobody);
  return Found;
}

} // namespace cuke::rewriter
