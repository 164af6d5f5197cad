#include "passes/gpu/Footprints.h"

#include "passes/analysis/Alias.h"
#include "passes/gpu/Box.h"
#include "passes/raise/Guard.h"
#include "passes/raise/Materialize.h"

namespace cuke::passes {
namespace {

/// Reads this close together are copied as one, with the bytes between them.
constexpr int64_t MaxReadGap = 64;

struct Footprint {
  Box Bytes;
  Role Use;
  const Op *Source;
};

class FootprintPlanner {
public:
  FootprintPlanner(Nest &Analysis, const DeviceChecks &Checks)
      : Analysis(Analysis), Root(Analysis.Scope), Checks(Checks),
        B(Analysis.F, &Root) {}

  llvm::SmallVector<const Access *> run();

private:
  bool rereadsWrite(const Footprint &Read) const;
  bool liesInExactBox(const Op &Access);
  void add(const Footprint &New);
  void declare(Role Use, llvm::ArrayRef<Value *> Operands);
  void declareBox(const Footprint &Of);
  void declareWithinObject(Value *Object, Role Use,
                           llvm::ArrayRef<const Access *> Accesses);

  Nest &Analysis;
  Op &Root;
  const DeviceChecks &Checks;
  Builder B;
  std::vector<Footprint> Exact, Merged;
};

Role useOf(const Op &Access, bool Always) {
  if (Access.is(OpKind::Load))
    return Role::Reads;
  return Always && Access.is(OpKind::Store) ? Role::Writes : Role::MayWrite;
}

/// Whether the same iteration has already stored all that \p Read loads.
bool FootprintPlanner::rereadsWrite(const Footprint &Read) const {
  return llvm::any_of(Exact, [&](const Footprint &Write) {
    const Box &Stored = Write.Bytes, &Loaded = Read.Bytes;
    const auto KeepsStep = [&](const Box::Dimension &First,
                               const Box::Dimension &Second) {
      return First.Loop == Second.Loop ||
             (!First.Loop->contains(Read.Source) &&
              !Second.Loop->contains(Write.Source));
    };
    return Write.Use == Role::Writes && Stored.hasShapeOf(Loaded) &&
           Stored.Offset == Loaded.Offset && Stored.Size >= Loaded.Size &&
           llvm::equal(Stored.Dimensions, Loaded.Dimensions, KeepsStep) &&
           Stored.Runs.followsFrom(Loaded.Runs) &&
           precedes(*Stored.Site, *Read.Source);
  });
}

/// Serves `if (x[i] < 0) x[i] = 0`, whose store stays within what was loaded.
bool FootprintPlanner::liesInExactBox(const Op &Access) {
  for (const Footprint &Outer : Exact) {
    const Op &Sure = *Outer.Source;
    const Op *Within = &Access;
    while (Within && Within->parent() != Sure.parent())
      Within = Within->parentOp();
    if (!Within || maskOf(Sure) || !haveSamePlace(Sure, Access, Analysis.Table))
      continue;
    const Footprint Inner{Outer.Bytes, useOf(Access, false), &Access};
    if (Outer.Use != Role::Writes ||
        (Access.is(OpKind::Load) && !rereadsWrite(Inner)))
      add(Inner);
    return true;
  }
  return false;
}

void FootprintPlanner::add(const Footprint &New) {
  for (auto Old = Merged.begin(); Old != Merged.end(); ++Old) {
    const std::optional<int64_t> Shift =
        (New.Bytes.Offset - Old->Bytes.Offset).asConstant();
    const int64_t Gap = New.Use == Role::Reads ? MaxReadGap : 0;
    if (Old->Use != New.Use || !Old->Bytes.hasShapeOf(New.Bytes) ||
        Old->Bytes.Runs != New.Bytes.Runs || !Shift ||
        *Shift > Old->Bytes.Size + Gap || *Shift < -New.Bytes.Size - Gap)
      continue;
    Footprint Both = *Old;
    const int64_t Low = std::min<int64_t>(*Shift, 0);
    Both.Bytes.Offset = Both.Bytes.Offset + Low;
    Both.Bytes.Size = std::max(Both.Bytes.Size, *Shift + New.Bytes.Size) - Low;
    Merged.erase(Old);
    return add(Both);
  }
  Merged.push_back(New);
}

void FootprintPlanner::declare(Role Use, llvm::ArrayRef<Value *> Operands) {
  Attributes &Attrs = B.create(OpKind::Need, Operands)->Attrs;
  Attrs.Role = Use;
  Attrs.Apart =
      Use != Role::None && llvm::is_contained(Checks.Apart, Operands.front());
}

void FootprintPlanner::declareBox(const Footprint &Of) {
  const Box &Bytes = Of.Bytes;
  Materializer Evaluate(Analysis.Table, B, /*Checked=*/false);
  Values Operands{Bytes.Base, Evaluate.build(Bytes.Offset), B.i64(Bytes.Size)};
  if (Value *Runs = Bytes.Runs.build(B))
    Operands.back() = B.select(Runs, Operands.back(), B.i64(0));
  for (const Box::Dimension &Each : Bytes.Dimensions)
    Operands.append({Evaluate.build(Each.Stride), Each.count()});
  declare(Of.Use, Operands);
}

void FootprintPlanner::declareWithinObject(
    Value *Object, Role Use, llvm::ArrayRef<const Access *> Accesses) {
  auto [Low, High] = buildLimits(B, Object);
  if (const std::optional<BuiltHull> Hull = buildHull(Analysis, B, Accesses)) {
    // Each stays within the object, so that the difference cannot overflow.
    const auto Clamp = [&, Least = Low, Most = High](Value *Bound) {
      return B.binary(OpKind::Min, B.binary(OpKind::Max, Bound, Least), Most);
    };
    Low = B.select(Hull->Known, Clamp(Hull->Low), Low);
    High = B.select(Hull->Known, Clamp(Hull->High), High);
  }
  declare(Use, {baseOf(Object), Low, B.sub(High, Low)});
}

llvm::SmallVector<const Access *> FootprintPlanner::run() {
  llvm::SmallVector<const Access *> Inexact, Unknown;
  for (const Access &Of : Analysis.Accesses) {
    Op &Source = *Of.Source;
    if (isPrivate(Source, Root))
      continue;
    if (const std::optional<Box> Bytes = boxOf(Source, Root, Analysis.Table))
      Exact.push_back({*Bytes, useOf(Source, true), &Source});
    else
      Inexact.push_back(&Of);
  }
  for (const Footprint &Each : Exact)
    if (Each.Use != Role::Reads || !rereadsWrite(Each))
      add(Each);

  llvm::MapVector<std::pair<Value *, Role>, llvm::SmallVector<const Access *>>
      ByObject;
  for (const Access *Of : Inexact) {
    if (liesInExactBox(*Of->Source))
      continue;
    const Role Use = useOf(*Of->Source, false);
    Value *Object = objectHolding(Analysis.F, addressOf(*Of->Source));
    // A part of a span lies within the whole.
    while (Object && Root.defines(Object))
      Object = definedBy(Object, OpKind::Buffer)
                   ? objectHolding(Analysis.F, Object->definition()->operand(0))
                   : nullptr;
    if (Object)
      ByObject[{Object, Use}].push_back(Of);
    else if (isDereferenceable(Analysis.F, *Of->Source))
      declare(Use, {Of->At.Base, B.i64(Of->At.Bytes.Offset.constantTerm()),
                    B.i64(Of->At.Bytes.Size)});
    else
      Unknown.push_back(Of);
  }

  for (const Footprint &Each : Merged)
    declareBox(Each);
  for (const auto &[Key, Accesses] : ByObject)
    declareWithinObject(Key.first, Key.second, Accesses);
  for (const DeviceChecks::Range &Each : Checks.InRegisters)
    declare(Role::None, {Each.Base, Each.Offset, Each.Size});
  return Unknown;
}

} // namespace

Value *objectHolding(const Function &F, Value *Address) {
  if (const Op *Buffer = bufferOf(Address))
    return Buffer->result();
  Value *Base = baseOf(Address);
  return definedBy(Base, OpKind::Alloca) || definedBy(Base, OpKind::Table) ||
                 F.factsOf(Base).Variable
             ? Base
             : nullptr;
}

std::pair<Value *, Value *> buildLimits(Builder &B, Value *Object) {
  const Op *Source = Object->definition();
  if (!Source)
    return {B.i64(0), B.i64(B.function().factsOf(Object).Dereferenceable)};
  if (Source->is(OpKind::Alloca) && !Source->operands().empty())
    return {B.i64(0), Source->operand(0)};
  if (!Source->is(OpKind::Buffer))
    return {B.i64(0),
            B.i64(Source->is(OpKind::Table) ? Source->Attrs.Text.size()
                                            : Source->Attrs.Size)};
  Value *Base = B.cast(baseOf(Object), Scalar::I64);
  Value *Low = B.sub(B.cast(Source->operand(0), Scalar::I64), Base);
  Value *High = B.sub(B.cast(Source->operand(1), Scalar::I64), Base);
  // The ends were not loaded if the nest has no use for them.
  for (Value *End : Source->operands().take_front(2))
    if (const Op *Load = definedBy(baseOf(End), OpKind::Load))
      if (Value *Mask = maskOf(*Load))
        High = B.select(Mask, High, Low);
  return {Low, High};
}

bool isPrivate(const Op &Access, const Op &Root) {
  return leadsOnlyTo(addressOf(Access),
                     [&](const Op &Alloca) { return Root.contains(&Alloca); });
}

std::optional<BuiltHull> buildHull(Nest &Analysis, Builder &B,
                                   llvm::ArrayRef<const Access *> Accesses) {
  std::optional<Span> Whole;
  for (const Access *Of : Accesses) {
    if (!Of->At.Hull)
      return std::nullopt;
    Whole = Whole ? Analysis.join(*Whole, *Of->At.Hull) : *Of->At.Hull;
  }
  Materializer Evaluate(Analysis.Table, B, /*Checked=*/true);
  Value *Low = Evaluate.build(Whole->Low), *High = Evaluate.build(Whole->High);
  Value *Assumed = buildGuard(Analysis, B);
  return BuiltHull{B.both(Assumed, Evaluate.noOverflow()), Low, High};
}

llvm::SmallVector<const Access *>
declareFootprints(Nest &Analysis, const DeviceChecks &Checks) {
  return FootprintPlanner(Analysis, Checks).run();
}

} // namespace cuke::passes
