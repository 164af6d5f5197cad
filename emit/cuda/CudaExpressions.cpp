#include "emit/cuda/CudaExpressions.h"

#include "emit/Calls.h"
#include "passes/analysis/Effects.h"
#include "llvm/Support/FormatVariadic.h"

using namespace cuke::passes;
using llvm::formatv;

namespace cuke::emit {
namespace {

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

std::string CudaExpressions::zero(Type Ty) const { return typeName(Ty) + "{}"; }

std::string CudaExpressions::element(const Op &Access) {
  const Value *Array = addressOf(Access)->definition()->operand(0);
  const std::string Index = (*this)(subscriptOf(Access));
  if (isTyped(Array))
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

std::string CudaExpressions::spell(const Op &O) {
  const Type Ty = O.numResults() ? O.result()->type() : Type();
  switch (O.Kind) {
  case OpKind::Mul:
    if (Ty.isFloat() && Launch.Attrs.Exact)
      return "product(" + list(O.operands()) + ")";
    return KernelExpressions::spell(O);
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
    return KernelExpressions::spell(O);
  }
}

} // namespace cuke::emit
