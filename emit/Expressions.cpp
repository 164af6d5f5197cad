#include "emit/Expressions.h"

#include "emit/Calls.h"
#include "ir/Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"
#include <charconv>
#include <cmath>

using namespace cuke::ir;
using llvm::formatv;

namespace cuke::emit {
namespace {

/// Deeper expressions are hard to read.
constexpr unsigned MaxNesting = 4;

bool isContractible(const Op &O, const Op &User) {
  return O.is(OpKind::Mul) && O.result()->type().isFloat() &&
         (User.is(OpKind::Add) || User.is(OpKind::Sub));
}

/// Vector work that waits behind later loads keeps its operands in registers.
bool wouldPassLoad(const Op &O, const Op &User) {
  for (const Op *Next = O.next(); Next != &User; Next = Next->next())
    if (Next->is(OpKind::Load))
      return true;
  return false;
}

bool couldGoInLine(const Op &O) {
  if (effectOf(O.Kind) != Effect::Pure || O.numResults() != 1 ||
      O.is(OpKind::Table) || O.result()->users().size() != 1)
    return false;
  const Op &User = *O.result()->users().front();
  return User.parent() == O.parent() && !User.isLoop() &&
         (isContractible(O, User) ||
          (O.result()->Name.empty() &&
           !(O.result()->type().isVector() && wouldPassLoad(O, User))));
}

bool isShallow(const Op &O, unsigned Levels) {
  return llvm::all_of(O.operands(), [&](const Value *V) {
    const Op *Source = V->definition();
    return !Source || !couldGoInLine(*Source) ||
           (Levels > 1 && isShallow(*Source, Levels - 1));
  });
}

llvm::StringRef mathSuffix(Type Ty) {
  return Ty.Element == Scalar::F32 ? "f" : Ty.Element == Scalar::F64 ? "" : "l";
}

/// The function of Exponential.inc that beats glibc's for this width, if any.
llvm::StringRef fasterInLine(const Op &Call, unsigned Width) {
  if (Call.Attrs.Callee == MathFn::Tanh && Width >= 32)
    return "hyperbolic_tangent";
  if (Call.Attrs.Callee == MathFn::Erfc && Width == 64 &&
      Call.result()->type().Element == Scalar::F32)
    return "complementary_error";
  return "";
}

template <typename Float> std::string shortest(Float Number) {
  char Buffer[32];
  std::string Text(Buffer, std::to_chars(Buffer, std::end(Buffer), Number).ptr);
  return Text.find_first_of(".e") == std::string::npos ? Text + ".0" : Text;
}

} // namespace

std::string stringLiteral(llvm::StringRef Text) {
  std::string Literal;
  llvm::raw_string_ostream(Literal).write_escaped(Text);
  // OpenCL C has trigraphs, and so has C++ under some flags.
  for (size_t At = 0; (At = Literal.find("??", At)) != std::string::npos;)
    Literal.insert(++At, "\\");
  return '"' + Literal + '"';
}

bool Expressions::goesInLine(const Op &O) const {
  return couldGoInLine(O) && (isShallow(O, MaxNesting) ||
                              isContractible(O, *O.result()->users().front()));
}

Type Expressions::representation(Type Ty) const {
  if (!Ty.isBool() || !Ty.isVector())
    return Ty;
  return Type::integer(8 * std::clamp(Width / Ty.Lanes, 1U, 8U), true)
      .withLanes(Ty.Lanes);
}

std::string Expressions::typeName(Type Ty) const {
  const llvm::StringRef Element = nameOf(representation(Ty).Element);
  return Ty.isVector() ? formatv("vec<{0}, {1}>", Element, Ty.Lanes).str()
                       : Element.str();
}

std::string Expressions::fresh(llvm::StringRef Hint) {
  std::string Stem;
  for (const char Letter : Hint)
    if (llvm::isAlpha(Letter) || (llvm::isDigit(Letter) && !Stem.empty()))
      Stem += Letter;
    else if (!Stem.empty() && Stem.back() != '_')
      Stem += '_';
  if (!Stem.empty() && Stem.back() != '_')
    Stem += '_';
  return uniqueName(llvm::StringRef(Stem).lower());
}

std::string Expressions::uniqueName(const std::string &Stem) {
  return (Stem.empty() ? "v" : Stem) + std::to_string(NamesGiven++);
}

std::string Expressions::cast(Type To, const std::string &Text) const {
  return typeName(To) + "(" + Text + ")";
}

std::string Expressions::bitcast(Type To, const std::string &Text) const {
  return formatv("bits_as<{0}>({1})", typeName(To), Text);
}

std::string Expressions::constant(const Value &V) const {
  const Type Ty = V.type();
  if (Ty.isBool())
    return V.bits() ? "true" : "false";
  if (Ty.isFloat()) {
    const auto Number = llvm::bit_cast<double>(V.bits());
    if (!std::isfinite(Number))
      return cast(Ty, bitcast(Scalar::F64,
                              formatv("{0:x}u{1}", V.bits(), longSuffix())));
    if (Ty.Element == Scalar::F32)
      return shortest(static_cast<float>(Number)) + "f";
    return Ty.Element == Scalar::F64 ? shortest(Number)
                                     : "flong(" + shortest(Number) + ")";
  }
  const auto Signed = static_cast<int64_t>(V.bits());
  if (Ty.Element == Scalar::I32 && Signed != INT32_MIN)
    return std::to_string(Signed);
  if (Ty.Element == Scalar::I64 && Signed != INT64_MIN)
    return std::to_string(Signed) + longSuffix();
  if (Ty.Element == Scalar::U32 || Ty.Element == Scalar::U64)
    return std::to_string(V.bits()) + "u" +
           (Ty.bits() == 32 ? "" : longSuffix());
  return cast(Ty, Signed == INT64_MIN ? "1u" + longSuffix() + " << 63"
                                      : std::to_string(Signed));
}

std::string Expressions::operator()(const Value *V) {
  if (V->isConstant())
    return constant(*V);
  const auto Found = Names.find(V);
  return Found != Names.end() ? Found->second : spell(*V->definition());
}

std::string Expressions::term(const Value *V) {
  const std::string Text = (*this)(V);
  // Operators stand between spaces, outside any brackets.
  int Depth = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    Depth += llvm::StringRef("({[").contains(Text[At]) -
             llvm::StringRef(")}]").contains(Text[At]);
    if (Depth == 0 && Text[At] == ' ' && Text[At - 1] != ',')
      return "(" + Text + ")";
  }
  return Text.front() == '-' ? "(" + Text + ")" : Text;
}

