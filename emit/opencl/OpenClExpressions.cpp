#include "emit/opencl/OpenClExpressions.h"

#include "emit/opencl/Requirements.h"
#include "ir/Syntax.h"
#include "passes/analysis/Alias.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace cuke::passes;
using llvm::formatv;

namespace cuke::emit {

OpenClExpressions::OpenClExpressions(Op &Launch)
    : KernelExpressions(Launch),
      BlocksTalk(llvm::any_of(collect(Launch, OpKind::Fence), [](Op *Fence) {
        return Fence->Attrs.Role != Role::Blocks;
      })) {}

std::string builtinName(Type Ty) {
  static constexpr llvm::StringLiteral Integers[] = {"char", "short", "int",
                                                     "long"};
  const std::string Element =
      Ty.isBool() ? "int"
      : Ty.isFloat()
          ? (Ty.bits() == 32 ? "float" : "double")
          : ((Ty.isSigned() ? "" : "u") + Integers[llvm::Log2_32(Ty.bytes())])
                .str();
  return Ty.isVector() ? Element + std::to_string(Ty.Lanes) : Element;
}

std::string OpenClExpressions::typeName(Type Ty) const {
  return Ty.isVector() ? builtinName(Ty) : KernelExpressions::typeName(Ty);
}

std::string OpenClExpressions::storedType(Type Ty) const {
  return typeName(Ty.isBool() ? Scalar::U8 : Ty);
}

/// A fence alone does not make a block look past its own cache.
std::string OpenClExpressions::spaceOf(Value *Base) const {
  const llvm::StringRef Space = addressSpaceOf(Base).value_or("");
  return (BlocksTalk && Space == "global" ? "volatile " : "") + Space.str();
}

std::string OpenClExpressions::declareArray(const Value *Base) {
  const std::string Name = fresh(Base->Name);
  bind(Base, "(ptr)" + Name);
  return ArrayNames[Base] = Name;
}

std::string OpenClExpressions::cast(Type To, const std::string &Text) const {
  return "(" + typeName(To) + ")(" + Text + ")";
}

std::string OpenClExpressions::bitcast(Type To, const std::string &Text) const {
  return formatv("as_{0}({1})", builtinName(To), Text);
}

std::string OpenClExpressions::wrapping(const Op &O, llvm::StringRef Symbol) {
  const Type Ty = O.result()->type();
  const Type Word = Ty.bits() == 64 ? Scalar::U64 : Scalar::U32;
  return cast(Ty, formatv("({0}){1} {2} ({0}){3}", typeName(Word),
                          term(O.operand(0)), Symbol, term(O.operand(1))));
}

/// Not by way of a double, which the device may lack.
std::string OpenClExpressions::constant(const Value &V) const {
  const auto Number = llvm::bit_cast<double>(V.bits());
  if (V.type() != Scalar::F32 || std::isfinite(Number))
    return KernelExpressions::constant(V);
  return formatv("as_float({0:x}u)",
                 llvm::bit_cast<uint32_t>(static_cast<float>(Number)));
}

std::string OpenClExpressions::fromWord(Type Ty,
                                        const std::string &Word) const {
  if (Ty.isFloat())
    return bitcast(Ty, Ty.bits() == 64 ? Word : cast(Scalar::U32, Word));
  return cast(Ty, Word);
}

std::string OpenClExpressions::asWord(const Value *V) {
  const Type Ty = V->type();
  return Ty.isFloat() ? bitcast(Ty.asUnsigned(), (*this)(V)) : (*this)(V);
}

/// Whether \p Index may wrap round at a power of two.
static bool mayWrap(const Value *Index) {
  llvm::SetVector<const Value *> Sources;
  Sources.insert(Index);
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    const Op *Step = Sources[Next]->definition();
    if (!Step || effectOf(Step->Kind) != Effect::Pure ||
        !Step->result()->type().isInteger())
      continue;
    if (Step->is(OpKind::And) || Step->is(OpKind::Rem) ||
        Step->result()->type().bits() < 32)
      return true;
    Sources.insert(Step->operands().begin(), Step->operands().end());
  }
  return false;
}

std::string OpenClExpressions::indexOrOffset(const Value *Index) {
  return mayWrap(Index) ? "unseen(" + (*this)(Index) + ")" : (*this)(Index);
}

std::string OpenClExpressions::startOf(Value *Base) {
  return ArrayNames.contains(Base) ? ArrayNames[Base] : term(Base);
}

/// The address of \p Access, as a pointer to \p Element.
std::string OpenClExpressions::pointerTo(const Op &Access,
                                         const std::string &Element) {
  const Op &Address = *addressOf(Access)->definition();
  return formatv("({0} {1} *)(({0} char *){2} + ({3}))",
                 spaceOf(baseOf(addressOf(Access))), Element,
                 startOf(Address.operand(0)),
                 indexOrOffset(Address.operand(1)));
}

/// The memory of \p Access, as something that may be assigned.
std::string OpenClExpressions::place(const Op &Access) {
  const std::string Element = storedType(accessedType(Access));
  const Value *Index = subscriptOf(Access);
  if (!Index)
    return isAccess(Access)
               ? "(" + pointerTo(Access, "loose_" + Element) + ")->value"
               : "*" + pointerTo(Access, Element);
  Value *Base = addressOf(Access)->definition()->operand(0);
  if (isTyped(Base))
    return formatv("{0}[{1}]", startOf(Base), indexOrOffset(Index));
  return formatv("(({0} {1} *){2})[{3}]", spaceOf(baseOf(Base)), Element,
                 startOf(Base), indexOrOffset(Index));
}

