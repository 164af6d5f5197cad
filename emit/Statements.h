#ifndef CUKE_EMIT_STATEMENTS_H
#define CUKE_EMIT_STATEMENTS_H

#include "emit/Expressions.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuke::emit {

/// Writes the control flow that every dialect of C and C++ shares.
class Statements {
public:
  explicit Statements(Expressions &Spell) : Spell(Spell) {}
  virtual ~Statements() = default;

protected:
  virtual void write(const ir::Op &O);
  /// Writes the head of the counted \p Loop, and declares its index.
  virtual void openLoop(const ir::Op &Loop);
  virtual void openWhile(const ir::Op &Loop, const std::string &Condition);

  template <typename... Parts>
  void line(const char *Format, Parts &&...Values) {
    startLine();
    Text += llvm::formatv(Format, std::forward<Parts>(Values)...).str() + "\n";
  }
  /// As `line`, for one that ends in a brace.
  template <typename... Parts>
  void open(const char *Format, Parts &&...Values) {
    line(Format, std::forward<Parts>(Values)...);
    ++Depth;
  }
  void close(llvm::StringRef After = "") {
    --Depth;
    line("}{0}", After);
  }

  void define(const ir::Value *V, const std::string &Initializer,
              bool Constant);
  void declareResults(const ir::Op &O);
  /// Returns whether the end of \p Body can be reached.
  bool writeBody(const ir::Block &Body);
  /// Also gives \p Targets what \p Body yields.
  void writeBody(const ir::Block &Body, llvm::ArrayRef<ir::Value *> Targets);

  Expressions &Spell;
  std::string Text;
  /// If set, `#line` gives each statement its place in these files.
  const std::vector<std::string> *SourceFiles = nullptr;

private:
  void startLine();
  bool reads(const ir::Value *Source,
             llvm::ArrayRef<ir::Value *> Variables) const;
  void assign(llvm::ArrayRef<ir::Value *> Targets,
              llvm::ArrayRef<ir::Value *> Sources);
  ir::Values defineCarried(const ir::Op &Loop);
  void writeIf(const ir::Op &If);
  void writeFor(const ir::Op &Loop);
  void writeWhile(const ir::Op &Loop);

  unsigned Depth = 0;
  /// Of the operation that is being written, or else of one round it.
  ir::Location Place;
};

/// The expression, file, line and function of the assert that \p Fail stands
/// for, as C++ with commas between; nothing for a call of std::abort.
std::optional<std::string> assertionOf(const ir::Op &Fail);

} // namespace cuke::emit

#endif
