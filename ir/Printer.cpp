#include "ir/Printer.h"

#include "ir/Builder.h"
#include "ir/Schedule.h"
#include "ir/Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Format.h"
#include <charconv>
#include <cmath>
#include <limits>

using llvm::StringRef;

namespace cuke::ir {
namespace {

std::string inQuotes(StringRef Text) {
  std::string Result;
  llvm::raw_string_ostream OS(Result);
  OS << '"';
  llvm::printEscapedString(Text, OS);
  OS << '"';
  return Result;
}

std::string quotedUnlessPlain(StringRef Name) {
  const bool Plain =
      !Name.empty() && !llvm::isDigit(Name.front()) &&
      llvm::all_of(Name, [](char C) { return llvm::isAlnum(C) || C == '_'; });
  return Plain ? Name.str() : inQuotes(Name);
}

/// Prints the shortest text that reads back as \p Number.
void printFloat(double Number, Type Ty, llvm::raw_ostream &OS) {
  const auto Bits = llvm::bit_cast<uint64_t>(Number);
  if (std::isnan(Number) &&
      Bits !=
          llvm::bit_cast<uint64_t>(std::numeric_limits<double>::quiet_NaN())) {
    OS << llvm::format_hex(Bits, 18);
    return;
  }
  char Buffer[32];
  const std::to_chars_result Written =
      Ty == Scalar::F32
          ? std::to_chars(Buffer, std::end(Buffer), static_cast<float>(Number))
          : std::to_chars(Buffer, std::end(Buffer), Number);
  const StringRef Text(Buffer, Written.ptr - Buffer);
  OS << Text;
  if (Text.find_first_not_of("-0123456789") == StringRef::npos)
    OS << ".0";
}

void printConstant(const Value &V, llvm::raw_ostream &OS) {
  const Type Ty = V.type();
  if (V.isUndef()) {
    OS << "undef";
  } else if (Ty.isBool()) {
    OS << (V.bits() ? "true" : "false");
    return;
  } else if (Ty.isFloat()) {
    printFloat(llvm::bit_cast<double>(V.bits()), Ty, OS);
  } else if (Ty.isSigned()) {
    OS << static_cast<int64_t>(V.bits());
  } else {
    OS << V.bits();
  }
  OS << ':' << spellingOf(Ty);
}

void printLocation(Location Loc, llvm::raw_ostream &OS) {
  if (Loc.Line == 0)
    OS << " loc(?)";
  else
    OS << " loc(" << Loc.File << ':' << Loc.Line << ':' << Loc.Column << ')';
}

/// Loops are known by their locations, so this means nothing without those.
void printSchedule(const Function &F, llvm::raw_ostream &OS) {
  if (!F.LoopNames.empty()) {
    OS << " loops(";
    llvm::interleaveComma(F.LoopNames, OS, [&](const auto &Loop) {
      OS << inQuotes(Loop.second);
      printLocation(Loop.first, OS);
    });
    OS << ')';
  }
  if (!F.Schedule.empty())
    OS << " schedule " << inQuotes(spellingOf(F.Schedule));
}

class Printer {
public:
  Printer(const Function &F, llvm::raw_ostream &OS, bool Locations)
      : F(F), OS(OS), Locations(Locations) {
    nameValues(F.body());
  }

  void printFunction();
  void printHeading(const Op &O);

private:
  void name(const Value *V);
  void nameValues(const Block &B);
  void printValue(const Value *V);
  void printValues(llvm::ArrayRef<Value *> List);
  void printParameter(const Value *Parameter);
  void printAttributes(const Op &O);
  void printArguments(const Block &B, const Types &Implied);
  void printOps(const Block &B, unsigned Depth);

  template <typename Record, size_t Count>
  void printFlags(const Flag<Record> (&Flags)[Count], const Record &Fields) {
    for (const Flag<Record> &Each : Flags)
      if (Fields.*Each.Field)
        OS << ' ' << Each.Word;
  }

