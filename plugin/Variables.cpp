/// What a name refers to: a local, a lambda's capture, a constant, or something
/// from outside the run.
#include "plugin/Lifter.h"

using namespace clang;

namespace cuke::plugin {
namespace {

const CXXRecordDecl *closureOf(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Method && Method->getParent()->isLambda() &&
                 Method->getOverloadedOperator() == OO_Call
             ? Method->getParent()
             : nullptr;
}

/// The value of \p D, if it never has another.
const APValue *fixedValueOf(const ValueDecl &D, const ASTContext &Context) {
  if (const auto *Argument = dyn_cast<TemplateParamObjectDecl>(&D))
    return &Argument->getValue();
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (!Variable || isa<ParmVarDecl>(Variable) || Variable->isWeak() ||
      !Variable->getType().isConstant(Context) ||
      Variable->getType().isDestructedType() ||
      !Variable->getAnyInitializer(Variable) ||
      Variable->getInit()->isValueDependent())
    return nullptr;
  const bool Fixed =
      Variable->isUsableInConstantExpressions(Context) ||
      (Variable->hasGlobalStorage() && Variable->hasConstantInitialization()) ||
      (livesInMemory(Variable->getType()) &&
       Variable->getInit()->isConstantInitializer(
           const_cast<ASTContext &>(Context), false));
  return Fixed ? Variable->evaluateValue() : nullptr;
}

/// Whether no other variable of the kernel could hide \p Variable.
bool hasUniqueName(const ValueDecl &Variable, const FunctionDecl &Kernel) {
  return llvm::none_of(Kernel.decls(), [&](const Decl *D) {
    const auto *Other = dyn_cast<NamedDecl>(D);
    return Other && Other != &Variable &&
           Other->getDeclName() == Variable.getDeclName();
  });
}

} // namespace

Value *Lifter::variable(const ValueDecl &D, bool PlainName) {
  if (Value *Address = frame().Variables.lookup(&D))
    return Address;
  if (Value *Address = lambdaCapture(D))
    return Address;
  Value *Address = outerVariable(D);
  if (PlainName && Frames.size() == 1)
    standInFor(&D)->NamedInKernel = true;
  return Address;
}

void Lifter::enterLambda(const CXXMethodDecl &Operator) {
  const CXXRecordDecl &Class = *Operator.getParent();
  if (Operator.isExplicitObjectMemberFunction() && !Class.field_empty())
    decline(Cause::Unsupported, "a lambda with an explicit object parameter");
  frame().Closure = std::exchange(frame().This, nullptr);
  for (auto [Capture, Field] : llvm::zip(Class.captures(), Class.fields()))
    if (Capture.getCaptureKind() == LCK_StarThis)
      frame().This = fieldAddress(frame().Closure, *Field);
}

/// Whether the lambda being inlined is one that the kernel declares before the
/// run. What it captures by reference is then a variable of the kernel.
bool Lifter::closureIsKernelVariable() {
  Value *Closure = frame().Closure;
  return llvm::any_of(StandIns, [&](const StandIn &Outer) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(Outer.Declaration);
    return Outer.Address == Closure && Variable &&
           Variable->hasLocalStorage() && Variable->getInit() &&
           isa<LambdaExpr>(Variable->getInit()->IgnoreImplicit()) &&
           KernelUses.declares(Variable);
  });
}

/// Null unless the lambda being inlined captures \p D.
Value *Lifter::lambdaCapture(const ValueDecl &D) {
  const CXXRecordDecl *Class = closureOf(*frame().Function);
  if (!Class || Frames.size() == 1)
    return nullptr;
  for (auto [Capture, Field] : llvm::zip(Class->captures(), Class->fields())) {
    if (!Capture.capturesVariable() || Capture.getCapturedVar() != &D)
      continue;
    if (Field->getType()->isReferenceType() && closureIsKernelVariable() &&
        KernelUses.declares(&D) && hasUniqueName(D, Kernel))
      return outerVariable(D);
    Value *Address = fieldAddress(frame().Closure, *Field);
    Origins[Address].Name = frame().InLibrary ? "" : D.getName().str();
    return Field->getType()->isReferenceType() ? load(Address, Field->getType())
                                               : Address;
  }
  return nullptr;
}

