/// An extension is a shared library that adds passes and back ends to cuke-opt:
///
///   CUKE_EXTENSION(Known) { Known.add(passes::PassInfo{"my-pass", myPass}); }
#ifndef CUKE_EMIT_EXTENSION_H
#define CUKE_EMIT_EXTENSION_H

#include "InterfaceVersion.inc"
#include "emit/Registry.h"

/// What precedes CUKE_INTERFACE_VERSION among an extension's bytes.
#define CUKE_EXTENSION_MARK "This is an extension of cuke "

#define CUKE_EXTENSION(Known)                                                  \
  extern "C" [[gnu::visibility("default")]] const char CukeExtensionMark[] =   \
      CUKE_EXTENSION_MARK CUKE_INTERFACE_VERSION;                              \
  extern "C" [[gnu::visibility("default")]] void cukeExtend(                   \
      ::cuke::emit::Registry &Known)

namespace cuke::emit {

/// Adds to \p Known what the extension at \p Path holds. None of its code runs
/// unless it was built with the headers of this very cuke.
llvm::Error loadExtension(llvm::StringRef Path, Registry &Known);

} // namespace cuke::emit

#endif
