#ifndef CUKE_RUNTIME_SYMBOLS_H
#define CUKE_RUNTIME_SYMBOLS_H

#include <dlfcn.h>

namespace cuke::runtime {

/// Points \p Entry at a function of \p Library. If there is none, gives false
/// and leaves the reason to dlerror.
template <typename Fn>
bool bindSymbol(void *Library, const char *Name, Fn *&Entry) {
  Entry = reinterpret_cast<Fn *>(dlsym(Library, Name));
  return Entry != nullptr;
}

} // namespace cuke::runtime

#endif
