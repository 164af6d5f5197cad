/// Expressions other than operators and calls, and conversions.
#include "plugin/Lifter.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// The expression that \p E merely wraps, if any.
const Expr *wrappedBy(const Expr &E) {
  if (const Expr *Bare = E.IgnoreParens(); Bare != &E)
    return Bare;
  switch (E.getStmtClass()) {
  case Stmt::CXXDefaultArgExprClass:
    return cast<CXXDefaultArgExpr>(E).getExpr();
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return cast<SubstNonTypeTemplateParmExpr>(E).getReplacement();
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return cast<CXXRewrittenBinaryOperator>(E).getSemanticForm();
  case Stmt::CXXBindTemporaryExprClass:
    return cast<CXXBindTemporaryExpr>(E).getSubExpr();
  case Stmt::CompoundLiteralExprClass:
    return E.isPRValue() ? cast<CompoundLiteralExpr>(E).getInitializer()
                         : nullptr;
  case Stmt::InitListExprClass: {
    const auto &List = cast<InitListExpr>(E);
    const bool OneValue =
        List.getNumInits() == 1 &&
        (!livesInMemory(E.getType()) || List.isStringLiteralInit());
    return OneValue || List.isTransparent() ? List.getInit(0) : nullptr;
  }
  default:
    return nullptr;
  }
}

/// Whether a \p From that is accessed as a \p To breaks the aliasing rules.
bool isPun(const ASTContext &Context, QualType From, QualType To) {
  auto IsOrHolds = [&](QualType Outer, QualType Inner) {
    return containsType(Context, Outer, [&](QualType T) {
      if (const auto *Number = T->getAs<ComplexType>())
        T = Number->getElementType();
      return Context.hasSameUnqualifiedType(T,
                                            Context.getBaseElementType(Inner));
    });
  };
  if (To->isVoidType() || From->isVoidType() || To->isCharType())
    return false;
  return !IsOrHolds(From, To) && !IsOrHolds(To, From);
}

} // namespace

Value *Lifter::evaluate(const Expr *E, Value *Into) {
  const At Here(*this, E);
  const QualType T = E->getType();
  if (Into || !E->isPRValue() || !livesInMemory(T))
    return dispatch(*E, Into);
  Into = temporary(T);
  dispatch(*E, Into);
  if (T.isDestructedType()) {
    // `choose` ends a tensor's life early, which nothing can tell.
    if (&B.block() != TemporaryHome && !isTensor(T)) {
      destroy(Into, T); // Its own obstacle, if it has one, says more.
      decline(Cause::ConditionalObject, "a temporary object");
    }
    Temporaries.push_back({Into, T, UserNode});
  }
  return Into;
}

