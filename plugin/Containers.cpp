/// What inlining does not show about standard containers: how far their
/// elements extend, that swapping them frees nothing, and how long a braced
/// list is.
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

/// `std::min({a, b, c})` or `std::max` of numbers, without the library's loop
/// over pointers. Null for any other call.
Value *Lifter::extremeOfList(const FunctionDecl &Callee, Arguments List) {
  if (!Callee.isInStdNamespace() || !Callee.getIdentifier() ||
      !isLibrary(Callee) || List.size() != 1 ||
      (Callee.getName() != "min" && Callee.getName() != "max"))
    return nullptr;
  const auto *Braces = dyn_cast<CXXStdInitializerListExpr>(List.front());
  const QualType T = Callee.getReturnType();
  if (!Braces || !T->isBuiltinType())
    return nullptr;
  const Expr *Array = Braces->getSubExpr();
  const int64_t Count =
      Context.getAsConstantArrayType(Array->getType())->getSExtSize();
  Value *Elements = evaluate(Array);
  Value *Best = load(Elements, T);
  for (int64_t Index = 1; Index < Count; ++Index) {
    Value *Next = load(advance(Elements, B.i64(Index), T), T);
    Value *Wins = Callee.getName() == "min" ? arithmetic(BO_LT, Next, Best)
                                            : arithmetic(BO_LT, Best, Next);
    Best = B.select(Wins, Next, Best);
  }
  return Best;
}

void Lifter::noteBufferField(Value *Address, Value *Object,
                             const FieldDecl &Field) {
  const RecordDecl &Holder = *Field.getParent();
  const bool OfVector =
      Field.getName() == "_M_start" &&
      !vectorElement(Holder.getDeclContext(), "_Vector_base").isNull();
  // Only what `data` gives to the user may be used beyond the span.
  const auto IsOtherMember = [](const Frame &Call) {
    return asStandard(Call.Function->getDeclContext(), "span") &&
           Call.Function->getIdentifier() && Call.Function->getName() != "data";
  };
  const bool StaysWithin =
      frame().Function->getOverloadedOperator() == OO_Subscript ||
      (Threads && std::any_of(Frames.end() - 2, Frames.end(), IsOtherMember));
  const bool OfSpan =
      Field.getName() == "_M_ptr" && asStandard(&Holder, "span") && StaysWithin;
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
  const FieldDecl *End = fieldNamed(
      Holder, Threads && Settings.Checked ? "_M_finish" : "_M_end_of_storage");
  if (!End)
    return Begin;
  Value *Buffer =
      B.value(OpKind::Buffer, {Begin, Load(Owner, *End), Owner}, Scalar::Ptr);
  Buffer->definition()->Attrs.OfNumbers =
      Element->isIntegerType() || Element->isRealFloatingType();
  Buffer->definition()->Attrs.Checked =
      Context.getLangOpts().Sanitize.has(SanitizerKind::Address);
  return Buffer;
}

} // namespace cuke::plugin