std::string Expressions::list(llvm::ArrayRef<Value *> Operands) {
  llvm::SmallVector<std::string> Parts;
  for (const Value *Operand : Operands)
    Parts.push_back((*this)(Operand));
  return llvm::join(Parts, ", ");
}

std::string Expressions::converted(const std::string &Text, Type From,
                                   Type To) {
  if (representation(From) == representation(To))
    return Text;
  return To.isVector() ? formatv("convert<{0}>({1})", typeName(To), Text).str()
                       : cast(To, Text);
}

std::string Expressions::wrapping(const Op &O, llvm::StringRef) {
  return formatv("{0}({1})", nameOf(O.Kind), list(O.operands()));
}

std::string Expressions::arithmetic(const Op &O, llvm::StringRef Symbol) {
  const Type Ty = O.result()->type();
  // The IR's integers wrap, even where C++'s may not: code that was moved out
  // of a branch or a loop can overflow where the original never ran.
  const bool Wraps =
      Ty.isInteger() &&
      llvm::is_contained({OpKind::Add, OpKind::Sub, OpKind::Mul, OpKind::Shl},
                         O.Kind);
  if (Wraps && Ty.isSigned() && !Ty.isVector() && !O.is(OpKind::Shl))
    return wrapping(O, Symbol);
  const bool Promotes = !Ty.isVector() && !Ty.isFloat() && Ty.bits() < 32;
  const Type Work = !Wraps     ? Ty
                    : Promotes ? Type(Scalar::U32)
                               : Ty.asUnsigned();
  const auto Operand = [&](unsigned Index) {
    const Value *V = O.operand(Index);
    return Work == Ty ? term(V) : converted((*this)(V), Ty, Work);
  };
  std::string Right = Operand(1);
  const Op *Splat = definedBy(O.operand(1), OpKind::Splat);
  const Value *Amount = Splat ? Splat->operand(0) : O.operand(1);
  if (O.is(OpKind::Shl) || O.is(OpKind::Shr))
    Right = Amount->isConstant()
                ? std::to_string(Amount->bits() % Ty.bits())
                : formatv("({0} & {1})", Right, Ty.bits() - 1).str();
  const std::string Text = formatv("{0} {1} {2}", Operand(0), Symbol, Right);
  return Promotes ? cast(Ty, Text) : converted(Text, Work, Ty);
}

std::string Expressions::comparison(const Op &O, llvm::StringRef Symbol) {
  const Type Ty = O.operand(0)->type();
  // A true mask is -1, so masks order the other way round.
  const bool Swap = Ty.isBool() && Ty.isVector();
  std::string Text = formatv("{0} {1} {2}", term(O.operand(Swap)), Symbol,
                             term(O.operand(!Swap)));
  if (!Ty.isVector())
    return Text;
  return formatv("convert<{0}>({1})", typeName(O.result()->type()), Text);
}

