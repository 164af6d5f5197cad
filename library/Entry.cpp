#include "library/Entry.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cuke::library {

std::string Entry::definition() const {
  std::vector<std::string> Parameters;
  std::string Arguments;
  for (auto [Index, Spelling] : llvm::enumerate(ParameterTypes)) {
    Parameters.push_back(formatv("{0}p{1}", Spelling, Index));
    Arguments +=
        formatv(", {0}p{1}", Spelling.ends_with('*') ? "(char *)" : "", Index);
  }
  std::string Text = formatv("extern \"C\" void {0}({1}) {{\n"
                             "  __CUKE_ENTER(call, \"{0}\");\n"
                             "  call.ran_generated_code = true;\n",
                             Name, llvm::join(Parameters, ", "));
  if (!Fast->Gpu)
    Text += "  __cuke::site::require_cpu_allowed(call, true);\n";
  if (Fast->hasWrapper())
    Text += formatv(
        "  if (__cuke::site::devices_possible() &&\n"
        "      __cuke::site::run_wrapper(call, true, __cuke::{0}_device{1}))\n"
        "    return;\n",
        FastName, Arguments);
  if (!Fast->Code.empty())
    Text += formatv("  if (call.__cuke_settings &&\n"
                    "      __cuke::{0}(call.__cuke_settings & "
                    "cuke_rt_width_mask, call.launches{1}))\n"
                    "    return;\n",
                    FastName, Arguments);
  Text += formatv("  call.ran_generated_code = false;\n"
                  "  __cuke::{0}(0, call.launches{1});\n}\n",
                  PlainName, Arguments);
  return Text;
}

bool canNameEntry(llvm::StringRef Name) {
  static constexpr llvm::StringLiteral Taken =
      "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
      "char char8_t char16_t char32_t class compl concept const const_cast "
      "consteval constexpr constinit continue co_await co_return co_yield "
      "decltype default delete do double dynamic_cast else enum explicit "
      "export extern false float for friend goto if inline int linux long main "
      "mutable namespace new noexcept not not_eq nullptr operator or or_eq "
      "private protected public register reinterpret_cast requires return "
      "short signed sizeof static static_assert static_cast std struct switch "
      "template this thread_local throw true try typedef typeid typename "
      "typeof union unix unsigned using virtual void volatile wchar_t while "
      "xor xor_eq";
  return !Name.empty() && llvm::isAlpha(Name.front()) &&
         llvm::all_of(Name,
                      [](char C) { return llvm::isAlnum(C) || C == '_'; }) &&
         !Name.starts_with_insensitive("cuke_") &&
         !llvm::is_contained(llvm::split(Taken, ' '), Name);
}

} // namespace cuke::library
