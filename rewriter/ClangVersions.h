/// Where the drivers and front ends of Clang 19 and Clang 22 differ.
#ifndef CUKE_REWRITER_CLANGVERSIONS_H
#define CUKE_REWRITER_CLANGVERSIONS_H

#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#if CLANG_VERSION_MAJOR > 19
#include "clang/Options/Options.h"
#else
#include "clang/Driver/Options.h"
#endif

namespace cuke::rewriter {

#if CLANG_VERSION_MAJOR > 19
namespace driver = clang;
#else
namespace driver = clang::driver;
#endif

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

} // namespace cuke::rewriter

#endif
