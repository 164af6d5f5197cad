/// The two things about standard containers that inlining does not show: how
/// far their elements extend, and that swapping them frees nothing.
#include "plugin/Lifter.h"

using namespace clang;

namespace cuke::plugin {
namespace {

const FieldDecl *fieldNamed(const RecordDecl &Record, StringRef Name) {
  for (const FieldDecl *Field : Record.fields())
    if (Field->getName() == Name)
      return Field;
  return nullptr;
}

/// Whether moving a \p T does something other than to move its members.
bool hasOwnMoves(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class || Class->isTriviallyCopyable())
    return T.isConstQualified() || T->isReferenceType();
  if (T.isConstQualified() || Class->isUnion() || Class->isDynamicClass() ||
      !Class->hasMoveConstructor() || !Class->hasMoveAssignment())
    return true;
  return llvm::any_of(Class->methods(), [](const CXXMethodDecl *Method) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    const bool TakesPart = Constructor ? Constructor->isMoveConstructor()
                                       : isa<CXXDestructorDecl>(Method) ||
                                             Method->isMoveAssignmentOperator();
    return TakesPart && !Method->isDefaulted();
  });
}

} // namespace

/// Lifts the call and gives true if it is a swap that only exchanges fields.
bool Lifter::swapContainers(const FunctionDecl &Callee,
                            ArrayRef<Value *> Objects) {
  if (!Callee.getIdentifier() || Callee.getName() != "swap" ||
      Objects.size() != 2 || !isLibrary(Callee) ||
      !(Callee.isInStdNamespace() ||
        asStandard(Callee.getDeclContext(), "vector")))
    return false;
  const QualType T = Callee.getParamDecl(0)->getType().getNonReferenceType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  // The library's other classes have overloads, which call the user's own.
  if (!Class || (Class->isInStdNamespace() && !isStandardVector(T)) ||
      containsType(Context, T, hasOwnMoves, isStandardVector))
    return false;
  forEachScalar(T, ir::Values(Objects),
                [&](QualType Leaf, const ir::Values &Places) {
                  Value *First = load(Places[0], Leaf);
                  Value *Second = load(Places[1], Leaf);
                  store(Second, Places[0], Leaf);
                  store(First, Places[1], Leaf);
                });
  return true;
}

void Lifter::noteBufferField(Value *Address, Value *Object,
                             const FieldDecl &Field) {
  const RecordDecl &Holder = *Field.getParent();
  const bool OfVector =
      Field.getName() == "_M_start" &&
      !vectorElement(Holder.getDeclContext(), "_Vector_base").isNull();
  const bool OfSpan = Field.getName() == "_M_ptr" &&
                      asStandard(&Holder, "span") &&
                      frame().Function->getOverloadedOperator() == OO_Subscript;
  if (!OfVector && !OfSpan)
    return;
  Origins[Address].BufferField = &Field;
  Origins[Address].BufferOwner = Object;
}

/// Wraps \p Begin, which was loaded from the buffer field at \p Address.
Value *Lifter::withExtent(Value *Begin, Value *Address) {
  const Origin &Known = Origins[Address];
  const RecordDecl &Holder = *Known.BufferField->getParent();
  const QualType Element = Known.BufferField->getType()->getPointeeType();
  Value *Owner = Known.BufferOwner;
  auto Load = [&](Value *Object, const FieldDecl &Field) {
    return load(fieldAddress(Object, Field), Field.getType());
  };

  if (const auto *View = asStandard(&Holder, "span")) {
    const llvm::APSInt Extent = View->getTemplateArgs()[1].getAsIntegral();
    Value *Count = B.i64(static_cast<int64_t>(Extent.getZExtValue()));
    if (Extent.isAllOnes()) {
      const FieldDecl *Size = fieldNamed(Holder, "_M_extent");
      if (!Size)
        return Begin;
      Count = Load(fieldAddress(Owner, *Size),
                   **Size->getType()->getAsRecordDecl()->field_begin());
    }
    return B.value(OpKind::Buffer, {Begin, advance(Begin, Count, Element)},
                   Scalar::Ptr);
  }
  const FieldDecl *End = fieldNamed(Holder, "_M_end_of_storage");
  if (!End)
    return Begin;
  Value *Buffer =
      B.value(OpKind::Buffer, {Begin, Load(Owner, *End), Owner}, Scalar::Ptr);
  Buffer->definition()->Attrs.OfNumbers =
      Element->isIntegerType() || Element->isRealFloatingType();
  return Buffer;
}

} // namespace cuke::plugin
