#include "plugin/Uses.h"

#include "plugin/Layout.h"
#include "plugin/Limits.h"
#include "plugin/Syntax.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// The fate of an argument, given that of the call's result.
Fate through(Fate InCallee, Fate Result) {
  return InCallee == Fate::Returned ? Result : InCallee;
}

/// Callees that keep no address, but whose bodies are missing or would not show
/// it.
bool isKnownNotToKeep(const FunctionDecl &Callee) {
  switch (Callee.getBuiltinID()) {
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
  case Builtin::BIforward:
  case Builtin::BIas_const:
    return true;
  default:
    if (Callee.isInStdNamespace() && Callee.getIdentifier() &&
        Callee.getName() == "swap")
      return true;
    return Callee.isTrivial();
  }
}

} // namespace

Uses::Uses(const FunctionDecl &Function, UseCache &Others) : Others(Others) {
  for (const ParmVarDecl *Parameter : Function.parameters())
    Declarations[Parameter] = 0;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      scan(Initializer->getInit(), Fate::Kept);
  scan(Function.getBody(), Fate::Dropped);
}

void Uses::scan(const Stmt *S, Fate Address) {
  if (!S)
    return;
  const unsigned Begin = Position++;
  if (const auto *E = dyn_cast<Expr>(S); !E)
    scanStatement(*S);
  else if (!scanExpression(*E, Address))
    for (const Stmt *Child : S->children())
      scan(Child, Fate::Kept);
  Spans[S] = {Begin, Position};
}

void Uses::scanStatement(const Stmt &S) {
  HasHiddenReads |= isa<LabelStmt, OMPExecutableDirective>(S);
  HasTry |= isa<CXXTryStmt>(S);
  Fate OfChildren = Fate::Kept;
  if (isa<ReturnStmt>(S))
    OfChildren = Fate::Returned;
  else if (isa<CompoundStmt, IfStmt, SwitchStmt, SwitchCase, LabelStmt, DoStmt,
               AttributedStmt>(S) ||
           isLoop(S))
    OfChildren = Fate::Dropped;
  if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
    for (const Decl *D : Declaration->decls()) {
      if (const auto *Variable = dyn_cast<VarDecl>(D)) {
        Declarations[Variable] = Position - 1;
        HasHiddenReads |= Variable->getType()->isVariablyModifiedType();
        if (Variable->hasAttr<CleanupAttr>())
          All[Variable].push_back({Position - 1, Fate::Kept});
      }
      if (const auto *Group = dyn_cast<DecompositionDecl>(D))
        for (const BindingDecl *Binding : Group->bindings())
          Declarations[Binding] = Position - 1;
    }
  for (const Stmt *Child : S.children())
    scan(Child, OfChildren);
  if (const auto *Captured = dyn_cast<CapturedStmt>(&S))
    scan(Captured->getCapturedStmt(), Fate::Dropped);
  if (isLoop(S)) {
    const auto *Do = dyn_cast<DoStmt>(&S);
    Loops.push_back(spanOf(Do ? *Do->getBody() : *lastChild(S)));
  }
}

