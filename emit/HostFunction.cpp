#include "emit/HostFunction.h"

#include "passes/analysis/Effects.h"
#include <utility>

using namespace cuke::ir;
using llvm::formatv;

namespace cuke::emit {

void HostFunction::writeTry(const Op &Try) {
  const std::string Label = "abandoned" + std::to_string(Labels++);
  const std::string Outer = std::exchange(Abandon, "goto " + Label + ";");
  declareResults(Try);
  open("{{");
  writeBody(Try.block(), Try.results());
  close();
  line("{0}:;", Label);
  Abandon = Outer;
}

void HostFunction::write(const Op &O) {
  switch (O.Kind) {
  case OpKind::Try:
    return writeTry(O);
  case OpKind::Abandon:
    return line("{0}", Abandon);
  case OpKind::Alloca: {
    if (O.operands().empty())
      return Statements::write(O);
    const std::string Owner = Spell.fresh("memory");
    line("const temporary {0}({1});", Owner, Spell(O.operand(0)));
    return define(O.result(), Owner + ".bytes", /*Constant=*/true);
  }
  case OpKind::Check:
    return line("check({0}, {1}, {2}, {3}, {4});", O.Attrs.Integers[0],
                stringLiteral(O.Loc.Line ? F.Files[O.Loc.File] : ""),
                O.Loc.Line, stringLiteral(O.Attrs.Text),
                Spell.list(O.operands()));
  case OpKind::Fail:
    if (!O.operands().empty())
      return line("tensor_error({0});", Spell.list(O.operands()));
    if (O.Attrs.Throws)
      return line("cuke_rt_too_long();");
    if (const std::optional<std::string> Assertion = assertionOf(O))
      return line("cuke_rt_assert_fail({0});", *Assertion);
    return line("__builtin_abort();");
  default:
    return Statements::write(O);
  }
}

void HostFunction::fetchIfTensor(const Op &O) {
  if (O.Attrs.Tensor && O.is(OpKind::Load) && O.Attrs.Role != Role::None)
    line("cuke_rt_tensor_fetch({0}, {1});",
         passes::maskOf(O) ? Spell.term(passes::maskOf(O)) + " ? " +
                                 Spell(O.result()) + " : nullptr"
                           : Spell(O.result()),
         O.Attrs.Role != Role::Reads);
}

std::string HostFunction::declareParameters() {
  std::string List;
  for (const Value *Parameter : F.body().arguments())
    List += formatv(", {0} {1}", Spell.typeName(Parameter->type()),
                    Spell.declare(Parameter));
  return List;
}

std::string HostFunction::resultParameters() const {
  std::string List;
  for (auto [Index, Result] : llvm::enumerate(F.body().yield().operands()))
    List += formatv(", {0} &result{1}", Spell.typeName(Result->type()), Index);
  return List;
}

void HostFunction::openFunction(llvm::StringRef Returns,
                                const std::string &Signature) {
  open("CUKE_OPAQUE {0}inline {1}\n{2} {{",
       F.Strict ? "CUKE_STRICT_FUNCTION " : "", Returns, Signature);
  if (F.Strict)
    line("CUKE_STRICT_BODY");
}

void HostFunction::writeBodyAndResults() {
  if (!writeBody(F.body()))
    return;
  for (auto [Index, Result] : llvm::enumerate(F.body().yield().operands()))
    line("result{0} = {1};", Index, Spell(Result));
}

} // namespace cuke::emit