std::string Expressions::selection(const Op &O) {
  const Type Ty = representation(O.result()->type());
  const Type Test = O.operand(0)->type();
  if (!Test.isVector())
    return formatv("{0} ? {1} : {2}", term(O.operand(0)), term(O.operand(1)),
                   term(O.operand(2)));
  return formatv("blend({0}, {1})",
                 converted((*this)(O.operand(0)), Test, Ty.asSigned()),
                 list(O.operands().drop_front()));
}

std::string Expressions::conversion(const Op &O) {
  const Value *From = O.operand(0);
  const Type Ty = O.result()->type();
  if (Ty.isVector() && From->type().isBool())
    return converted("-" + term(From), From->type(), Ty);
  if (Ty.isVector() && Ty.isBool())
    return formatv("convert<{0}>({1} != 0)", typeName(Ty), term(From));
  return converted((*this)(From), From->type(), Ty);
}

std::string Expressions::math(const Op &O) {
  const Type Ty = O.result()->type();
  const MathInfo &Info = infoOf(O.Attrs.Callee);
  const std::string Arguments = list(O.operands());
  if (Info.Class == MathClass::Bits) {
    const llvm::StringRef Suffix = Ty.bits() == 64 ? "ll" : "";
    if (O.Attrs.Callee == MathFn::Popcount)
      return formatv("{0}(__builtin_popcount{1}({2}))", typeName(Ty), Suffix,
                     Arguments);
    return formatv("{0}({3} ? __builtin_{1}{2}({3}) : {4})", typeName(Ty),
                   O.Attrs.Callee == MathFn::CountlZero ? "clz" : "ctz", Suffix,
                   term(O.operand(0)), Ty.bits());
  }

  const std::string Builtin =
      Info.Class == MathClass::Complex
          ? Info.Name.str()
          : formatv("__builtin_{0}{1}", Info.Name, mathSuffix(Ty));
  if (!Ty.isVector())
    return Builtin + "(" + Arguments + ")";
  if (O.Attrs.Callee == MathFn::Sqrt)
    return "square_root(" + Arguments + ")";
  if (O.Attrs.Callee == MathFn::Exp)
    return "exponential(" + Arguments + ")";
  if (O.Attrs.Callee == MathFn::Fma)
    return "fused(" + Arguments + ")";
  if (Info.Class != MathClass::Vector)
    return formatv("each_lane([](auto... x) {{ return {0}(x...); }, {1})",
                   Builtin, Arguments);
  if (const llvm::StringRef Own = fasterInLine(O, Width); !Own.empty())
    return formatv("CUKE_VECTOR_CALL({0}, {1}, {2})", Own, Builtin, Arguments);
  const std::string Entry =
      formatv("cuke_rt_{0}_{1}x{2}", Info.Name, nameOf(Ty.Element), Ty.Lanes);
  Declarations.insert(formatv(
      "extern \"C\" CUKE_TARGET_{0} CUKE_LIBRARY {1} {2}({3}) noexcept;\n",
      Ty.bytes() * Ty.Lanes, typeName(Ty), Entry,
      llvm::join(std::vector(Info.Operands, "const " + typeName(Ty) + " &"),
                 ", ")));
  return formatv("CUKE_VECTOR_CALL({0}, {1}, {2})", Entry, Builtin, Arguments);
}

std::string Expressions::access(const Op &O) {
  const bool Stores = O.is(OpKind::Store);
  const Type Ty = (Stores ? O.operand(0) : O.result())->type();
  const auto Where = O.operands().drop_front(Stores);
  const Value *Mask = Where.size() > 1 ? Where[1] : nullptr;
  const bool ByLane = Mask && Mask->type().isVector();
  std::string Call = formatv("{0}{1}<{2}>({3}", nameOf(O.Kind),
                             ByLane                              ? "_masked"
                             : O.Attrs.MayAlias || Ty.isVector() ? "_untyped"
                                                                 : "",
                             typeName(Ty), (*this)(Where[0]));
  if (Stores)
    Call += ", " + (*this)(O.operand(0));
  if (ByLane)
    return Call + ", " + (*this)(Mask) + ")";
  Call += ")";
  if (!Mask)
    return Call;
  return Stores ? formatv("if ({0}) {1}", (*this)(Mask), Call).str()
                : formatv("{0} ? {1} : {2}{{}", term(Mask), Call, typeName(Ty))
                      .str();
}

