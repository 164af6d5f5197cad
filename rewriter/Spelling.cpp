#include "rewriter/Spelling.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuke::rewriter {

using Spelling = std::optional<std::string>;

static Spelling surround(StringRef Before, const Spelling &Inner,
                         const Twine &After) {
  if (!Inner)
    return std::nullopt;
  return (Before + *Inner + After).str();
}

static bool spellEach(ArrayRef<TemplateArgument> Arguments,
                      std::vector<std::string> &Parts) {
  return all_of(Arguments, [&](const TemplateArgument &Argument) {
    if (Argument.getKind() == TemplateArgument::Pack)
      return spellEach(Argument.pack_elements(), Parts);
    Spelling Part = spell(Argument);
    if (Part)
      Parts.push_back(*Part);
    return Part.has_value();
  });
}

/// Whether \p Name is declared in \p Scope itself or in an unnamed namespace
/// within it, \p Except aside.
static bool declaresElsewhere(const DeclContext &Scope, DeclarationName Name,
                              const DeclContext &Except) {
  if (Scope.Equals(&Except))
    return false;
  if (!Scope.lookup(Name).empty())
    return true;
  return any_of(Scope.using_directives(), [&](const UsingDirectiveDecl *Using) {
    const NamespaceDecl *Used = Using->getNominatedNamespace();
    return Used->isAnonymousNamespace() ? declaresElsewhere(*Used, Name, Except)
                                        : !Used->lookup(Name).empty();
  });
}

static Spelling nameOfClass(const TagDecl &Tag);

static Spelling qualifiedName(const NamedDecl &D) {
  if (!D.getIdentifier() || D.getAccess() == AS_private ||
      D.getAccess() == AS_protected)
    return std::nullopt;
  std::string Suffix = "::" + D.getName().str();

  const DeclContext *Home = D.getDeclContext()->getRedeclContext();
  const DeclContext *Scope = Home;
  for (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
       Namespace && Namespace->isAnonymousNamespace();
       Namespace = dyn_cast<NamespaceDecl>(Scope))
    Scope = Scope->getParent()->getRedeclContext();
  if (declaresElsewhere(*Scope, D.getDeclName(), *Home))
    return std::nullopt;

  if (Scope->isTranslationUnit())
    return Suffix;
  if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
    return surround("", qualifiedName(*Namespace), Suffix);
  if (const auto *Class = dyn_cast<TagDecl>(Scope))
    return surround("", nameOfClass(*Class), Suffix);
  return std::nullopt;
}

static Spelling nameOfClass(const TagDecl &Tag) {
  if (const TypedefNameDecl *Typedef = Tag.getTypedefNameForAnonDecl())
    return qualifiedName(*Typedef);
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Tag);
  if (!Instance)
    return qualifiedName(Tag);
  std::vector<std::string> Arguments;
  if (!spellEach(Instance->getTemplateArgs().asArray(), Arguments))
    return std::nullopt;
  return surround("", qualifiedName(*Instance->getSpecializedTemplate()),
                  "<" + llvm::join(Arguments, ", ") + ">");
}

static Spelling spellUnqualified(const clang::Type &T) {
  if (T.isNullPtrType())
    return "decltype(nullptr)";
  if (const auto *Builtin = dyn_cast<BuiltinType>(&T)) {
    LangOptions Language;
    Language.Bool = true;
    return Builtin->getName(PrintingPolicy(Language)).str();
  }
  if (T.isPointerType())
    return surround("", spell(T.getPointeeType()), " *");
  if (T.isReferenceType())
    return surround("", spell(T.getPointeeType()),
                    T.isLValueReferenceType() ? " &" : " &&");
  if (const auto *Array = dyn_cast<ConstantArrayType>(&T))
    return surround("__cuke::site::array<", spell(Array->getElementType()),
                    ", " + Twine(Array->getSize().getZExtValue()) + ">");
  if (const TagDecl *Tag = T.getAsTagDecl()) {
    // The keyword finds a class that a function of the same name hides.
    std::string Keyword =
        Tag->getIdentifier() ? Tag->getKindName().str() + " " : "";
    return surround(Keyword, nameOfClass(*Tag), "");
  }
  return std::nullopt;
}

Spelling spell(QualType Type) {
  auto [Bare, Qualifiers] = Type.getCanonicalType().split();
  if (Qualifiers.hasNonFastQualifiers())
    return std::nullopt;
  return surround("", spellUnqualified(*Bare),
                  Twine(Qualifiers.hasConst() ? " const" : "") +
                      (Qualifiers.hasVolatile() ? " volatile" : "") +
                      (Qualifiers.hasRestrict() ? " __restrict" : ""));
}

static Spelling spellInteger(const llvm::APSInt &Value, QualType Type) {
  if (Value.getBitWidth() > 64)
    return std::nullopt;
  // A negative literal is a negated one, and the least has no opposite.
  std::string Literal =
      Value.isNegative() ? "-1 - " + std::to_string(-(Value.getSExtValue() + 1))
                         : std::to_string(Value.getZExtValue()) + "u";
  return surround("static_cast<", spell(Type), ">(" + Literal + ")");
}

Spelling spell(const TemplateArgument &Argument) {
  switch (Argument.getKind()) {
  case TemplateArgument::Type:
    return spell(Argument.getAsType());
  case TemplateArgument::Integral:
    return spellInteger(Argument.getAsIntegral(), Argument.getIntegralType());
  case TemplateArgument::Template:
    if (const TemplateDecl *D = Argument.getAsTemplate().getAsTemplateDecl())
      return qualifiedName(*D);
    return std::nullopt;
  case TemplateArgument::Declaration: {
    const ValueDecl *D = Argument.getAsDecl();
    bool IsPlain =
        Argument.getParamTypeForDecl()->isFunctionPointerType() &&
        D->getDeclContext()->lookup(D->getDeclName()).isSingleResult() &&
        !cast<FunctionDecl>(D)->getPrimaryTemplate();
    return IsPlain ? surround("&", qualifiedName(*D), "") : std::nullopt;
  }
  default:
    return std::nullopt;
  }
}

} // namespace cuke::rewriter
