#ifndef CUKE_EMIT_HOSTFUNCTION_H
#define CUKE_EMIT_HOSTFUNCTION_H

#include "emit/Statements.h"

namespace cuke::emit {

/// Writes a function that runs on the host, and that may be abandoned.
class HostFunction : public Statements {
public:
  /// \p Abandon is the statement that leaves the function to the user's code.
  HostFunction(const ir::Function &F, Expressions &Spell, std::string Abandon)
      : Statements(Spell), Abandon(std::move(Abandon)), F(F) {}

protected:
  void write(const ir::Op &O) override;
  /// If \p O has loaded a tensor's pointer, readies its elements for the CPU.
  void fetchIfTensor(const ir::Op &O);

  /// Lists in which a comma comes before each parameter.
  std::string declareParameters();
  std::string resultParameters() const;
  void openFunction(llvm::StringRef Returns, const std::string &Signature);
  void writeBodyAndResults();

  /// The statement that abandons what is being written.
  std::string Abandon;
  const ir::Function &F;

private:
  void writeTry(const ir::Op &Try);

  unsigned Labels = 0;
};

} // namespace cuke::emit

#endif
