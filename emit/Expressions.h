#ifndef CUKE_EMIT_EXPRESSIONS_H
#define CUKE_EMIT_EXPRESSIONS_H

#include "ir/IR.h"
#include "llvm/ADT/DenseMap.h"
#include <set>

namespace cuke::emit {

/// Spells types, values and pure operations in C++, for one vector width.
/// A dialect of C or C++ overrides what it spells otherwise.
class Expressions {
public:
  /// The prototypes that the expressions need are added to \p Declarations.
  Expressions(unsigned Width, std::set<std::string> &Declarations)
      : Width(Width), Declarations(Declarations) {}
  virtual ~Expressions() = default;

  /// A vector of bool is a mask: integers that fill a register, each 0 or -1.
  virtual std::string typeName(ir::Type Ty) const;

  /// What initializes a variable that has no value yet.
  virtual std::string blank() const { return "{}"; }

  /// An identifier that nothing else has, and that resembles \p Hint.
  std::string fresh(llvm::StringRef Hint);
  /// A new variable's name for \p V.
  std::string declare(const ir::Value *V) { return Names[V] = fresh(V->Name); }
  /// Spells \p V as \p Text from now on.
  void bind(const ir::Value *V, std::string Text) {
    Names[V] = std::move(Text);
  }
  /// Calls \p Shared what \p Outer calls them, and takes none of its other
  /// names.
  void inherit(const Expressions &Outer, llvm::ArrayRef<ir::Value *> Shared) {
    for (const ir::Value *V : Shared)
      bind(V, Outer.Names.at(V));
    NamesGiven = Outer.NamesGiven;
  }
  /// The name of \p V, its constant, or its operation if that goes in line.
  std::string operator()(const ir::Value *V);
  /// The same, safe to put beside any operator.
  std::string term(const ir::Value *V);
  /// What the operation \p O, which has no blocks, computes or does.
  virtual std::string spell(const ir::Op &O);
  /// \p Operands, with commas between.
  std::string list(llvm::ArrayRef<ir::Value *> Operands);

  /// Whether \p O is written where its result is used. That also lets the
  /// compiler contract a multiplication with the addition that uses it.
  virtual bool goesInLine(const ir::Op &O) const;

protected:
  /// \p Stem is in lower case, and is empty or ends in its only trailing `_`.
  virtual std::string uniqueName(const std::string &Stem);
  virtual std::string constant(const ir::Value &V) const;
  virtual std::string cast(ir::Type To, const std::string &Text) const;
  virtual std::string bitcast(ir::Type To, const std::string &Text) const;
  /// Arithmetic on signed scalars that may wrap round.
  virtual std::string wrapping(const ir::Op &O, llvm::StringRef Symbol);
  /// Of a 64-bit literal.
  virtual std::string longSuffix() const { return "ll"; }

private:
  std::string arithmetic(const ir::Op &O, llvm::StringRef Symbol);
  std::string comparison(const ir::Op &O, llvm::StringRef Symbol);
  std::string selection(const ir::Op &O);
  std::string conversion(const ir::Op &O);
  std::string math(const ir::Op &O);
  std::string access(const ir::Op &O);
  std::string atomic(const ir::Op &O);
  std::string laneFor(const ir::Value *Scalar, ir::Type Vector);
  std::string converted(const std::string &Text, ir::Type From, ir::Type To);
  ir::Type representation(ir::Type Ty) const;

  unsigned Width, NamesGiven = 0;
  std::set<std::string> &Declarations;
  llvm::DenseMap<const ir::Value *, std::string> Names;
};

/// \p Text as a string literal.
std::string stringLiteral(llvm::StringRef Text);

} // namespace cuke::emit

#endif
