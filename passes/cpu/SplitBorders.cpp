#include "passes/cpu/SplitBorders.h"

#include "passes/analysis/IndexForms.h"
#include "passes/loops/Code.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {
namespace {

/// The border runs without vectors.
constexpr int64_t MaxBorder = 16;

class BorderSplitter {
public:
  BorderSplitter(Function &F, Op &Loop) : F(F), Loop(Loop) {}
  void run();

private:
  Polynomial unstretched(Atoms &Table, Polynomial P, Values &Factors) const;
  std::optional<bool> isPositive(Value *A, Value *B, int64_t Plus);
  Value *withinBorders(const Op &O);

  Function &F;
  Op &Loop;
  Op *Interior = nullptr;
  /// How many iterations at each end the interior leaves out.
  int64_t Front = 0, Back = 0;
  /// The factors of broadcasts that must be 1, or else there is no interior.
  llvm::SetVector<Value *> Ones;
};

/// \p P if the axis is not broadcast, so that its extents are the trip count.
/// Adds to \p Factors what says so.
Polynomial BorderSplitter::unstretched(Atoms &Table, Polynomial P,
                                       Values &Factors) const {
  const auto Replace = [&](Atom A, const Polynomial &By) {
    P = P + P.coefficientOf(A) * (By - Polynomial::of(A));
  };
  for (const Atom A : P.atoms())
    if (definedBy(Table[A].Source, OpKind::UsuallyOne)) {
      Factors.push_back(Table[A].Source);
      Replace(A, 1);
    }
  llvm::SetVector<Value *> Counts;
  Counts.insert(withoutFloor(Loop.operand(0)));
  for (size_t Next = 0; Next < Counts.size(); ++Next)
    for (const Value *Factor : Factors) {
      const Op *Number =
          definedBy(Factor->definition()->operand(0), OpKind::Cast);
      const Op *Test =
          Number ? definedBy(Number->operand(0), OpKind::Eq) : nullptr;
      if (Test && withoutFloor(Test->operand(1)) == Counts[Next])
        Counts.insert(withoutFloor(Test->operand(0)));
    }
  for (const Atom A : P.atoms())
    if (Counts.contains(withoutFloor(Table[A].Source)))
      Replace(A, IndexForms(Table).exact(Counts.front()));
  return P;
}

/// Whether A - B + Plus is above 0 throughout the interior, which shrinks to
/// make that so, or throughout is not.
std::optional<bool> BorderSplitter::isPositive(Value *A, Value *B,
                                               int64_t Plus) {
  Atoms Table;
  IndexForms Forms(Table);
  Values Factors;
  const Polynomial Gap = unstretched(
                       Table, Forms.exact(A) - Forms.exact(B) + Plus, Factors),
                   FromFront = Table.leaf(indexOf(*Interior)),
                   FromBack = Forms.exact(withoutFloor(Loop.operand(0))) - 1 -
                              FromFront;
  for (const auto &[Distance, Border] :
       {std::pair{FromFront, &Front}, {FromBack, &Back}})
    for (const bool Grows : {true, false}) {
      const auto Needed =
          (Grows ? Distance - Gap + 1 : Distance + Gap).asConstant();
      if (Needed && *Needed <= MaxBorder &&
          llvm::none_of(Factors,
                        [&](const Value *V) { return Interior->defines(V); })) {
        Ones.insert(Factors.begin(), Factors.end());
        *Border = std::max(*Border, *Needed);
        return Grows;
      }
    }
  return std::nullopt;
}

/// What \p O gives in the interior, or null.
Value *BorderSplitter::withinBorders(const Op &O) {
  if (O.operands().size() != 2 || !O.operand(0)->type().isInteger())
    return nullptr;
  Value *A = O.operand(0), *B = O.operand(1);
  switch (O.Kind) {
  case OpKind::Lt:
  case OpKind::Le:
    if (const auto Holds = isPositive(B, A, O.is(OpKind::Le)))
      return F.boolean(*Holds);
    return nullptr;
  case OpKind::Min:
  case OpKind::Max:
    // Where the two are equal, either will do.
    for (const int64_t Plus : {1, 0})
      if (const int64_t OldFront = Front, OldBack = Back;
          const auto FirstIsLarger = isPositive(A, B, Plus)) {
        if (*FirstIsLarger == (Plus == 1))
          return *FirstIsLarger == O.is(OpKind::Max) ? A : B;
        Front = OldFront;
        Back = OldBack;
      }
    return nullptr;
  case OpKind::Eq:
  case OpKind::Ne:
    return isPositive(A, B, 0) && isPositive(B, A, 0)
               ? F.boolean(O.is(OpKind::Ne))
               : nullptr;
  default:
    return nullptr;
  }
}

void BorderSplitter::run() {
  ValueMap Map;
  Interior = Builder(F, &Loop).clone(Loop, Map);
  for (Op *O : collect(Interior->block(), [&](const Op &Each) {
         return Each.numResults() == 1 && !Each.numBlocks();
       }))
    if (Value *Known = withinBorders(*O))
      O->replaceWith(Known);

  Code C(Builder(F, Interior));
  const Int Count = C(Loop.operand(0));
  if (Front + Back > 0) {
    Int Length = most(Count - Front - Back, 0);
    for (Value *Factor : Ones)
      Length = C.select(equal(C(Factor), 1), Length, 0);
    const auto CopyAt = [&](Op &Model, Int Index) {
      Rebuilder Copy(C, Model);
      Copy.Map.set(indexOf(Model), Index);
      Copy.copyBody(Model.block());
    };
    C.loop(Code::Raised, Length, [&](Int At) {
       CopyAt(*Interior, At + Front);
     })->Attrs = Loop.Attrs;
    C.loop(Code::Serial, Count - Length, [&](Int At) {
       CopyAt(Loop, C.select(At < Front, At, At + Length));
     })->Attrs.Cold = true;
    Loop.erase();
  }
  Interior->erase();
}

} // namespace

void splitBorders(Function &F) {
  for (Op *Loop : collect(F.body(), [](const Op &O) {
         return O.is(OpKind::Generate) && !O.Attrs.Cold && !O.Attrs.Coarse &&
                !containsLoop(O.block()) &&
                rangeOf(O.operand(0)).High > 8 * MaxBorder;
       }))
    BorderSplitter(F, *Loop).run();
}

} // namespace cuke::passes
