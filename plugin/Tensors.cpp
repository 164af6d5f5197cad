/// The primitives of <cuke/cuke.h>, which become operations of the IR.
#include "plugin/Lifter.h"

#include "plugin/PointsTo.h"

using namespace clang;

namespace cuke::plugin {
namespace {

bool isPrimitive(const FunctionDecl &Callee) {
  const auto *Space = dyn_cast<NamespaceDecl>(Callee.getDeclContext());
  return Space && Space->getName() == "primitive" && isOfCukeHeaders(Callee);
}

} // namespace

/// The extents of the `cuke::shape` that \p Shape gives.
ir::Values Lifter::extentsOf(const Expr *Shape) {
  ir::Values Extents;
  forEachScalar(Shape->getType(), {evaluate(Shape)},
                [&](QualType Leaf, const ir::Values &Places) {
                  Extents.push_back(load(Places[0], Leaf));
                });
  return Extents;
}

Value *Lifter::allocateTensor(const CallExpr &E) {
  if (!mayThrowHere())
    decline(Cause::Throw, "this tensor");
  const auto Size = static_cast<int64_t>(sizeOf(E.getType()->getPointeeType()));
  ir::Values Operands = extentsOf(E.getArg(0));
  Value *Bytes = B.i64(Size), *TooLarge = Code->boolean(false);
  for (Value *Extent : Operands) {
    TooLarge = B.either(
        TooLarge, B.value(OpKind::MulOverflows, {Bytes, Extent}, Scalar::Bool));
    Bytes = B.mul(Bytes, Extent);
  }
  Operands.insert(Operands.begin(),
                  B.select(TooLarge, B.i64(INT64_MAX), Bytes));
  ir::Op *Alloca = B.create(OpKind::Alloca, Operands, {Scalar::Ptr});
  Alloca->Attrs.Owned = true;
  Alloca->Attrs.Integers = {Size};
  return Alloca->result();
}

Value *Lifter::openTensor(const CallExpr &E) {
  Value *Begin = evaluate(E.getArg(0)), *Count = evaluate(E.getArg(1));
  const QualType Element = E.getType()->getPointeeType();
  Value *Buffer =
      B.value(OpKind::Buffer,
              {Begin, advance(Begin, Count, Element), evaluate(E.getArg(2))},
              Scalar::Ptr);
  Buffer->definition()->Attrs.OfNumbers = Element->isArithmeticType();
  Buffer->definition()->Attrs.Checked =
      Context.getLangOpts().Sanitize.has(SanitizerKind::Address);
  inheritOrigin(Buffer, Begin);
  return Buffer;
}

void Lifter::failInTensor(const CallExpr &E) {
  if (!mayThrowHere())
    decline(Cause::Throw, "this operator");
  ir::Values Operands = {convert(evaluate(E.getArg(0)), Scalar::I64),
                         evaluate(E.getArg(1)), evaluate(E.getArg(2))};
  for (const Expr *Part : llvm::drop_begin(E.arguments(), 3)) {
    const ir::Values Numbers = extentsOf(Part);
    if (Part->getType()->isRecordType())
      Operands.push_back(B.i64(int64_t(Numbers.size())));
    Operands.append(Numbers);
  }
  B.create(OpKind::Fail, Operands)->Attrs.Throws = true;
}

Lifter::Outcome Lifter::primitiveCall(const FunctionDecl &Callee,
                                      const CallExpr &E) {
  if (!isPrimitive(Callee))
    return std::nullopt;
  const StringRef Name = Callee.getName();
  const auto Plain = [&](OpKind Kind, ArrayRef<ir::Type> Result) {
    ir::Values Operands;
    for (const Expr *Argument : E.arguments())
      Operands.push_back(evaluate(Argument));
    ir::Op *Made = B.create(Kind, Operands, Result);
    return Result.empty() ? nullptr : Made->result();
  };
  static const llvm::StringMap<OpKind> Arithmetic = {
      {"join", OpKind::Join},
      {"broadcast", OpKind::Broadcast},
      {"least", OpKind::Min},
      {"most", OpKind::Max},
      {"times", OpKind::Mul},
      {"usually_one", OpKind::UsuallyOne},
      {"seldom_one", OpKind::UsuallyOne}};
  if (const auto Found = Arithmetic.find(Name); Found != Arithmetic.end()) {
    Value *Number = Plain(Found->second, {Scalar::I64});
    Number->definition()->Attrs.Cold = Name == "seldom_one";
    return Number;
  }
  if (Name == "product_overflows")
    return Plain(OpKind::MulOverflows, {Scalar::Bool});
  if (Name == "allocate")
    return allocateTensor(E);
  if (Name == "release")
    return Plain(OpKind::Free, {});
  if (Name == "keep")
    return Plain(OpKind::Keep, {});
  if (Name == "open")
    return openTensor(E);
  if (Name == "hold")
    return Held.emplace_back(openTensor(E), UserNode).first;
  if (Name == "fail") {
    failInTensor(E);
    return nullptr;
  }
  if (Name == "stride") {
    const int64_t Axis =
        E.getArg(0)->EvaluateKnownConstInt(Context).getExtValue();
    Value *Stride =
        B.value(OpKind::Stride, extentsOf(E.getArg(1)), Scalar::I64);
    Stride->definition()->Attrs.Integers = {Axis};
    return Stride;
  }
  if (Name == "advance") {
    Value *First = evaluate(E.getArg(0)), *Count = evaluate(E.getArg(1));
    return advance(First, B.mul(Count, evaluate(E.getArg(2))),
                   E.getType()->getPointeeType());
  }
  if (Name == "may_regroup" || (Name == "regroups" && Settings.Strict))
    return Code->boolean(!Settings.Strict);
  if (Name == "regroups") {
    Value *Choice = Plain(OpKind::Regroups, {Scalar::Bool});
    Choice->definition()->Attrs.Integers = {NodesLifted};
    return Choice;
  }
  if (const Outcome Known = threadPrimitive(Name, E))
    return Known;
  decline(Cause::ExternalFunction, quoted(Callee));
}

/// Generated code does not note in a tensor that the user has a pointer into
/// it.
void Lifter::checkNoTensorIsHeld(const PointsTo &Pointers) {
  for (const auto &[Elements, Where] : Held)
    if (Pointers.escapes(Elements)) {
      UserNode = Where;
      decline(Cause::AddressKept, "an element of this tensor");
    }
}

} // namespace cuke::plugin