std::string OpenClExpressions::atomicUpdate(const Op &Update) {
  const Type Ty = accessedType(Update);
  const llvm::StringRef Space =
      addressSpaceOf(baseOf(addressOf(Update))).value_or("");
  const llvm::StringRef Family = Ty.bits() == 64 ? "atom" : "atomic";
  std::string Address = "&" + place(Update);
  if (!Update.Attrs.Combiners.empty()) {
    const std::string Name =
        Ty.isFloat()
            ? formatv("add_{0}_{1}", Space, typeName(Ty)).str()
            : formatv("{0}_{1}", Family,
                      CombinerWords[Update.Attrs.Combiners.front().How])
                  .str();
    return formatv("{0}({1}, {2})", Name, Address,
                   cast(Ty, (*this)(Update.operand(0))));
  }

  const Type Word = Ty.asUnsigned();
  const auto Bits = [&](unsigned Index) {
    return cast(Word, asWord(Update.operand(Index)));
  };
  Address = formatv("(volatile {0} {1} *){2}", Space, typeName(Word), Address);
  return fromWord(
      Ty,
      Update.Attrs.Role == Role::Reads
          ? formatv("{0}_add({1}, {2})", Family, Address, cast(Word, "0")).str()
      : Update.operands().size() > 2
          ? formatv("{0}_cmpxchg({1}, {2}, {3})", Family, Address, Bits(2),
                    Bits(0))
                .str()
          : formatv("{0}_xchg({1}, {2})", Family, Address, Bits(0)).str());
}

std::string OpenClExpressions::unmaskedAccess(const Op &Access) {
  if (!isAccess(Access))
    return atomicUpdate(Access);
  return Access.is(OpKind::Load)
             ? place(Access)
             : place(Access) + " = " + (*this)(Access.operand(0));
}

std::string OpenClExpressions::warpOperation(const Op &O) {
  static constexpr const char *Sources[] = {
      "{0}", "my_lane() + {0}", "my_lane() - {0}", "my_lane() ^ {0}"};
  const Type Ty = O.result()->type();
  if (O.is(OpKind::Vote))
    return "vote(board, " + list(O.operands()) + ")";
  if (O.is(OpKind::Exchange))
    return fromWord(
        Ty, formatv("exchange(board, {0}, {1})", asWord(O.operand(0)),
                    formatv(Sources[O.Attrs.Integers[0]], term(O.operand(1)))));
  if (O.Attrs.Role == Role::Blocks)
    return "any_in_group(&flag, " + list(O.operands()) + ")";
  return formatv("tally_{0}_{1}(board, {2})",
                 CombinerWords[O.Attrs.Combiners[0].How], typeName(Ty),
                 list(O.operands()));
}

std::string OpenClExpressions::mathCall(const Op &Call) {
  const Type Ty = Call.result()->type();
  const std::string Arguments = list(Call.operands());
  switch (Call.Attrs.Callee) {
  case MathFn::CountlZero:
    return "clz(" + Arguments + ")";
  case MathFn::CountrZero:
    return formatv("popcount(~{0} & ({0} - 1))", term(Call.operand(0)));
  case MathFn::Nearbyint:
    return "rint(" + Arguments + ")";
  case MathFn::CmulRe:
  case MathFn::CmulIm:
    return formatv("complex_product_{0}({1}).{2}", typeName(Ty), Arguments,
                   Call.Attrs.Callee == MathFn::CmulRe ? "x" : "y");
  default:
    return formatv("{0}({1})", infoOf(Call.Attrs.Callee).Name, Arguments);
  }
}

std::string OpenClExpressions::spell(const Op &O) {
  if (std::optional<std::string> Text = vectorForm(O))
    return *Text;
  switch (O.Kind) {
  case OpKind::ForGpu:
    return "!runs_on_cpu";
  case OpKind::Min:
  case OpKind::Max: {
    const Type Ty = O.result()->type();
    // A narrow operand may have been promoted, and then no overload fits.
    const auto Side = [&](unsigned Index) {
      const std::string Text = (*this)(O.operand(Index));
      return Ty.bits() < 32 ? cast(Scalar::I32, Text) : Text;
    };
    return formatv("{0}({1}, {2})", nameOf(O.Kind), Side(0), Side(1));
  }
  case OpKind::Extent:
    return formatv("extent_{0}({1})",
                   O.operand(0)->type() == Scalar::U64 ? "u64" : "i64",
                   list(O.operands()));
  case OpKind::Math:
    return mathCall(O);
  case OpKind::Exchange:
  case OpKind::Tally:
  case OpKind::Vote:
    return warpOperation(O);
  case OpKind::Sync:
    return "sync_group()";
  case OpKind::Fence:
    return "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";
  case OpKind::Position:
    return formatv("(u32)get_{0}_id({1})",
                   O.Attrs.Integers[0] < 3 ? "group" : "local",
                   O.Attrs.Integers[0] % 3);
  default:
    return KernelExpressions::spell(O);
  }
}

} // namespace cuke::emit
