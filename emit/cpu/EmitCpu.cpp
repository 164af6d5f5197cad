#include "emit/Backend.h"
#include "emit/Calls.h"
#include "emit/HostFunction.h"
#include "emit/cpu/EffectsTable.h"
#include "emit/cpu/SizeClass.h"
#include "passes/analysis/Alias.h"
#include "passes/analysis/Interval.h"
#include "passes/cpu/Cost.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace cuke::passes;
using llvm::formatv;

namespace cuke::emit {
namespace {

/// A loop this short is what a vector loop left over.
constexpr Wide ShortLoop = 64;

bool isInParallel(const Op &O) {
  const Op *Outer = O.parentOp();
  return Outer && (Outer->is(OpKind::Parallel) || isInParallel(*Outer));
}

/// The text for one function of the IR: its entry, and what that needs first.
struct Unit {
  Function &F;
  bool SourceLines;
  std::set<std::string> Declarations;
  std::string Chunks;
  unsigned Nests = 0;
};

/// Writes the entry, or one chunk function.
class Writer : public HostFunction {
public:
  Writer(Unit &Whole, unsigned Width)
      : HostFunction(Whole.F, Own, "return false;"),
        Own(Width, Whole.Declarations), Whole(Whole) {
    SourceFiles = Whole.SourceLines ? &Whole.F.Files : nullptr;
  }

  std::string entry();
  std::string chunk(const Block &Body, llvm::StringRef Name,
                    llvm::StringRef Context, llvm::ArrayRef<Value *> Captures);

private:
  void write(const Op &O) override;
  void openLoop(const Op &Loop) override;
  void writeParallel(const Op &Launch);

