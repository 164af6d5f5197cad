#include "rewriter/Shield.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cuke::rewriter {

static constexpr char SilenceWarnings[] =
#include "quiet.inc"
    ;

static bool isNameCharacter(char C) {
  return isAlnum(C) || C == '_' || C == '$' || !llvm::isASCII(C);
}

static SetVector<StringRef> namesIn(StringRef Code) {
  SetVector<StringRef> Names;
  while (!(Code = Code.drop_until(isNameCharacter)).empty()) {
    StringRef Name = Code.take_while(isNameCharacter);
    Names.insert(Name);
    Code = Code.drop_front(Name.size());
  }
  return Names;
}

std::string shield(StringRef Code, function_ref<bool(StringRef)> IsMacro) {
  SetVector<StringRef> Macros = namesIn(Code);
  Macros.remove_if([&](StringRef Name) {
    return Name.starts_with("_") || Name.starts_with("CUKE_") || !IsMacro(Name);
  });

  std::string Text = SilenceWarnings;
  raw_string_ostream OS(Text);
  for (StringRef Name : Macros)
    OS << "#pragma push_macro(\"" << Name << "\")\n#undef " << Name << '\n';
  OS << '\n' << Code << '\n';
  for (StringRef Name : Macros)
    OS << "#pragma pop_macro(\"" << Name << "\")\n";
  OS << "#pragma GCC diagnostic pop\n";
  return Text;
}

} // namespace cuke::rewriter
