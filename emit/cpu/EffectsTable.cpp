#include "emit/cpu/EffectsTable.h"

#include "emit/Expressions.h"
#include "passes/analysis/Alias.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>
#include <numeric>

using namespace cuke::passes;

namespace cuke::emit {
namespace {

/// The room in a cuke_rt_array.
constexpr size_t MaxSteps = 3;

/// How a call finds an array: from the value at `Position` among its parameters
/// and results, by loading a pointer at each offset in turn.
struct Route {
  static constexpr int Unknown = -1;

  int Position = Unknown;
  std::vector<int64_t> Steps;
  bool IsTensor = false;

  friend auto operator<=>(const Route &, const Route &) = default;
};

/// The numbers `Offset` plus any multiple of `Period`.
struct Progression {
  int64_t Period = 1, Offset = 0;

  /// Keeps the products of two within 64 bits.
  Progression tamed() const {
    if (std::max(std::abs(Period), std::abs(Offset)) >= 1 << 30)
      return {std::gcd(std::gcd(Period, Offset), int64_t{1} << 16), 0};
    return {Period, Period ? (Offset % Period + Period) % Period : Offset};
  }
  Progression operator+(Progression B) const {
    return Progression{std::gcd(Period, B.Period), Offset + B.Offset}.tamed();
  }
  Progression operator*(Progression B) const {
    return Progression{std::gcd(Period * B.Period,
                                std::gcd(Period * B.Offset, Offset * B.Period)),
                       Offset * B.Offset}
        .tamed();
  }
};

/// Bytes of an array that hold one type: `Width` of them, from each of
/// `Starts`.
struct Field {
  Scalar Element;
  Progression Starts;
  int64_t Width;
  const Op *Store;

  bool coversAll() const { return Starts.Period && Starts.Period <= Width; }
};

/// The parameters, loads, allocas and casts that \p Pointer may be derived
/// from.
Values rootsOf(Value *Pointer) {
  Values Roots, Pending = {Pointer};
  llvm::SmallPtrSet<Value *, 8> Seen;
  const auto AddPointers = [&](llvm::ArrayRef<Value *> Some) {
    llvm::copy_if(Some, std::back_inserter(Pending),
                  [](Value *V) { return V->type().isPointer(); });
  };
  while (!Pending.empty()) {
    Value *Base = baseOf(Pending.pop_back_val());
    if (Base->isConstant() || !Seen.insert(Base).second)
      continue;
    const Op *From =
        Base->definition() ? Base->definition() : Base->argumentOf()->parent();
    if (From && (From->is(OpKind::If) || From->is(OpKind::Try))) {
      for (const Block &Arm : From->blocks())
        Pending.push_back(Arm.yield().operand(Base->index()));
    } else if (From && (From->isLoop() || From->is(OpKind::Select))) {
      AddPointers(From->operands());
      for (const Block &Body : From->blocks())
        AddPointers(Body.yield().operands());
    } else {
      Roots.push_back(Base);
    }
  }
  return Roots;
}

Route routeTo(const Value *Root);

/// Of the pointer that \p Access loads or stores.
Route routeThrough(const Op &Access) {
  const auto [Holder, Bytes] = splitFixedOffset(addressOf(Access));
  Route Found = routeTo(Holder);
  if (Found.Position == Route::Unknown || Found.Steps.size() == MaxSteps)
    return {};
  Found.Steps.push_back(Bytes);
  Found.IsTensor = Access.Attrs.Tensor;
  return Found;
}

Route routeTo(const Value *Root) {
  if (const Op *Load = definedBy(Root, OpKind::Load))
    return routeThrough(*Load);
  if (Root->argumentOf() && !Root->argumentOf()->parent())
    return {static_cast<int>(Root->index())};
  return {};
}

char letterOf(Type Ty) {
  return Ty.isFloat() ? 'f' : Ty.isInteger() && Ty.isSigned() ? 'i' : 'u';
}

class Survey {
public:
  explicit Survey(Function &F);
  std::string text() const;

private:
  Progression progressionOf(const Value *V);
  void noteStore(const Op &Store);
  void noteHolder(const Route &Holder, Value *Elements);
  std::string textOf(const Route &To, const Field &Part) const;

