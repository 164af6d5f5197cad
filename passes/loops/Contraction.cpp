#include "passes/loops/Contraction.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/loops/Dependences.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {
namespace {

/// Each sum takes registers from the rows, and each operation compile time.
constexpr size_t MaxSums = 3, MaxMixed = 64, MaxFreeLoops = 16;

/// A bit for each of the free loops, and one for the sums.
using Variation = uint32_t;
constexpr Variation WithSums = 1 << MaxFreeLoops;

bool fitsLane(Type Ty) {
  return (Ty.isInteger() || Ty.isFloat()) && Ty.bytes() <= sizeof(double);
}

class Matcher {
public:
  Matcher(const Function &F, Op &Root) : F(F), Found{&Root} {}
  std::optional<Contraction> run();

private:
  bool findLoops();
  bool findColumnLoop();
  bool findRaggedEdge();
  std::optional<Polynomial> affineOffset(const Op &Load);
  Variation bitOf(const Op *Loop) const;
  Variation variationOf(Value *V);
  bool sortLoops();
  bool findKey();
  bool splitUpdate(Value *V);
  bool mirrors(Value *A, Value *B);
  bool isSymmetric();
  bool walksMatrix(const Op *Access, llvm::ArrayRef<Op *> Along);
  void findPlainAccesses();

