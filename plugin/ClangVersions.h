/// Where Clang 19 and Clang 22 differ.
#ifndef CUKE_PLUGIN_CLANGVERSIONS_H
#define CUKE_PLUGIN_CLANGVERSIONS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#if CLANG_VERSION_MAJOR > 19
#include "clang/Options/Options.h"
#else
#include "clang/Driver/Options.h"
#endif

namespace cuke {

#if CLANG_VERSION_MAJOR > 19
namespace driver = clang;
#else
namespace driver = clang::driver;
#endif

inline unsigned bitWidthOf(const clang::FieldDecl &Field) {
#if CLANG_VERSION_MAJOR > 19
  return Field.getBitWidthValue();
#else
  return Field.getBitWidthValue(Field.getASTContext());
#endif
}

/// Makes the UnqualifiedId \p Name spell the IdentifierLoc \p Written.
void setIdentifier(auto &Name, const auto &Written) {
#if CLANG_VERSION_MAJOR > 19
  Name.setIdentifier(Written.getIdentifierInfo(), Written.getLoc());
#else
  Name.setIdentifier(Written.Ident, Written.Loc);
#endif
}

inline bool isWarningOrExtension(const clang::DiagnosticIDs &Known,
                                 unsigned ID) {
#if CLANG_VERSION_MAJOR > 19
  return Known.isWarningOrExtension(ID);
#else
  return clang::DiagnosticIDs::isBuiltinWarningOrExtension(ID);
#endif
}

/// A compiler that sees the files that \p First does, and tells \p Listener.
inline std::unique_ptr<clang::CompilerInstance>
compilerBeside(clang::CompilerInstance &First,
               std::shared_ptr<clang::CompilerInvocation> Invocation,
               clang::DiagnosticConsumer &Listener) {
#if CLANG_VERSION_MAJOR > 19
  // It would expand no macro in preprocessed input, but generated code has
  // some.
  clang::FrontendInputFile &Input =
      Invocation->getFrontendOpts().Inputs.front();
  if (Input.isPreprocessed())
    Input = {Input.getFile(), Input.getKind().getLanguage()};
  auto Second = std::make_unique<clang::CompilerInstance>(
      std::move(Invocation), First.getPCHContainerOperations());
  Second->setVirtualFileSystem(First.getVirtualFileSystemPtr());
  Second->createDiagnostics(&Listener, /*ShouldOwnClient=*/false);
  Second->setFileManager(First.getFileManagerPtr());
  Second->createSourceManager();
#else
  auto Second = std::make_unique<clang::CompilerInstance>(
      First.getPCHContainerOperations());
  Second->setInvocation(std::move(Invocation));
  Second->createDiagnostics(&Listener, /*ShouldOwnClient=*/false);
  Second->setFileManager(&First.getFileManager());
  Second->createSourceManager(First.getFileManager());
#endif
  return Second;
}

} // namespace cuke

#endif
