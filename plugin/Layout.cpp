#include "plugin/Layout.h"
#include "plugin/ClangVersions.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// A union's storage as an array of the widest integers that fit.
Part rawStorage(const ASTContext &Context, const ASTRecordLayout &Layout) {
  const int64_t Width =
      std::min<int64_t>(Layout.getAlignment().getQuantity(), 8);
  const QualType Storage = Context.getConstantArrayType(
      Context.getIntTypeForBitwidth(8 * Width, /*Signed=*/false),
      llvm::APInt(64, Layout.getSize().getQuantity() / Width), nullptr,
      ArraySizeModifier::Normal, 0);
  return {0, Storage, nullptr, true};
}

bool collectScalars(const ASTContext &Context, const Part &Whole,
                    unsigned Limit, Parts &Found) {
  if (Whole.Raw || Whole.Type.isVolatileQualified())
    return false;
  if (!livesInMemory(Whole.Type)) {
    Found.push_back(Whole);
    return Found.size() <= Limit && scalarTypeOf(Context, Whole.Type);
  }
  Parts Inner;
  if (const auto *Array = Context.getAsConstantArrayType(Whole.Type)) {
    if (Array->getZExtSize() > Limit)
      return false;
    const QualType Element = Array->getElementType();
    const uint64_t Size = Context.getTypeSizeInChars(Element).getQuantity();
    for (uint64_t Index = 0; Index < Array->getZExtSize(); ++Index)
      Inner.push_back({Index * Size, Element});
  } else if (Whole.Type->isArrayType()) {
    return false;
  } else {
    Inner = partsOf(Context, Whole.Type);
  }
  return llvm::all_of(Inner, [&](Part Piece) {
    Piece.Offset += Whole.Offset;
    return collectScalars(Context, Piece, Limit, Found);
  });
}

} // namespace

std::optional<ir::Type> scalarTypeOf(const ASTContext &Context, QualType T) {
  if (const auto *Enum = T->getAs<EnumType>())
    T = Enum->getDecl()->getIntegerType();
  if (T->isPointerType() || T->isReferenceType() || T->isNullPtrType())
    return ir::Scalar::Ptr;
  const auto *Builtin = T->getAs<BuiltinType>();
  if (!Builtin)
    return std::nullopt;
  switch (Builtin->getKind()) {
  case BuiltinType::Bool:
    return ir::Scalar::Bool;
  case BuiltinType::Float:
    return ir::Scalar::F32;
  case BuiltinType::Double:
    return ir::Scalar::F64;
  case BuiltinType::LongDouble:
    return ir::Scalar::LongDouble;
  default:
    if (!Builtin->isInteger() || Context.getTypeSize(T) > 64)
      return std::nullopt;
    return ir::Type::integer(Context.getTypeSize(T), T->isSignedIntegerType());
  }
}

bool livesInMemory(QualType T) {
  return T->isRecordType() || T->isArrayType() || T->isAnyComplexType();
}

bool isEmptyClass(QualType T) {
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  return Record && Record->isEmpty();
}

bool refersToFunction(QualType T) {
  return T->isFunctionPointerType() || T->isFunctionReferenceType();
}

bool overlaysMembers(const RecordDecl &Record) {
  return Record.isUnion() &&
         llvm::count_if(Record.fields(), [](const FieldDecl *Field) {
           return !isEmptyClass(Field->getType());
         }) > 1;
}

