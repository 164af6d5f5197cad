#include "emit/Extension.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/PrettyStackTrace.h"
#include <dlfcn.h>

using llvm::createStringError;
using llvm::StringRef;

namespace cuke::emit {

static llvm::Error lacksEntry() {
  return createStringError(
      "it has no entry point; define one with CUKE_EXTENSION");
}

/// Another version's extension may fail to link, or crash in a constructor, so
/// this reads the file rather than load it.
static llvm::Error checkVersion(StringRef Path) {
  const auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File)
    return llvm::errorCodeToError(File.getError());
  const StringRef Bytes = (*File)->getBuffer();
  if (!Bytes.starts_with("\177ELF"))
    return createStringError("it is not a shared library");
  const StringRef Version =
      Bytes.split(CUKE_EXTENSION_MARK).second.take_while(llvm::isPrint);
  if (Version.empty() || !llvm::isDigit(Version.front()))
    return lacksEntry();
  if (Version != CUKE_INTERFACE_VERSION)
    return createStringError("it was built for cuke " + Version +
                             ", and this is cuke " CUKE_INTERFACE_VERSION
                             "; build it again");
  return llvm::Error::success();
}

static llvm::Error loadInto(Registry &Known, StringRef Path) {
  if (llvm::Error Unfit = checkVersion(Path))
    return Unfit;
  // dlopen would search for a name that has no slash.
  llvm::SmallString<256> Absolute = Path;
  if (const std::error_code Failure = llvm::sys::fs::make_absolute(Absolute))
    return llvm::errorCodeToError(Failure);
  void *Library = dlopen(Absolute.c_str(), RTLD_NOW);
  if (!Library) {
    StringRef Reason = dlerror();
    Reason.consume_front((Absolute + ": ").str());
    return createStringError(Reason);
  }
  auto *Extend =
      reinterpret_cast<void (*)(Registry &)>(dlsym(Library, "cukeExtend"));
  if (!Extend)
    return lacksEntry();
  Extend(Known);
  return Known.verify();
}

llvm::Error loadExtension(StringRef Path, Registry &Known) {
  const llvm::PrettyStackTraceFormat Place("cuke is in the extension '%s'",
                                           Path.str().c_str());
  if (llvm::Error Fault = loadInto(Known, Path))
    return createStringError("cannot load the extension '" + Path +
                             "': " + toString(std::move(Fault)));
  return llvm::Error::success();
}

} // namespace cuke::emit
