#include "rewriter/Selector.h"
#include "rewriter/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace clang;

namespace cuke::rewriter {

namespace {
/// One element of a kernel's key.
struct KeyPart {
  /// A template parameter, or a function parameter that stands for its type.
  const NamedDecl *Parameter;
  /// For a template parameter: its list, counted from the innermost, and its
  /// position in that list.
  size_t Level = 0, Index = 0;
};

/// For each part of the key, a condition that holds for an instantiation's
/// argument alone, or nothing where the argument has no name.
using Conditions = std::vector<std::string>;
} // namespace

/// The template parameter lists in scope in \p Pattern, innermost first.
static std::vector<const TemplateParameterList *>
parameterListsOf(const FunctionDecl &Pattern) {
  std::vector<const TemplateParameterList *> Lists;
  auto Add = [&](const TemplateParameterList *List) {
    if (List && !List->empty())
      Lists.push_back(List);
  };
  auto AddOutOfLine = [&](const auto *D) {
    for (unsigned I = D ? D->getNumTemplateParameterLists() : 0; I > 0; --I)
      Add(D->getTemplateParameterList(I - 1));
  };
  for (const DeclContext *Scope = &Pattern; Scope;
       Scope = Scope->getLexicalParent()) {
    Add(cast<Decl>(Scope)->getDescribedTemplateParams());
    AddOutOfLine(dyn_cast<FunctionDecl>(Scope));
    AddOutOfLine(dyn_cast<TagDecl>(Scope));
  }
  return Lists;
}

/// The template arguments that made \p Instantiation, innermost first.
static std::vector<ArrayRef<TemplateArgument>>
argumentListsOf(const FunctionDecl &Instantiation) {
  std::vector<ArrayRef<TemplateArgument>> Lists;
  for (const DeclContext *Scope = &Instantiation; Scope;) {
    const auto *Function = dyn_cast<FunctionDecl>(Scope);
    const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope);
    if (Function && Function->getTemplateSpecializationArgs() &&
        Function->getTemplateSpecializationKindForInstantiation() !=
            TSK_ExplicitSpecialization)
      Lists.push_back(Function->getTemplateSpecializationArgs()->asArray());
    else if (Class && !Class->isExplicitSpecialization())
      Lists.push_back(Class->getTemplateInstantiationArgs().asArray());
    Scope = Function && Function->getFriendObjectKind()
                ? Scope->getLexicalParent()
                : Scope->getParent();
  }
  return Lists;
}

static bool fitsInKey(const NamedDecl &Parameter) {
  if (!Parameter.getIdentifier() || Parameter.isImplicit())
    return false;
  if (const auto *Constant = dyn_cast<NonTypeTemplateParmDecl>(&Parameter)) {
    const AutoType *Deduced = Constant->getType()->getContainedAutoType();
    return !Constant->getType()->isReferenceType() &&
           !(Deduced && Deduced->isDecltypeAuto());
  }
  return isa<TemplateTypeParmDecl>(Parameter);
}

static std::vector<KeyPart> keyPartsOf(const FunctionDecl &Pattern) {
  std::vector<KeyPart> Parts;
  bool Complete = true;
  for (auto [Level, List] : llvm::enumerate(parameterListsOf(Pattern)))
    for (auto [Index, Parameter] : llvm::enumerate(*List)) {
      if (fitsInKey(*Parameter))
        Parts.push_back({Parameter, Level, Index});
      else
        Complete = false;
    }
  // An `auto` or a template shows in the types of the function's parameters.
  if (!Complete)
    for (const ParmVarDecl *Parameter : Pattern.parameters())
      if (Parameter->getIdentifier() && Parameter->getType()->isDependentType())
        Parts.push_back({Parameter});
  return Parts;
}

static std::string keyListOf(ArrayRef<std::string> Elements) {
  return "::__cuke_list<" + llvm::join(Elements, ", ") + ">";
}

std::string keyTypeOf(const FunctionDecl &Pattern) {
  std::vector<std::string> Elements;
  for (const KeyPart &Part : keyPartsOf(Pattern)) {
    StringRef Name = Part.Parameter->getName();
    std::string Element = Name.str();
    if (isa<ParmVarDecl>(Part.Parameter))
      Element = llvm::formatv("decltype({0})", Name);
    else if (isa<NonTypeTemplateParmDecl>(Part.Parameter))
      Element = llvm::formatv("::__cuke_constant<{0}>", Name);
    Elements.push_back(Part.Parameter->isParameterPack()
                           ? keyListOf(Element + "...")
                           : Element);
  }
  return keyListOf(Elements);
}

/// What \p Part is in \p Instantiation: one argument, or a pack's elements.
static std::optional<std::vector<TemplateArgument>>
argumentsFor(const KeyPart &Part, const FunctionDecl &Pattern,
             const FunctionDecl &Instantiation) {
  std::vector<TemplateArgument> Arguments;
  if (isa<ParmVarDecl>(Part.Parameter)) {
    for (const ParmVarDecl *Parameter : Instantiation.parameters())
      if (Parameter->getIdentifier() == Part.Parameter->getIdentifier())
        Arguments.emplace_back(Parameter->getType());
    return Arguments;
  }
  std::vector<ArrayRef<TemplateArgument>> Lists =
      argumentListsOf(Instantiation);
  if (Lists.size() != parameterListsOf(Pattern).size() ||
      Part.Index >= Lists[Part.Level].size())
    return std::nullopt;
  const TemplateArgument &Argument = Lists[Part.Level][Part.Index];
  if (Argument.getKind() == TemplateArgument::Pack)
    return Argument.pack_elements().vec();
  return std::vector{Argument};
}

