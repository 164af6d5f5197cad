/// cuke-rewrite: the way in for compilers that cannot load the plugin.
#include "plugin/Attributes.h"
#include "rewriter/Depfile.h"
#include "rewriter/RewriteFile.h"
#include "rewriter/Text.h"
#include "rewriter/Toolkit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace cuke::rewriter;

static constexpr char Usage[] =
    R"(usage: cuke-rewrite [OPTION...] FILE [-o OUTPUT] [-- FLAGS]
       cuke-rewrite [OPTION...] FILE [-o OUTPUT] -p BUILD_DIR
       cuke-rewrite [OPTION...] --launch -- COMPILER ARGUMENTS

Writes FILE with its [[cuke::kernel]] functions optimized. Compile the output
with Clang or GCC and the same flags, and link it with -lcuke_rt.

  -o OUTPUT             where to write (default: standard output)
  -p BUILD_DIR          take the flags from BUILD_DIR/compile_commands.json
  --depfile=FILE        list the files that OUTPUT depends on, for Make or Ninja
  --launch              run a compiler on the rewritten form of its source
  --targets=LIST        any of cpu, cuda, sim and opencl (default: cpu, and cuda
                        where the CUDA toolkit is found)
  --cuda-arch=LIST      the GPUs to compile for, such as sm_80,sm_90
  --cuda-path=DIR       the CUDA toolkit
  --block-size=N        the threads in a block of a CUDA kernel
  --checked             look for faults in launches as they run
  --tune                time a few variants of every kernel, and keep the fastest
  --report              say what became of each loop
  --report=FILE.json    write the same as JSON
  --report=FILE.html    write a page with the source and the generated code
  --dump-ir             print the IR as lifted and after each pass
  --dump-code           print the generated code
  --dump-cuda           print the generated CUDA
  --dump-cuda=FILE.cu   write it to a file
  --dump-opencl         print the generated OpenCL C
  --load=FILE           load the passes and back ends of an extension
  --add-pass=LIST       also run these passes; NAME@AFTER says where
  --backend=NAME        use this back end in place of the CPU's
  --time-limit=SECONDS  how long one loop nest may take to optimize, and NVRTC
                        to compile the file (default: 30)
  --optimizer=PATH      run another cuke-opt
  --print-cuda-path     print the folder of the CUDA toolkit, if one is found
  --help, --version
)";

namespace {
struct Task {
  Options Opts;
  std::string Source, Output = "-", BuildFolder, Depfile;
  bool Launch = false;
  /// What follows `--`.
  std::vector<std::string> Rest;
};
} // namespace

static Error parseArguments(ArrayRef<std::string> Arguments, Task &T) {
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.front();
    Arguments = Arguments.drop_front();
    if (Argument == "--") {
      T.Rest = Arguments;
      break;
    }
    if (Argument == "-o" || Argument == "-p") {
      if (Arguments.empty())
        return createStringError("'" + Argument + "' needs a path");
      (Argument == "-o" ? T.Output : T.BuildFolder) = Arguments.front();
      Arguments = Arguments.drop_front();
    } else if (Argument.consume_front("-p=")) {
      T.BuildFolder = Argument;
    } else if (Argument.consume_front("--depfile=")) {
      T.Depfile = Argument;
    } else if (Argument == "--launch") {
      T.Launch = true;
    } else if (Argument.consume_front("--")) {
      if (Error Failure = T.Opts.set(Argument))
        return Failure;
    } else if (Argument.starts_with("-")) {
      return createStringError("unknown option '" + Argument +
                               "'; the compiler's flags go after '--'");
    } else if (T.Source.empty()) {
      T.Source = Argument;
    } else {
      return createStringError("one file at a time, not '" + T.Source +
                               "' and '" + Argument + "'");
    }
  }
  return Error::success();
}

static Expected<CompileCommand> commandFor(const Task &T) {
  if (T.Source.empty())
    return createStringError("no input file; try --help");
  if (!sys::fs::is_regular_file(T.Source))
    return createStringError("cannot read '" + T.Source + "': no such file");
  CompileCommand Given = CompileCommand::parse(T.Rest);
  Given.Source = T.Source;
  if (T.BuildFolder.empty())
    return Given;
  Expected<CompileCommand> Found =
      CompileCommand::find(T.BuildFolder, T.Source);
  if (Found)
    append_range(Found->Flags, Given.Flags);
  return Found;
}

