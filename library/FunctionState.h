#ifndef CUKE_LIBRARY_FUNCTIONSTATE_H
#define CUKE_LIBRARY_FUNCTIONSTATE_H

#include "ir/Builder.h"
#include <cuke/compiler.h>

namespace cuke::library {

struct Array {
  ir::Value *Pointer;
  ir::Type Element;
  bool ReadOnly = false;
};

/// What stands behind a `compiler::function`. Its handles are numbers, so that
/// a wrong one is an error and not a crash.
class FunctionState {
public:
  explicit FunctionState(llvm::StringRef Name);
  static FunctionState &of(const compiler::function &Owner);

  /// Throws \p Problem, with the present place.
  [[noreturn]] void fail(const llvm::Twine &Problem) const;

  compiler::value handleOf(ir::Value *V);
  compiler::array handleOf(const Array &A);
  ir::Value *operator[](compiler::value Handle) const;
  Array operator[](compiler::array Handle) const;

  ir::Builder builder();
  /// Makes an operation with \p Blocks blocks that only yield.
  ir::Op &nest(ir::OpKind Kind, ir::Value *Operand, unsigned Blocks);
  /// `Place`, or else one that numbers the loops: to the passes, a loop without
  /// a place is not the user's.
  ir::Location placeOfNextLoop();
  /// Sends the statements that \p Body makes into \p Inside.
  void fill(ir::Block &Inside, llvm::function_ref<void()> Body);

  ir::Function Code;
  ir::Location Place;
  /// The type of each parameter, in C++.
  std::vector<std::string> ParameterTypes;

private:
  void requireInScope(const ir::Value &V) const;

  const uint64_t Identity;
  /// The block that statements go to. It has its yield already.
  ir::Block *Open;
  std::vector<ir::Value *> Numbers;
  std::vector<Array> Arrays;
  unsigned Loops = 0;
};

} // namespace cuke::library

#endif
