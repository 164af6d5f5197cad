/// The attributes `cuke::kernel`, `cuke::strict`, `cuke::require`,
/// `cuke::block_size`, `cuke::pure` and `cuke::tune`.
#ifndef CUKE_PLUGIN_ATTRIBUTES_H
#define CUKE_PLUGIN_ATTRIBUTES_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace cuke::plugin {

/// Teaches Clang the attributes. Call it before anything is parsed.
void registerAttributes();

/// Reports, as errors, the misuses that show only once the whole translation
/// unit is parsed: another attribute without `kernel`, two block sizes, and
/// coroutines.
void checkAttributes(clang::ASTContext &Context);

enum class Mark : uint8_t { Kernel, Strict, Require, BlockSize, Pure, Tune };

/// Whether any declaration of \p Function, or of its template, has \p Which.
bool hasMark(const clang::FunctionDecl &Function, Mark Which);

/// The argument of \p Function's `block_size`, or else zero.
unsigned blockSizeOf(const clang::FunctionDecl &Function);

/// The argument of \p Function's `pure`, or else empty.
llvm::StringRef cudaBodyOf(const clang::FunctionDecl &Function);

/// CUDA's blocks are made of warps of 32 threads.
constexpr bool isValidBlockSize(uint64_t Threads) {
  return Threads >= 32 && Threads <= 1024 && Threads % 32 == 0;
}

/// False if \p Function is `noexcept`, or has an attribute that implies it.
bool mayThrow(const clang::FunctionDecl &Function);

} // namespace cuke::plugin

#endif
