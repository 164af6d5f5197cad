#ifndef CUKE_REWRITER_FIRSTERROR_H
#define CUKE_REWRITER_FIRSTERROR_H

#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/SmallString.h"

namespace cuke::rewriter {

/// Listens to Clang as it reads rewritten text. The user's text had no error,
/// so any that comes now is cuke's fault.
class FirstError : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    if (Level < clang::DiagnosticsEngine::Error || !Message.empty())
      return;
    if (Info.getLocation().isValid())
      Message =
          Info.getLocation().printToString(Info.getSourceManager()) + ": ";
    Info.FormatDiagnostic(Message);
  }

  llvm::Error take() const {
    if (Message.empty())
      return llvm::Error::success();
    return llvm::createStringError(
        "kernels left as written: the rewritten file does not compile (" +
        Message + "); this is a fault in cuke, please report it");
  }

private:
  llvm::SmallString<128> Message;
};

} // namespace cuke::rewriter

#endif