Parts partsOf(const ASTContext &Context, QualType T) {
  if (const auto *Complex = T->getAs<ComplexType>()) {
    const QualType Half = Complex->getElementType();
    const uint64_t Size = Context.getTypeSizeInChars(Half).getQuantity();
    return {{0, Half}, {Size, Half}};
  }
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  if (overlaysMembers(*Record))
    return {rawStorage(Context, Layout)};

  Parts Found;
  for (const CXXBaseSpecifier &Base : Record->bases()) {
    const CXXRecordDecl *Class = Base.getType()->getAsCXXRecordDecl();
    const CharUnits Offset = Base.isVirtual()
                                 ? Layout.getVBaseClassOffset(Class)
                                 : Layout.getBaseClassOffset(Class);
    Found.push_back({uint64_t(Offset.getQuantity()), Base.getType()});
  }
  uint64_t NextByte = 0;
  for (const FieldDecl *Field : Record->fields()) {
    const uint64_t Bit = Layout.getFieldOffset(Field->getFieldIndex());
    if (!Field->isBitField()) {
      if (!Field->getType()->isIncompleteArrayType())
        Found.push_back({Bit / 8, Field->getType(), Field});
      continue;
    }
    const uint64_t End = Bit + bitWidthOf(*Field);
    for (NextByte = std::max(NextByte, Bit / 8); 8 * NextByte < End; ++NextByte)
      Found.push_back({NextByte, Context.UnsignedCharTy, nullptr, true});
  }
  return Found;
}

std::optional<Parts> scalarsOf(const ASTContext &Context, QualType T,
                               unsigned Limit) {
  Parts Found;
  if (T->isIncompleteType() || !collectScalars(Context, {0, T}, Limit, Found))
    return std::nullopt;
  return Found;
}

bool containsType(const ASTContext &Context, QualType T,
                  llvm::function_ref<bool(QualType)> Holds,
                  llvm::function_ref<bool(QualType)> Opaque) {
  T = Context.getBaseElementType(T);
  if (Opaque && Opaque(T))
    return false;
  if (Holds(T))
    return true;
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition())
    return false;
  auto Within = [&](QualType Inner) {
    return containsType(Context, Inner, Holds, Opaque);
  };
  return llvm::any_of(Record->bases(),
                      [&](auto &Base) { return Within(Base.getType()); }) ||
         llvm::any_of(Record->fields(),
                      [&](auto *Field) { return Within(Field->getType()); });
}

const ClassTemplateSpecializationDecl *asStandard(const DeclContext *Record,
                                                  StringRef Name) {
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Record);
  return Instance && Instance->isInStdNamespace() && Instance->getName() == Name
             ? Instance
             : nullptr;
}

QualType vectorElement(const DeclContext *Record, StringRef Name) {
  const auto *Vector = asStandard(Record, Name);
  if (!Vector)
    return {};
  const QualType Element = Vector->getTemplateArgs()[0].getAsType();
  const QualType Allocator = Vector->getTemplateArgs()[1].getAsType();
  if (Element->isBooleanType() ||
      !asStandard(Allocator->getAsCXXRecordDecl(), "allocator"))
    return {};
  return Element;
}

bool isOfCukeHeaders(const Decl &D) {
  const DeclContext *Scope = D.getDeclContext();
  while (Scope && Scope->getParent() &&
         !Scope->getParent()->isTranslationUnit())
    Scope = Scope->getParent();
  const auto *Space = dyn_cast_or_null<NamespaceDecl>(Scope);
  return Space &&
         (Space->getName() == "cuke" || Space->getName() == "cuke_detail");
}

bool isTensor(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->getName() == "tensor" && isOfCukeHeaders(*Class);
}

bool isMadeOfTensors(const ASTContext &Context, QualType T) {
  const auto MayKnowItsPlace = [](QualType Inner) {
    const CXXRecordDecl *Class = Inner->getAsCXXRecordDecl();
    if (!Class || isTensor(Inner))
      return false;
    return Class->isDynamicClass() ||
           llvm::any_of(Class->methods(), [&](const CXXMethodDecl *Method) {
             const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
             // The standard library's pairs and tuples only move members.
             return Method->isUserProvided() &&
                    (Constructor ? Constructor->isCopyOrMoveConstructor() &&
                                       !Class->isInStdNamespace()
                                 : isa<CXXDestructorDecl>(Method));
           });
  };
  return containsType(Context, T, isTensor) &&
         !containsType(Context, T, MayKnowItsPlace, isTensor);
}

} // namespace cuke::plugin