bool Uses::scanExpression(const Expr &E, Fate Address) {
  HasHiddenReads |=
      isa<ExplicitCastExpr>(E) && E.getType()->isVariablyModifiedType();
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E)) {
    const Use Here{Position - 1, Name->isNonOdrUse() ? Fate::Dropped : Address};
    All[Name->getDecl()].push_back(Here);
    if (const auto *Binding = dyn_cast<BindingDecl>(Name->getDecl());
        Binding && Binding->getDecomposedDecl())
      All[Binding->getDecomposedDecl()].push_back(Here);
  } else if (isa<CXXThisExpr>(E)) {
    All[nullptr].push_back({Position - 1, Fate::Kept});
  } else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E)) {
    scan(Default->getExpr(), Address);
  } else if (isa<ParenExpr, FullExpr>(E)) {
    scan(*E.child_begin(), Address);
  } else if (const auto *Cast = dyn_cast<CastExpr>(&E)) {
    if (Cast->getCastKind() == CK_LValueToRValue ||
        Cast->getCastKind() == CK_ToVoid)
      scan(Cast->getSubExpr(), Fate::Dropped);
    else
      scan(Cast->getSubExpr(), E.isGLValue() ? Address : Fate::Kept);
  } else if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
    if (Member->getMemberDecl()->getType()->isReferenceType())
      Address = Fate::Dropped;
    else if (isa<FunctionDecl>(Member->getMemberDecl()))
      Address = Fate::Kept;
    if (Member->isArrow())
      scanPointer(*Member->getBase(), Address);
    else
      scan(Member->getBase(), Address);
  } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E)) {
    scanPointer(*Element->getBase(), Address);
    scan(Element->getIdx(), Fate::Kept);
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(&E)) {
    if (Unary->getOpcode() == UO_Deref)
      scanPointer(*Unary->getSubExpr(), Address);
    else if (Unary->getOpcode() == UO_AddrOf)
      return false;
    else
      scan(Unary->getSubExpr(), E.isGLValue() ? Address : Fate::Dropped);
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(&E)) {
    if (!Binary->isAssignmentOp() && !Binary->isCommaOp())
      return false;
    scan(Binary->getLHS(), Binary->isCommaOp() ? Fate::Dropped : Address);
    scan(Binary->getRHS(), Binary->isCommaOp() ? Address : Fate::Kept);
  } else if (isa<ConditionalOperator>(E)) {
    for (const Stmt *Child : E.children())
      scan(Child, Address);
  } else if (const auto *Call = dyn_cast<CallExpr>(&E);
             Call && Call->getDirectCallee()) {
    scanCall(*Call, E.isGLValue() ? Address : Fate::Kept);
  } else if (const auto *Made = dyn_cast<CXXConstructExpr>(&E)) {
    scanArguments(*Made->getConstructor(),
                  {Made->getArgs(), Made->getNumArgs()}, Fate::Dropped);
  } else {
    return false;
  }
  return true;
}

/// Scans a pointer whose pointee meets the fate \p Pointee.
void Uses::scanPointer(const Expr &Pointer, Fate Pointee) {
  const Expr *Bare = Pointer.IgnoreParens();
  if (isa<CXXThisExpr>(Bare)) {
    All[nullptr].push_back({Position++, Pointee});
    return;
  }
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Bare);
  switch (Cast ? Cast->getCastKind() : CK_Dependent) {
  case CK_ArrayToPointerDecay:
    return scan(Cast->getSubExpr(), Pointee);
  case CK_NoOp:
  case CK_UncheckedDerivedToBase:
    return scanPointer(*Cast->getSubExpr(), Pointee);
  case CK_LValueToRValue:
    scan(Cast, Fate::Dropped);
    if (const auto *Name = dyn_cast<DeclRefExpr>(Cast->getSubExpr()))
      All[Name->getDecl()].back().Dereferences = Pointee == Fate::Dropped;
    return;
  default:
    return scan(Bare, Fate::Kept);
  }
}

void Uses::scanCall(const CallExpr &Call, Fate Result) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const auto *Member = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
  if (Method && Method->isImplicitObjectMemberFunction() &&
      (Member || isa<CXXOperatorCallExpr>(Call))) {
    const Fate Object = through(Others.fateIn(Callee, std::nullopt), Result);
    if (Member && Member->isArrow())
      scanPointer(*Member->getBase(), Object);
    else
      scan(Member ? Member->getBase() : Arguments.front(), Object);
    if (!Member)
      Arguments = Arguments.drop_front();
  } else if (Method && Method->isStatic() && isa<CXXOperatorCallExpr>(Call)) {
    scan(Arguments.front(), Fate::Dropped);
    Arguments = Arguments.drop_front();
  } else {
    scan(Call.getCallee(), Fate::Kept);
  }
  scanArguments(Callee, Arguments, Result);
}

