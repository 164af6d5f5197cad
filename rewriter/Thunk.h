#ifndef CUKE_REWRITER_THUNK_H
#define CUKE_REWRITER_THUNK_H

#include "plugin/Kernel.h"
#include "rewriter/Optimizer.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cuke::rewriter {

/// The function that stands between a region's place in the kernel and its
/// generated code:
///
///   bool NAME(__cuke_call &, [int variant,] [__cuke_exit<N> &,] char *...)
///
/// It takes the captures' addresses, and copies inputs from them and outputs to
/// them. It offers the region to the launch wrapper and then to the CPU code,
/// and returns whether one of them ran it. It is always inlined, so no variable
/// of the user's escapes.
class Thunk {
public:
  Thunk(const plugin::Region &R, unsigned Number) : R(R), Number(Number) {}

  /// Returns the value of `variant` that runs \p V as \p Code. Variants that do
  /// the same get the same value.
  int add(const plugin::Variant &V, const Optimized &Code);

  std::string name() const;
  /// Of the function that CUKE_VERIFY calls where the user's code for the
  /// region runs to its end. It takes all but the exit.
  std::string endName() const { return name() + "_end"; }
  /// The type that tells how the region ended, where it can return.
  std::string exitType() const;

  /// For the top of the translation unit. Without \p TakesVariant, there must
  /// be only one.
  std::string definition(bool TakesVariant) const;
  /// For the end of the translation unit, where globals can be named.
  std::string globalAccessors() const;

private:
  std::string argument(const plugin::Input &In, ir::Type Ty);
  std::string store(const plugin::Output &Out, ir::Type Ty,
                    llvm::StringRef Result);
  std::string accessorName(size_t Global) const;
  std::string signatureOf(const plugin::Variant &V) const;
  std::string chooseAmong(llvm::ArrayRef<std::string> Choices,
                          bool TakesVariant) const;

  const plugin::Region &R;
  unsigned Number;
  uint64_t ReturnedBytes = 1;
  std::vector<std::string> Branches, Endings, Globals;
};

} // namespace cuke::rewriter

#endif
