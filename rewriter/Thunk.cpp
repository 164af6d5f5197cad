#include "rewriter/Thunk.h"
#include "rewriter/Text.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using cuke::plugin::Input;
using cuke::plugin::Output;

namespace cuke::rewriter {

/// False if \p Function is `noexcept`, or has an attribute that implies it.
static bool mayThrow(const clang::FunctionDecl &Function) {
  const auto *Type = Function.getType()->castAs<clang::FunctionProtoType>();
  return !isUnresolvedExceptionSpec(Type->getExceptionSpecType()) &&
         !Type->isNothrow() && !Function.hasAttr<clang::NoThrowAttr>() &&
         !Function.hasAttr<clang::PureAttr>() &&
         !Function.hasAttr<clang::ConstAttr>();
}

static StringRef spellingOf(ir::Type Ty) {
  switch (Ty.Element) {
  case ir::Scalar::Bool:
    return "bool";
  case ir::Scalar::I8:
    return "signed char";
  case ir::Scalar::U8:
    return "unsigned char";
  case ir::Scalar::I16:
    return "short";
  case ir::Scalar::U16:
    return "unsigned short";
  case ir::Scalar::I32:
    return "int";
  case ir::Scalar::U32:
    return "unsigned";
  case ir::Scalar::I64:
    return "long long";
  case ir::Scalar::U64:
    return "unsigned long long";
  case ir::Scalar::F32:
    return "float";
  case ir::Scalar::F64:
    return "double";
  case ir::Scalar::LongDouble:
    return "long double";
  case ir::Scalar::Ptr:
    return "char *";
  }
  llvm_unreachable("unknown scalar type");
}

static std::string captureName(size_t Capture) {
  return "capture" + std::to_string(Capture);
}

static std::string plus(const std::string &Address, uint64_t Offset) {
  return Offset ? Address + " + " + std::to_string(Offset) : Address;
}

/// The position of \p Text in \p List, where it is added if new.
static size_t positionIn(std::vector<std::string> &List,
                         const std::string &Text) {
  size_t Position = find(List, Text) - List.begin();
  if (Position == List.size())
    List.push_back(Text);
  return Position;
}

/// The text of a cuke_rt_type.
static std::string typeRecordOf(ir::Type Ty, bool IsTensors) {
  const char Kind = Ty.isFloat()                      ? 'f'
                    : Ty.isInteger() && Ty.isSigned() ? 'i'
                    : Ty.isPointer() && IsTensors     ? 't'
                                                      : 'u';
  return formatv("{{'{0}', {1}}", Kind, Ty.bytes());
}

/// The condition under which the CPU or a device has run \p V, given the text
/// of its arguments, with a comma before each. Without \p SizeClass, it is not
/// tuned.
static std::string hasRun(const plugin::Variant &V, const Optimized &Code,
                          StringRef Arguments, StringRef SizeClass) {
  const std::string &Name = V.Code->Name;
  std::vector<std::string> Offers;
  if (Code.hasWrapper())
    Offers.push_back(
        formatv("(__cuke::site::devices_possible() &&\n"
                "          ({0}__cuke::site::run_wrapper(\n"
                "            call, {1}, __cuke::{2}_device{3})))",
                SizeClass.empty() ? "" : "__cuke::site::tuned_launches(call), ",
                mayThrow(*V.Instantiation), Name, Arguments));
  if (!Code.Code.empty() && !SizeClass.empty())
    Offers.push_back(formatv("__cuke::site::run_tuned(\n"
                             "            call, \"{0}\", {1}, __cuke::{0}{2})",
                             Name, SizeClass, Arguments));
  else if (!Code.Code.empty())
    Offers.push_back(formatv("__cuke::{0}(\n"
                             "            call.__cuke_settings & "
                             "cuke_rt_width_mask, call.launches{1})",
                             Name, Arguments));
  return join(Offers, " ||\n        ");
}

std::string Thunk::name() const { return formatv("__cuke_region_{0}", Number); }

std::string Thunk::exitType() const {
  return formatv("::__cuke_exit<{0}>", ReturnedBytes);
}

std::string Thunk::accessorName(size_t Global) const {
  return formatv("{0}_global_{1}", name(), Global);
}

std::string Thunk::argument(const Input &In, ir::Type Ty) {
  switch (In.How) {
  case Input::Value:
    return formatv("__cuke::site::read<{0}>({1})", spellingOf(Ty),
                   plus(captureName(In.Capture), In.Offset));
  case Input::Address:
    return captureName(In.Capture);
  case Input::Global:
    return accessorName(positionIn(Globals, In.QualifiedName)) + "()";
  }
  llvm_unreachable("unknown kind of input");
}

std::string Thunk::store(const Output &Out, ir::Type Ty, StringRef Result) {
  if (Out.How == Output::Returned)
    return formatv("exit.__cuke_returned = {0};", Result);
  std::string Base = captureName(Out.Capture);
  if (Out.How == Output::ReturnValue) {
    Base = "exit.value";
    ReturnedBytes = std::max(ReturnedBytes, Out.Offset + Ty.bytes());
  }
  return formatv("__cuke::site::write({0}, {1});", plus(Base, Out.Offset),
                 Result);
}

/// Statements that define the cuke_rt_signature `signature`.
std::string Thunk::signatureOf(const plugin::Variant &V) const {
  bool HasTensors = false, Allocates = false;
  V.Code->body().walk([&](const ir::Op &O) {
    HasTensors |= O.Attrs.Tensor || O.Attrs.Owned;
    Allocates |= O.is(ir::OpKind::Alloca) && !O.operands().empty();
  });
  std::string Results;
  for (auto [Out, Value] : zip(V.Outputs, V.Code->body().yield().operands())) {
    const bool IsVariable = Out.How == Output::Variable;
    Results += formatv(
        "{{{0}, {1}, {2}}, ", quote(IsVariable ? R.Captures[Out.Capture] : ""),
        typeRecordOf(Value->type(), HasTensors),
        IsVariable                    ? "cuke_rt_result::is_variable"
        : Out.How == Output::Returned ? "cuke_rt_result::is_whether_returned"
                                      : std::to_string(Out.Offset));
  }
  return formatv("    static constexpr cuke_rt_result results[] = {{{0}{{}};\n"
                 "    static constexpr cuke_rt_signature signature = {{\n"
                 "        &__cuke::{1}_effects, {2}, results, {3}};\n",
                 Results, V.Code->Name, V.Inputs.size(),
                 HasTensors || Allocates);
}

/// Statements that hand CUKE_VERIFY the variables that the user's code has set.
static std::string endingOf(const plugin::Variant &V) {
  std::string Reads, Addresses;
  for (auto [Index, Out] : enumerate(V.Outputs)) {
    if (Out.How != Output::Variable) {
      Addresses += "nullptr, ";
      continue;
    }
    Reads += formatv(
        "    const auto result{0} = __cuke::site::read<{1}>({2});\n", Index,
        spellingOf(V.Code->body().yield().operand(Index)->type()),
        plus(captureName(Out.Capture), Out.Offset));
    Addresses += formatv("&result{0}, ", Index);
  }
  return formatv("{0}    const void *const results[] = {{{1}nullptr};\n"
                 "    cuke_rt_verify_end(&call, results);\n",
                 Reads, Addresses);
}

int Thunk::add(const plugin::Variant &V, const Optimized &Code) {
  const ir::Block &Body = V.Code->body();
  std::vector<std::string> Arguments;
  for (auto [In, Parameter] : zip_equal(V.Inputs, Body.arguments()))
    Arguments.push_back(argument(In, Parameter->type()));
  std::string SizeClass;
  if (V.Code->Tuned)
    SizeClass =
        formatv("__cuke::{0}_size({1})", V.Code->Name, join(Arguments, ", "));

  std::string Declarations, Stores;
  for (auto [Index, Out] : enumerate(V.Outputs)) {
    ir::Type Ty = Body.yield().operand(Index)->type();
    std::string Result = "result" + std::to_string(Index);
    Declarations += formatv("    {0} {1}{{};\n", spellingOf(Ty), Result);
    Stores += "    " + store(Out, Ty, Result) + "\n";
    Arguments.push_back(Result);
  }
  std::string Rest;
  for (const std::string &Argument : Arguments)
    Rest += ",\n            " + Argument;

  std::string Condition = hasRun(V, Code, Rest, SizeClass);
  if (!Code.Code.empty()) {
    Declarations += signatureOf(V);
    Condition = formatv(
        "__cuke_verifies(call) ? __cuke::site::verify(call, signature,\n"
        "          [](__cuke_call &call, auto &...arguments) {{ return {0}; "
        "},\n"
        "          __cuke::{1}{2})\n"
        "        : {3}",
        hasRun(V, Code, ", arguments...", ""), V.Code->Name, Rest, Condition);
  }

  std::string Branch;
  if (!Code.Gpu)
    Branch = formatv("    __cuke::site::require_cpu_allowed(call, {0});\n",
                     mayThrow(*V.Instantiation));
  Branch += formatv("{0}"
                    "    // Set first, since generated code may throw.\n"
                    "    const bool ran_before = call.ran_generated_code;\n"
                    "    call.ran_generated_code = true;\n"
                    "    if (!({1})) {{\n"
                    "      call.ran_generated_code = ran_before;\n"
                    "      return false;\n"
                    "    }\n"
                    "{2}"
                    "    return true;\n",
                    Declarations, Condition, Stores);
  const size_t Variant = positionIn(Branches, Branch);
  if (Variant == Endings.size())
    Endings.push_back(endingOf(V));
  return static_cast<int>(Variant);
}

/// The parameters from the first capture on, and a body of \p Choices.
std::string Thunk::chooseAmong(ArrayRef<std::string> Choices,
                               bool TakesVariant) const {
  std::string Text;
  raw_string_ostream OS(Text);
  for (size_t Capture = 0; Capture < R.Captures.size(); ++Capture)
    OS << ", char *" << captureName(Capture);
  OS << ") {\n";
  for (auto [Variant, Choice] : enumerate(Choices)) {
    if (TakesVariant)
      OS << "  if (variant == " << Variant << ") {\n" << Choice << "  }\n";
    else
      OS << "  {\n" << Choice << "  }\n";
  }
  return Text;
}

std::string Thunk::definition(bool TakesVariant) const {
  assert((TakesVariant || Branches.size() == 1) && "no way to choose");
  const StringRef Inlined = "__attribute__((always_inline)) static inline ";
  const StringRef Opening =
      TakesVariant ? "(__cuke_call &call, int variant" : "(__cuke_call &call";
  std::string Text;
  raw_string_ostream OS(Text);
  for (size_t Global = 0; Global < Globals.size(); ++Global)
    OS << "static inline char *" << accessorName(Global) << "() noexcept;\n";
  OS << Inlined << "bool\n" << name() << Opening;
  if (R.Returns != plugin::Region::Never)
    OS << ", " << exitType() << " &exit";
  OS << chooseAmong(Branches, TakesVariant)
     << (TakesVariant ? "  return false;\n}\n" : "}\n");
  if (R.Returns != plugin::Region::Always)
    OS << Inlined << "void\n"
       << endName() << Opening << chooseAmong(Endings, TakesVariant) << "}\n";
  return Text;
}

std::string Thunk::globalAccessors() const {
  std::string Text;
  for (auto [Global, Name] : enumerate(Globals))
    Text += "static inline char *" + accessorName(Global) +
            "() noexcept { return __CUKE_AT(" + Name + "); }\n";
  return Text;
}

} // namespace cuke::rewriter