void Uses::scanArguments(const FunctionDecl &Callee,
                         ArrayRef<const Expr *> Arguments, Fate Result) {
  for (auto [Index, Argument] : llvm::enumerate(Arguments))
    scan(Argument, Argument->isGLValue()
                       ? through(Others.fateIn(Callee, Index), Result)
                       : Fate::Kept);
}

ArrayRef<Uses::Use> Uses::usesOf(const ValueDecl *Variable) const {
  auto Found = All.find(Variable);
  return Found == All.end() ? ArrayRef<Use>() : Found->second;
}

bool Uses::isDeclaredIn(const ValueDecl *Variable, Span Code) const {
  return declares(Variable) && Code.contains(Declarations.lookup(Variable));
}

bool Uses::isUsedIn(const ValueDecl *Variable, Span Code) const {
  return llvm::any_of(usesOf(Variable),
                      [&](Use U) { return Code.contains(U.Position); });
}

Fate Uses::fateOutside(const ValueDecl *Variable, Span Code) const {
  Fate Worst = Fate::Dropped;
  for (const Use U : usesOf(Variable))
    if (!Code.contains(U.Position))
      Worst = std::max(Worst, U.Address);
  return Worst;
}

bool Uses::isLiveAfter(const ValueDecl *Variable, Span Code) const {
  return HasHiddenReads || isUsedIn(Variable, {Code.End, Position}) ||
         llvm::any_of(Loops, [&](Span Loop) {
           return Loop.contains(Code.Begin) && !isDeclaredIn(Variable, Loop);
         });
}

bool Uses::isOnlyDereferencedOutside(const ValueDecl *Pointer,
                                     Span Code) const {
  return llvm::all_of(usesOf(Pointer), [&](Use U) {
    return Code.contains(U.Position) || U.Dereferences;
  });
}

const Uses &UseCache::of(const FunctionDecl &Definition) {
  std::optional<Uses> &Entry = Functions[&Definition];
  const llvm::SaveAndRestore Depth(BeingComputed, BeingComputed + 1);
  if (!Entry)
    Entry.emplace(Uses(Definition, *this));
  return *Entry;
}

Fate UseCache::fateIn(const FunctionDecl &Callee,
                      std::optional<unsigned> Index) {
  const Fate AtMostReturned = Callee.getReturnType()->isReferenceType()
                                  ? Fate::Returned
                                  : Fate::Dropped;
  if (isKnownNotToKeep(Callee))
    return AtMostReturned;
  // A vector's elements are not within it, and it copies the numbers it is
  // given.
  if (const QualType Element = vectorElement(Callee.getDeclContext());
      !Element.isNull() && (!Index || Element->isArithmeticType()))
    return Callee.getOverloadedOperator() == OO_Equal ? Fate::Returned
                                                      : Fate::Dropped;
  // Nor are a tensor's, and its operators copy theirs too.
  if (isOfCukeHeaders(Callee) && (!Index || *Index < Callee.getNumParams())) {
    const QualType T =
        Index ? Callee.getParamDecl(*Index)->getType().getNonReferenceType()
              : cast<CXXMethodDecl>(Callee).getFunctionObjectParameterType();
    if (isTensor(T) || T->isArithmeticType())
      return isTensor(Callee.getReturnType().getNonReferenceType())
                 ? AtMostReturned
                 : Fate::Dropped;
  }
  const FunctionDecl *Definition = nullptr;
  if (!Callee.hasBody(Definition) || !Definition->getBody() ||
      Callee.isVariadic() || Callee.isWeak() ||
      (Index && *Index >= Definition->getNumParams()))
    return Fate::Kept;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
      Method && Method->isVirtual())
    return Fate::Kept;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition);
      Constructor && Constructor->isInheritingConstructor())
    return Fate::Kept;
  if (auto Found = Functions.find(Definition);
      Found == Functions.end() ? BeingComputed > MaxCallDepth : !Found->second)
    return Fate::Kept; // Too deep, or recursion.
  return of(*Definition)
      .fateOutside(Index ? Definition->getParamDecl(*Index) : nullptr);
}

} // namespace cuke::plugin
