/// Finds the function that a call runs, and inlines it.
#include "plugin/Lifter.h"

#include "plugin/Attributes.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// What the library function \p Name does, where the name tells.
Cause effectOfLibraryFunction(StringRef Name) {
  Name.consume_front("__builtin_");
  const auto Is = [&](std::initializer_list<StringRef> Names) {
    return llvm::is_contained(Names, Name);
  };
  if (Is({"malloc", "calloc", "realloc", "reallocarray", "aligned_alloc",
          "posix_memalign", "valloc", "alloca", "free", "operator new",
          "operator new[]", "operator delete", "operator delete[]",
          "operator_new", "operator_delete", "__throw_bad_alloc",
          "__throw_length_error", "__throw_bad_array_new_length"}))
    return Cause::Allocation;
  if (Name.starts_with("__throw_"))
    return Cause::Throw;
  if (Name.starts_with("__sync_") || Name.starts_with("__atomic_") ||
      Name.starts_with("__c11_atomic_") ||
      Is({"atomic_thread_fence", "atomic_signal_fence"}))
    return Cause::Atomic;
  // The C library's variants: __printf_chk, putc_unlocked.
  Name = Name.ltrim('_');
  Name.consume_back("_chk");
  Name.consume_back("_unlocked");
  if (Name.ends_with("printf") || Name.ends_with("scanf") ||
      Is({"puts", "fputs", "putc", "fputc", "putchar", "gets", "fgets", "getc",
          "fgetc", "getchar", "ungetc", "fread", "fwrite", "flush", "fflush",
          "perror", "operator<<", "operator>>", "ostream_insert"}))
    return Cause::InputOutput;
  return Cause::ExternalFunction;
}

/// Whether \p T only serves the plain build's messages.
bool isCallSite(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->getName() == "site" && isOfCukeHeaders(*Class);
}

/// C++ evaluates the right operand of an assignment first, overloaded or not.
bool goesRightToLeft(const CallExpr &Call) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
  return Operator && Operator->isAssignmentOp();
}

} // namespace

Value *Lifter::call(const CallExpr &E, Value *Into) {
  if (isa<CXXPseudoDestructorExpr>(E.getCallee()->IgnoreParens())) {
    evaluate(cast<CXXPseudoDestructorExpr>(E.getCallee()->IgnoreParens())
                 ->getBase());
    return nullptr;
  }
  const FunctionDecl *Callee = E.getDirectCallee();
  if (Callee && (Callee->isConstexpr() || Callee->getBuiltinID()))
    if (Value *Known = fold(E))
      return Known;
  if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
      Method && Method->isImplicitObjectMemberFunction())
    return methodCall(E, *Method, Into);

  Arguments List(E.getArgs(), E.getNumArgs());
  if (!Callee) {
    const Origin Pointer =
        isa<CXXMemberCallExpr>(E) ? Origin() : Origins[evaluate(E.getCallee())];
    Callee = Pointer.Function;
    if (!Callee)
      decline(Cause::IndirectCall, Pointer.Name.empty()
                                       ? "this expression"
                                       : "'" + Pointer.Name + "'");
  } else if (isa<CXXOperatorCallExpr>(E) && Callee->isStatic() &&
             isa<CXXMethodDecl>(Callee)) {
    evaluate(List.front());
    List = List.drop_front();
  } else if (E.getCallee()->HasSideEffects(Context)) {
    evaluate(E.getCallee());
  }

  if (const Outcome Known = primitiveCall(*Callee, E))
    return *Known;
  if (const Outcome Known = atomicFunction(*Callee, E))
    return *Known;
  if (!Callee->hasBody() && hasMark(*Callee, Mark::Pure))
    return pureCall(*Callee, List);
  if (const Outcome Known = builtinCall(*Callee, E, Into))
    return *Known;
  if (Value *Extreme = extremeOfList(*Callee, List))
    return Extreme;
  if (const auto *Invoker = dyn_cast<CXXMethodDecl>(Callee);
      Invoker && Invoker->isLambdaStaticInvoker()) {
    if (Invoker->getParent()->isGenericLambda())
      decline(Cause::IndirectCall, "this expression");
    Callee = Invoker->getParent()->getLambdaCallOperator();
  }
  definitionOf(*Callee);
  const ir::Values Parameters =
      evaluateArguments(*Callee, List, goesRightToLeft(E));
  if (swapContainers(*Callee, Parameters))
    return nullptr;
  return inlineCall(*Callee, nullptr, Parameters, Into);
}

