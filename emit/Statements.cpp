#include "emit/Statements.h"

#include "passes/analysis/Effects.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace cuke::passes;

namespace cuke::emit {

std::optional<std::string> assertionOf(const Op &Fail) {
  llvm::SmallVector<llvm::StringRef> Parts;
  llvm::StringRef(Fail.Attrs.Text).split(Parts, '\0');
  unsigned Line = 0;
  if (Parts.size() != 4 || !llvm::to_integer(Parts[2], Line))
    return std::nullopt;
  return llvm::formatv("{0}, {1}, {2}, {3}", stringLiteral(Parts[0]),
                       stringLiteral(Parts[1]), Line, stringLiteral(Parts[3]));
}

void Statements::startLine() {
  if (SourceFiles)
    Text += llvm::formatv(
        "#line {0} {1}\n", std::max(Place.Line, 1U),
        stringLiteral(Place.Line ? (*SourceFiles)[Place.File] : "<cuke>"));
  Text.append(size_t{2} * Depth, ' ');
}

void Statements::define(const Value *V, const std::string &Initializer,
                        bool Constant) {
  line("{0}{1} {2} = {3};", Constant ? "const " : "", Spell.typeName(V->type()),
       Spell.declare(V), Initializer);
}

void Statements::declareResults(const Op &O) {
  for (const Value *Result : O.results())
    define(Result, Spell.blank(), /*Constant=*/false);
}

bool Statements::reads(const Value *Source,
                       llvm::ArrayRef<Value *> Variables) const {
  const Op *Definition = Source->definition();
  if (!Definition || !Spell.goesInLine(*Definition))
    return llvm::is_contained(Variables, Source);
  return llvm::any_of(Definition->operands(),
                      [&](const Value *V) { return reads(V, Variables); });
}

/// All sources are read before any target changes.
void Statements::assign(llvm::ArrayRef<Value *> Targets,
                        llvm::ArrayRef<Value *> Sources) {
  llvm::SmallVector<std::string> Next;
  for (auto [Index, Source] : llvm::enumerate(Sources)) {
    const bool MustKeep = reads(Source, Targets.take_front(Index));
    Next.push_back(MustKeep ? Spell.fresh("next") : Spell(Source));
    if (MustKeep)
      line("const {0} {1} = {2};", Spell.typeName(Source->type()), Next.back(),
           Spell(Source));
  }
  for (auto [Target, Source] : llvm::zip_equal(Targets, Next))
    line("{0} = {1};", Spell(Target), Source);
}

void Statements::writeIf(const Op &If) {
  declareResults(If);
  open(onlyExits(If.block(0)) ? "if (__builtin_expect({0}, false)) {{"
       : If.Attrs.Cold        ? "if (__builtin_expect({0}, true)) {{"
                              : "if ({0}) {{",
       Spell(If.operand(0)));
  writeBody(If.block(0), If.results());
  if (!If.block(1).onlyYields() || If.numResults()) {
    close(" else {");
    ++Depth;
    writeBody(If.block(1), If.results());
  }
  close();
}

Values Statements::defineCarried(const Op &Loop) {
  Values Carried = carriedArguments(Loop);
  for (auto [Argument, Initial] : llvm::zip(Carried, initialValues(Loop)))
    define(Argument, Spell(Initial), /*Constant=*/false);
  return Carried;
}

void Statements::openLoop(const Op &Loop) {
  open("for (i64 {0} = 0; {0} < {1}; ++{0}) {{",
       Spell.declare(Loop.block().argument(0)), Spell(Loop.operand(0)));
}

void Statements::writeFor(const Op &Loop) {
  const Values Carried = defineCarried(Loop);
  openLoop(Loop);
  writeBody(Loop.block(), Carried);
  close();
  for (auto [Result, Argument] : llvm::zip(Loop.results(), Carried))
    Spell.bind(Result, Spell(Argument));
}

void Statements::openWhile(const Op &, const std::string &Condition) {
  open("while ({0}) {{", Condition);
}

void Statements::writeWhile(const Op &Loop) {
  const Values Carried = defineCarried(Loop);
  const Block &Header = Loop.block(0);
  Value *Condition = Header.yield().operand(0);
  Values Results, Last;
  for (auto [Result, V] :
       llvm::zip(Loop.results(), Header.yield().operands().drop_front()))
    if (llvm::is_contained(Carried, V)) {
      Spell.bind(Result, Spell(V));
    } else {
      define(Result, Spell.blank(), /*Constant=*/false);
      Results.push_back(Result);
      Last.push_back(V);
    }
  const bool OnlyTests =
      Results.empty() && llvm::all_of(llvm::drop_end(Header), [&](const Op &O) {
        return O.numResults() == 1 && Spell.goesInLine(O);
      });
  openWhile(Loop, OnlyTests ? Spell(Condition) : "true");
  if (OnlyTests) {
    writeBody(Loop.block(1), Carried);
  } else if (writeBody(Header)) {
    open("if (!{0}) {{", Spell.term(Condition));
    assign(Results, Last);
    line("break;");
    close();
    writeBody(Loop.block(1), Carried);
  }
  close();
}

void Statements::write(const Op &O) {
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
  case OpKind::Alloca:
    return line("alignas(16) char {0}[{1}];", Spell.declare(O.result()),
                std::max<uint64_t>(O.Attrs.Size, 1));
  case OpKind::Table: {
    const std::string Bytes = Spell.fresh("table");
    line("alignas(16) static const char {0}[] = {1};", Bytes,
         stringLiteral(O.Attrs.Text));
    return define(O.result(), "const_cast<ptr>(" + Bytes + ")",
                  /*Constant=*/true);
  }
  default:
    // nvcc warns of a variable that is never read.
    if (!O.numResults() || (hasSideEffects(O) && O.result()->users().empty()))
      line("{0};", Spell.spell(O));
    else if (!Spell.goesInLine(O))
      define(O.result(), Spell.spell(O), /*Constant=*/true);
  }
}

/// What follows an exit is left out, since nvcc warns of it.
bool Statements::writeBody(const Block &Body) {
  return llvm::all_of(Body, [&](const Op &O) {
    const llvm::SaveAndRestore Here(Place, O.Loc.Line ? O.Loc : Place);
    write(O);
    return !O.is(OpKind::Fail) && !O.is(OpKind::Abandon);
  });
}

void Statements::writeBody(const Block &Body, llvm::ArrayRef<Value *> Targets) {
  if (writeBody(Body))
    assign(Targets, Body.yield().operands());
}

} // namespace cuke::emit
