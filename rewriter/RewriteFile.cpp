#include "rewriter/RewriteFile.h"
#include "rewriter/Driver.h"
#include "rewriter/Expander.h"
#include "rewriter/FirstError.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/FileManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace cuke::rewriter {

/// Without \p Diagnostics, Clang prints its own. With \p Text, it reads that in
/// place of the source.
static bool runClang(const CompileCommand &Command,
                     std::unique_ptr<FrontendAction> Action,
                     DiagnosticConsumer *Diagnostics, StringRef Text = "") {
  auto Disk = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::vfs::createPhysicalFileSystem());
  if (!Command.Folder.empty() &&
      Disk->setCurrentWorkingDirectory(Command.Folder)) {
    llvm::errs() << "cuke-rewrite: error: cannot enter the folder '"
                 << Command.Folder << "'\n";
    return false;
  }
  std::string Source = Text.empty() ? Command.Source : "/<cuke>/rewritten.cpp";
  if (!Text.empty()) {
    auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    Memory->addFile(Source, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
    Disk->pushOverlay(Memory);
  }

  std::vector<std::string> Line = {CUKE_CLANG_PATH, "-resource-dir",
                                   CUKE_CLANG_RESOURCE_DIR, "-xc++"};
  llvm::append_range(Line, Command.Flags);
  // Warnings are for the compiler of the output to give, and so are the errors
  // that to GCC are only warnings.
  Line.insert(Line.end(),
              {"-fsyntax-only", "-w", "-Wno-c++11-narrowing", "-Wno-register",
               "-Qunused-arguments", "--", Source});
  auto Files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk);
  tooling::ToolInvocation Invocation(std::move(Line), std::move(Action),
                                     Files.get());
  Invocation.setDiagnosticConsumer(Diagnostics);
  return Invocation.run();
}

namespace {
/// Parses all but the bodies in system headers, which cuke has not changed and
/// which take half the time.
class CheckAction : public ASTFrontendAction {
  class Consumer : public ASTConsumer {
    bool shouldSkipFunctionBody(Decl *D) override {
      return D->getASTContext().getSourceManager().isInSystemHeader(
          D->getLocation());
    }
  };

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<Consumer>();
  }
};
} // namespace

static llvm::Error checkCompiles(const CompileCommand &Command,
                                 StringRef Text) {
  FirstError Diagnostics;
  runClang(Command, std::make_unique<CheckAction>(), &Diagnostics, Text);
  return Diagnostics.take();
}

namespace {
class RewriteAction : public ASTFrontendAction {
public:
  RewriteAction(const CompileCommand &Command, const Options &Opts,
                std::optional<RewrittenFile> &Result)
      : Command(Command), Opts(Opts), Result(Result) {}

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
    Compiler.getDiagnosticOpts().IgnoreWarnings = Command.Silent;
    Rewrite Changes = optimizeKernels(Compiler, Opts, Reader::AnyCompiler);
    std::string Text = Files->expand(Changes);
    // Only the epilogue spells the user's types and globals. Without one, the
    // user's text is not worth a second parse.
    StringRef Doubtful = Changes.Epilogue.empty() ? Changes.Prelude : Text;
    if (!Changes.empty())
      if (llvm::Error Fault = checkCompiles(Command, Doubtful)) {
        diagnose(Compiler.getDiagnostics(), Changes.Required, std::move(Fault));
        Text = Files->expand({});
      }
    if (Compiler.getDiagnostics().hasErrorOccurred())
      return;
    Result = {std::move(Text), Files->dependencies()};
    llvm::append_range(Result->Dependencies, Opts.Extensions);
  }

  const CompileCommand &Command;
  const Options &Opts;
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

std::optional<RewrittenFile> rewriteFile(const CompileCommand &Command,
                                         const Options &Opts) {
  std::optional<RewrittenFile> Result;
  if (!runClang(Command, std::make_unique<RewriteAction>(Command, Opts, Result),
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
