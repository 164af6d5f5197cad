/// Where the syntax trees of Clang 19 and Clang 22 differ.
#ifndef CUKE_PLUGIN_CLANGVERSIONS_H
#define CUKE_PLUGIN_CLANGVERSIONS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/Version.h"

namespace cuke::plugin {

inline clang::QualType declaredType(const clang::TypeDecl *Declaration) {
  return Declaration->getASTContext().getTypeDeclType(Declaration);
}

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

} // namespace cuke::plugin

#endif
