/// The compiler's atomic builtins, on which std::atomic_ref is written.
#include "plugin/Lifter.h"

using namespace clang;
using cuke::ir::Combiner;

namespace cuke::plugin {

/// Any order but relaxed, which is 0, gets a whole fence.
void Lifter::fence(Value *Order) {
  if (Order)
    branch(convert(Order, Scalar::Bool), [&] { B.create(OpKind::Fence, {}); });
}

/// An exchange, until the caller says otherwise.
ir::Op *Lifter::atomicAccess(Value *Place, QualType T, Value *Given,
                             Value *Order) {
  fence(Order);
  ir::Op *Access = B.create(OpKind::Atomic, {Given, Place}, Given->type());
  describeAccess(*Access, Place, T);
  fence(Order);
  return Access;
}

/// \p Name holds the operator, and starts with `fetch` to give the old value.
Value *Lifter::atomicMerge(StringRef Name, Value *Place, QualType T,
                           Value *Amount, Value *Order) {
  static constexpr struct {
    StringRef Word;
    Combiner::Kind How;
    OpKind Operator;
  } Known[] = {{"add", Combiner::Add, OpKind::Add},
               {"sub", Combiner::Add, OpKind::Add},
               {"and", Combiner::And, OpKind::And},
               {"xor", Combiner::Xor, OpKind::Xor},
               {"or", Combiner::Or, OpKind::Or}};
  const bool GivesOld = Name.consume_front("fetch_");
  const auto *Found = llvm::find_if(
      Known, [&](const auto &Each) { return Name.starts_with(Each.Word); });
  if (Found == std::end(Known))
    decline(Cause::Unsupported, "this atomic operation");
  const ir::Type Ty = irType(T);
  const ir::Type Wrapping = Ty.isInteger() ? Ty.asUnsigned() : Ty;
  Amount = convert(Amount, Wrapping);
  if (Found->Word == "sub")
    Amount = Ty.isFloat() ? B.value(OpKind::Neg, Amount, Ty)
                          : B.sub(B.constant(Wrapping, 0), Amount);
  ir::Op *Access = atomicAccess(Place, T, B.cast(Amount, Ty), Order);
  Access->Attrs.Combiners = {{Found->How}};
  if (GivesOld)
    return Access->result();
  return B.cast(
      B.binary(Found->Operator, B.cast(Access->result(), Wrapping), Amount),
      Ty);
}

Value *Lifter::atomicExpression(const AtomicExpr &E) {
  StringRef Name = E.getOpAsString();
  if (!Threads || !Name.consume_front("__atomic_"))
    decline(Cause::Atomic, "this call");
  const bool ByValue = Name.consume_back("_n");
  QualType T = E.getValueType().getUnqualifiedType();
  const uint64_t Bytes = sizeOf(T);
  if (containsType(Context, T,
                   [](QualType In) { return In->isPointerType(); }) ||
      Bytes > 8 || !llvm::has_single_bit(Bytes))
    decline(Cause::Unsupported, "an atomic operation on this type");
  const QualType Bits = Context.getIntTypeForBitwidth(8 * Bytes, false);
  const bool AsBits = livesInMemory(T) || T->isBooleanType();
  const auto Address = [&](const Expr *Pointer) {
    return AsBits ? punned(evaluate(Pointer)) : evaluate(Pointer);
  };
  if (AsBits)
    T = Bits;
  const auto Operand = [&](const Expr *Given) {
    return ByValue ? convert(evaluate(Given), irType(T))
                   : load(Address(Given), T);
  };
  const auto Give = [&](const ir::Op *Access, const Expr *Into) -> Value * {
    if (ByValue)
      return convert(Access->result(), irType(E.getType()));
    store(Access->result(), Address(Into), T);
    return nullptr;
  };

  Value *Place = Address(E.getPtr()), *Order = evaluate(E.getOrder());
  if (Name == "load") {
    ir::Op *Access = atomicAccess(Place, T, Code->undef(irType(T)), Order);
    Access->Attrs.Role = ir::Role::Reads;
    return Give(Access, ByValue ? nullptr : E.getVal1());
  }
  if (Name == "store" || Name == "exchange") {
    const ir::Op *Access = atomicAccess(Place, T, Operand(E.getVal1()), Order);
    return Name == "store" ? nullptr
                           : Give(Access, ByValue ? nullptr : E.getVal2());
  }
  if (Name != "compare_exchange")
    return atomicMerge(Name, Place, T, evaluate(E.getVal1()), Order);

  Value *Hoped = Address(E.getVal1()), *Expected = load(Hoped, T);
  Order = B.either(Order, evaluate(E.getOrderFail()));
  ir::Op *Access = atomicAccess(Place, T, Operand(E.getVal2()), Order);
  Access->addOperand(Expected);
  const auto BitsOf = [&](Value *V) {
    return V->type().isFloat() ? B.value(OpKind::Bitcast, V, irType(Bits)) : V;
  };
  Value *Matches = B.eq(BitsOf(Access->result()), BitsOf(Expected));
  branch(B.negation(Matches), [&] { store(Access->result(), Hoped, T); });
  return Matches;
}

/// libstdc++ adds floats in a loop, for which a GPU has one instruction.
Lifter::Outcome Lifter::atomicFunction(const FunctionDecl &Callee,
                                       const CallExpr &E) {
  if (!Threads || !Callee.getIdentifier() || !isLibrary(Callee))
    return std::nullopt;
  StringRef Name = Callee.getName();
  if (Name == "__atomic_thread_fence") {
    fence(evaluate(E.getArg(0)));
    return nullptr;
  }
  if (!llvm::is_contained({"__fetch_add_flt", "__fetch_sub_flt",
                           "__add_fetch_flt", "__sub_fetch_flt"},
                          Name) ||
      sizeOf(E.getType()) > 8)
    return std::nullopt;
  Value *Place = evaluate(E.getArg(0)), *Amount = evaluate(E.getArg(1));
  return atomicMerge(Name.drop_front(2), Place, E.getType(), Amount,
                     E.getNumArgs() > 2 ? evaluate(E.getArg(2))
                                        : Code->boolean(true));
}

} // namespace cuke::plugin