static Error refuseToOverwrite(const Task &T, ArrayRef<std::string> Inputs) {
  for (const std::string &Output : {T.Output, T.Depfile})
    for (const std::string &Input : Inputs)
      if (sys::fs::equivalent(Input, Output))
        return createStringError("the output '" + Twine(Output) +
                                 "' is the input '" + Input +
                                 "'; choose another name");
  return Error::success();
}

static Expected<int> rewrite(const Task &T) {
  Expected<CompileCommand> Command = commandFor(T);
  if (!Command)
    return Command.takeError();
  if (Error Failure = refuseToOverwrite(T, T.Source))
    return Failure;
  std::optional<RewrittenFile> File = rewriteFile(*Command, T.Opts);
  if (!File)
    return EXIT_FAILURE;
  if (Error Failure = refuseToOverwrite(T, File->Dependencies))
    return Failure;
  if (!T.Depfile.empty())
    if (Error Failure = writeDepfile(T.Depfile, T.Output, File->Dependencies))
      return Failure;
  if (Error Failure = writeFile(T.Output, File->Text))
    return Failure;
  return EXIT_SUCCESS;
}

static Expected<int> runCompiler(ArrayRef<std::string> Line) {
  ErrorOr<std::string> Program = sys::findProgramByName(Line.front());
  if (!Program)
    return createStringError("cannot find the compiler '" + Line.front() + "'");
  std::string Problem;
  int Status =
      sys::ExecuteAndWait(*Program, SmallVector<StringRef>(Line), std::nullopt,
                          {}, /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Problem);
  if (Status < 0)
    return createStringError("'" + *Program + "' failed: " + Problem);
  return Status;
}

/// Stands in front of a compiler, as ccache does. Rewritten files are left
/// beside its output.
static Expected<int> launch(const Task &T) {
  if (T.Rest.empty())
    return createStringError("--launch needs a compiler's command after '--'");
  CompileCommand Command = CompileCommand::parseLine(T.Rest);
  std::vector<std::string> Line = T.Rest, Dependencies;
  for (auto [Index, Source] : enumerate(Command.Sources)) {
    Command.Source = Source;
    if (!mayHaveKernels(Command))
      continue;
    std::optional<RewrittenFile> File = rewriteFile(Command, T.Opts);
    if (!File)
      return EXIT_FAILURE;
    if (Command.Object.empty())
      return createStringError("--launch needs a command with '-o'");
    std::string Rewritten = Command.Object +
                            (Index ? "." + std::to_string(Index + 1) : "") +
                            ".cuke.cpp";
    if (Error Failure = writeFile(Rewritten, File->Text))
      return Failure;
    if (!is_contained(Line, Source))
      Line = withResponseFilesRead(Line);
    *find(reverse(Line), Source) = Rewritten;
    append_range(Dependencies, File->Dependencies);
  }
  Expected<int> Status = runCompiler(Line);
  if (!Status || *Status != EXIT_SUCCESS || Command.Depfile.empty() ||
      Dependencies.empty())
    return Status;
  if (Error Failure = extendDepfile(Command.Depfile, Dependencies))
    return Failure;
  return EXIT_SUCCESS;
}

int main(int Count, char **Words) {
  InitLLVM Init(Count, Words);
  std::vector<std::string> Arguments(Words + 1, Words + Count);
  ArrayRef<std::string> Own = ArrayRef(Arguments).take_until(
      [](const std::string &Argument) { return Argument == "--"; });
  if (is_contained(Own, "--help") || is_contained(Own, "-h")) {
    outs() << Usage;
    return EXIT_SUCCESS;
  }
  if (is_contained(Own, "--version")) {
    outs() << "cuke-rewrite " CUKE_VERSION "\n";
    return EXIT_SUCCESS;
  }

  ExitOnError OrExit("cuke-rewrite: error: ");
  if (is_contained(Own, "--print-cuda-path")) {
    outs() << OrExit(findToolkit("")).Folder << "\n";
    return EXIT_SUCCESS;
  }
  Task T{Options::defaultsFor(sys::fs::getMainExecutable(
      Words[0], reinterpret_cast<void *>(&parseArguments)))};
  OrExit(parseArguments(Arguments, T));
  OrExit(T.Opts.finish());
  cuke::plugin::registerAttributes();
  return OrExit(T.Launch ? launch(T) : rewrite(T));
}
