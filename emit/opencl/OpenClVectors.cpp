/// Spells the vectors that widenMath leaves.
#include "emit/opencl/OpenClExpressions.h"
#include "passes/analysis/Effects.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace cuke::passes;
using llvm::formatv;

namespace cuke::emit {

/// None where the spelling for scalars serves.
std::optional<std::string> OpenClExpressions::vectorForm(const Op &O) {
  const Type Ty = O.numResults() ? O.result()->type() : Type();
  const Type From = O.operands().empty() ? Type() : O.operand(0)->type();
  if (!Ty.isVector() && !From.isVector())
    return std::nullopt;
  const auto Convert = [](Type To, const std::string &Text) {
    return "convert_" + builtinName(To) + "(" + Text + ")";
  };
  const auto Infix = [&](llvm::StringRef Symbol) {
    return formatv("{0} {1} {2}", term(O.operand(0)), Symbol,
                   term(O.operand(1)))
        .str();
  };
  const auto Wrapping = [&](llvm::StringRef Symbol) {
    const Type Work = Ty.isInteger() ? Ty.asUnsigned() : Ty;
    return Work == Ty
               ? Infix(Symbol)
               : bitcast(Ty,
                         formatv("{0} {1} {2}",
                                 bitcast(Work, (*this)(O.operand(0))), Symbol,
                                 bitcast(Work, (*this)(O.operand(1)))));
  };
  switch (O.Kind) {
  case OpKind::Add:
    return Wrapping("+");
  case OpKind::Sub:
    return Wrapping("-");
  case OpKind::Mul:
    return Wrapping("*");
  case OpKind::Shl:
    return Wrapping("<<");
  case OpKind::And:
    return Infix("&");
  case OpKind::Or:
    return Infix("|");
  case OpKind::Eq:
    return Convert(Ty, Infix("=="));
  case OpKind::Ne:
    return Convert(Ty, Infix("!="));
  // A true mask is -1, so masks order the other way round.
  case OpKind::Lt:
    return Convert(Ty, Infix(From.isBool() ? ">" : "<"));
  case OpKind::Le:
    return Convert(Ty, Infix(From.isBool() ? ">=" : "<="));
  case OpKind::Select:
    if (!From.isVector())
      return std::nullopt;
    return formatv(
               "select({0}, {1}, {2})", (*this)(O.operand(2)),
               (*this)(O.operand(1)),
               Convert(Ty.isBool() ? Ty : Ty.asSigned(), (*this)(O.operand(0))))
        .str();
  case OpKind::Cast:
    return Convert(Ty, Ty.isBool()
                           ? term(O.operand(0)) + " != 0"
                           : (From.isBool() ? "-" : "") + term(O.operand(0)));
  case OpKind::Splat:
  case OpKind::Pack: {
    llvm::SmallVector<std::string> Lanes;
    for (const Value *Lane : O.operands())
      Lanes.push_back((Ty.isBool() ? "-" : "") + term(Lane));
    return formatv("(({0})({1}))", typeName(Ty), llvm::join(Lanes, ", ")).str();
  }
  case OpKind::Lane:
    return cast(Ty, formatv("({0}).s{1:x-}", (*this)(O.operand(0)),
                            O.Attrs.Integers[0]));
  case OpKind::Any:
    return "any(" + list(O.operands()) + ")";
  case OpKind::Min:
  case OpKind::Max:
    return formatv("{0}({1})", nameOf(O.Kind), list(O.operands())).str();
  case OpKind::Load:
    return formatv("vload{0}(0, {1})", Ty.Lanes,
                   pointerTo(O, typeName(Ty.scalar())))
        .str();
  case OpKind::Store:
    return formatv("vstore{0}({1}, 0, {2})", From.Lanes, (*this)(O.operand(0)),
                   pointerTo(O, typeName(From.scalar())))
        .str();
  default:
    return std::nullopt;
  }
}

} // namespace cuke::emit
