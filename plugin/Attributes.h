/// The attributes `cuke::kernel`, `cuke::strict`, `cuke::require`,
/// `cuke::block_size`, `cuke::pure`, `cuke::tune` and `cuke::schedule`.
#ifndef CUKE_PLUGIN_ATTRIBUTES_H
#define CUKE_PLUGIN_ATTRIBUTES_H

#include "ir/Schedule.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace cuke::plugin {

/// Teaches Clang the attributes. Call it before anything is parsed.
void registerAttributes();

/// Whether `cuke::` and \p Name spell one of them.
bool isAttributeName(llvm::StringRef Name);

/// Reports, as errors, the misuses that show only once the whole translation
/// unit is parsed: another attribute without `kernel`, two block sizes or
/// schedules, and coroutines.
void checkAttributes(clang::ASTContext &Context);

enum class Mark : uint8_t {
  Kernel,
  Strict,
  Require,
  BlockSize,
  Pure,
  Tune,
  Schedule
};

/// Whether any declaration of \p Function, or of its template, has \p Which.
bool hasMark(const clang::FunctionDecl &Function, Mark Which);

/// The argument of \p Function's `block_size`, or else zero.
unsigned blockSizeOf(const clang::FunctionDecl &Function);

struct WrittenSchedule {
  /// Their loops have names, but no places.
  std::vector<ir::Request> Requests;
  /// Invalid if there is no such attribute.
  clang::SourceRange Where;
};
WrittenSchedule scheduleOf(const clang::FunctionDecl &Function);

/// The argument of \p Function's `pure`, or else empty.
llvm::StringRef cudaBodyOf(const clang::FunctionDecl &Function);

} // namespace cuke::plugin

#endif
