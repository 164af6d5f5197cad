/// One text stands for every instantiation of a template. A kernel therefore
/// names its template arguments in a key type, and a selector at the end of the
/// file compares that key with each instantiation that was optimized:
///
///   using __cuke_key = __cuke_list<T, __cuke_constant<N>>;
///   ...
///   template <class K0, class K1> int select(__cuke_list<K0, K1>) {
///     if (same<K0, float> && same<K1, __cuke_constant<4>>) return 0;
///     return -1; // The user's code runs.
///   }
#ifndef CUKE_REWRITER_SELECTOR_H
#define CUKE_REWRITER_SELECTOR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/MapVector.h"
#include <string>
#include <vector>

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
} // namespace clang

namespace cuke::rewriter {

/// The closures whose lambda expressions must be wrapped in `__cuke_mark`, with
/// their numbers. Those of one expression in a template share a number.
using ClosureMarks = llvm::MapVector<const clang::CXXRecordDecl *, unsigned>;

/// The key type as spelled at the start of \p Pattern's body.
std::string keyTypeOf(const clang::FunctionDecl &Pattern);

struct Choice {
  const clang::FunctionDecl *Instantiation = nullptr;
  /// Negative for the user's code.
  int Variant = -1;
};

struct Selector {
  std::string Declaration, Definition;
  /// Those that have a variant but run the user's code, because their keys
  /// cannot be told from that of an instantiation that needs other code.
  std::vector<const clang::FunctionDecl *> Indistinct;
};

/// \p Choices must cover every instantiation of \p Pattern. Adds to \p Marks
/// only where that tells instantiations apart.
Selector buildSelector(llvm::StringRef Name, const clang::FunctionDecl &Pattern,
                       llvm::ArrayRef<Choice> Choices, ClosureMarks &Marks);

} // namespace cuke::rewriter

#endif
