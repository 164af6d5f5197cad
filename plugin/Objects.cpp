/// Making, copying and destroying objects, one scalar at a time.
#include "plugin/Lifter.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// Longer arrays get a loop.
constexpr uint64_t MaxUnrolledElements = 16;

} // namespace

void Lifter::initialize(Value *Address, QualType T, const Expr *Initializer) {
  if (livesInMemory(T))
    evaluate(Initializer, Address);
  else
    store(evaluate(Initializer), Address, T);
}

void Lifter::initializeFromList(Value *Address, QualType T, Arguments List,
                                const Expr *Filler,
                                const FieldDecl *UnionMember) {
  if (const auto *Array = Context.getAsConstantArrayType(T)) {
    const QualType Element = Array->getElementType();
    for (auto [Index, Given] : llvm::enumerate(List))
      initialize(advance(Address, B.i64(int64_t(Index)), Element), Element,
                 Given);
    forEachElement(List.size(), Array->getZExtSize(), [&](Value *Index) {
      initialize(advance(Address, Index, Element), Element, Filler);
    });
    return;
  }
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (List.empty() || (Record && Record->isUnion()))
    zero(Address, T);
  if (List.empty())
    return;
  if (!Record && List.size() == 1) {
    evaluate(List.front(), Address);
    return;
  }

  // The bases, or the halves of a complex number, come first.
  const size_t Leading = Record ? Record->getNumBases() : 2;
  const Parts Pieces = partsOf(Context, T);
  for (size_t Index = 0; Index < Leading; ++Index)
    initialize(partAddress(Address, Pieces[Index]), Pieces[Index].Type,
               List[Index]);
  List = List.drop_front(Leading);
  if (!Record)
    return;
  const llvm::SaveAndRestore Object(Initializing, Address);
  for (const FieldDecl *Field : Record->fields()) {
    if (List.empty() || Field->isUnnamedBitField() ||
        (Record->isUnion() && Field != UnionMember))
      continue;
    initialize(fieldAddress(Address, *Field), Field->getType(), List.front());
    List = List.drop_front();
  }
}

void Lifter::initializeArrayByLoop(const ArrayInitLoopExpr &E, Value *Into) {
  Value *Source = evaluate(E.getCommonExpr()->getSourceExpr());
  Opaques[E.getCommonExpr()] = Source;
  const QualType Element = E.getSubExpr()->getType();
  forEachElement(0, E.getArraySize().getZExtValue(), [&](Value *Index) {
    const llvm::SaveAndRestore Current(ArrayInitIndex, Index);
    initialize(advance(Into, Index, Element), Element, E.getSubExpr());
  });
}

void Lifter::initializeClosure(const LambdaExpr &E, Value *Into) {
  for (auto [Field, Given] :
       llvm::zip_equal(E.getLambdaClass()->fields(), E.capture_inits())) {
    if (!Given)
      decline(Cause::VariableLength, "a variable that this lambda captures");
    initialize(fieldAddress(Into, *Field), Field->getType(), Given);
  }
}

void Lifter::initializeListObject(const CXXStdInitializerListExpr &E,
                                  Value *Into) {
  const auto *Array = Context.getAsConstantArrayType(E.getSubExpr()->getType());
  const Parts Fields = partsOf(Context, E.getType());
  Value *Begin = evaluate(E.getSubExpr());
  Value *Count = B.i64(Array->getSExtSize());
  store(Begin, partAddress(Into, Fields[0]), Fields[0].Type);
  Value *Limit = Fields[1].Type->isPointerType()
                     ? advance(Begin, Count, Array->getElementType())
                     : convert(Count, irType(Fields[1].Type));
  store(Limit, partAddress(Into, Fields[1]), Fields[1].Type);
}

void Lifter::initializeMembers(const CXXConstructorDecl &Constructor) {
  Value *This = frame().This;
  const CXXRecordDecl *Record = Constructor.getParent();
  if (Record->getNumVBases() > 0)
    decline(Cause::Unsupported, "a virtual base class");
  for (const CXXCtorInitializer *Member : Constructor.inits()) {
    const size_t FirstTemporary = Temporaries.size();
    const llvm::SaveAndRestore Object(Initializing, This);
    Value *Address = This;
    QualType T = Member->getInit()->getType();
    if (Member->isBaseInitializer())
      Address = offset(This, Context.getASTRecordLayout(Record)
                                 .getBaseClassOffset(T->getAsCXXRecordDecl())
                                 .getQuantity());
    else if (Member->isMemberInitializer())
      Address = fieldAddress(This, *Member->getMember());
    else if (Member->isIndirectMemberInitializer())
      for (const NamedDecl *Link : Member->getIndirectMember()->chain()) {
        Initializing = Address;
        Address = fieldAddress(Address, *cast<FieldDecl>(Link));
      }
    if (Member->isAnyMemberInitializer())
      T = Member->getAnyMember()->getType();
    initialize(Address, T, Member->getInit());
    endTemporaries(FirstTemporary);
  }
}

