#include "rewriter/Thunk.h"
#include "plugin/Attributes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using cuke::plugin::Input;
using cuke::plugin::Output;

namespace cuke::rewriter {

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

int Thunk::add(const plugin::Variant &V, const Optimized &Code) {
  const ir::Block &Body = V.Code->body();
  std::vector<std::string> Arguments;
  for (auto [In, Parameter] : zip_equal(V.Inputs, Body.arguments()))
    Arguments.push_back(argument(In, Parameter->type()));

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

  bool MayThrow = plugin::mayThrow(*V.Instantiation);
  std::vector<std::string> Refusals;
  if (Code.hasWrapper())
    Refusals.push_back(formatv("!(__cuke::site::devices_possible() &&\n"
                               "          __cuke::site::run_wrapper(\n"
                               "            call, {0}, __cuke::{1}_device{2}))",
                               MayThrow, V.Code->Name, Rest));
  if (!Code.Code.empty())
    Refusals.push_back(formatv("!__cuke::{0}(\n"
                               "            call.__cuke_settings & "
                               "cuke_rt_width_mask, call.launches{1})",
                               V.Code->Name, Rest));

  std::string Branch;
  if (!Code.Gpu)
    Branch = formatv("    __cuke::site::require_cpu_allowed(call, {0});\n",
                     MayThrow);
  Branch += formatv("{0}"
                    "    // Set first, since generated code may throw.\n"
                    "    const bool ran_before = call.ran_generated_code;\n"
                    "    call.ran_generated_code = true;\n"
                    "    if ({1}) {{\n"
                    "      call.ran_generated_code = ran_before;\n"
                    "      return false;\n"
                    "    }\n"
                    "{2}"
                    "    return true;\n",
                    Declarations, join(Refusals, " &&\n        "), Stores);
  return static_cast<int>(positionIn(Branches, Branch));
}

std::string Thunk::definition(bool TakesVariant) const {
  assert((TakesVariant || Branches.size() == 1) && "no way to choose");
  std::string Text;
  raw_string_ostream OS(Text);
  for (size_t Global = 0; Global < Globals.size(); ++Global)
    OS << "static inline char *" << accessorName(Global) << "() noexcept;\n";
  OS << "__attribute__((always_inline)) static inline bool\n"
     << name() << "(__cuke_call &call";
  if (TakesVariant)
    OS << ", int variant";
  if (R.Returns != plugin::Region::Never)
    OS << ", " << exitType() << " &exit";
  for (size_t Capture = 0; Capture < R.Captures.size(); ++Capture)
    OS << ", char *" << captureName(Capture);
  OS << ") {\n";
  for (auto [Variant, Branch] : enumerate(Branches)) {
    if (TakesVariant)
      OS << "  if (variant == " << Variant << ") {\n" << Branch << "  }\n";
    else
      OS << "  {\n" << Branch << "  }\n";
  }
  OS << (TakesVariant ? "  return false;\n}\n" : "}\n");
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
