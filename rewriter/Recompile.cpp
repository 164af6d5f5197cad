#include "rewriter/Recompile.h"
#include "plugin/ClangVersions.h"
#include "rewriter/FirstError.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/FrontendTool/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuke::rewriter {

static constexpr char PreludePath[] = "/<cuke>/generated.h";
static thread_local bool Recompiling = false;

bool isRecompiling() { return Recompiling; }

static bool comesFromBackEnd(unsigned ID) {
  return DiagnosticIDs::getCategoryNameFromID(
             DiagnosticIDs::getCategoryNumberForDiag(ID)) == "Backend Issue";
}

namespace {
/// Passes on what only a back end can say, such as -Rpass remarks. The
/// user has seen everything else already.
class BackEndDiagnostics : public FirstError {
public:
  explicit BackEndDiagnostics(DiagnosticConsumer &User) : User(User) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      Forwarding =
          Level < DiagnosticsEngine::Error && comesFromBackEnd(Info.getID());
    if (Forwarding)
      User.HandleDiagnostic(Level, Info);
    FirstError::HandleDiagnostic(Level, Info);
  }

private:
  DiagnosticConsumer &User;
  bool Forwarding = false;
};

/// Gives a compilation other output than its own. Clang has no hook for that,
/// but it skips its back end after an error: so this raises one that nobody
/// sees, and takes it back just before the output file is kept or erased.
class OutputReplacer : public PPCallbacks {
public:
  OutputReplacer(CompilerInstance &Compiler, StringRef Extension,
                 SmallString<0> Output)
      : Compiler(Compiler),
        Input(Compiler.getFrontendOpts().Inputs.front().getFile()),
        Extension(Extension), Output(std::move(Output)) {
    DiagnosticsEngine &Diags = Compiler.getDiagnostics();
    DiagnosticConsumer *User = Diags.getClient();
    bool Owned = Diags.takeClient().release() != nullptr;
    IgnoringDiagConsumer Nobody;
    Diags.setClient(&Nobody, /*ShouldOwnClient=*/false);
    Diags.Report(Diags.getCustomDiagID(DiagnosticsEngine::Error, "replaced"));
    Diags.setClient(User, Owned);
  }

  void EndOfMainFile() override {
    Compiler.getDiagnostics().Reset(/*soft=*/true);
    llvm::BuryPointer(Compiler.takeASTConsumer());
    Compiler.clearOutputFiles(/*EraseFiles=*/true);
    if (auto OS =
            Compiler.createDefaultOutputFile(/*Binary=*/true, Input, Extension))
      *OS << Output;
  }

private:
  CompilerInstance &Compiler;
  std::string Input;
  StringRef Extension;
  SmallString<0> Output;
};
} // namespace

/// Nothing for an action that generates no code.
static std::optional<StringRef> outputExtension(frontend::ActionKind Action) {
  switch (Action) {
  case frontend::EmitAssembly:
    return "s";
  case frontend::EmitBC:
    return "bc";
  case frontend::EmitLLVM:
    return "ll";
  case frontend::EmitObj:
    return "o";
  default:
    return std::nullopt;
  }
}

bool generatesCode(const CompilerInstance &Compiler) {
  return outputExtension(Compiler.getFrontendOpts().ProgramAction).has_value();
}

static std::vector<FileID> inclusionsOf(FileEntryRef File,
                                        const SourceManager &Sources,
                                        const Rewrite &Changes) {
  std::vector<FileID> Inclusions;
  for (FileID Edited : llvm::make_first_range(Changes.Edits))
    if (Sources.getFileEntryRefForID(Edited) == File)
      Inclusions.push_back(Edited);
  for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
    if (!Entry.isFile() || Entry.getFile().getContentCache().OrigEntry != File)
      continue;
    FileID Inclusion = Sources.getFileID(
        SourceLocation::getFromRawEncoding(Entry.getOffset()));
    if (!llvm::is_contained(Inclusions, Inclusion))
      Inclusions.push_back(Inclusion);
  }
  llvm::sort(Inclusions);
  return Inclusions;
}

static std::string editedText(FileID File, const SourceManager &Sources,
                              const Rewrite &Changes) {
  auto Edits = Changes.Edits.find(File);
  std::string Text = applyEdits(
      Sources.getBufferData(File),
      Edits == Changes.Edits.end() ? std::vector<Edit>() : Edits->second);
  finishLine(Text);
  if (File == Sources.getMainFileID())
    Text += lineDirective(1, PreludePath) + Changes.Epilogue;
  return Text;
}

/// A file that is included several times needs a text for each.
static std::string newContents(FileEntryRef File, const SourceManager &Sources,
                               const Rewrite &Changes) {
  std::vector<FileID> Inclusions = inclusionsOf(File, Sources, Changes);
  if (Inclusions.size() == 1)
    return editedText(Inclusions.front(), Sources, Changes);
  std::string Text = "#if 0\n";
  for (FileID Inclusion : Inclusions) {
    Text += llvm::formatv("#elif !defined(__CUKE_SEEN_{0})\n"
                          "#define __CUKE_SEEN_{0}\n"
                          "#line 1\n",
                          Inclusion.getHashValue());
    Text += editedText(Inclusion, Sources, Changes);
  }
  return Text + "#endif\n";
}