  const Function &F;
  llvm::raw_ostream &OS;
  bool Locations;
  llvm::DenseMap<const Value *, std::string> Names;
  llvm::StringMap<unsigned> TimesUsed;
};

void Printer::name(const Value *V) {
  const unsigned Earlier = TimesUsed[V->Name]++;
  std::string &Name = Names[V];
  if (V->Name.empty())
    Name = std::to_string(Earlier);
  else if (Earlier == 0)
    Name = quotedUnlessPlain(V->Name);
  else
    Name = quotedUnlessPlain(V->Name) + "." + std::to_string(Earlier);
}

void Printer::nameValues(const Block &B) {
  for (const Value *Argument : B.arguments())
    name(Argument);
  for (const Op &O : B) {
    for (const Value *Result : O.results())
      name(Result);
    for (const Block &Inner : O.blocks())
      nameValues(Inner);
  }
}

void Printer::printValue(const Value *V) {
  if (auto Found = Names.find(V); Found != Names.end())
    OS << '%' << Found->second;
  else if (V->isConstant())
    printConstant(*V, OS);
  else
    OS << "<unknown value>";
}

void Printer::printValues(llvm::ArrayRef<Value *> List) {
  llvm::interleaveComma(List, OS, [&](const Value *V) { printValue(V); });
}

void Printer::printParameter(const Value *Parameter) {
  printValue(Parameter);
  OS << ": " << spellingOf(Parameter->type());
  const PointerFacts Facts = F.factsOf(Parameter);
  if (Facts.Dereferenceable)
    OS << " deref " << Facts.Dereferenceable;
  printFlags(PointerFlags, Facts);
}

void Printer::printAttributes(const Op &O) {
  const Attributes &Attrs = O.Attrs;
  if (!Attrs.Integers.empty()) {
    OS << " [";
    llvm::interleaveComma(Attrs.Integers, OS);
    OS << ']';
  }
  if (!Attrs.Combiners.empty()) {
    OS << " [";
    llvm::interleaveComma(Attrs.Combiners, OS, [&](const Combiner &C) {
      OS << CombinerWords[C.How];
      if (C.isSelection())
        OS << ' ' << C.Group;
    });
    OS << ']';
  }
  if (Attrs.Size || (O.is(OpKind::Alloca) && O.operands().empty()))
    OS << " size " << Attrs.Size;
  if (const Types Results = typesOf(O.results());
      !Results.empty() && impliedResults(O) != Results) {
    OS << " : ";
    llvm::interleaveComma(Results, OS, [&](Type Ty) { OS << spellingOf(Ty); });
  }
  if (Attrs.Role != Role::None)
    OS << ' ' << RoleWords[static_cast<size_t>(Attrs.Role)];
  printFlags(OpFlags, Attrs);
  if (!Attrs.Text.empty())
    OS << ' ' << inQuotes(Attrs.Text);
}

void Printer::printHeading(const Op &O) {
  if (O.numResults()) {
    printValues(O.results());
    OS << " = ";
  }
  OS << nameOf(O.Kind);
  if (O.is(OpKind::Math))
    OS << ' ' << infoOf(O.Attrs.Callee).Name;
  if (!O.operands().empty()) {
    OS << ' ';
    printValues(O.operands());
  }
  printAttributes(O);
}

void Printer::printArguments(const Block &B, const Types &Implied) {
  if (B.numArguments() == 0)
    return;
  OS << " (";
  llvm::interleaveComma(B.arguments(), OS, [&](const Value *V) {
    printValue(V);
    if (V->index() >= Implied.size() || Implied[V->index()] != V->type())
      OS << ": " << spellingOf(V->type());
  });
  OS << ')';
}

void Printer::printOps(const Block &B, unsigned Depth) {
  OS << " {\n";
  for (const Op &O : B) {
    OS.indent(2 * (Depth + 1));
    printHeading(O);
    if (Locations)
      printLocation(O.Loc, OS);
    for (unsigned Index = 0; Index < O.numBlocks(); ++Index) {
      printArguments(O.block(Index), impliedArguments(O, Index));
      printOps(O.block(Index), Depth + 1);
    }
    OS << '\n';
  }
  OS.indent(2 * Depth) << '}';
}

void Printer::printFunction() {
  OS << "func @" << quotedUnlessPlain(F.Name) << '(';
  llvm::interleaveComma(F.body().arguments(), OS,
                        [&](const Value *V) { printParameter(V); });
  OS << ')';
  if (F.Strict)
    OS << " strict";
  if (F.Tuned)
    OS << " tuned";
  if (Locations && !F.Files.empty()) {
    OS << " files(";
    llvm::interleaveComma(F.Files, OS,
                          [&](StringRef Path) { OS << inQuotes(Path); });
    OS << ')';
  }
  if (Locations)
    printSchedule(F, OS);
  printOps(F.body(), 0);
  OS << '\n';
}

} // namespace

void print(const Function &F, llvm::raw_ostream &OS, bool Locations) {
  Printer(F, OS, Locations).printFunction();
}

void printHeading(const Function &F, const Op &O, llvm::raw_ostream &OS) {
  Printer(F, OS, false).printHeading(O);
}

} // namespace cuke::ir