std::string Expressions::atomic(const Op &O) {
  const std::string Ty = typeName(O.result()->type());
  if (O.Attrs.Role == Role::Reads)
    return formatv("atomic_load<{0}>({1})", Ty, (*this)(O.operand(1)));
  const llvm::StringRef Name = O.Attrs.Combiners.empty()
                                   ? "exchange"
                                   : CombinerWords[O.Attrs.Combiners[0].How];
  return formatv("atomic_{0}<{1}>({2})", Name, Ty, list(O.operands()));
}

std::string Expressions::laneFor(const Value *Scalar, Type Vector) {
  if (!Vector.isBool())
    return (*this)(Scalar);
  return formatv("{0}(-{1})", nameOf(representation(Vector).Element),
                 term(Scalar));
}

std::string Expressions::spell(const Op &O) {
  const Type Ty = O.numResults() ? O.result()->type() : Type();
  const auto Operands = O.operands();
  switch (O.Kind) {
  case OpKind::Add:
    return arithmetic(O, "+");
  case OpKind::Sub:
    return arithmetic(O, "-");
  case OpKind::Mul:
    return arithmetic(O, "*");
  case OpKind::Div:
    return arithmetic(O, "/");
  case OpKind::Rem:
    return arithmetic(O, "%");
  case OpKind::And:
    return arithmetic(O, "&");
  case OpKind::Or:
    return arithmetic(O, "|");
  case OpKind::Xor:
    return arithmetic(O, "^");
  case OpKind::Shl:
    return arithmetic(O, "<<");
  case OpKind::Shr:
    return arithmetic(O, ">>");
  case OpKind::Eq:
    return comparison(O, "==");
  case OpKind::Ne:
    return comparison(O, "!=");
  case OpKind::Lt:
    return comparison(O, "<");
  case OpKind::Le:
    return comparison(O, "<=");
  case OpKind::Neg:
    return "-" + term(Operands[0]);
  case OpKind::Not:
    return (Ty.isVector() ? "~" : "!") + term(Operands[0]);
  case OpKind::Select:
    return selection(O);
  case OpKind::Cast:
    return conversion(O);
  case OpKind::Bitcast:
    return bitcast(Ty, list(Operands));
  case OpKind::Math:
    return math(O);
  case OpKind::Call:
    return hostNameOf(O) + "(" + list(Operands) + ")";
  case OpKind::Offset:
    return term(Operands[0]) + " + " + term(Operands[1]);
  case OpKind::Buffer:
  case OpKind::UsuallyOne:
    return (*this)(Operands[0]);
  case OpKind::Load:
  case OpKind::Store:
    return access(O);
  case OpKind::Splat:
    return formatv("splat<{0}>({1})", typeName(Ty), laneFor(Operands[0], Ty));
  case OpKind::Pack: {
    llvm::SmallVector<std::string> Lanes;
    for (const Value *Lane : Operands)
      Lanes.push_back(laneFor(Lane, Ty));
    return "(" + typeName(Ty) + "{" + llvm::join(Lanes, ", ") + "})";
  }
  case OpKind::Lane:
    return formatv("{0}({1}[{2}])", typeName(Ty), term(Operands[0]),
                   O.Attrs.Integers[0]);
  case OpKind::Shuffle:
    return formatv("__builtin_shufflevector({0}, {1:$[, ]})", list(Operands),
                   llvm::iterator_range(O.Attrs.Integers));
  case OpKind::Gather:
    return formatv("gather<{0}, {1}>({2})", typeName(Ty), O.Attrs.Size,
                   list(Operands));
  case OpKind::Scatter:
    return formatv("scatter<{0}>({1})", O.Attrs.Size, list(Operands));
  case OpKind::Save:
  case OpKind::Restore:
    return formatv("{0}cuke_rt_{1}({2})", O.numResults() ? "(ptr)" : "",
                   nameOf(O.Kind), list(Operands));
  case OpKind::Atomic:
    return atomic(O);
  case OpKind::Machine:
    return formatv("cuke_rt_machine({0})", O.Attrs.Integers[0]);
  case OpKind::Compact:
    return formatv("cuke_rt_compact({0}, {1})", list(Operands), O.Attrs.Size);
  case OpKind::Prefetch:
    return "__builtin_prefetch(" + list(Operands) + ")";
  case OpKind::Min:
  case OpKind::Max:
  case OpKind::Extent:
    return formatv("{0}<{1}>({2})", nameOf(O.Kind),
                   typeName(Operands[0]->type()), list(Operands));
  case OpKind::AddOverflows:
  case OpKind::MulOverflows:
  case OpKind::Any:
    return formatv("{0}({1})", nameOf(O.Kind), list(Operands));
  default:
    llvm_unreachable("the operation is a statement");
  }
}

} // namespace cuke::emit