  Expressions Own;
  Unit &Whole;
  bool OwnsTensors = false;
};

void Writer::openLoop(const Op &Loop) {
  if (Loop.Attrs.Size)
    line("#pragma GCC unroll {0}", Loop.Attrs.Size);
  else if (rangeOf(Loop.operand(0)).High < ShortLoop &&
           !Loop.operand(0)->isConstant())
    line("CUKE_AS_WRITTEN");
  HostFunction::openLoop(Loop);
}

void Writer::writeParallel(const Op &Launch) {
  llvm::SetVector<Value *> Captures;
  for (Block &Body : Launch.blocks())
    Body.walk([&](const Op &O) {
      for (Value *Operand : O.operands())
        if (!Operand->isConstant() && !Launch.defines(Operand))
          Captures.insert(Operand);
    });

  const std::string Stem = formatv("{0}_nest{1}", Whole.F.Name, ++Whole.Nests);
  const std::string Context = Stem + "_context";
  llvm::SmallVector<std::string> Fields, Bodies;
  Whole.Chunks += formatv("// The loop at line {0}.\nstruct {1} {{\n",
                          Launch.Loc.Line, Context);
  for (const Value *Capture : Captures) {
    Fields.push_back(Spell(Capture));
    Whole.Chunks +=
        formatv("  {0} {1};\n", Spell.typeName(Capture->type()), Fields.back());
  }
  Whole.Chunks += "};\n\n";
  for (auto [Body, Width] : llvm::zip(Launch.blocks(), Launch.Attrs.Integers)) {
    Writer Inner(Whole, Width);
    Inner.Spell.inherit(Spell, Captures.getArrayRef());
    Whole.Chunks += formatv(
        "namespace width{0} {{\nCUKE_TARGET_{0}\n{1}} // namespace "
        "width{0}\n\n",
        Width, Inner.chunk(Body, Stem, Context, Captures.getArrayRef()));
    Bodies.push_back(formatv("width{0}::{1}", Width, Stem));
  }

  // A width that has no body of its own runs the one before.
  if (Bodies.size() > 1)
    Bodies.resize(std::size(VectorWidths), std::string(Bodies.back()));

  line("const {0} context{1}{{{2}};", Context, Whole.Nests,
       llvm::join(Fields, ", "));
  line("if (!launch({0}, &context{1}, {2}))", Spell(Launch.operand(0)),
       Whole.Nests,
       Bodies.size() == std::size(VectorWidths)
           ? "by_width(width, " + llvm::join(Bodies, ", ") + ")"
           : Bodies.front());
  line("  {0}", Abandon);
  line("++launched;");
}

void Writer::write(const Op &O) {
  if (O.is(OpKind::Parallel))
    return writeParallel(O);
  if (O.Attrs.Owned)
    return define(O.result(), "tensors.make(" + Spell(O.operand(0)) + ")",
                  /*Constant=*/true);
  if (O.is(OpKind::Alloca) && O.Attrs.Tensor && !isInParallel(O)) {
    const std::string Owner = Spell.fresh("owner");
    line("tensor_owner {0};", Owner);
    return define(O.result(), Owner + ".make(" + Spell(O.operand(0)) + ")",
                  /*Constant=*/true);
  }
  if (O.is(OpKind::Free))
    return line("tensors.free({0});", Spell(O.operand(0)));
  HostFunction::write(O);
  fetchIfTensor(O);
  if (O.Attrs.Tensor && O.is(OpKind::Store) && OwnsTensors &&
      !definedBy(baseOf(addressOf(O)), OpKind::Alloca))
    line("tensors.hand_over({0});", Spell(O.operand(0)));
}

std::string Writer::chunk(const Block &Body, llvm::StringRef Name,
                          llvm::StringRef Context,
                          llvm::ArrayRef<Value *> Captures) {
  openFunction("bool", formatv("{0}(const void *data, i64 {1})", Name,
                               Spell.declare(Body.argument(0))));
  line("const auto &context = *static_cast<const {0} *>(data);", Context);
  for (const Value *Capture : Captures)
    line("const {0} {1} = context.{1};", Spell.typeName(Capture->type()),
         Spell(Capture));
  writeBody(Body);
  line("return true;");
  close();
  return Text;
}

std::string Writer::entry() {
  const std::string Parameters = declareParameters();
  openFunction("bool", Whole.F.Name + "(unsigned width, u64 &launches" +
                           Parameters + resultParameters() + ")");
  line("using namespace width{0};", VectorWidths[0]);
  line("u64 launched = 0;");
  OwnsTensors = holds(Whole.F.body(), [](const Op &O) {
    return O.Attrs.Owned || O.is(OpKind::Free);
  });
  if (OwnsTensors)
    line("tensor_owner tensors;");
  writeBodyAndResults();
  if (OwnsTensors)
    line("tensors.hand_over_all();");
  line("launches += launched;");
  line("return true;");
  close();
  return Text;
}

std::string supportText() {
  std::string Text =
#include "SupportText.inc"
      ;
  std::string ForWidth =
#include "WidthSupportText.inc"
      ;
  ForWidth +=
#include "ExponentialText.inc"
      ;
  for (const unsigned Width : VectorWidths)
    Text += formatv(
        "\n#define CUKE_WIDTH {0}\n#define CUKE_TARGET CUKE_TARGET_{0}\n"
        "namespace __cuke::width{0} {{\n{1}} // namespace __cuke::width{0}\n"
        "#undef CUKE_TARGET\n#undef CUKE_WIDTH\n",
        Width, ForWidth);
  return Text;
}

Output emitCpu(Function &F, const EmitOptions &Options) {
  Unit Whole{F, Options.SourceLines};
  std::string Entry = Writer(Whole, VectorWidths[0]).entry();
  if (F.Tuned)
    Entry += "\n" + sizeClassFunction(F, Whole.Declarations);
  Output Generated{.Host = {supportText()}};
  // A schedule may ask for loops that have neither threads nor vectors.
  if (Whole.Nests != 0 || !F.Schedule.empty())
    Generated.Host.Code = "namespace __cuke {\n\n" +
                          llvm::join(Whole.Declarations, "") +
                          declareCallees(F) + Whole.Chunks + Entry + "\n" +
                          effectsTable(F) + "\n} // namespace __cuke\n";
  return Generated;
}

} // namespace

const Backend Cpu = {"cpu", cpuPipeline, emitCpu};

} // namespace cuke::emit
