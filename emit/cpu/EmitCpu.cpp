#include "emit/Backend.h"
#include "emit/cpu/Expressions.h"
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

/// The text for one function of the IR: its entry, and what that needs first.
struct Unit {
  const Function &F;
  std::set<std::string> Declarations;
  std::string Chunks;
  unsigned Nests = 0;
};

/// Writes one C++ function.
class Writer {
public:
  Writer(Unit &Whole, unsigned Width)
      : Spell(Width, Whole.Declarations), Whole(Whole) {}

  std::string entry();
  std::string chunk(const Block &Body, llvm::StringRef Name,
                    llvm::StringRef Context, llvm::ArrayRef<Value *> Captures);

private:
  template <typename... Parts>
  void line(const char *Format, Parts &&...Values) {
    Text.append(size_t{2} * Depth, ' ');
    Text += formatv(Format, std::forward<Parts>(Values)...).str() + "\n";
  }
  void openFunction(const std::string &Signature);
  void close() {
    --Depth;
    line("}");
  }
  void define(const Value *V, const std::string &Initializer, bool Constant);
  void assign(llvm::ArrayRef<Value *> Targets, llvm::ArrayRef<Value *> Sources);
  void declareResults(const Op &O);
  void writeBody(const Block &Body);
  void write(const Op &O);
  void writeIf(const Op &If);
  void writeFor(const Op &Loop);
  void writeWhile(const Op &Loop);
  void writeTry(const Op &Try);
  void writeParallel(const Op &Launch);
  void writeFail(const Op &Fail);

  Expressions Spell;
  Unit &Whole;
  std::string Text;
  unsigned Depth = 0, Labels = 0;
  /// The statement that abandons what is being written.
  std::string Abandon = "return false;";
};

void Writer::define(const Value *V, const std::string &Initializer,
                    bool Constant) {
  line("{0}{1} {2} = {3};", Constant ? "const " : "", Spell.typeName(V->type()),
       Spell.declare(V), Initializer);
}

void Writer::declareResults(const Op &O) {
  for (const Value *Result : O.results())
    define(Result, "{}", /*Constant=*/false);
}

/// All sources are read before any target changes.
void Writer::assign(llvm::ArrayRef<Value *> Targets,
                    llvm::ArrayRef<Value *> Sources) {
  const bool InOrder =
      Targets.size() == 1 || Targets.empty() || !Targets.front()->argumentOf();
  for (auto [Target, Source] : llvm::zip_equal(Targets, Sources))
    if (InOrder)
      line("{0} = {1};", Spell(Target), Spell(Source));
    else
      line("const auto next_{0} = {1};", Spell(Target), Spell(Source));
  if (!InOrder)
    for (const Value *Target : Targets)
      line("{0} = next_{0};", Spell(Target));
}

void Writer::writeIf(const Op &If) {
  declareResults(If);
  line(onlyExits(If.block(0)) ? "if (__builtin_expect({0}, false)) {{"
                              : "if ({0}) {{",
       Spell(If.operand(0)));
  for (const Block &Arm : If.blocks()) {
    if (&Arm != &If.block(0)) {
      if (Arm.onlyYields() && !If.numResults())
        break;
      line("} else {{");
    }
    ++Depth;
    writeBody(Arm);
    assign(If.results(), Arm.yield().operands());
    --Depth;
  }
  line("}");
}

void Writer::writeFor(const Op &Loop) {
  const Values Carried = carriedArguments(Loop);
  for (auto [Argument, Initial] : llvm::zip(Carried, initialValues(Loop)))
    define(Argument, Spell(Initial), /*Constant=*/false);
  if (rangeOf(Loop.operand(0)).High < ShortLoop &&
      !Loop.operand(0)->isConstant())
    line("CUKE_AS_WRITTEN");
  line("for (i64 {0} = 0; {0} < {1}; ++{0}) {{",
       Spell.declare(Loop.block().argument(0)), Spell(Loop.operand(0)));
  ++Depth;
  writeBody(Loop.block());
  assign(Carried, backEdge(Loop).operands());
  close();
  for (auto [Result, Argument] : llvm::zip(Loop.results(), Carried))
    Spell.alias(Result, Argument);
}

void Writer::writeWhile(const Op &Loop) {
  const Values Carried = carriedArguments(Loop);
  for (auto [Argument, Initial] : llvm::zip(Carried, initialValues(Loop)))
    define(Argument, Spell(Initial), /*Constant=*/false);
  declareResults(Loop);
  line("for (;;) {{");
  ++Depth;
  writeBody(Loop.block(0));
  const auto Yielded = Loop.block(0).yield().operands();
  line("if (!{0}) {{", Spell.term(Yielded.front()));
  ++Depth;
  assign(Loop.results(), Yielded.drop_front());
  line("break;");
  close();
  writeBody(Loop.block(1));
  assign(Carried, backEdge(Loop).operands());
  close();
}

