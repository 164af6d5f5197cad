/// C++ types as the IR sees them: scalars at byte offsets.
#ifndef CUKE_PLUGIN_LAYOUT_H
#define CUKE_PLUGIN_LAYOUT_H

#include "ir/Type.h"
#include "plugin/Clang.h"

namespace cuke::plugin {

inline clang::QualType declaredType(const clang::TypeDecl *Declaration) {
  return Declaration->getASTContext().getTypeDeclType(Declaration);
}

/// References are pointers. Nothing for a type that the IR lacks.
std::optional<ir::Type> scalarTypeOf(const clang::ASTContext &Context,
                                     clang::QualType T);

/// Classes, arrays and complex numbers, which are never values in the IR.
bool livesInMemory(clang::QualType T);

bool isEmptyClass(clang::QualType T);

/// A pointer or a reference to a function.
bool refersToFunction(clang::QualType T);

/// A piece of an object.
struct Part {
  uint64_t Offset = 0;
  clang::QualType Type;
  /// Null for a base, an element, or raw storage.
  const clang::FieldDecl *Field = nullptr;
  /// It stands for the bytes of a union or of bit-fields.
  bool Raw = false;
};
using Parts = llvm::SmallVector<Part, 8>;

/// The bases and fields of a class, or the halves of a complex number.
Parts partsOf(const clang::ASTContext &Context, clang::QualType T);

/// All the scalars in a \p T, unless there are more than \p Limit, or some are
/// raw, volatile or of a type that the IR lacks.
std::optional<Parts> scalarsOf(const clang::ASTContext &Context,
                               clang::QualType T, unsigned Limit);

/// Whether \p Holds is true of \p T or of any type within it. The search does
/// not enter the types of which \p Opaque is true.
bool containsType(const clang::ASTContext &Context, clang::QualType T,
                  llvm::function_ref<bool(clang::QualType)> Holds,
                  llvm::function_ref<bool(clang::QualType)> Opaque = nullptr);

/// Whether \p Record is a union in which more than one member has content.
bool overlaysMembers(const clang::RecordDecl &Record);

/// \p Record if it is an instance of the class template `std::Name`.
const clang::ClassTemplateSpecializationDecl *
asStandard(const clang::DeclContext *Record, llvm::StringRef Name);

/// The element type if \p Record is a `std::Name<T, std::allocator<T>>` for a
/// `T` other than bool; otherwise null.
clang::QualType vectorElement(const clang::DeclContext *Record,
                              llvm::StringRef Name = "vector");

inline bool isStandardVector(clang::QualType T) {
  return !vectorElement(T->getAsCXXRecordDecl()).isNull();
}

/// A std::vector whose elements need no more than to be copied.
inline bool isPlainVector(clang::QualType T) {
  const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return isStandardVector(T) &&
         vectorElement(Class).isTriviallyCopyableType(Class->getASTContext());
}

/// Whether \p D is declared in <cuke/cuke.h>.
bool isOfCukeHeaders(const clang::Decl &D);

bool isTensor(clang::QualType T);

/// Whether a \p T holds tensors, and may move by a copy of its bytes.
bool isMadeOfTensors(const clang::ASTContext &Context, clang::QualType T);

} // namespace cuke::plugin

#endif
