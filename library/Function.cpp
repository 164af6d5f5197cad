/// The stable builder. It checks each request, so the IR is always well formed.
#include "library/Entry.h"
#include "library/FunctionState.h"
#include "llvm/ADT/Twine.h"
#include <cmath>

using namespace cuke::ir;
using cuke::library::Array;
using cuke::library::FunctionState;
using llvm::StringRef;

namespace cuke::compiler {
namespace {

/// Larger locals go on the heap.
constexpr int64_t MaxStackElements = 256;

struct TypeInfo {
  Scalar Element;
  llvm::StringLiteral InCxx;
};

const TypeInfo &describeType(const FunctionState &S, type T) {
  static constexpr TypeInfo Types[] = {
      {Scalar::Bool, "bool"}, {Scalar::U8, "unsigned char"},
      {Scalar::I32, "int"},   {Scalar::I64, "long"},
      {Scalar::F32, "float"}, {Scalar::F64, "double"}};
  if (static_cast<size_t>(T) >= std::size(Types))
    S.fail("there is no type " + llvm::Twine(static_cast<int>(T)));
  return Types[static_cast<size_t>(T)];
}

enum TypeClass : unsigned { Booleans = 1, Integers = 2, Floats = 4 };

struct Operation {
  unsigned Operands, Takes;
  llvm::SmallVector<StringRef> Names;
};

const Operation &operationNamed(const FunctionState &S, StringRef Name) {
  static const Operation Operations[] = {
      {2,
       Integers | Floats,
       {"add", "sub", "mul", "div", "eq", "ne", "lt", "le"}},
      {2, Integers | Booleans, {"and", "or", "xor"}},
      {2, Integers, {"rem", "shl", "shr", "min", "max"}},
      {2, Floats, {"fmin", "fmax", "pow"}},
      {1,
       Floats,
       {"neg", "fabs", "floor", "ceil", "sqrt", "exp", "log", "sin", "cos",
        "tanh"}},
      {1, Booleans, {"not"}},
      {3, Booleans | Integers | Floats, {"select"}}};
  for (const Operation &Group : Operations)
    if (llvm::is_contained(Group.Names, Name))
      return Group;
  S.fail("there is no operation '" + Name + "'");
}

TypeClass classOf(Type Ty) {
  return Ty.isBool() ? Booleans : Ty.isInteger() ? Integers : Floats;
}

StringRef typeNameOf(const Value *V) { return nameOf(V->type().Element); }

void requireCondition(const FunctionState &S, const Value *V) {
  if (!V->type().isBool())
    S.fail("a condition must be a bool, not " + typeNameOf(V));
}

Value *asIndex(FunctionState &S, value Handle) {
  Value *V = S[Handle];
  if (!V->type().isInteger())
    S.fail("an index or a count must be an integer, not " + typeNameOf(V));
  return V->isConstant() ? S.Code.integer(Scalar::I64, *V->asInteger())
                         : S.builder().cast(V, Scalar::I64);
}

Value *addressIn(FunctionState &S, const Array &A, value Index) {
  Builder B = S.builder();
  return B.offset(A.Pointer,
                  B.mul(asIndex(S, Index), B.i64(A.Element.bytes())));
}

array addArray(FunctionState &S, StringRef Name, type Element, bool ReadOnly) {
  const TypeInfo &Info = describeType(S, Element);
  S.ParameterTypes.push_back(
      ((ReadOnly ? "const " : "") + Info.InCxx + " *").str());
  return S.handleOf(
      Array{S.Code.addParameter(Scalar::Ptr, Name), Info.Element, ReadOnly});
}

} // namespace

function::function(std::string_view Name)
    : state_(std::make_unique<FunctionState>(Name)) {
  if (!library::canNameEntry(Name))
    throw error("'" + std::string(Name) + "' cannot name a function in C++");
}
function::function(function &&) noexcept = default;
function &function::operator=(function &&) noexcept = default;
function::~function() = default;

value function::parameter(std::string_view Name, type T) {
  FunctionState &S = FunctionState::of(*this);
  const TypeInfo &Info = describeType(S, T);
  S.ParameterTypes.push_back(Info.InCxx.str() + " ");
  return S.handleOf(S.Code.addParameter(Info.Element, Name));
}

array function::input(std::string_view Name, type Element) {
  return addArray(FunctionState::of(*this), Name, Element, /*ReadOnly=*/true);
}

array function::output(std::string_view Name, type Element) {
  return addArray(FunctionState::of(*this), Name, Element, /*ReadOnly=*/false);
}

array function::local(std::string_view Name, type Element, value Count) {
  FunctionState &S = FunctionState::of(*this);
  const Type Ty = describeType(S, Element).Element;
  Value *Elements = asIndex(S, Count);
  const int64_t Known = Elements->asInteger().value_or(0);
  const bool OnStack = 0 < Known && Known <= MaxStackElements;
  Builder B = S.builder();
  Value *Pointer =
      OnStack ? B.allocate(Known * Ty.bytes())
              : B.value(OpKind::Alloca,
                        B.mul(B.binary(OpKind::Max, Elements, B.i64(0)),
                              B.i64(Ty.bytes())),
                        Scalar::Ptr);
  Pointer->Name = Name;
  return S.handleOf(Array{Pointer, Ty});
}

value function::constant(type T, long double Number) {
  FunctionState &S = FunctionState::of(*this);
  const Type Ty = describeType(S, T).Element;
  if (Ty.isFloat())
    return S.handleOf(S.Code.floating(Ty, static_cast<double>(Number)));
  const long double Limit =
      Ty.isBool() ? 2 : std::ldexp(1.0L, Ty.bits() - Ty.isSigned());
  if (Number != std::trunc(Number) || Number >= Limit ||
      Number < (Ty.isSigned() ? -Limit : 0))
    S.fail(nameOf(Ty.Element) + " cannot hold " + std::to_string(Number));
  return S.handleOf(S.Code.integer(Ty, static_cast<int64_t>(Number)));
}

value function::cast(value V, type To) {
  FunctionState &S = FunctionState::of(*this);
  return S.handleOf(S.builder().cast(S[V], describeType(S, To).Element));
}

value function::apply(std::string_view Name,
                      const std::vector<value> &Handles) {
  FunctionState &S = FunctionState::of(*this);
  const Operation &Wanted = operationNamed(S, Name);
  const std::string What = "'" + std::string(Name) + "'";
  if (Handles.size() != Wanted.Operands)
    S.fail(What + " takes " + llvm::Twine(Wanted.Operands) + " operand" +
           (Wanted.Operands == 1 ? "" : "s") + ", not " +
           llvm::Twine(Handles.size()));
  Values Operands;
  for (const value Handle : Handles)
    Operands.push_back(S[Handle]);
  const bool Selects = Name == "select";
  if (Selects)
    requireCondition(S, Operands.front());
  const Value *First = Operands[Selects], *Last = Operands.back();
  if (First->type() != Last->type())
    S.fail(What + " takes operands of one type, not " + typeNameOf(First) +
           " and " + typeNameOf(Last));
  if (!(Wanted.Takes & classOf(Last->type())))
    S.fail(What + " does not take " + typeNameOf(Last));

  Builder B = S.builder();
  const std::optional<OpKind> Kind = opKindNamed(Name);
  return S.handleOf(!Kind ? B.math(*mathFnNamed(Name), Operands)
                    : Operands.size() == 2
                        ? B.binary(*Kind, Operands[0], Operands[1])
                        : B.value(*Kind, Operands, Last->type()));
}

value function::load(array From, value Index) {
  FunctionState &S = FunctionState::of(*this);
  const Array A = S[From];
  Value *Loaded = S.builder().load(A.Element, addressIn(S, A, Index));
  Loaded->definition()->Attrs.Text = A.Pointer->Name;
  return S.handleOf(Loaded);
}

void function::store(array To, value Index, value V) {
  FunctionState &S = FunctionState::of(*this);
  const Array A = S[To];
  Value *Stored = S[V];
  if (A.ReadOnly)
    S.fail("'" + A.Pointer->Name + "' is an input, and cannot be stored to");
  if (Stored->type() != A.Element)
    S.fail("'" + A.Pointer->Name + "' holds " + nameOf(A.Element.Element) +
           ", not " + typeNameOf(Stored));
  S.builder().store(Stored, addressIn(S, A, Index))->Attrs.Text =
      A.Pointer->Name;
}

void function::loop(value Count, const std::function<void(value)> &Body) {
  FunctionState &S = FunctionState::of(*this);
  Builder B = S.builder();
  Value *Trips = B.value(OpKind::Extent,
                         {B.i64(0), asIndex(S, Count), B.i64(1)}, Scalar::I64);
  Op &For = S.nest(OpKind::For, Trips, 1);
  For.Loc = S.placeOfNextLoop();
  Block &Inside = For.block();
  const value Index = S.handleOf(Inside.addArgument(Scalar::I64));
  if (Body)
    S.fill(Inside, [&] { Body(Index); });
}

void function::branch(value Condition, const std::function<void()> &Then,
                      const std::function<void()> &Otherwise) {
  FunctionState &S = FunctionState::of(*this);
  requireCondition(S, S[Condition]);
  const Op &If = S.nest(OpKind::If, S[Condition], 2);
  if (Then)
    S.fill(If.block(0), Then);
  if (Otherwise)
    S.fill(If.block(1), Otherwise);
}

void function::locate(std::string_view File, unsigned Line, unsigned Column) {
  FunctionState &S = FunctionState::of(*this);
  S.Place = {S.Code.fileIndex(File), Line, Column};
}

void function::make_strict() { FunctionState::of(*this).Code.Strict = true; }

} // namespace cuke::compiler