void Lifter::construct(const CXXConstructExpr &E, Value *Into, QualType T) {
  const CXXConstructorDecl &Constructor = *E.getConstructor();
  if (Constructor.isTrivial() && Constructor.isDefaultConstructor()) {
    if (E.requiresZeroInitialization())
      zero(Into, T);
    return;
  }
  if (const auto *Array = Context.getAsConstantArrayType(T))
    return forEachElement(0, Array->getZExtSize(), [&](Value *Index) {
      const QualType Element = Array->getElementType();
      construct(E, advance(Into, Index, Element), Element);
    });
  if (E.requiresZeroInitialization())
    zero(Into, T);
  if (Constructor.isTrivial())
    return copy(Into, evaluate(E.getArg(0)), T);
  if (constructVector(E, Into))
    return;
  inlineCall(Constructor, Into,
             evaluateArguments(Constructor, {E.getArgs(), E.getNumArgs()}),
             nullptr);
}

Value *Lifter::placementNew(const CXXNewExpr &E) {
  if (!E.getOperatorNew()->isReservedGlobalPlacementOperator() || E.isArray())
    decline(Cause::Allocation, "'new'");
  const QualType T = E.getAllocatedType();
  // Constructors are lifted without the pointer to the virtual table, and a
  // reference is taken never to change.
  if (containsType(Context, T, [](QualType Inner) {
        const CXXRecordDecl *Class = Inner->getAsCXXRecordDecl();
        return Inner->isReferenceType() || (Class && Class->isDynamicClass());
      }))
    decline(Cause::Unsupported,
            "placing an object that has references or virtual functions");
  Value *Address = evaluate(E.getPlacementArg(0));
  if (!frame().InLibrary) // The storage may have held another type.
    Address = punned(Address);
  if (E.hasInitializer())
    initialize(Address, T, E.getInitializer());
  return Address;
}

void Lifter::destroy(Value *Address, QualType T) {
  if (!T.isDestructedType() || destroyVector(Address, T))
    return;
  if (const auto *Array = Context.getAsConstantArrayType(T))
    return forEachElement(0, Array->getZExtSize(), [&](Value *Index) {
      const QualType Element = Array->getElementType();
      Value *Last = advance(Address, B.i64(Array->getSExtSize() - 1), Element);
      destroy(advance(Last, Index, Element, /*Backwards=*/true), Element);
    });
  inlineCall(*T->getAsCXXRecordDecl()->getDestructor(), Address, {}, nullptr);
}

void Lifter::destroyMembers(const CXXDestructorDecl &Destructor) {
  const CXXRecordDecl *Record = Destructor.getParent();
  if (Record->isUnion())
    return;
  const Parts Pieces = partsOf(Context, declaredType(Record));
  for (const Part &Piece : llvm::reverse(Pieces))
    if (Piece.Type.isDestructedType() &&
        !(Piece.Field && Piece.Field->isAnonymousStructOrUnion()))
      destroy(partAddress(frame().This, Piece), Piece.Type);
}

void Lifter::forEachElement(uint64_t First, uint64_t End,
                            llvm::function_ref<void(Value *)> Body) {
  if (End - First > MaxUnrolledElements)
    return repeat(B.i64(int64_t(End - First)), [&](Value *Index) {
      Body(First ? B.add(Index, B.i64(int64_t(First))) : Index);
    });
  for (; First < End; ++First)
    Body(B.i64(int64_t(First)));
}

void Lifter::forEachScalar(
    QualType T, const ir::Values &Objects,
    llvm::function_ref<void(QualType, const ir::Values &)> Visit) {
  auto Descend = [&](QualType Inner, auto AddressIn) {
    ir::Values Addresses;
    for (Value *Object : Objects)
      Addresses.push_back(AddressIn(Object));
    forEachScalar(Inner, Addresses, Visit);
  };
  if (!livesInMemory(T))
    return Visit(T, Objects);
  sizeOf(T);
  if (const auto *Array = Context.getAsConstantArrayType(T))
    return forEachElement(0, Array->getZExtSize(), [&](Value *Index) {
      const QualType Element = Array->getElementType();
      Descend(Element,
              [&](Value *Object) { return advance(Object, Index, Element); });
    });
  for (const Part &Piece : partsOf(Context, T))
    Descend(T.isVolatileQualified() ? Piece.Type.withVolatile() : Piece.Type,
            [&](Value *Object) { return partAddress(Object, Piece); });
}

void Lifter::copy(Value *To, Value *From, QualType T) {
  if (copyAligned(To, From, T))
    return;
  forEachScalar(T, {To, From}, [&](QualType Leaf, const ir::Values &Places) {
    store(load(Places[1], Leaf), Places[0], Leaf);
  });
}

void Lifter::zero(Value *Address, QualType T) {
  forEachScalar(T, {Address}, [&](QualType Leaf, const ir::Values &Places) {
    store(B.constant(irType(Leaf), 0), Places[0], Leaf);
  });
}

} // namespace cuke::plugin