  const Function &F;
  Contraction Found;
  Atoms Table;
  llvm::SmallVector<Op *> Free;
  /// The loop along the vectors, and the one that its length depends on.
  Op *Column = nullptr, *Edge = nullptr;
  Variation RowBits = 0, ColumnBits = 0;
  llvm::DenseMap<const Value *, Variation> Variations;
  llvm::SetVector<Op *> Mixed;
};

bool Matcher::findLoops() {
  for (Op *Loop = Found.Root; Loop && Loop->is(OpKind::Generate);
       Loop = perfectlyNested(*Loop))
    Free.push_back(Loop);
  if (Free.size() < 2 || Free.size() > MaxFreeLoops)
    return false;
  Op &Home = *(Found.Home = Free.back());
  const auto First = llvm::find_if(Home.block(), [](const Op &O) {
    return O.isLoop() || hasSideEffects(O) || O.is(OpKind::Alloca);
  });
  if (First == Home.block().end() || !First->isCounted() ||
      hasSideEffects(*First) || First->numResults() - 1 >= MaxSums)
    return false;
  for (Op *Loop = &*First; Loop; Loop = innerSteps(*Loop))
    Found.Steps.push_back(Loop);

  // What the outer loops load is loaded again later, so it must not change.
  const llvm::SmallVector<Op *> Stores = collect(Home, OpKind::Store);
  const auto MayGoStale = [&](const Op &O) {
    return O.is(OpKind::Load) && !Home.contains(&O) &&
           llvm::any_of(Stores, [&](const Op *Store) {
             return mayShareObject(F, O, *Store);
           });
  };
  const Type Ty = Found.sums().front()->type();
  return !containsLoop(Found.Steps.back()->block()) && !Stores.empty() &&
         fitsLane(Ty) && !holds(*Found.Root, MayGoStale) &&
         llvm::all_of(Found.sums(),
                      [&](Value *V) { return V->type() == Ty; }) &&
         llvm::none_of(Found.Steps, [&](const Op *Loop) {
           return Found.Root->defines(Loop->operand(0));
         });
}

bool Matcher::findRaggedEdge() {
  Domain Facts;
  IndexForms Forms(Table);
  Facts.enterLoop(*Column, Table, Forms);
  if (Facts.NonNegative.size() != 2 ||
      !isArithmetic(Column->operand(0), *Found.Root))
    return false;
  const Polynomial Room =
      Facts.NonNegative.back() + Table.leaf(indexOf(*Column));
  for (Op *Loop : Free)
    for (const int64_t Slope : {1, -1})
      if (!Table.varies(Room - Table.leaf(indexOf(*Loop)) * Slope,
                        *Found.Root)) {
        Edge = Loop;
        Found.Is = Slope > 0 ? Contraction::Ragged : Contraction::Shifted;
      }
  return Edge != nullptr;
}

bool Matcher::findColumnLoop() {
  const auto IsRagged = [&](const Op *Loop) {
    return Found.Root->defines(Loop->operand(0));
  };
  if (const auto *Ragged = llvm::find_if(Free, IsRagged);
      Ragged != Free.end()) {
    Column = *Ragged;
    return llvm::count_if(Free, IsRagged) == 1 && findRaggedEdge();
  }
  const Op &Store = *collect(*Found.Home, OpKind::Store).front();
  Column = Free.back();
  for (Op *Loop : Free)
    if (likelyStrideOf(Table, Store, *Loop) == accessedType(Store).bytes())
      Column = Loop;
  return true;
}

/// None if more than the loops' indices move the address.
std::optional<Polynomial> Matcher::affineOffset(const Op &Load) {
  const Polynomial Offset = IndexForms(Table).offsetOf(addressOf(Load));
  const auto IsPlain = [&](Atom A) {
    return !Table.varies(A, *Found.Root) || loopOfIndex(Table[A].Source);
  };
  return Offset.isValid() && llvm::all_of(Offset.atoms(), IsPlain) &&
                 !Found.Root->defines(baseOf(addressOf(Load)))
             ? std::optional(Offset)
             : std::nullopt;
}

Variation Matcher::bitOf(const Op *Loop) const {
  const auto *At = llvm::find(Free, Loop);
  return At == Free.end() ? 0 : 1 << (At - Free.begin());
}

Variation Matcher::variationOf(Value *V) {
  const bool IsShifted = Found.Is == Contraction::Shifted;
  if (!Found.Root->defines(V) || V == Found.Key)
    return 0;
  if (const Op *Loop = loopOfIndex(V))
    return bitOf(Loop) | (IsShifted && Loop == Column ? bitOf(Edge) : 0);
  Op *Source = V->definition();
  if (!Source)
    return WithSums;
  if (const auto Known = Variations.find(V); Known != Variations.end())
    return Known->second;

  Variation Bits = 0;
  Values Inputs = inputsOf(*Source);
  if (auto Offset =
          Source->is(OpKind::Load) ? affineOffset(*Source) : std::nullopt) {
    if (IsShifted) // As a function of the column, which is row + index.
      *Offset = *Offset - Table.leaf(indexOf(*Edge)) *
                              Offset->coefficientOf(
                                  Table.leaf(indexOf(*Column)).atoms().front());
    for (const Atom A : Offset->atoms())
      Bits |= bitOf(loopOfIndex(Table[A].Source));
    Inputs.erase(Inputs.begin());
  }
  for (Value *Input : Inputs)
    Bits |= variationOf(Input);
  return Variations[V] = Bits;
}

bool Matcher::sortLoops() {
  Variations.clear();
  Variation Along = 0, Across = 0;
  for (const Op *O :
       sliceOf(backEdge(*Found.Steps.back()).operands(), *Found.Root))
    if (O->is(OpKind::Load)) {
      const Variation Bits = variationOf(O->result());
      (Bits & bitOf(Column) ? Along : Across) |= Bits;
    }
  RowBits = Across & ~Along & ~WithSums;
  ColumnBits = Along & ~Across & ~WithSums;
  return RowBits && ColumnBits &&
         (!Edge || (RowBits == bitOf(Edge) && ColumnBits == bitOf(Column)));
}

/// Tries each integer that is loaded, or rounded down, once for each iteration
/// of the root.
bool Matcher::findKey() {
  if (Edge)
    return false;
  for (const Op *O :
       sliceOf(backEdge(*Found.Steps.back()).operands(), *Found.Root)) {
    if (!(O->is(OpKind::Load) || isIntegerDivision(*O)) ||
        !O->result()->type().isInteger())
      continue;
    Found.Key = nullptr;
    Variations.clear();
    if (variationOf(O->result()) != bitOf(Found.Root) ||
        llvm::any_of(Found.Steps, [&](const Op *Loop) {
          return dependsOn(O->result(), indexOf(*Loop));
        }))
      continue;
    Found.Key = O->result();
    if (sortLoops() && RowBits & bitOf(Found.Root))
      return true;
  }
  return false;
}

/// Finds, from \p V back, where the inputs of a row and a column come together.
bool Matcher::splitUpdate(Value *V) {
  const Variation Bits = variationOf(V);
  Found.ElementBytes = std::max<int64_t>(Found.ElementBytes, V->type().bytes());
  if (!Found.Root->defines(V) || llvm::is_contained(Found.sums(), V))
    return true;
  if (!(Bits & WithSums) && !(Bits & RowBits && Bits & ColumnBits)) {
    Values &Side = Bits & ColumnBits ? Found.ColumnInputs : Found.RowInputs;
    if (!llvm::is_contained(Side, V))
      Side.push_back(V);
    return fitsLane(V->type());
  }
  // It also runs on the zeros that pad a panel.
  Op *Source = V->definition();
  if (!Source || Source->is(OpKind::Load) || !isSpeculatable(F, *Source) ||
      Source->is(OpKind::Extent) ||
      !(fitsLane(V->type()) || V->type().isBool()))
    return false;
  if (Mixed.contains(Source))
    return true;
  return llvm::all_of(Source->operands(),
                      [&](Value *Operand) { return splitUpdate(Operand); }) &&
         Mixed.insert(Source) && Mixed.size() <= MaxMixed;
}

/// Whether \p A at (i, j) is \p B at (j, i).
bool Matcher::mirrors(Value *A, Value *B) {
  if (!((variationOf(A) | variationOf(B)) & (RowBits | ColumnBits)))
    return A == B;
  const Op *X = A->definition(), *Y = B->definition();
  if (!X || !Y || X->Kind != Y->Kind || X->numBlocks() ||
      X->Attrs != Y->Attrs || A->type() != B->type() ||
      X->operands().size() != Y->operands().size())
    return false;
  if (X->is(OpKind::Load)) {
    const std::optional<Polynomial> P = affineOffset(*X), Q = affineOffset(*Y);
    const Polynomial I = Table.leaf(indexOf(*Found.Rows.front())),
                     J = Table.leaf(indexOf(*Column));
    const auto Slope = [&](const Polynomial &Index) {
      return P->coefficientOf(Index.atoms().front());
    };
    return P && Q && !maskOf(*X) &&
           baseOf(addressOf(*X)) == baseOf(addressOf(*Y)) &&
           !Table.varies(Slope(I) + Slope(J), *Found.Root) &&
           *P + (J - I) * (Slope(I) - Slope(J)) == *Q;
  }
  const auto InOrder = [&](auto &&Others) {
    return llvm::all_of(llvm::zip(X->operands(), Others), [&](auto Pair) {
      return mirrors(std::get<0>(Pair), std::get<1>(Pair));
    });
  };
  return InOrder(Y->operands()) ||
         ((X->is(OpKind::Mul) || X->is(OpKind::Add)) &&
          InOrder(llvm::reverse(Y->operands())));
}

bool Matcher::isSymmetric() {
  // Comparing operands both ways round doubles the work at each level.
  constexpr size_t MaxCompared = 12;
  return !Edge && Found.Rows.size() == 1 && Found.Columns.size() == 1 &&
         Mixed.size() <= MaxCompared &&
         Found.Rows.front()->operand(0) == Column->operand(0) &&
         llvm::none_of(initialValues(*Found.Steps.front()),
                       [&](Value *V) { return Found.Root->defines(V); }) &&
         llvm::all_of(backEdge(*Found.Steps.back()).operands(),
                      [&](Value *V) { return mirrors(V, V); });
}

bool Matcher::walksMatrix(const Op *Access, llvm::ArrayRef<Op *> Along) {
  return Access && !maskOf(*Access) && !Access->Attrs.MayAlias &&
         Found.Rows.size() == 1 && Along.size() == 1 && affineOffset(*Access) &&
         strideOf(Table, *Access, *Found.Rows.front()) &&
         strideOf(Table, *Access, *Along.front()) ==
             accessedType(*Access).bytes();
}

void Matcher::findPlainAccesses() {
  if (Found.Is != Contraction::Rectangle && Found.Is != Contraction::Symmetric)
    return;
  if (Op *Load = definedBy(Found.RowInputs.front(), OpKind::Load);
      Found.RowInputs.size() == 1 && walksMatrix(Load, Found.Steps))
    Found.PlainLoad = Load;
  Op *Store = collect(*Found.Home, OpKind::Store).front();
  if (Found.Is == Contraction::Rectangle && Found.sums().size() == 1 &&
      llvm::count_if(Found.Home->block(), hasSideEffects) == 1 &&
      Store->parentOp() == Found.Home &&
      Store->operand(0) == Found.Steps.front()->result() &&
      walksMatrix(Store, Found.Columns))
    Found.PlainStore = Store;
}

std::optional<Contraction> Matcher::run() {
  if (!findLoops() || !findColumnLoop())
    return std::nullopt;
  if (Found.Is == Contraction::Shifted && !sortLoops())
    Found.Is = Contraction::Ragged;
  if (!(sortLoops() || findKey()) ||
      !llvm::all_of(backEdge(*Found.Steps.back()).operands(),
                    [&](Value *V) { return splitUpdate(V); }) ||
      Found.RowInputs.empty() || Found.ColumnInputs.empty())
    return std::nullopt;
  for (Op *Loop : Free)
    if (Loop != Column)
      (bitOf(Loop) & RowBits      ? Found.Rows
       : bitOf(Loop) & ColumnBits ? Found.Columns
                                  : Found.Batch)
          .push_back(Loop);
  Found.Columns.push_back(Column);
  for (Op *O : Mixed)
    if (variationOf(O->result()) & WithSums)
      Found.Updates.push_back(O);
  if (Found.Key)
    return Found;
  if (isSymmetric())
    Found.Is = Contraction::Symmetric;
  findPlainAccesses();
  return Found;
}

} // namespace

Op *innerSteps(Op &Loop) {
  Op *Inner = perfectlyNested(Loop);
  return Inner && llvm::equal(initialValues(*Inner), carriedArguments(Loop)) &&
                 llvm::equal(Inner->results(), backEdge(Loop).operands()) &&
                 llvm::all_of(carriedArguments(Loop),
                              [](Value *V) { return V->users().size() == 1; })
             ? Inner
             : nullptr;
}

std::optional<Contraction> matchContraction(const Function &F, Op &Root) {
  return Matcher(F, Root).run();
}

} // namespace cuke::passes