static void overrideFiles(CompilerInstance &Second,
                          const SourceManager &Sources,
                          const Rewrite &Changes) {
  auto Override = [&](FileEntryRef File, StringRef Text) {
    Second.getSourceManager().overrideFileContents(
        File, llvm::MemoryBuffer::getMemBufferCopy(Text, File.getName()));
  };
  Override(Second.getFileManager().getVirtualFileRef(PreludePath,
                                                     Changes.Prelude.size(), 0),
           Changes.Prelude);
  auto Files = llvm::to_vector(llvm::make_first_range(Changes.Edits));
  Files.push_back(Sources.getMainFileID());
  for (FileID ID : Files)
    if (OptionalFileEntryRef File = Sources.getFileEntryRefForID(ID))
      if (!Second.getSourceManager().isFileOverridden(*File))
        Override(*File, newContents(*File, Sources, Changes));
}

static std::shared_ptr<CompilerInvocation>
secondInvocation(CompilerInstance &First) {
  auto Invocation = std::make_shared<CompilerInvocation>(First.getInvocation());
  Invocation->getDependencyOutputOpts() = {};
  DiagnosticOptions &Diagnostics = Invocation->getDiagnosticOpts();
  Diagnostics.VerifyDiagnostics = false;
  Diagnostics.DiagnosticLogFile.clear();
  Diagnostics.DiagnosticSerializationFile.clear();

  // A precompiled header would come before the prelude, and may hold kernels.
  PreprocessorOptions &Preprocessing = Invocation->getPreprocessorOpts();
  std::vector<std::string> &Includes = Preprocessing.Includes;
  if (!Preprocessing.ImplicitPCHInclude.empty())
    Includes.insert(Includes.begin(),
                    First.getASTReader()->getOriginalSourceFile().str());
  Preprocessing.ImplicitPCHInclude.clear();
  Includes.insert(Includes.begin(), PreludePath);
  return Invocation;
}

static void silenceFrontEnd(DiagnosticsEngine &Diags) {
  std::vector<diag::kind> All;
  DiagnosticIDs::getAllDiagnostics(diag::Flavor::WarningOrError, All);
  for (diag::kind ID : All)
    if (isWarningOrExtension(*Diags.getDiagnosticIDs(), ID) &&
        !comesFromBackEnd(ID))
      Diags.setSeverity(ID, diag::Severity::Ignored, SourceLocation());
}

static llvm::Error compileSecond(CompilerInstance &First,
                                 const Rewrite &Changes,
                                 SmallVectorImpl<char> &Output) {
  llvm::SaveAndRestore Guard(Recompiling, true);
  BackEndDiagnostics Diagnostics(First.getDiagnosticClient());
  const auto Owner =
      compilerBeside(First, secondInvocation(First), Diagnostics);
  CompilerInstance &Second = *Owner;
  silenceFrontEnd(Second.getDiagnostics());
  Second.setOutputStream(std::make_unique<llvm::raw_svector_ostream>(Output));
  const SourceManager &Sources = First.getSourceManager();
  overrideFiles(Second, Sources, Changes);

  // Standard input can be read only once.
  std::string Piped;
  FrontendInputFile &Input = Second.getFrontendOpts().Inputs.front();
  if (Input.getFile() == "-") {
    Piped = editedText(Sources.getMainFileID(), Sources, Changes);
    Input = FrontendInputFile(llvm::MemoryBufferRef(Piped, "<stdin>"),
                              Input.getKind());
  }

  Second.ExecuteAction(*CreateFrontendAction(Second));
  return Diagnostics.take();
}

llvm::Error compileInstead(CompilerInstance &Compiler, const Rewrite &Changes) {
  std::optional<StringRef> Extension =
      outputExtension(Compiler.getFrontendOpts().ProgramAction);
  if (!Extension)
    return llvm::Error::success();
  SmallString<0> Output;
  if (llvm::Error Failure = compileSecond(Compiler, Changes, Output))
    return Failure;
  Compiler.getPreprocessor().addPPCallbacks(std::make_unique<OutputReplacer>(
      Compiler, *Extension, std::move(Output)));
  return llvm::Error::success();
}

void addDependencies(CompilerInstance &Compiler, ArrayRef<std::string> Paths) {
  // Clang lists each file that __has_include finds.
  if (PPCallbacks *Listeners = Compiler.getPreprocessor().getPPCallbacks())
    for (const std::string &Path : Paths)
      Listeners->HasInclude({}, Path, /*IsAngled=*/false,
                            Compiler.getFileManager().getOptionalFileRef(Path),
                            SrcMgr::C_User);
}

} // namespace cuke::rewriter