Value *Lifter::dispatch(const Expr &E, Value *Into) {
  if (const Expr *Inner = wrappedBy(E))
    return evaluate(Inner, Into);
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return conversion(*Cast, Into);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return binaryOperator(*Binary, Into);
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return call(*Call, Into);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&E))
    return conditional(*Choice, Into);

  const QualType T = E.getType();
  switch (E.getStmtClass()) {
  case Stmt::DeclRefExprClass: {
    const auto &Name = cast<DeclRefExpr>(E);
    if (isa<EnumConstantDecl>(Name.getDecl()))
      break;
    return variable(*Name.getDecl(), !Name.hasQualifier());
  }
  case Stmt::MemberExprClass:
    return member(cast<MemberExpr>(E));
  case Stmt::ArraySubscriptExprClass: {
    const auto &Element = cast<ArraySubscriptExpr>(E);
    if (!Element.getBase()->getType()->isPointerType())
      irType(Element.getBase()->getType());
    Value *Pointer = evaluate(Element.getLHS());
    Value *Index = evaluate(Element.getRHS());
    if (!Pointer->type().isPointer())
      std::swap(Pointer, Index);
    return advance(Pointer, Index, T);
  }
  case Stmt::UnaryOperatorClass:
    return unaryOperator(cast<UnaryOperator>(E), Into);
  case Stmt::CXXThisExprClass:
    return thisPointer();
  case Stmt::ExprWithCleanupsClass: {
    const size_t First = Temporaries.size();
    Value *Given = evaluate(cast<FullExpr>(E).getSubExpr(), Into);
    endTemporaries(First);
    return Given;
  }
  case Stmt::ConstantExprClass: {
    const auto &Constant = cast<ConstantExpr>(E);
    if (Constant.hasAPValueResult() && E.isPRValue()) {
      const APValue Known = Constant.getAPValueResult();
      if (Value *Number = Into ? nullptr : scalarConstant(Known, T))
        return Number;
      if (Value *Object = Into ? constantObject(Known, T, "") : nullptr) {
        copy(Into, Object, T);
        return Into;
      }
    }
    if (Constant.isImmediateInvocation())
      break;
    return evaluate(Constant.getSubExpr(), Into);
  }
  case Stmt::CXXDefaultInitExprClass: {
    const llvm::SaveAndRestore Object(frame().This, Initializing);
    return evaluate(cast<CXXDefaultInitExpr>(E).getExpr(), Into);
  }
  case Stmt::MaterializeTemporaryExprClass:
    return materialize(cast<MaterializeTemporaryExpr>(E));
  case Stmt::OpaqueValueExprClass:
    if (Value *Known = Opaques.lookup(cast<OpaqueValueExpr>(&E));
        Known && !Into)
      return Known;
    break;
  case Stmt::ArrayInitIndexExprClass:
    return convert(ArrayInitIndex, irType(T));
  case Stmt::StmtExprClass:
    return statementExpression(cast<StmtExpr>(E), Into);
  case Stmt::PredefinedExprClass:
    return evaluate(cast<PredefinedExpr>(E).getFunctionName(), Into);
  case Stmt::StringLiteralClass: {
    Value *Text = stringLiteral(cast<clang::StringLiteral>(E));
    if (Into)
      copy(Into, Text, T);
    return Into ? Into : Text;
  }
  case Stmt::ImaginaryLiteralClass: {
    Value *Im = evaluate(cast<ImaginaryLiteral>(E).getSubExpr());
    return storeComplex({B.constant(Im->type(), 0), Im}, Into, T);
  }
  case Stmt::InitListExprClass:
    if (const auto &List = cast<InitListExpr>(E); Into) {
      initializeFromList(Into, T, {List.getInits(), List.getNumInits()},
                         List.getArrayFiller(),
                         List.getInitializedFieldInUnion());
      return Into;
    }
    [[fallthrough]];
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::CXXNullPtrLiteralExprClass:
    if (Into)
      zero(Into, T);
    return Into || T->isVoidType() ? Into : B.constant(irType(T), 0);
  case Stmt::CXXParenListInitExprClass: {
    const auto &List = cast<CXXParenListInitExpr>(E);
    initializeFromList(Into, T, List.getInitExprs(), List.getArrayFiller(),
                       List.getInitializedFieldInUnion());
    return Into;
  }
  case Stmt::CXXConstructExprClass:
  case Stmt::CXXTemporaryObjectExprClass:
    construct(cast<CXXConstructExpr>(E), Into, T);
    return Into;
  case Stmt::CXXInheritedCtorInitExprClass:
    inlineCall(*cast<CXXInheritedCtorInitExpr>(E).getConstructor(), Into,
               frame().Parameters, nullptr);
    return Into;
  case Stmt::ArrayInitLoopExprClass:
    initializeArrayByLoop(cast<ArrayInitLoopExpr>(E), Into);
    return Into;
  case Stmt::LambdaExprClass:
    initializeClosure(cast<LambdaExpr>(E), Into);
    return Into;
  case Stmt::CXXStdInitializerListExprClass:
    initializeListObject(cast<CXXStdInitializerListExpr>(E), Into);
    return Into;
  case Stmt::CXXNewExprClass:
    return placementNew(cast<CXXNewExpr>(E));
  case Stmt::SourceLocExprClass: // In a default argument, it depends on the
                                 // call.
    decline(Cause::Unsupported, "asking for the source location");
  case Stmt::CXXDeleteExprClass:
    decline(Cause::Allocation, "'delete'");
  case Stmt::CXXThrowExprClass:
    decline(Cause::Throw, "'throw'");
  case Stmt::AtomicExprClass:
    return atomicExpression(cast<AtomicExpr>(E));
  default:
    break;
  }
  // Literals, sizeof, type traits and the like.
  if (Value *Known = fold(E))
    return Known;
  if (E.isPRValue() && T->isScalarType())
    irType(T);
  decline(Cause::Unsupported, "this expression");
}

