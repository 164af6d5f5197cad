#include "rewriter/CompileCommand.h"
#include "plugin/ClangVersions.h"
#include "clang/Driver/Types.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace cuke::driver::options;
namespace types = clang::driver::types;

namespace cuke::rewriter {

/// Whether \p Flag has no bearing on what the source means. GCC's values for
/// these are often errors to Clang.
static bool isIrrelevant(const opt::Option &Flag) {
  static constexpr ID Irrelevant[] = {
      OPT_UNKNOWN,        OPT_Action_Group,    OPT_M_Group,
      OPT_g_Group,        OPT_Link_Group,      OPT_o,
      OPT_save_temps_EQ,  OPT_fplugin_EQ,      OPT_fplugin_arg,
      OPT_flto_EQ,        OPT_fprofile_use_EQ, OPT_fprofile_update_EQ,
      OPT_mfpmath_EQ,     OPT_mtune_EQ,        OPT_Wa_COMMA,
      OPT_pedantic_errors};
  return Flag.hasFlag(Unsupported) ||
         any_of(Irrelevant, [&](ID Other) { return Flag.matches(Other); });
}

static bool isCxxSource(StringRef Path, StringRef Language) {
  if (Language != "none")
    return Language == "c++";
  StringRef Extension = sys::path::extension(Path);
  return Extension.consume_front(".") &&
         types::lookupTypeForExtension(Extension) == types::TY_CXX;
}

/// Another Clang's cannot be read. CMake, which spells it this way, names the
/// header's text as well.
static void dropPrecompiledHeader(std::vector<std::string> &Flags) {
  static constexpr StringRef Prefix[] = {"-Xclang", "-include-pch", "-Xclang"};
  constexpr ptrdiff_t Length = std::size(Prefix) + 1;
  auto Found = std::search(Flags.begin(), Flags.end(), std::begin(Prefix),
                           std::end(Prefix));
  if (Flags.end() - Found >= Length)
    Flags.erase(Found, Found + Length);
}

static SmallVector<const char *> pointersTo(ArrayRef<std::string> Words) {
  SmallVector<const char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(Word.c_str());
  return Pointers;
}

std::vector<std::string> withResponseFilesRead(ArrayRef<std::string> Words) {
  SmallVector<const char *> Expanded = pointersTo(Words);
  BumpPtrAllocator Allocator;
  // The compiler will have its own word on a response file that is missing.
  consumeError(cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(Expanded));
  return {Expanded.begin(), Expanded.end()};
}

CompileCommand CompileCommand::parse(ArrayRef<std::string> Arguments) {
  const std::vector<std::string> Expanded = withResponseFilesRead(Arguments);
  const SmallVector<const char *> Words = pointersTo(Expanded);
  unsigned MissingIndex = 0, MissingCount = 0;
  opt::InputArgList Parsed = driver::getDriverOptTable().ParseArgs(
      Words, MissingIndex, MissingCount, opt::Visibility(ClangOption));

  CompileCommand Command;
  Command.Object = Parsed.getLastArgValue(OPT_o);
  Command.Depfile = Parsed.getLastArgValue(OPT_MF);
  if (Command.Depfile.empty() && Parsed.hasArg(OPT_MD, OPT_MMD)) {
    SmallString<256> Path(Command.Object);
    sys::path::replace_extension(Path, "d");
    Command.Depfile = Path.str();
  }
  Command.Silent = Parsed.hasArg(OPT_w);
  StringRef Language = "none";
  for (const opt::Arg *Argument : Parsed.filtered(OPT_x, OPT_INPUT))
    if (Argument->getOption().matches(OPT_x))
      Language = Argument->getValue();
    else if (isCxxSource(Argument->getValue(), Language))
      Command.Sources.emplace_back(Argument->getValue());
  if (Command.Sources.size() == 1)
    Command.Source = Command.Sources.front();

  opt::ArgStringList Kept;
  for (const opt::Arg *Argument : Parsed)
    if (!Argument->getOption().matches(OPT_INPUT) &&
        !isIrrelevant(Argument->getOption()))
      Argument->render(Parsed, Kept);
  Command.Flags.assign(Kept.begin(), Kept.end());
  if (const opt::Arg *Debug = Parsed.getLastArg(OPT_g_Group);
      Debug && !Debug->getOption().matches(OPT_g0))
    Command.Flags.emplace_back("-g");
  dropPrecompiledHeader(Command.Flags);
  return Command;
}

/// The triple in a cross compiler's name, such as aarch64-linux-gnu-g++-12.
static std::optional<std::string> targetOf(StringRef Compiler) {
  StringRef Name = sys::path::filename(Compiler).rtrim("-.0123456789");
  StringRef Prefix = Name.rsplit('-').first;
  Triple Target(Triple::normalize(Prefix));
  if (!Target.isOSLinux() || Target.getArch() == Triple::UnknownArch ||
      Target.getArch() == Triple(sys::getProcessTriple()).getArch())
    return std::nullopt;
  return Prefix.str();
}

CompileCommand CompileCommand::parseLine(ArrayRef<std::string> Line) {
  CompileCommand Command = parse(Line.drop_front());
  // Launchers such as ccache may stand before the compiler.
  for (StringRef Program :
       Line.take_until([](StringRef Word) { return Word.starts_with("-"); }))
    if (std::optional<std::string> Target = targetOf(Program))
      Command.Flags.insert(Command.Flags.begin(), "--target=" + *Target);
  return Command;
}

Expected<CompileCommand> CompileCommand::find(StringRef BuildFolder,
                                              StringRef Source) {
  using namespace clang::tooling;
  SmallString<256> Path = BuildFolder;
  if (!BuildFolder.ends_with(".json"))
    sys::path::append(Path, "compile_commands.json");
  std::string Problem;
  std::unique_ptr<CompilationDatabase> Database =
      JSONCompilationDatabase::loadFromFile(Path, Problem,
                                            JSONCommandLineSyntax::Gnu);
  if (!Database)
    return createStringError("cannot read '" + Path + "': " + Problem);
  Database = expandResponseFiles(std::move(Database), vfs::getRealFileSystem());

  SmallString<256> Absolute = Source;
  if (std::error_code Failure = sys::fs::make_absolute(Absolute))
    return createFileError(Source, Failure);
  sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  auto Entries = Database->getCompileCommands(Absolute);
  if (Entries.empty() || Entries.front().CommandLine.empty())
    return createStringError("'" + Path + "' has no command for '" + Source +
                             "'; give the flags after '--'");

  CompileCommand Command = parseLine(Entries.front().CommandLine);
  Command.Folder = Entries.front().Directory;
  if (Command.Source.empty())
    Command.Source = Entries.front().Filename;
  return Command;
}

} // namespace cuke::rewriter
