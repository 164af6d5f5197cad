#include "passes/loops/Staging.h"

#include "passes/analysis/Alias.h"
#include "passes/loops/Contraction.h"
#include "passes/loops/Dependences.h"
#include <cmath>

namespace cuke::passes {
namespace {

/// A round's sums. Longer rounds find more rows with the same matrix.
constexpr int64_t MaxRoundBytes = 32 << 20;

/// \p Root, and the loops without results that are perfectly nested in it.
llvm::SmallVector<Op *> freeLoopsOf(Op &Root) {
  llvm::SmallVector<Op *> Free = {&Root};
  while (Op *Inner = perfectlyNested(*Free.back())) {
    if (Inner->numResults() || Root.defines(Inner->operand(0)))
      break;
    Free.push_back(Inner);
  }
  return Free;
}

/// The loops of a fixed trip count in the body of \p Loop that no store
/// precedes.
llvm::SmallVector<Op *> leadingLoops(Op &Loop, const Op &Root) {
  llvm::SmallVector<Op *> Found;
  for (Op &O : Loop.block()) {
    if (O.isCounted() && !Root.defines(O.operand(0)))
      Found.push_back(&O);
    if (hasSideEffects(O))
      break;
  }
  return Found;
}

bool selectsMatrix(Function &F, const StagedSums &Sums) {
  Op &Root = *Sums.Loops.front();
  const auto IsCarried = [&](const Value *V) {
    return llvm::any_of(Sums.Loops, [&](const Op *Loop) {
      return llvm::is_contained(carriedArguments(*Loop), V);
    });
  };
  if (Sums.Sum.numResults() != 1 || hasSideEffects(Sums.Sum) ||
      llvm::any_of(sliceOf(Sums.Sum.result(), Root), [&](Op *O) {
        return O->is(OpKind::Alloca) || llvm::any_of(inputsOf(*O), IsCarried);
      }))
    return false;
  bool Found = false;
  Code C(Builder(F, &Root));
  C.when(C(F.undef(Scalar::Bool)), [&] {
    Op *Product = Sums.produce(C, Code::Raised, C.B.allocate(1), C(0),
                               C(Root.operand(0)));
    const std::optional<Contraction> Nest = matchContraction(F, *Product);
    Found = Nest && Nest->Key;
  });
  Root.previous()->erase();
  return Found;
}

void addFactors(Value *V, const Op &Within, Values &Factors) {
  const Op *Product = definedBy(V, OpKind::Mul);
  if (!Product || !Within.contains(Product))
    return Factors.push_back(V);
  for (Value *Operand : Product->operands())
    addFactors(Operand, Within, Factors);
}

/// The factors of the term that \p Outer and the loop within it add up.
Values factorsOfDoubleSum(Op &Outer) {
  Op *Inner = Outer.is(OpKind::Reduce) ? innerSteps(Outer) : nullptr;
  if (!Inner || Outer.numResults() != 1 || hasSideEffects(Outer) ||
      !Outer.result()->type().isFloat() || containsLoop(Inner->block()))
    return {};
  const Value *Total = carriedArguments(*Inner).front();
  const Op *Step = definedBy(backEdge(*Inner).operand(0), OpKind::Add);
  Values Factors;
  if (Step && llvm::is_contained(Step->operands(), Total) &&
      Total->users().size() == 1)
    addFactors(Step->operand(Step->operand(0) == Total), Outer, Factors);
  return Factors;
}

Value *productOf(Code &C, Rebuilder &Copy, llvm::ArrayRef<Value *> Factors) {
  Value *Product = Copy(Factors.front());
  for (Value *Factor : Factors.drop_front())
    Product = C.B.mul(Product, Copy(Factor));
  return Product;
}

Value *buildSum(Code &C, const Op &Model, Int Count, Value *Start,
                llvm::function_ref<Value *(Int)> Term) {
  Op *Loop = C.loop(Code::Serial, Count, Start,
                    [&](Int At, llvm::ArrayRef<Value *> Total) {
                      return Values{C.B.add(Total.front(), Term(At))};
                    });
  Loop->Kind = OpKind::Reduce;
  Loop->Attrs.Combiners = {{Combiner::Add}};
  Loop->Loc = Model.Loc;
  return Loop->result();
}

/// Sums over \p Steps first, and then over \p Columns.
bool factor(Function &F, Op &Root, Op &Outer, Op &Steps, Op &Columns,
            Values Inside) {
  Values Outside = Inside;
  const auto Varies = [&](Value *V) { return dependsOn(V, indexOf(Steps)); };
  llvm::erase_if(Outside, Varies);
  llvm::erase_if(Inside, std::not_fn(Varies));
  if (Outside.empty() || Inside.size() < 2)
    return false;
  Code C(Builder(F, &Outer));
  const Type Ty = Outer.result()->type();
  // With no steps, the factors that are taken out might not be there.
  Code Ahead(Builder(F, &Root));
  const Int Depth = C(Steps.operand(0)),
            Width =
                C(Ahead.select(0 < Ahead(Depth.V), Columns.operand(0), 0).V);
  Value *Factored = buildSum(
      C, Columns, Width, initialValues(Outer).front(), [&](Int Column) {
        Rebuilder AtColumn(C, Outer);
        AtColumn.Map.set(indexOf(Columns), Column);
        Value *Part =
            buildSum(C, Steps, Depth, C.B.constant(Ty, 0), [&](Int Step) {
              Rebuilder Point = AtColumn;
              Point.Map.set(indexOf(Steps), Step);
              return productOf(C, Point, Inside);
            });
        return C.B.mul(Part, productOf(C, AtColumn, Outside));
      });
  const auto AsWritten = [&](Builder &B) {
    ValueMap Map;
    Op *Copy = B.clone(Outer, Map);
    for (Op *Loop : collect(*Copy, isRaised)) {
      Loop->Kind = OpKind::For;
      Loop->Attrs = {.Cold = true};
    }
    return Copy->results();
  };
  Op *Choice = C.B.ifElse(
      C.B.lt(C.B.math(MathFn::Fabs, Factored), F.floating(Ty, HUGE_VAL)),
      [&](Builder &) { return Values{Factored}; }, AsWritten);
  Choice->Attrs.Cold = true;
  Outer.replaceWith(Choice->result());
  return true;
}

} // namespace

Int StagedSums::bytes(Code &C, Int Count) const {
  return Count * countOf(C, llvm::ArrayRef(Loops).drop_front()) *
         Sum.result()->type().bytes();
}

Op *StagedSums::inRounds(Code &C, RoundBody Body) const {
  const Op &Root = *Loops.front();
  const Int Total = most(C(Root.operand(0)), 0);
  const Int Length =
      evenPiece(Total, most(MaxRoundBytes / most(bytes(C, C(1)), 1), 1));
  Value *Array = C.allocate(bytes(C, Length), "sums");
  Array->definition()->Attrs.Tensor = true; // Its memory is kept between calls.
  return C.loop(Code::Serial, divideUp(Total, Length), initialValues(Root),
                [&](Int Round, llvm::ArrayRef<Value *> Carried) {
                  const Int First = Round * Length;
                  return Body(Array, First, least(Length, Total - First),
                              Carried);
                });
}

Op *StagedSums::produce(Code &C, Code::Order Kind, Value *Array, Int First,
                        Int Count) const {
  Rebuilder Copy(C, *Loops.front());
  const auto Level = [&](auto &Next, size_t Depth, Int Before) -> Op * {
    if (Depth == Loops.size()) {
      Value *Total = Copy(Sum.result());
      return C.B.store(Total, C.element(Array, Before, Total->type()));
    }
    const Int Length = Depth ? C(Loops[Depth]->operand(0)) : Count;
    Op *Loop = C.loop(Kind, Length, [&](Int At) {
      Copy.Map.set(indexOf(*Loops[Depth]), Depth ? At : First + At);
      Next(Next, Depth + 1, Before * Length + At);
    });
    Loop->Loc = Loops[Depth]->Loc;
    return Loop;
  };
  return Level(Level, 0, C(0));
}

void StagedSums::consume(Function &F, Op &Copy, Value *Iteration,
                         Value *Array) const {
  const auto IsLoop = [](const Op &O) { return O.isLoop(); };
  const auto Originals = collect(Loops.front()->block(), IsLoop),
             Copies = collect(Copy.block(), IsLoop);
  const auto CopyOf = [&](const Op *Loop) {
    return Copies[llvm::find(Originals, Loop) - Originals.begin()];
  };
  Code C(Builder(F, CopyOf(&Sum)));
  Int Place = C(Iteration);
  for (const Op *Loop : llvm::drop_begin(Loops))
    Place = Place * Loop->operand(0) + indexOf(*CopyOf(Loop));
  const Type Ty = Sum.result()->type();
  CopyOf(&Sum)->replaceWith(C.B.load(Ty, C.element(Array, Place, Ty)));
}

std::optional<StagedSums> findStagedSums(Function &F, Op &Root) {
  const llvm::SmallVector<Op *> Free = freeLoopsOf(Root);
  std::vector<llvm::SmallVector<Op *>> Nests = {Free};
  for (Op *Columns : leadingLoops(*Free.back(), Root))
    Nests.emplace_back(Free).push_back(Columns);
  // A store of an earlier iteration might change what a sum reads.
  const auto IsUnordered = [](const Op *Loop) {
    return isRaised(*Loop) || Loop->Attrs.Independent || !hasSideEffects(*Loop);
  };
  for (const auto &Loops : Nests)
    if (llvm::all_of(llvm::drop_begin(Loops), IsUnordered))
      for (Op *Sum : leadingLoops(*Loops.back(), Root))
        if (StagedSums Sums(Loops, *Sum); selectsMatrix(F, Sums))
          return Sums;
  return std::nullopt;
}

Op *factorDoubleSum(Function &F, Op &Root) {
  for (const bool Swapped : {false, true}) {
    ValueMap Map;
    Op *Copy = Builder(F, &Root).clone(Root, Map);
    for (Op *Outer : leadingLoops(*freeLoopsOf(*Copy).back(), *Copy)) {
      const Values Factors = factorsOfDoubleSum(*Outer);
      if (Factors.empty())
        continue;
      Op *Inner = innerSteps(*Outer);
      if (Copy->defines(Inner->operand(0)))
        continue;
      if (factor(F, *Copy, *Outer, Swapped ? *Inner : *Outer,
                 Swapped ? *Outer : *Inner, Factors) &&
          findStagedSums(F, *Copy))
        return Copy;
      break;
    }
    Copy->erase();
  }
  return nullptr;
}

} // namespace cuke::passes