Value *Lifter::pureCall(const FunctionDecl &Callee, Arguments List) {
  const auto IsNumber = [](QualType T) {
    return T->isIntegralOrEnumerationType() || T->isRealFloatingType();
  };
  if (Callee.isVariadic() || !IsNumber(Callee.getReturnType()) ||
      !llvm::all_of(Callee.parameters(), [&](const ParmVarDecl *Each) {
        return IsNumber(Each->getType());
      }))
    decline(Cause::PureSignature, quoted(Callee), &Callee);
  ir::Values Operands;
  for (const Expr *Argument : List)
    Operands.push_back(evaluate(Argument));
  std::string Text = Callee.getNameAsString() + '\0' +
                     ASTNameGenerator(Context).getName(&Callee);
  if (const StringRef Body = cudaBodyOf(Callee); !Body.empty()) {
    llvm::SmallVector<StringRef> Names(Callee.getNumParams());
    for (const FunctionDecl *Declaration : Callee.redecls())
      for (const ParmVarDecl *Each : Declaration->parameters())
        if (Each->getIdentifier())
          Names[Each->getFunctionScopeIndex()] = Each->getName();
    Text += '\0' + llvm::join(Names, ",") + '\0' + Body.str();
  }
  Value *Result =
      B.value(OpKind::Call, Operands, irType(Callee.getReturnType()));
  Result->definition()->Attrs.Text = Text;
  return Result;
}

Value *Lifter::methodCall(const CallExpr &E, const CXXMethodDecl &Named,
                          Value *Into) {
  Arguments List(E.getArgs(), E.getNumArgs());
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&E);
  const auto *Member = dyn_cast<MemberExpr>(E.getCallee()->IgnoreParens());
  if (!Operator && !Member)
    decline(Cause::IndirectCall, "this expression");
  const Expr *Object = Operator ? List.front() : Member->getBase();
  if (Operator)
    List = List.drop_front();

  const CXXMethodDecl *Method = &Named;
  if (Named.isVirtual() && !(Member && Member->hasQualifier())) {
    Method = Named.getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
    if (Method && Method->getParent() != Named.getParent()) {
      Object = Object->IgnoreParenBaseCasts();
      const QualType T = Object->getType();
      if (Method->getParent() != (T->isPointerType()
                                      ? T->getPointeeCXXRecordDecl()
                                      : T->getAsCXXRecordDecl()) ||
          !Context.hasSameType(Method->getReturnType(), Named.getReturnType()))
        Method = nullptr;
    }
    if (!Method)
      decline(Cause::VirtualCall, quoted(Named), &Named);
  }

  const bool RightToLeft = goesRightToLeft(E);
  Value *This = RightToLeft ? nullptr : evaluate(Object);
  const ir::Values Parameters = evaluateArguments(*Method, List);
  if (RightToLeft)
    This = evaluate(Object);

  if (Method->isTrivial()) {
    if (isa<CXXDestructorDecl>(Method))
      return nullptr;
    copy(This, Parameters.front(), declaredType(Method->getParent()));
    return This;
  }
  if (Parameters.size() == 1 &&
      swapContainers(*Method, {This, Parameters.front()}))
    return nullptr;
  return inlineCall(*Method, This, Parameters, Into);
}