Value *Lifter::thisPointer() {
  if (frame().This)
    return frame().This;
  if (Frames.size() > 1 && !closureIsKernelVariable()) {
    const CXXRecordDecl *Class = closureOf(*frame().Function);
    for (auto [Capture, Field] : llvm::zip(Class->captures(), Class->fields()))
      if (Capture.capturesThis() && Field->getType()->isPointerType()) {
        Value *This =
            load(fieldAddress(frame().Closure, *Field), Field->getType());
        Origins[This].Name.clear();
        return This;
      }
    decline(Cause::Unsupported, "'this'");
  }
  if (const StandIn *Outer = standInFor(nullptr))
    return Outer->Address;
  if (closureOf(Kernel))
    decline(Cause::Unnameable, "'this' in a lambda");
  return addStandIn(StandIn::Captured, nullptr);
}

/// Null if \p D is no constant, or one that cannot be copied.
Value *Lifter::constantVariable(const ValueDecl &D) {
  if (const StandIn *Outer = standInFor(&D))
    return Outer->How == StandIn::Constant ? Outer->Address : nullptr;
  const APValue *Known = fixedValueOf(D, Context);
  Value *Address =
      Known ? constantObject(*Known, D.getType(),
                             isLibrary(D) || !D.getIdentifier() ? ""
                                                                : D.getName())
            : nullptr;
  return Address ? addStandIn(StandIn::Constant, &D, Address) : nullptr;
}

Value *Lifter::outerVariable(const ValueDecl &D) {
  if (const StandIn *Outer = standInFor(&D))
    return Outer->Address;
  if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
    Value *Address = addStandIn(StandIn::Constant, &D);
    Origins[Address].Function = Function;
    return Address;
  }
  if (Value *Address = constantVariable(D))
    return Address;

  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (!Variable && !isa<BindingDecl>(D))
    decline(Cause::Unsupported, quoted(D));
  if (D.getType()->isVariablyModifiedType())
    decline(Cause::VariableLength, quoted(D), &D);
  if (Variable && Variable->getTLSKind() != VarDecl::TLS_None)
    decline(Cause::ThreadLocal, quoted(D), &D);
  if (!D.getDeclContext()->isFunctionOrMethod() ||
      (Variable && Variable->isLocalExternDecl()))
    return addStandIn(StandIn::Global, &D);

  const bool IsStatic = Variable && Variable->isStaticLocal();
  const bool InScope = Frames.size() == 1 ||
                       (KernelUses.declares(&D) && hasUniqueName(D, Kernel));
  if (IsStatic && (!InScope || KernelUses.isDeclaredIn(&D, RunSpan)))
    decline(Cause::StaticLocal, quoted(D), &D);
  const auto *Binding = dyn_cast<BindingDecl>(&D);
  if (!InScope || KernelUses.isDeclaredIn(&D, RunSpan) || !D.getIdentifier() ||
      (Binding && Binding->getBinding()->refersToBitField()))
    decline(Cause::Unnameable, quoted(D), &D);
  // The members of a pack share a name, which means none of them alone.
  if (const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
      Pattern && isa<ParmVarDecl>(D))
    for (const ParmVarDecl *Written : Pattern->parameters())
      if (Written->isParameterPack() && Written->getName() == D.getName())
        decline(Cause::Unnameable, quoted(D), &D);
  return addStandIn(StandIn::Captured, &D);
}

Lifter::StandIn *Lifter::standInFor(const ValueDecl *D) {
  const auto Found = StandInIndices.find(D ? D->getCanonicalDecl() : nullptr);
  return Found == StandInIndices.end() ? nullptr : &StandIns[Found->second];
}

Value *Lifter::addStandIn(StandIn::Kind How, const ValueDecl *D,
                          Value *Address) {
  if (!Address) {
    const std::string Name = D ? D->getNameAsString() : "";
    Address = atFront(Code->body()).allocate(1, D ? Name : "this");
    Origins[Address] = {.Name = Name};
  }
  if (D || How == StandIn::Captured)
    StandInIndices.try_emplace(D ? D->getCanonicalDecl() : nullptr,
                               StandIns.size());
  StandIns.push_back({How, D, Address, UserNode});
  return Address;
}

} // namespace cuke::plugin