void Writer::writeTry(const Op &Try) {
  const std::string Label = "abandoned" + std::to_string(Labels++);
  const std::string Outer = std::exchange(Abandon, "goto " + Label + ";");
  declareResults(Try);
  line("{{");
  ++Depth;
  writeBody(Try.block());
  assign(Try.results(), Try.block().yield().operands());
  close();
  line("{0}:;", Label);
  Abandon = Outer;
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
    Inner.Spell.inherit(Spell);
    Whole.Chunks += formatv(
        "namespace width{0} {{\nCUKE_TARGET_{0} {1}} // namespace width{0}\n\n",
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

void Writer::writeFail(const Op &Fail) {
  llvm::SmallVector<llvm::StringRef> Parts;
  llvm::StringRef(Fail.Attrs.Text).split(Parts, '\0');
  unsigned Line = 0;
  if (Parts.size() != 4 || !llvm::to_integer(Parts[2], Line))
    return line("__builtin_abort();");
  line("cuke_rt_assert_fail({0}, {1}, {2}, {3});", stringLiteral(Parts[0]),
       stringLiteral(Parts[1]), Line, stringLiteral(Parts[3]));
}

void Writer::write(const Op &O) {
  if (O.isCounted())
    return writeFor(O);
  switch (O.Kind) {
  case OpKind::Yield:
  case OpKind::Assume:
    return;
  case OpKind::If:
    return writeIf(O);
  case OpKind::While:
    return writeWhile(O);
  case OpKind::Try:
    return writeTry(O);
  case OpKind::Parallel:
    return writeParallel(O);
  case OpKind::Fail:
    return writeFail(O);
  case OpKind::Abandon:
    return line("{0}", Abandon);
  case OpKind::Alloca:
    return line("alignas(16) char {0}[{1}];", Spell.declare(O.result()),
                std::max<uint64_t>(O.Attrs.Size, 1));
  case OpKind::Table: {
    const std::string Name = Spell.declare(O.result());
    line("alignas(16) static const char {0}_bytes[] = {1};", Name,
         stringLiteral(O.Attrs.Text));
    return line("const ptr {0} = const_cast<ptr>({0}_bytes);", Name);
  }
  default:
    if (!O.numResults())
      line("{0};", Spell.spell(O));
    else if (!Expressions::goesInLine(O))
      define(O.result(), Spell.spell(O), /*Constant=*/true);
  }
}

void Writer::writeBody(const Block &Body) {
  for (const Op &O : Body)
    write(O);
}

void Writer::openFunction(const std::string &Signature) {
  line("CUKE_OPAQUE {0}inline bool\n{1} {{",
       Whole.F.Strict ? "CUKE_STRICT_FUNCTION " : "", Signature);
  ++Depth;
  if (Whole.F.Strict)
    line("CUKE_STRICT_BODY");
}

std::string Writer::chunk(const Block &Body, llvm::StringRef Name,
                          llvm::StringRef Context,
                          llvm::ArrayRef<Value *> Captures) {
  openFunction(formatv("{0}(const void *data, i64 {1})", Name,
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
  const Block &Body = Whole.F.body();
  const auto Results = Body.yield().operands();
  std::string Parameters = "unsigned width, u64 &launches";
  for (const Value *Parameter : Body.arguments())
    Parameters += formatv(", {0} {1}", Spell.typeName(Parameter->type()),
                          Spell.declare(Parameter));
  for (auto [Index, Result] : llvm::enumerate(Results))
    Parameters +=
        formatv(", {0} &result{1}", Spell.typeName(Result->type()), Index);
  openFunction(Whole.F.Name + "(" + Parameters + ")");
  line("using namespace width{0};", VectorWidths[0]);
  line("u64 launched = 0;");
  writeBody(Body);
  for (auto [Index, Result] : llvm::enumerate(Results))
    line("result{0} = {1};", Index, Spell(Result));
  line("launches += launched;");
  line("return true;");
  close();
  return Text;
}

std::string supportText() {
  std::string Text =
#include "SupportText.inc"
      ;
  const llvm::StringRef ForWidth =
#include "WidthSupportText.inc"
      ;
  for (const unsigned Width : VectorWidths)
    Text += formatv(
        "\n#define CUKE_WIDTH {0}\n#define CUKE_TARGET CUKE_TARGET_{0}\n"
        "namespace __cuke::width{0} {{\n{1}} // namespace __cuke::width{0}\n"
        "#undef CUKE_TARGET\n#undef CUKE_WIDTH\n",
        Width, ForWidth);
  return Text;
}

Output emitCpu(Function &F) {
  Unit Whole{F};
  const std::string Entry = Writer(Whole, VectorWidths[0]).entry();
  if (Whole.Nests == 0)
    return {supportText(), ""};
  return {supportText(), "namespace __cuke {\n\n" +
                             llvm::join(Whole.Declarations, "") + Whole.Chunks +
                             Entry + "\n} // namespace __cuke\n"};
}

} // namespace

const Backend Cpu = {"cpu", cpuPipeline, emitCpu};

} // namespace cuke::emit
