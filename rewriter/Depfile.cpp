#include "rewriter/Depfile.h"
#include "rewriter/Text.h"
#include "clang/Basic/MakeSupport.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace cuke::rewriter {

static std::string escape(StringRef Path) {
  SmallString<256> Escaped;
  clang::quoteMakeTarget(Path, Escaped);
  return std::string(Escaped);
}

static std::string listOf(ArrayRef<std::string> Dependencies) {
  std::string List;
  for (const std::string &Dependency : Dependencies)
    List += " \\\n  " + escape(Dependency);
  return List;
}

Error writeDepfile(StringRef Path, StringRef Target,
                   ArrayRef<std::string> Dependencies) {
  return writeFile(Path, escape(Target) + ":" + listOf(Dependencies) + "\n");
}

Error extendDepfile(StringRef Path, ArrayRef<std::string> Dependencies) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  auto [Targets, Rest] = (*Buffer)->getBuffer().split(": ");
  return writeFile(Path,
                   (Targets + ":" + listOf(Dependencies) + " " + Rest).str());
}

} // namespace cuke::rewriter
