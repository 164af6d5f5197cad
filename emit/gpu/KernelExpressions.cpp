#include "emit/gpu/KernelExpressions.h"

#include "passes/analysis/Interval.h"
#include "llvm/Support/FormatVariadic.h"

using namespace cuke::passes;
using llvm::formatv;

namespace cuke::emit {

const Value *subscriptOf(const Op &Access) {
  const Op *Address = definedBy(addressOf(Access), OpKind::Offset);
  if (!Address || Access.Attrs.MayAlias)
    return nullptr;
  const Op *Scaled = definedBy(Address->operand(1), OpKind::Mul);
  return Scaled && Scaled->Attrs.Exact &&
                 Scaled->operand(1)->asInteger() == accessedType(Access).bytes()
             ? Scaled->operand(0)
             : nullptr;
}

namespace {

/// Whether \p O is an address that is spelled as `array[index]` in every use.
bool isSubscript(const Op *O) {
  return O->is(OpKind::Offset) &&
         llvm::all_of(O->result()->users(), [&](const Op *User) {
           return isAccessOrUpdate(*User) && addressOf(*User) == O->result() &&
                  llvm::count(User->operands(), O->result()) == 1 &&
                  subscriptOf(*User);
         });
}

bool cannotOverflow(const Op &O) {
  const Type Ty = O.result()->type();
  if (!Ty.isInteger() || Ty.bits() < 32)
    return false;
  const Interval Left = rangeOf(O.operand(0)), Right = rangeOf(O.operand(1));
  return O.Attrs.Exact || (O.is(OpKind::Add)   ? Left + Right
                           : O.is(OpKind::Sub) ? Left - Right
                                               : Left * Right)
                              .fits(Ty);
}

} // namespace

std::string KernelExpressions::typeName(Type Ty) const {
  return Ty == Scalar::F32   ? "float"
         : Ty == Scalar::F64 ? "double"
         : Ty == Scalar::I32 ? "int"
                             : Expressions::typeName(Ty);
}

/// No keyword, macro or built-in function is one letter, or ends in `_`.
std::string KernelExpressions::uniqueName(const std::string &Stem) {
  if (Stem.empty())
    return "v" + std::to_string(++Unnamed);
  std::string Name = Stem.size() == 2 ? Stem.substr(0, 1) : Stem;
  for (unsigned Number = 2; !Taken.insert(Name).second; ++Number)
    Name = Stem + std::to_string(Number);
  return Name;
}

std::optional<Type> KernelExpressions::adoptElementType(const Value *Array) {
  std::optional<Type> Element;
  for (const Op *Address : Array->users()) {
    if (!isSubscript(Address))
      return std::nullopt;
    for (const Op *Access : Address->result()->users()) {
      if (Element && Element != accessedType(*Access))
        return std::nullopt;
      Element = accessedType(*Access);
    }
  }
  if (Element)
    TypedArrays.insert(Array);
  return Element;
}

bool KernelExpressions::goesInLine(const Op &O) const {
  if (isSubscript(&O) || O.is(OpKind::Position) ||
      (O.is(OpKind::Mul) && llvm::all_of(O.result()->users(), isSubscript)))
    return true;
  return Expressions::goesInLine(O);
}

std::string KernelExpressions::infix(const Op &O, llvm::StringRef Symbol) {
  const Value *Left = O.operand(0), *Right = O.operand(1);
  if (Left->isConstant() && !O.is(OpKind::Sub))
    std::swap(Left, Right);
  // The other operand gives the type, so a small number needs no suffix.
  const std::optional<int64_t> Number = Right->asInteger();
  if (Left->isConstant() || !Number || !llvm::isInt<31>(*Number) ||
      !Right->type().isSigned())
    return formatv("{0} {1} {2}", term(Left), Symbol, term(Right));
  if (O.is(OpKind::Add) && *Number < 0)
    return formatv("{0} - {1}", term(Left), -*Number);
  return formatv("{0} {1} {2}", term(Left), Symbol, *Number);
}

std::string KernelExpressions::spell(const Op &O) {
  const Type Ty = O.numResults() ? O.result()->type() : Type();
  if (isAccessOrUpdate(O)) {
    const std::string Access = unmaskedAccess(O);
    const Value *Mask = maskOf(O);
    return !Mask ? Access
           : O.numResults()
               ? formatv("{0} ? {1} : {2}", term(Mask), Access, zero(Ty)).str()
               : formatv("if ({0}) {1}", (*this)(Mask), Access).str();
  }
  // As in the user's own text, an `int` tells the compiler that much.
  const auto Plain = [&](llvm::StringRef Symbol) {
    return (Ty == Scalar::I32 && Launch.Attrs.Role == Role::Given) ||
                   cannotOverflow(O)
               ? infix(O, Symbol)
               : Expressions::spell(O);
  };
  switch (O.Kind) {
  case OpKind::Mul:
    return Plain("*");
  case OpKind::Add:
    return Plain("+");
  case OpKind::Sub:
    return Plain("-");
  case OpKind::And:
    return Ty.isBool() ? infix(O, "&&") : Expressions::spell(O);
  case OpKind::Or:
    return Ty.isBool() ? infix(O, "||") : Expressions::spell(O);
  default:
    return Expressions::spell(O);
  }
}

std::string KernelExpressions::declareIndex(const Op &Loop) {
  const Value *Index = indexOf(Loop);
  unsigned Nesting = 0;
  for (const Op *Outer = Loop.parentOp(); Outer != &Launch;
       Outer = Outer->parentOp())
    Nesting += Outer->isCounted();
  const std::string Name = fresh(
      Index->Name.empty() ? std::string(1, "ijk"[Nesting % 3]) : Index->Name);
  bind(Index, Name);
  return Name;
}

} // namespace cuke::emit