/// The value at the glvalue \p Place.
Value *Lifter::read(const Expr &Place, Value *Into) {
  const Expr *Bare = Place.IgnoreParens();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Bare);
      Choice && Choice->getTrueExpr()->isGLValue() &&
      Choice->getFalseExpr()->isGLValue() && !Into)
    return choose(
        foldOrEvaluate(Choice->getCond()),
        [&] { return read(*Choice->getTrueExpr(), nullptr); },
        [&] { return read(*Choice->getFalseExpr(), nullptr); });
  Value *Address = evaluate(Bare);
  if (!Into)
    return load(Address, Place.getType());
  copy(Into, Address, Place.getType());
  return Into;
}

Value *Lifter::member(const MemberExpr &E) {
  const ValueDecl &Named = *E.getMemberDecl();
  if (const auto *Field = dyn_cast<FieldDecl>(&Named))
    return fieldPlace(evaluate(E.getBase()), *Field);
  if (E.getBase()->HasSideEffects(Context))
    evaluate(E.getBase());
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&Named))
    return scalarConstant(APValue(Enumerator->getInitVal()), E.getType());
  return variable(Named);
}

Value *Lifter::conditional(const AbstractConditionalOperator &E, Value *Into) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(&E)) {
    Value *Common = evaluate(Short->getCommon());
    Opaques[Short->getOpaqueValue()] = Common;
  }
  auto Arm = [&](const Expr *Given) {
    Value *V = evaluate(Given, Into);
    return Into || E.getType()->isVoidType() ? nullptr : V;
  };
  Value *Chosen = choose(
      foldOrEvaluate(E.getCond()), [&] { return Arm(E.getTrueExpr()); },
      [&] { return Arm(E.getFalseExpr()); });
  return Into ? Into : Chosen;
}

Value *Lifter::materialize(const MaterializeTemporaryExpr &E) {
  const Expr *Made = E.getSubExpr();
  const QualType T = Made->getType();
  const bool Extended = E.getStorageDuration() != SD_FullExpression;
  if (!Extended && Made->isPRValue() && livesInMemory(T))
    return evaluate(Made);
  Value *Address = temporary(T);
  initialize(Address, T, Made);
  if (T.isDestructedType()) {
    if (&B.block() != TemporaryHome)
      decline(Cause::ConditionalObject, "a temporary object");
    Cleanups.push_back({Address, T, UserNode});
  }
  return Address;
}

/// GNU's `({ ...; value; })`.
Value *Lifter::statementExpression(const StmtExpr &E, Value *Into) {
  const Target Start = openTarget();
  const CompoundStmt &Body = *E.getSubStmt();
  const Expr *Last =
      E.getType()->isVoidType() ? nullptr : dyn_cast<Expr>(Body.body_back());
  Value *Given = nullptr;
  scope([&] {
    sequence(ArrayRef(Body.body_begin(), Body.size() - (Last ? 1 : 0)));
    if (Jumps.size() > Start.FirstJump || &B.block() != Start.Home)
      decline(Cause::Unsupported, "a jump out of an expression");
    if (Last)
      Given = evaluate(Last, Into);
  });
  return Given;
}