static std::optional<std::string>
spellPart(const KeyPart &Part, ArrayRef<TemplateArgument> Arguments) {
  std::vector<std::string> Elements;
  for (const TemplateArgument &Argument : Arguments) {
    std::optional<std::string> Element = spell(Argument);
    if (!Element)
      return std::nullopt;
    Elements.push_back(Argument.getKind() == TemplateArgument::Type
                           ? *Element
                           : "::__cuke_constant<" + *Element + ">");
  }
  if (Part.Parameter->isParameterPack())
    return keyListOf(Elements);
  return Elements.size() == 1 ? std::optional(Elements.front()) : std::nullopt;
}

/// The closure that \p Argument is or refers to, if one more copy of it changes
/// nothing and its expression is in the user's own text.
static const CXXRecordDecl *markableClosure(const TemplateArgument &Argument) {
  if (Argument.getKind() != TemplateArgument::Type)
    return nullptr;
  const CXXRecordDecl *Closure =
      Argument.getAsType().getNonReferenceType()->getAsCXXRecordDecl();
  if (!Closure || !Closure->isLambda() || !Closure->isTriviallyCopyable())
    return nullptr;
  SourceLocation Begin = Closure->getLocation();
  SourceLocation End = Closure->getLambdaCallOperator()->getEndLoc();
  const SourceManager &Sources = Closure->getASTContext().getSourceManager();
  bool Editable = Begin.isFileID() && End.isFileID() &&
                  Sources.isWrittenInSameFile(Begin, End) &&
                  *Sources.getCharacterData(End) == '}' &&
                  !Sources.isInSystemHeader(Begin);
  return Editable ? Closure : nullptr;
}

static unsigned mark(const CXXRecordDecl &Closure, ClosureMarks &Marks) {
  for (auto [Other, Number] : Marks)
    if (Other->getLocation() == Closure.getLocation())
      return Number;
  unsigned Number = Marks.size() + 1;
  Marks[&Closure] = Number;
  return Number;
}

static std::string keyParameter(size_t Position) {
  return "__cuke_key" + std::to_string(Position);
}

/// Closures are named only if there are \p Marks to add to.
static Conditions conditionsFor(const FunctionDecl &Pattern,
                                const FunctionDecl &Instantiation,
                                ClosureMarks *Marks) {
  Conditions Result;
  for (auto [Position, Part] : llvm::enumerate(keyPartsOf(Pattern))) {
    std::string &Condition = Result.emplace_back();
    auto Arguments = argumentsFor(Part, Pattern, Instantiation);
    if (!Arguments)
      continue;
    std::string Key = keyParameter(Position);
    if (std::optional<std::string> Name = spellPart(Part, *Arguments))
      Condition = "__cuke::site::same<" + Key + ", " + *Name + ">";
    else if (Marks && !Part.Parameter->isParameterPack() && !Arguments->empty())
      if (const CXXRecordDecl *Closure = markableClosure(Arguments->front()))
        Condition = "(__cuke::site::mark<" + Key +
                    "> == " + std::to_string(mark(*Closure, *Marks)) + ")";
  }
  return Result;
}

namespace {
/// The instantiations of a kernel, grouped by what can be said of their keys.
class KeyClasses {
public:
  KeyClasses(const FunctionDecl &Pattern, ArrayRef<Choice> Choices,
             ClosureMarks *Marks) {
    for (const Choice &C : Choices)
      Members[conditionsFor(Pattern, *C.Instantiation, Marks)].push_back(C);
  }

  std::vector<const FunctionDecl *> indistinct() const {
    std::vector<const FunctionDecl *> Result;
    for (const auto &[Class, Choices] : Members)
      for (const Choice &C : Choices)
        if (C.Variant >= 0 && !agree(Choices))
          Result.push_back(C.Instantiation);
    return Result;
  }

  std::string statements() const {
    std::string Text;
    for (const auto &[Class, Choices] : Members)
      if (agree(Choices) && Choices.front().Variant >= 0)
        Text += "  if (" + test(Class) + ")\n    return " +
                std::to_string(Choices.front().Variant) + ";\n";
    return Text + "  return -1;\n";
  }

private:
  static bool agree(ArrayRef<Choice> Choices) {
    return llvm::all_equal(
        llvm::map_range(Choices, [](const Choice &C) { return C.Variant; }));
  }

  /// An argument with no name is known by being none of those that have one.
  std::string test(const Conditions &Class) const {
    std::set<std::string> Terms;
    for (auto [Position, Condition] : llvm::enumerate(Class)) {
      if (!Condition.empty()) {
        Terms.insert(Condition);
        continue;
      }
      for (const Conditions &Other : llvm::make_first_range(Members))
        if (!Other[Position].empty())
          Terms.insert("!" + Other[Position]);
    }
    return Terms.empty() ? "true" : llvm::join(Terms, " &&\n      ");
  }

  std::map<Conditions, std::vector<Choice>> Members;
};
} // namespace

Selector buildSelector(StringRef Name, const FunctionDecl &Pattern,
                       ArrayRef<Choice> Choices, ClosureMarks &Marks) {
  KeyClasses Classes(Pattern, Choices, nullptr);
  if (!Classes.indistinct().empty())
    Classes = KeyClasses(Pattern, Choices, &Marks);

  std::vector<std::string> Keys;
  for (size_t Position : llvm::seq(keyPartsOf(Pattern).size()))
    Keys.push_back(keyParameter(Position));
  std::string Heading =
      "static inline int " + Name.str() + "(" + keyListOf(Keys) + ") noexcept";
  if (!Keys.empty())
    Heading.insert(0,
                   "template <class " + llvm::join(Keys, ", class ") + ">\n");
  return {Heading + ";\n", Heading + " {\n" + Classes.statements() + "}\n",
          Classes.indistinct()};
}

} // namespace cuke::rewriter
