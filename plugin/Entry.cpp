/// The entry of libcuke.so.
#include "plugin/Attributes.h"
#include "rewriter/Driver.h"
#include "rewriter/Recompile.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

using namespace clang;
using namespace cuke::rewriter;

static std::string pluginPath() {
  Dl_info Self;
  return dladdr(reinterpret_cast<void *>(&pluginPath), &Self) ? Self.dli_fname
                                                              : "";
}

namespace {
class KernelConsumer : public ASTConsumer {
public:
  KernelConsumer(CompilerInstance &Compiler, Options Opts)
      : Compiler(Compiler), Opts(std::move(Opts)) {}

  void HandleTranslationUnit(ASTContext &) override {
    addDependencies(Compiler, Opts.Extensions);
    Rewrite Changes = optimizeKernels(Compiler, Opts, Reader::SameCompiler);
    if (!Changes.empty())
      diagnose(Compiler.getDiagnostics(), Changes.Required,
               compileInstead(Compiler, Changes));
  }

private:
  CompilerInstance &Compiler;
  Options Opts;
};

class KernelAction : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    for (const std::string &Argument : Arguments)
      diagnose(Compiler.getDiagnostics(), /*Required=*/true,
               Opts.set(Argument));
    diagnose(Compiler.getDiagnostics(), /*Required=*/true, Opts.finish());
    return !isRecompiling();
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<KernelConsumer>(Compiler, Opts);
  }

  Options Opts = Options::defaultsFor(pluginPath());
};
} // namespace

/// Another Clang's classes have other layouts, so nothing of them may be
/// touched before this, not even to report the error.
static void requireMatchingClang() {
  std::string Running = getClangFullVersion();
  if (Running.find("version " CLANG_VERSION_MAJOR_STRING ".") !=
      std::string::npos)
    return;
  std::fprintf(
      stderr,
      "error: cuke: this plugin is for Clang " CLANG_VERSION_MAJOR_STRING
      ", but was loaded into %s; use clang++-" CLANG_VERSION_MAJOR_STRING
      ", or cuke-rewrite with any compiler\n",
      Running.c_str());
  std::_Exit(EXIT_FAILURE);
}

__attribute__((constructor)) static void registerPlugin() {
  requireMatchingClang();
  cuke::plugin::registerAttributes();
  static FrontendPluginRegistry::Add<KernelAction> Registration(
      "cuke", "optimizes functions marked [[cuke::kernel]]");
}
