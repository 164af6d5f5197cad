/// Local vectors, whose elements become an `alloca` that the passes may shrink
/// or remove. C++ lets a compiler leave out what std::allocator would do.
#include "plugin/Lifter.h"

#include "plugin/PointsTo.h"
#include "plugin/Syntax.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// What `alloca` promises.
constexpr unsigned MaxAlignment = 16;

/// libstdc++'s vector is three pointers.
enum VectorField : uint8_t { Begin = 0, End = 8, EndOfStorage = 16 };

bool hasOwnDestructor(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && !isStandardVector(T) && !isTensor(T) &&
         Class->getDestructor() && Class->getDestructor()->isUserProvided();
}

bool isPointerOrReference(QualType T) {
  return T->isPointerType() || T->isReferenceType();
}

} // namespace

/// An exception leaves generated code at once, so nothing may wait for it here.
bool Lifter::mayThrowHere() {
  const auto Catches = [&](const Frame &Call) {
    return Settings.AllUses.of(*Call.Function).hasTry();
  };
  const auto Terminates = [](const Frame &Call) {
    return Call.Function->getType()->castAs<FunctionProtoType>()->isNothrow();
  };
  return !Threads && llvm::none_of(Frames, Catches) &&
         llvm::none_of(llvm::drop_begin(Frames), Terminates) &&
         llvm::none_of(llvm::concat<Cleanup>(Cleanups, Temporaries),
                       [&](const Cleanup &Object) {
                         return containsType(Context, Object.Type,
                                             hasOwnDestructor,
                                             isStandardVector);
                       });
}

Value *Lifter::allocateElements(Value *Vector, QualType T, Value *Count) {
  const auto Size = static_cast<int64_t>(sizeOf(T));
  Value *Length = B.cast(Count, Scalar::I64);
  Value *Fits =
      B.both(B.le(B.i64(0), Length), B.le(Length, B.i64(INT64_MAX / Size)));
  Value *Bytes = B.mul(Length, B.i64(Size));
  Value *Elements =
      B.value(OpKind::Alloca, B.select(Fits, Bytes, B.i64(0)), Scalar::Ptr);
  Elements->Name = Origins[Elements].Name = Origins[Vector].Name;
  Allocated.emplace_back(Elements, UserNode);
  B.ifElse(B.negation(Fits), [](ir::Builder &Inner) {
    Inner.create(OpKind::Fail, {})->Attrs.Throws = true;
    return ir::Values{};
  });

  const QualType Pointer = Context.getPointerType(T);
  store(Elements, offset(Vector, Begin), Pointer);
  for (const VectorField Field : {End, EndOfStorage})
    store(B.offset(Elements, Bytes), offset(Vector, Field), Pointer);
  return Elements;
}

/// Lifts `vector(n)`, `vector(n, value)` and `vector(other)`.
bool Lifter::constructVector(const CXXConstructExpr &E, Value *Into) {
  const CXXConstructorDecl &Constructor = *E.getConstructor();
  const QualType T = vectorElement(Constructor.getParent());
  if (T.isNull() || !isPlainVector(E.getType()) || E.getNumArgs() == 0 ||
      sizeOf(E.getType()) != EndOfStorage + sizeof(void *) ||
      Context.getTypeAlignInChars(T).getQuantity() > MaxAlignment ||
      containsType(Context, T, isPointerOrReference) || !mayThrowHere())
    return false;
  const bool Copies = Constructor.isCopyConstructor();
  const bool HasValue = E.getNumArgs() == 3;
  if (!Copies && (!Constructor.getParamDecl(0)->getType()->isIntegerType() ||
                  Constructor.getPrimaryTemplate() ||
                  !E.getArg(E.getNumArgs() - 1)->isDefaultArgument() ||
                  (!HasValue && !T.isTrivialType(Context))))
    return false;

  Value *Source = nullptr, *Count = nullptr;
  if (Copies) {
    Value *Other = evaluate(E.getArg(0));
    const QualType Pointer = Context.getPointerType(T);
    Source = load(offset(Other, Begin), Pointer);
    Value *Last = B.cast(load(offset(Other, End), Pointer), Scalar::I64);
    Count = B.binary(OpKind::Div, B.sub(Last, B.cast(Source, Scalar::I64)),
                     B.i64(static_cast<int64_t>(sizeOf(T))));
  } else {
    Count = evaluate(E.getArg(0));
    Source = HasValue ? evaluate(E.getArg(1)) : nullptr;
  }
  Value *Elements = allocateElements(Into, T, Count);

  // The report lists only the loops that have a place.
  const llvm::SaveAndRestore Nowhere(B.Loc, ir::Location{});
  repeat(B.cast(Count, Scalar::I64), [&](Value *Index) {
    Value *Element = advance(Elements, Index, T);
    if (Source)
      copy(Element, Copies ? advance(Source, Index, T) : Source, T);
    else
      zero(Element, T);
  });
  return true;
}

bool Lifter::destroyVector(Value *Address, QualType T) {
  if (!isPlainVector(T))
    return false;
  Freed.emplace_back(B.load(Scalar::Ptr, Address), UserNode);
  return true;
}

/// A swap or a move can hand elements to a vector that lives longer, or take
/// some that the library must free.
void Lifter::checkVectorsStayLocal(const PointsTo &Pointers) {
  const auto Refuse = [&](const Stmt *Where) {
    UserNode = Where;
    decline(Cause::Allocation, "'std::vector'");
  };
  for (const auto &[Elements, Where] : Allocated)
    if (Pointers.outlivesItsBlock(Elements))
      Refuse(Where);
  for (const auto &[Elements, Where] : Freed)
    if (Pointers.mayPointOutside(Elements))
      Refuse(Where);
}

} // namespace cuke::plugin