/// The address of each parameter, or of what it refers to.
ir::Values Lifter::evaluateArguments(const FunctionDecl &Callee, Arguments List,
                                     bool RightToLeft) {
  if (Callee.isVariadic())
    definitionOf(Callee);
  const FunctionDecl *Definition = Callee.getDefinition();
  const ArrayRef<ParmVarDecl *> Parameters =
      (Definition ? *Definition : Callee).parameters().take_front(List.size());
  ir::Values Addresses(Parameters.size());
  for (size_t Step = 0; Step < Parameters.size(); ++Step) {
    const size_t Index = RightToLeft ? Parameters.size() - 1 - Step : Step;
    const ParmVarDecl *Parameter = Parameters[Index];
    const Expr *Argument = List[Index];
    const QualType T = Parameter->getType();
    if (isCallSite(T) && Argument->isDefaultArgument()) {
      LastSite = {Argument->IgnoreImplicit()->getExprLoc(), frame().Function};
      Addresses[Index] = allocate(B, T);
      continue;
    }
    if (T->isReferenceType() || livesInMemory(T)) {
      Addresses[Index] = evaluate(Argument);
      continue;
    }
    Value *Passed = evaluate(Argument);
    Addresses[Index] =
        allocate(B, T, isLibrary(Callee) ? "" : Parameter->getName());
    store(Passed, Addresses[Index], T);
  }
  return Addresses;
}

void Lifter::declineMissingBody(const FunctionDecl &Callee) {
  const bool OfLibrary = isLibrary(Callee) || Callee.getBuiltinID();
  decline(OfLibrary ? effectOfLibraryFunction(Callee.getNameAsString())
                    : Cause::NoBody,
          quoted(Callee), OfLibrary ? nullptr : &Callee);
}

/// Declines unless \p Callee can be inlined here.
const FunctionDecl &Lifter::definitionOf(const FunctionDecl &Callee) {
  const FunctionDecl *Definition = nullptr;
  if (!Callee.hasBody(Definition) || !Definition->getBody() ||
      Definition->isReplaceableGlobalAllocationFunction() ||
      Definition->isInlineBuiltinDeclaration())
    declineMissingBody(Callee);
  auto Refuse = [&](Cause Why) { decline(Why, quoted(Callee), Definition); };
  if (Threads && isLaunch(*Definition))
    decline(Cause::NestedLaunch, "this launch");
  if (Definition->isVariadic())
    Refuse(Cause::Variadic);
  if (Definition->isWeak() || Definition->isMultiVersion())
    Refuse(Cause::Replaceable);
  if (llvm::any_of(Frames, [&](const Frame &Caller) {
        return Caller.Function == Definition;
      }))
    Refuse(Cause::Recursion);
  if (llvm::count_if(Frames, [](const Frame &Caller) {
        return !Caller.InTensorLibrary;
      }) > MaxCallDepth)
    Refuse(Cause::TooDeep);
  if (hasMark(*Definition, Mark::Kernel) &&
      hasMark(*Definition, Mark::Strict) != Settings.Strict)
    Refuse(Cause::OtherStrictness);
  return *Definition;
}

Value *Lifter::inlineCall(const FunctionDecl &Callee, Value *This,
                          ArrayRef<Value *> Parameters, Value *Into) {
  const FunctionDecl &Definition = definitionOf(Callee);
  const llvm::SaveAndRestore Home(TemporaryHome, &B.block());
  Frame &Call = Frames.emplace_back();
  Call.Function = &Definition;
  Call.InLibrary = isLibrary(Definition) || Definition.isImplicit() ||
                   Definition.isDefaulted();
  Call.InTensorLibrary = isOfCukeHeaders(Definition);
  Call.CallSite = UserNode;
  Call.This = This;
  Call.Parameters = Parameters;
  Call.Return = openTarget();
  Call.ResultAddress = Into;
  for (auto [Parameter, Address] :
       llvm::zip(Definition.parameters(), Parameters))
    Call.Variables[Parameter] = Address;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Definition);
      Method && Method->getParent()->isLambda() &&
      Method->getOverloadedOperator() == OO_Call)
    enterLambda(*Method);

  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    initializeMembers(*Constructor);
  statement(Definition.getBody());
  arrive(Call.Return);
  B = B.within(*Call.Return.Home);
  Reachable = true;
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Definition))
    destroyMembers(*Destructor);

  const QualType T = Definition.getReturnType();
  Value *Returned = Into ? Into : Call.Result;
  if (!Returned && !T->isVoidType())
    Returned = Call.ResultAddress ? load(Call.ResultAddress, T)
                                  : Code->undef(irType(T));
  Frames.pop_back();
  return Returned;
}

} // namespace cuke::plugin
