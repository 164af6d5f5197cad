/// Where a function mentions its variables, and which mentions may keep an
/// address. This is all that lifting knows of the code outside a region.
#ifndef CUKE_PLUGIN_USES_H
#define CUKE_PLUGIN_USES_H

#include "plugin/Clang.h"
#include <map>

namespace cuke::plugin {

/// What becomes of an object's address, from best to worst.
enum class Fate : uint8_t {
  Dropped,  ///< It is gone by the end of the full expression.
  Returned, ///< It is the reference that the function returns.
  Kept,
};

/// Positions number the nodes of a function in the order of its text.
struct Span {
  unsigned Begin = 0, End = 0;
  bool contains(unsigned Position) const {
    return Begin <= Position && Position < End;
  }
};

class UseCache;

/// The uses within one function. A null variable stands for `*this`.
class Uses {
public:
  Uses(const clang::FunctionDecl &Function, UseCache &Others);

  Span spanOf(const clang::Stmt &S) const { return Spans.lookup(&S); }
  bool hasTry() const { return HasTry; }
  /// Whether \p Variable is a parameter or a local of this function.
  bool declares(const clang::ValueDecl *Variable) const {
    return Declarations.contains(Variable);
  }
  bool isDeclaredIn(const clang::ValueDecl *Variable, Span Code) const;
  bool isUsedIn(const clang::ValueDecl *Variable, Span Code) const;
  /// The worst that happens to the address of \p Variable outside \p Code.
  Fate fateOutside(const clang::ValueDecl *Variable, Span Code = {}) const;
  /// Whether the value that \p Code leaves in \p Variable may be read.
  bool isLiveAfter(const clang::ValueDecl *Variable, Span Code) const;
  /// Whether \p Pointer is only ever dereferenced outside \p Code.
  bool isOnlyDereferencedOutside(const clang::ValueDecl *Pointer,
                                 Span Code) const;

private:
  struct Use {
    unsigned Position;
    Fate Address;
    bool Dereferences = false;
  };

  void scan(const clang::Stmt *S, Fate Address);
  bool scanExpression(const clang::Expr &E, Fate Address);
  void scanStatement(const clang::Stmt &S);
  void scanPointer(const clang::Expr &Pointer, Fate Pointee);
  void scanCall(const clang::CallExpr &Call, Fate Result);
  void scanArguments(const clang::FunctionDecl &Callee,
                     llvm::ArrayRef<const clang::Expr *> Arguments,
                     Fate Result);
  llvm::ArrayRef<Use> usesOf(const clang::ValueDecl *Variable) const;

  UseCache &Others;
  unsigned Position = 1;
  /// Whether a variable may be read where positions do not show it: after a
  /// `goto`, in an OpenMP clause, or in the bound of an array type.
  bool HasHiddenReads = false;
  bool HasTry = false;
  llvm::DenseMap<const clang::ValueDecl *, llvm::SmallVector<Use, 2>> All;
  llvm::DenseMap<const clang::ValueDecl *, unsigned> Declarations;
  llvm::DenseMap<const clang::Stmt *, Span> Spans;
  /// The body of each loop.
  llvm::SmallVector<Span> Loops;
};

/// The uses of every function asked about.
class UseCache {
public:
  const Uses &of(const clang::FunctionDecl &Definition);
  /// What a call does with the address of the argument \p Index, or else of the
  /// object.
  Fate fateIn(const clang::FunctionDecl &Callee, std::optional<unsigned> Index);

private:
  /// An entry is empty while it is being computed.
  std::map<const clang::FunctionDecl *, std::optional<Uses>> Functions;
  unsigned BeingComputed = 0;
};

} // namespace cuke::plugin

#endif
