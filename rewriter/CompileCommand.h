/// Reading the command line of a compiler that need not be Clang.
#ifndef CUKE_REWRITER_COMPILECOMMAND_H
#define CUKE_REWRITER_COMPILECOMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cuke::rewriter {

struct CompileCommand {
  /// Where relative paths start; empty for the current folder.
  std::string Folder;
  /// As the compiler spells it, which is what `__FILE__` gives.
  std::string Source;
  /// All the C++ source files of the command.
  std::vector<std::string> Sources;
  /// What Clang needs to parse the source as the compiler would. Flags that
  /// Clang does not know, or that ask for output, are left out.
  std::vector<std::string> Flags;
  /// What the compiler writes; empty where the command does not say.
  std::string Object, Depfile;
  /// Whether there is a `-w`.
  bool Silent = false;

  /// \p Arguments follow the compiler's name. `Source` is their only C++ source
  /// file, or else empty.
  static CompileCommand parse(llvm::ArrayRef<std::string> Arguments);

  /// The same for a whole \p Line, whose compiler may imply another target.
  static CompileCommand parseLine(llvm::ArrayRef<std::string> Line);

  /// The command for \p Source in \p BuildFolder's compile_commands.json.
  static llvm::Expected<CompileCommand> find(llvm::StringRef BuildFolder,
                                             llvm::StringRef Source);
};

/// \p Words, with the contents of each `@FILE` in its place.
std::vector<std::string>
withResponseFilesRead(llvm::ArrayRef<std::string> Words);

} // namespace cuke::rewriter

#endif