Value *Lifter::conversion(const CastExpr &E, Value *Into) {
  const Expr *From = E.getSubExpr();
  const QualType T = E.getType();
  switch (E.getCastKind()) {
  case CK_LValueToRValue:
    if (From->getType().isConstQualified() &&
        isa<DeclRefExpr, MemberExpr>(From->IgnoreParens()))
      if (Value *Known = fold(E))
        return Known;
    return read(*From, Into);
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_ArrayToPointerDecay:
    return evaluate(From, Into);
  case CK_ToVoid:
    if (!isa<DeclRefExpr>(From->IgnoreParens()))
      evaluate(From);
    return nullptr;
  case CK_NullToPointer:
    if (From->HasSideEffects(Context))
      evaluate(From);
    return Code->integer(Scalar::Ptr, 0);
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingCast:
  case CK_FloatingToBoolean:
  case CK_FloatingToIntegral:
  case CK_PointerToBoolean:
    return convert(evaluate(From), irType(T));
  case CK_PointerToIntegral:
    if (refersToFunction(From->getType()))
      break;
    return convert(B.cast(evaluate(From), Scalar::U64), irType(T));
  case CK_IntegralToPointer:
    decline(Cause::IntegerToPointer, "this cast");
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return adjustToBase(E);
  case CK_BitCast:
  case CK_LValueBitCast:
    return reinterpret(E);
  case CK_LValueToRValueBitCast: {
    const QualType Source = From->getType();
    if (!Into && Source->isArithmeticType() && !livesInMemory(Source) &&
        irType(Source).isFloat() != irType(T).isFloat())
      return B.value(OpKind::Bitcast, read(*From, nullptr), irType(T));
    Value *Bytes = punned(evaluate(From));
    if (!Into)
      return load(Bytes, T);
    copy(Into, Bytes, T);
    return Into;
  }
  case CK_FloatingRealToComplex:
  case CK_FloatingComplexCast:
    return storeComplex(convertComplex(complexOperand(From), T), Into, T);
  case CK_FloatingComplexToReal:
    return complexOperand(From).Re;
  case CK_AtomicToNonAtomic:
  case CK_NonAtomicToAtomic:
    decline(Cause::Atomic, "this access");
  default:
    if (!Into && E.isPRValue())
      irType(T);
    break;
  }
  decline(Cause::Unsupported, "this conversion");
}

Value *Lifter::adjustToBase(const CastExpr &E) {
  const bool Downwards = E.getCastKind() == CK_BaseToDerived;
  QualType Derived = Downwards ? E.getType() : E.getSubExpr()->getType();
  const bool OfPointer = Derived->isPointerType();
  if (OfPointer)
    Derived = Derived->getPointeeType();
  int64_t Bytes = 0;
  for (const CXXBaseSpecifier *Base : E.path()) {
    if (Base->isVirtual())
      decline(Cause::Unsupported, "a virtual base class");
    Bytes += Context.getASTRecordLayout(Derived->getAsCXXRecordDecl())
                 .getBaseClassOffset(Base->getType()->getAsCXXRecordDecl())
                 .getQuantity();
    Derived = Base->getType();
  }
  Value *Object = evaluate(E.getSubExpr());
  if (Bytes == 0)
    return Object;
  auto Adjust = [&] { return offset(Object, Downwards ? -Bytes : Bytes); };
  if (!OfPointer || E.getCastKind() == CK_UncheckedDerivedToBase ||
      isa<CXXThisExpr>(E.getSubExpr()->IgnoreParenImpCasts()))
    return Adjust();
  return choose(convert(Object, Scalar::Bool), Adjust, [&] { return Object; });
}

Value *Lifter::reinterpret(const CastExpr &E) {
  const Expr *Source = E.getSubExpr();
  Value *Address = evaluate(Source);
  // A cast by way of void * puns too.
  while (Source->getType()->isVoidPointerType() && !E.isGLValue()) {
    const auto *Earlier = dyn_cast<CastExpr>(Source->IgnoreParens());
    if (!Earlier || !Earlier->getSubExpr()->getType()->isPointerType())
      break;
    Source = Earlier->getSubExpr();
  }
  QualType From = Source->getType(), To = E.getType();
  if (!E.isGLValue()) {
    irType(To);
    From = From->getPointeeType();
    To = To->getPointeeType();
  }
  if (From.isNull() || From->isFunctionType() || To->isFunctionType())
    decline(Cause::Unsupported, "this conversion");
  return isPun(Context, From, To) ? punned(Address) : Address;
}

} // namespace cuke::plugin