  Function &F;
  llvm::DenseMap<const Value *, Progression> Known;
  std::map<Route, std::vector<Field>> Arrays;
  llvm::DenseMap<const Value *, std::vector<Field>> NewTensors;
  bool Rounds = false, HasAtomics = false;
};

/// For a pointer, of its distance from its root.
Progression Survey::progressionOf(const Value *V) {
  if (const std::optional<int64_t> Number = V->asInteger())
    return Progression{0, std::max(*Number, -INT64_MAX)}.tamed();
  if (const auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  const Op *From = V->definition();
  const auto Operand = [&](unsigned Index) {
    return progressionOf(From->operand(Index));
  };
  Progression Result;
  if (From && (From->is(OpKind::Add) || From->is(OpKind::Offset)))
    Result = Operand(0) + Operand(1);
  else if (From && From->is(OpKind::Sub))
    Result = Operand(0) + Operand(1) * Progression{0, -1};
  else if (From && From->is(OpKind::Mul))
    Result = Operand(0) * Operand(1);
  else if (From && From->is(OpKind::Buffer))
    Result = Operand(0);
  else if (V->type().isPointer() &&
           (From ? From->is(OpKind::Load) || From->is(OpKind::Alloca)
                 : !V->argumentOf() || !V->argumentOf()->parent()))
    Result = {0, 0};
  return Known[V] = Result;
}

void addField(std::vector<Field> &Fields, const Field &New) {
  const auto Includes = [](const Field &A, const Field &B) {
    return A.Element == B.Element &&
           (A.coversAll() ||
            (A.Starts.Period == B.Starts.Period &&
             A.Starts.Offset == B.Starts.Offset && A.Width >= B.Width));
  };
  if (llvm::any_of(Fields,
                   [&](const Field &Old) { return Includes(Old, New); }))
    return;
  llvm::erase_if(Fields, [&](const Field &Old) { return Includes(New, Old); });
  Fields.push_back(New);
}

void Survey::noteStore(const Op &Store) {
  const Type Ty = Store.operand(0)->type();
  const int64_t Bytes = Ty.bytes();
  Field Part = {Ty.Element, progressionOf(Store.operand(1)), Bytes * Ty.Lanes,
                &Store};
  if (Store.is(OpKind::Scatter)) {
    Part.Starts = Part.Starts + Progression{int64_t(Store.Attrs.Size), 0};
    Part.Width = Bytes;
  }
  if (Part.coversAll())
    Part = {Ty.Element, {Bytes, 0}, Bytes, &Store};
  for (const Value *Root : rootsOf(Store.operand(1)))
    if (const Op *Local = definedBy(Root, OpKind::Alloca); !Local)
      addField(Arrays[routeTo(Root)], Part);
    else if (Local->Attrs.Owned)
      addField(NewTensors[Root], Part);
}

/// A new tensor is found through whatever holds it in the end.
void Survey::noteHolder(const Route &Holder, Value *Elements) {
  for (const Value *Root : rootsOf(Elements))
    for (const Field &Part : NewTensors.lookup(Root))
      if (Holder.IsTensor)
        addField(Arrays[Holder], Part);
}

Survey::Survey(Function &F) : F(F) {
  F.body().walk([&](const Op &O) {
    if (O.is(OpKind::Store) || O.is(OpKind::Update) || O.is(OpKind::Scatter))
      noteStore(O);
    if (O.is(OpKind::Load) && O.Attrs.Tensor && routeThrough(O).IsTensor)
      Arrays[routeThrough(O)];
    Rounds |= O.is(OpKind::Scan) ||
              (llvm::is_contained({OpKind::Add, OpKind::Sub, OpKind::Mul,
                                   OpKind::Math, OpKind::Call},
                                  O.Kind) &&
               O.result()->type().isFloat());
    HasAtomics |= O.is(OpKind::Atomic);
  });
  for (const Op *Store : collect(F.body(), OpKind::Store))
    if (Store->Attrs.Tensor)
      noteHolder(routeThrough(*Store), Store->operand(0));
  for (auto [Index, Result] : llvm::enumerate(F.body().yield().operands()))
    if (Result->type().isPointer())
      noteHolder({int(F.body().numArguments() + Index), {}, true}, Result);
}

std::string Survey::textOf(const Route &To, const Field &Part) const {
  const Op *Store = Part.Store;
  const Type Ty = Part.Element;
  const bool IsPlaced = Store && Store->Loc.Line;
  return llvm::formatv(
      "    {{{0}, {1}, {2}, {3}, {4}, {{{5:$[, ]}}, {6}, {{'{7}', {8}}, {9}, "
      "{10}, {11}},\n",
      stringLiteral(Store ? Store->Attrs.Text : ""),
      stringLiteral(IsPlaced ? F.Files[Store->Loc.File] : ""),
      IsPlaced ? Store->Loc.Line : 0, To.Position, To.Steps.size(),
      llvm::make_range(To.Steps.begin(), To.Steps.end()), To.IsTensor,
      Store && Store->Attrs.Tensor ? 't' : letterOf(Ty), Ty.bytes(),
      Part.Starts.Period, Part.Starts.Offset, Part.Width);
}

std::string Survey::text() const {
  std::string Rows;
  for (const auto &[To, Fields] : Arrays) {
    for (const Field &Part : Fields)
      Rows += textOf(To, Part);
    if (Fields.empty())
      Rows += textOf(To, {Scalar::U8, {0, 0}, 0, nullptr});
  }
  return llvm::formatv(
      "inline constexpr cuke_rt_array {0}_arrays[] = {{\n{1}    {{}};\n"
      "inline constexpr cuke_rt_effects {0}_effects = {{{0}_arrays, {2}, "
      "{3}};\n",
      F.Name, Rows, Rounds && !F.Strict, HasAtomics);
}

} // namespace

std::string effectsTable(Function &F) { return Survey(F).text(); }

} // namespace cuke::emit
