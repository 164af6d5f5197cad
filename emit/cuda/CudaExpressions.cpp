#include "emit/cuda/CudaExpressions.h"

#include "emit/Calls.h"
#include "passes/analysis/Interval.h"
#include "llvm/Support/FormatVariadic.h"

using namespace cuke::passes;
using llvm::formatv;

namespace cuke::emit {
namespace {

/// The index of \p Access in an array of its own type, if it has one.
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

llvm::StringRef atomicFor(Combiner::Kind How) {
  switch (How) {
  case Combiner::Add:
    return "atomicAdd";
  case Combiner::And:
    return "atomicAnd";
  case Combiner::Or:
    return "atomicOr";
  case Combiner::Xor:
    return "atomicXor";
  case Combiner::Min:
    return "atomicMin";
  case Combiner::Max:
    return "atomicMax";
  default:
    llvm_unreachable("no update has this combiner");
  }
}

} // namespace

std::string CudaExpressions::typeName(Type Ty) const {
  return Ty == Scalar::F32   ? "float"
         : Ty == Scalar::F64 ? "double"
         : Ty == Scalar::I32 ? "int"
                             : Expressions::typeName(Ty);
}

/// No keyword, macro or CUDA function is one letter, or ends in `_`.
std::string CudaExpressions::uniqueName(const std::string &Stem) {
  if (Stem.empty())
    return "v" + std::to_string(++Unnamed);
  std::string Name = Stem.size() == 2 ? Stem.substr(0, 1) : Stem;
  for (unsigned Number = 2; !Taken.insert(Name).second; ++Number)
    Name = Stem + std::to_string(Number);
  return Name;
}

std::optional<Type> CudaExpressions::adoptElementType(const Value *Array) {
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

bool CudaExpressions::goesInLine(const Op &O) const {
  if (isSubscript(&O) || O.is(OpKind::Position) ||
      (O.is(OpKind::Mul) && llvm::all_of(O.result()->users(), isSubscript)))
    return true;
  return Expressions::goesInLine(O);
}

std::string CudaExpressions::element(const Op &Access) {
  const Value *Array = addressOf(Access)->definition()->operand(0);
  const std::string Index = (*this)(subscriptOf(Access));
  if (TypedArrays.contains(Array))
    return formatv("{0}[{1}]", (*this)(Array), Index);
  return formatv("elements<{0}>({1})[{2}]", typeName(accessedType(Access)),
                 (*this)(Array), Index);
}

std::string CudaExpressions::address(const Op &Access) {
  return subscriptOf(Access)
             ? "&" + element(Access)
             : formatv("elements<{0}>({1})", typeName(accessedType(Access)),
                       (*this)(addressOf(Access)))
                   .str();
}

std::string CudaExpressions::atomicUpdate(const Op &Update) {
  const Type Ty = accessedType(Update);
  std::string Address = address(Update), Amount = (*this)(Update.operand(0));
  if (Update.Attrs.Role == Role::Reads)
    return "atomic_load(" + Address + ")";
  if (Update.Attrs.Combiners.empty())
    return formatv(
        "atomic_exchange({0}, {1}{2})", Address, Amount,
        Update.operands().size() > 2 ? ", " + (*this)(Update.operand(2)) : "");
  const Combiner::Kind How = Update.Attrs.Combiners.front().How;
  // CUDA has these for no signed type of 64 bits.
  if (Ty == Scalar::I64 && How != Combiner::Min && How != Combiner::Max) {
    Address = "reinterpret_cast<u64 *>(" + Address + ")";
    Amount = "u64(" + Amount + ")";
  }
  return formatv("{0}({1}, {2})", atomicFor(How), Address, Amount);
}

std::string CudaExpressions::unmaskedAccess(const Op &Access) {
  if (!isAccess(Access))
    return atomicUpdate(Access);
  const bool Stores = Access.is(OpKind::Store);
  const Type Ty = accessedType(Access);
  // The compiler joins neighbouring accesses that it knows to be aligned.
  const auto Aligned = [&](const std::string &Address) {
    return formatv("aligned<{0}>({1})", Access.Attrs.Size, Address).str();
  };
  if (subscriptOf(Access))
    return (Access.Attrs.Size > Ty.bytes() ? "*" + Aligned(address(Access))
                                           : element(Access)) +
           (Stores ? " = " + (*this)(Access.operand(0)) : "");
  const std::string Address = (*this)(addressOf(Access));
  return formatv("{0}_bytes<{1}>({2}{3})", nameOf(Access.Kind), typeName(Ty),
                 Access.Attrs.Size ? Aligned(Address) : Address,
                 Stores ? ", " + (*this)(Access.operand(0)) : "");
}

/// CUDA takes the lanes first.
std::string CudaExpressions::warpOperation(const Op &O) {
  static constexpr llvm::StringLiteral Shuffles[] = {
      "__shfl_sync", "__shfl_down_sync", "__shfl_up_sync", "__shfl_xor_sync"};
  static const std::map<Combiner::Kind, llvm::StringRef> Tallies = {
      {Combiner::Add, "tally<Sum>"},
      {Combiner::Mul, "tally<Product>"},
      {Combiner::Min, "tally<Least>"},
      {Combiner::Max, "tally<Greatest>"}};
  Values Operands(O.operands());
  std::rotate(Operands.begin(), Operands.end() - 1, Operands.end());
  const llvm::StringRef Name =
      O.is(OpKind::Exchange) ? Shuffles[O.Attrs.Integers[0]]
      : O.is(OpKind::Tally)  ? Tallies.at(O.Attrs.Combiners[0].How)
      : O.is(OpKind::Vote)   ? "__ballot_sync"
                             : "__syncwarp";
  return formatv("{0}({1})", Name, list(Operands));
}

std::string CudaExpressions::mathCall(const Op &Call) {
  const Type Ty = Call.result()->type();
  const std::string Arguments = list(Call.operands());
  const llvm::StringRef Wide = Ty.bits() == 64 ? "ll" : "";
  switch (Call.Attrs.Callee) {
  case MathFn::Popcount:
    return formatv("{0}(__popc{1}({2}))", typeName(Ty), Wide, Arguments);
  case MathFn::CountlZero:
    return formatv("{0}(__clz{1}({2}))", typeName(Ty), Wide, Arguments);
  case MathFn::CountrZero:
    return formatv("{0}({2} ? __ffs{1}({2}) - 1 : {3})", typeName(Ty), Wide,
                   term(Call.operand(0)), Ty.bits());
  case MathFn::CmulRe:
    return "complex_product(" + Arguments + ").re";
  case MathFn::CmulIm:
    return "complex_product(" + Arguments + ").im";
  default:
    return formatv("{0}{1}({2})", infoOf(Call.Attrs.Callee).Name,
                   Ty == Scalar::F32 ? "f" : "", Arguments);
  }
}

std::string CudaExpressions::infix(const Op &O, llvm::StringRef Symbol) {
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

std::string CudaExpressions::spell(const Op &O) {
  const Type Ty = O.numResults() ? O.result()->type() : Type();
  if (isAccessOrUpdate(O)) {
    const std::string Access = unmaskedAccess(O);
    const Value *Mask = maskOf(O);
    return !Mask ? Access
           : O.numResults()
               ? formatv("{0} ? {1} : {2}{{}", term(Mask), Access, typeName(Ty))
                     .str()
               : formatv("if ({0}) {1}", (*this)(Mask), Access).str();
  }
  // As in the user's own text, an `int` tells the compiler that much.
  const auto CannotOverflow = [&] {
    return (Ty == Scalar::I32 && Launch.Attrs.Role == Role::Given) ||
           cannotOverflow(O);
  };
  switch (O.Kind) {
  case OpKind::Mul:
    if (Ty.isFloat() && Launch.Attrs.Exact)
      return "product(" + list(O.operands()) + ")";
    return CannotOverflow() ? infix(O, "*") : Expressions::spell(O);
  case OpKind::Add:
    return CannotOverflow() ? infix(O, "+") : Expressions::spell(O);
  case OpKind::Sub:
    return CannotOverflow() ? infix(O, "-") : Expressions::spell(O);
  case OpKind::And:
    return Ty.isBool() ? infix(O, "&&") : Expressions::spell(O);
  case OpKind::Or:
    return Ty.isBool() ? infix(O, "||") : Expressions::spell(O);
  case OpKind::Min:
    return "least(" + list(O.operands()) + ")";
  case OpKind::Max:
    return "greatest(" + list(O.operands()) + ")";
  case OpKind::Math:
    return mathCall(O);
  case OpKind::Call:
    return deviceNameOf(O) + "(" + list(O.operands()) + ")";
  case OpKind::Exchange:
  case OpKind::Tally:
  case OpKind::Vote:
    return warpOperation(O);
  case OpKind::Sync:
    return O.Attrs.Role == Role::Warps    ? warpOperation(O)
           : O.Attrs.Role == Role::Blocks ? "__syncthreads()"
                                          : "sync_team()";
  case OpKind::Fence:
    return O.Attrs.Role == Role::Blocks ? "__threadfence_block()"
                                        : "__threadfence()";
  case OpKind::Position:
    return formatv("{0}Idx.{1}", O.Attrs.Integers[0] < 3 ? "block" : "thread",
                   "xyz"[O.Attrs.Integers[0] % 3]);
  default:
    return Expressions::spell(O);
  }
}

} // namespace cuke::emit
