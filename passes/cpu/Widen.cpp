#include "passes/cpu/Widen.h"

#include "ir/Evaluate.h"
#include "passes/cpu/Cost.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuke::passes {

/// Whether running \p Arm for no lane at all is safe, and costs less than the
/// mispredictions of skipping it.
static bool isLightArithmetic(const Function &F, const Block &Arm) {
  constexpr double MaxCost = 24;
  const auto IsArithmetic = [&](const Op &O) {
    return O.is(OpKind::Yield) || isSafeArithmetic(F, O);
  };
  return llvm::all_of(Arm, IsArithmetic) &&
         blockCost(Arm, TypicalWidth) <= MaxCost;
}

Widened Widener::operator[](Value *V) const {
  const auto Found = Known.find(V);
  return Found == Known.end() ? Widened{V} : Found->second;
}

void Widener::fail(llvm::StringRef Reason, llvm::StringRef Remedy) {
  if (!Failure)
    Failure = {Reason.str(), Remedy.str()};
}

Values Widener::ramp(Builder &B, VectorShape Shape, Value *First,
                     Value *Stride) {
  const Type Ty = First->type(), Wrapping = Ty.asUnsigned();
  Value *Start = B.splat(B.cast(First, Wrapping), Shape.Lanes);
  Value *Step = B.cast(Stride, Wrapping);
  Values Parts;
  for (unsigned Part = 0; Part < Shape.Parts; ++Part) {
    Values Steps;
    for (unsigned Lane = 0; Lane < Shape.Lanes; ++Lane)
      Steps.push_back(
          B.mul(Step, B.constant(Wrapping, Part * Shape.Lanes + Lane)));
    Parts.push_back(
        B.cast(B.add(Start, B.value(OpKind::Pack, Steps, Start->type())),
               Ty.withLanes(Shape.Lanes)));
  }
  return Parts;
}

void Widener::requireVectorsOf(Type Ty) {
  if (Ty.isPointer())
    fail("each iteration works through a pointer of its own",
         "index one array instead");
  if (Ty.Element == Scalar::LongDouble)
    fail("there are no vectors of long double", "use double");
}

Values Widener::partsOf(Value *V) {
  requireVectorsOf(V->type());
  const Widened Wide = (*this)[V];
  if (!Wide.Parts.empty())
    return Wide.Parts;
  if (Wide.Stride && !V->type().isPointer())
    return ramp(B, Shape, Wide.First, Wide.Stride);
  return Values(Shape.Parts,
                B.splat(Wide.First ? Wide.First : B.function().undef(V->type()),
                        Shape.Lanes));
}

Values Widener::flatPartsOf(llvm::ArrayRef<Value *> List) {
  Values Flat;
  for (Value *V : List)
    Flat.append(partsOf(V));
  return Flat;
}

Values Widener::undefinedParts(llvm::ArrayRef<Value *> Models,
                               Builder &Into) const {
  Values Flat;
  for (const Value *Model : Models)
    Flat.append(Shape.Parts,
                Into.splat(Into.function().undef(Model->type()), Shape.Lanes));
  return Flat;
}

void Widener::bindParts(llvm::ArrayRef<Value *> Originals,
                        llvm::ArrayRef<Value *> Flat) {
  for (const Value *Original : Originals) {
    const Values Parts(Flat.take_front(Shape.Parts));
    for (Value *Part : Parts)
      if (Part->Name.empty())
        Part->Name = Original->Name;
    Known[Original] = {.Parts = Parts};
    Flat = Flat.drop_front(Shape.Parts);
  }
}

Value *Widener::anyOf(const Values &Truths) {
  Value *Union = Truths.front();
  for (Value *Part : llvm::drop_begin(Truths))
    Union = B.either(Union, Part);
  return B.value(OpKind::Any, Union, Scalar::Bool);
}

void Widener::copyUniform(const Op &O) {
  ValueMap Map;
  for (Value *Operand : O.operands())
    Map.set(Operand, (*this)[Operand].First);
  const Op *Copy = B.clone(O, Map);
  if (O.numResults())
    Known[O.result()] = {Copy->result()};
}

/// Keeps track of indices and addresses that grow evenly from lane to lane.
bool Widener::widenLinear(const Op &O) {
  if (O.operands().size() > 2 ||
      !llvm::all_of(O.operands(), [&](Value *V) { return (*this)[V].First; }))
    return false;
  const Type Ty = O.result()->type();
  const Widened X = (*this)[O.operands().front()],
                Y = (*this)[O.operands().back()];
  // Constant strides are folded here, since they decide how memory is accessed.
  const auto Combine = [&](OpKind Kind, Value *Left, Value *Right) {
    Value *Zero = B.constant((Left ? Left : Right)->type(), 0);
    Value *Result = B.binary(Kind, Left ? Left : Zero, Right ? Right : Zero);
    Value *Folded = foldConstants(B.function(), *Result->definition());
    return Folded ? Folded : Result;
  };
  Value *Stride = nullptr;
  if (O.is(OpKind::Add) || O.is(OpKind::Offset))
    Stride = Combine(OpKind::Add, X.Stride, Y.Stride);
  else if (O.is(OpKind::Sub))
    Stride = Combine(OpKind::Sub, X.Stride, Y.Stride);
  else if (O.is(OpKind::Mul) && !(X.Stride && Y.Stride))
    Stride = X.Stride ? Combine(OpKind::Mul, X.Stride, Y.First)
                      : Combine(OpKind::Mul, Y.Stride, X.First);
  else if (O.is(OpKind::Cast) && Ty.isInteger() &&
           Ty.bytes() <= X.First->type().bytes())
    Stride = X.Stride->asInteger() ? B.constant(Ty, *X.Stride->asInteger())
                                   : B.cast(X.Stride, Ty);
  if (!Stride)
    return false;
  copyUniform(O);
  Value *First = Known[O.result()].First;
  // The first lane may be masked off, where the promise need not hold.
  First->definition()->Attrs.Exact = false;
  Known[O.result()].Stride = Stride->asInteger() == 0 ? nullptr : Stride;
  return true;
}

Value *Widener::widenPart(const Op &O, Values Operands, unsigned Part) {
  if (O.is(OpKind::Math))
    return widenMath(O, Operands, Active.empty() ? nullptr : Active[Part]);
  if (O.is(OpKind::Call)) {
    fail("it calls '" + calleeOf(O).Name.str() + "', which has no body here",
         "define it in a header");
    return undefinedParts(O.results(), B).front();
  }
  // A lane that is masked off must not trap.
  if (isIntegerDivision(O) && !Active.empty() &&
      !isSpeculatable(B.function(), O))
    Operands[1] =
        B.select(Active[Part], Operands[1], B.constant(Operands[1]->type(), 1));
  return B.value(O.Kind, Operands, O.result()->type().withLanes(Shape.Lanes));
}

Values Widener::widenBlock(const Block &Body, Builder &Into) {
  const llvm::SaveAndRestore Here(B, Into);
  for (const Op &O : Body)
    if (!O.is(OpKind::Yield) && !Failure)
      widen(O);
  return Failure ? undefinedParts(Body.yield().operands(), B)
                 : flatPartsOf(Body.yield().operands());
}

void Widener::widenIf(const Op &If) {
  const auto Arm = [&](unsigned Index) {
    return
        [&, Index](Builder &Into) { return widenBlock(If.block(Index), Into); };
  };
  Builder Outside = B;
  const auto Branch = [&](Value *Usual, Builder::Branch Then,
                          Builder::Branch Else) {
    Op *Copy = Outside.ifElse(Usual, Then, Else);
    Copy->Attrs.Cold = If.Attrs.Cold;
    return Copy->results();
  };
  if (const Widened Test = (*this)[If.operand(0)]; Test.isUniform())
    return bindParts(If.results(), Branch(Test.First, Arm(0), Arm(1)));

  const Values Truths = partsOf(If.operand(0));
  Values Results[2];
  for (const unsigned Index : {0, 1}) {
    if (isLightArithmetic(B.function(), If.block(Index))) {
      Results[Index] = widenBlock(If.block(Index), Outside);
      continue;
    }
    Values Masks;
    for (auto [Part, Truth] : llvm::enumerate(Truths)) {
      Value *Own = Index ? B.negation(Truth) : Truth;
      Masks.push_back(Active.empty() ? Own : B.both(Active[Part], Own));
    }
    const llvm::SaveAndRestore Narrowed(Active, Masks);
    const auto Skip = [&](Builder &Into) {
      return undefinedParts(If.results(), Into);
    };
    Results[Index] =
        If.Attrs.Cold && Index == 1
            ? Branch(B.negation(anyOf(Masks)), Skip, Arm(Index))
            : Outside.ifElse(anyOf(Masks), Arm(Index), Skip)->results();
  }
  Values Chosen;
  for (auto [Index, Then, Else] : llvm::enumerate(Results[0], Results[1]))
    Chosen.push_back(B.select(Truths[Index % Shape.Parts], Then, Else));
  bindParts(If.results(), Chosen);
}

/// Goes on until the last lane is done. Each keeps the results that it left
/// with.
void Widener::widenWhile(const Op &Loop) {
  Values Initial = Active;
  if (Initial.empty())
    Initial.append(Shape.Parts, B.constant({Scalar::Bool, Shape.Lanes}, 1));
  const Values Unset = undefinedParts(Loop.results(), B);
  Initial.append(Unset);
  Initial.append(flatPartsOf(Loop.operands()));
  Op *Copy = B.create(OpKind::While, Initial, typesOf(Unset));
  Copy->Loc = Loop.Loc;
  Builder Header = B.within(Copy->addBlock()),
          Body = B.within(Copy->addBlock());
  for (const Value *V : Initial)
    Header.block().addArgument(V->type());
  const Values Arguments = Header.block().arguments();
  const llvm::ArrayRef<Value *> Kept =
      llvm::ArrayRef(Arguments).drop_front(Shape.Parts);
  bindParts(carriedArguments(Loop), Kept.drop_front(Unset.size()));

  const llvm::SaveAndRestore Entered(Active,
                                     Values(Arguments.begin(), Kept.begin()));
  const Values Yielded = widenBlock(Loop.block(0), Header);
  Values Results;
  for (auto [Index, V] :
       llvm::enumerate(llvm::drop_begin(Yielded, Shape.Parts)))
    Results.push_back(
        Header.select(Active[Index % Shape.Parts], V, Kept[Index]));
  for (auto [Mask, Condition] : llvm::zip(Active, Yielded))
    Mask = Header.both(Mask, Condition);
  {
    const llvm::SaveAndRestore Here(B, Header);
    Values Operands{anyOf(Active)};
    Operands.append(Results);
    B.yield(Operands);
  }
  Values Next = Active;
  Next.append(Results);
  Next.append(widenBlock(Loop.block(1), Body));
  Body.yield(Next);
  bindParts(Loop.results(), Copy->results());
}

void Widener::widenInnerLoop(const Op &Loop) {
  if (!Loop.isCounted())
    return widenWhile(Loop);
  if (!(*this)[Loop.operand(0)].isUniform())
    return fail("the length of a loop within it differs between iterations");
  Builder Outside = B;
  Op *Copy = Outside.forLoop(
      (*this)[Loop.operand(0)].First, flatPartsOf(initialValues(Loop)),
      [&](Builder &Into, Value *Index, llvm::ArrayRef<Value *> Carried) {
        Known[Loop.block().argument(0)] = {Index};
        bindParts(carriedArguments(Loop), Carried);
        return widenBlock(Loop.block(), Into);
      });
  Copy->Loc = Loop.Loc;
  Copy->Attrs.Size = Loop.Attrs.Size;
  bindParts(Loop.results(), Copy->results());
}

void Widener::widen(const Op &O) {
  B.Loc = O.Loc;
  if (O.is(OpKind::If))
    return widenIf(O);
  if (O.isLoop())
    return widenInnerLoop(O);
  if (O.is(OpKind::Alloca))
    return fail("each iteration has an array of its own, " +
                    quoted(O.result()->Name, "a temporary"),
                "index it by constants or short loops only");
  if (llvm::all_of(O.operands(),
                   [&](Value *V) { return (*this)[V].isUniform(); }))
    return copyUniform(O);
  if (isAccess(O))
    return widenAccess(O);
  if (widenLinear(O))
    return;
  if (O.is(OpKind::Offset)) {
    Known[O.result()] = {};
    return;
  }
  if (llvm::is_contained(
          {OpKind::Extent, OpKind::AddOverflows, OpKind::MulOverflows}, O.Kind))
    return fail("the length of a loop within it differs between iterations");

  const Values Flat = flatPartsOf(O.operands());
  requireVectorsOf(O.result()->type());
  Values Parts;
  for (unsigned Part = 0; Part < Shape.Parts; ++Part) {
    Values Operands;
    for (size_t Index = Part; Index < Flat.size(); Index += Shape.Parts)
      Operands.push_back(Flat[Index]);
    Parts.push_back(widenPart(O, Operands, Part));
  }
  bindParts(O.result(), Parts);
}

std::vector<Values> Widener::run(const Op &Loop, Value *First,
                                 llvm::ArrayRef<Values> Carried) {
  Known[indexOf(Loop)] = {First, B.i64(1)};
  for (auto [Argument, Parts] : llvm::zip(carriedArguments(Loop), Carried))
    bindParts(Argument, Parts);
  Builder Into = B;
  const Values Flat = widenBlock(Loop.block(), Into);
  std::vector<Values> Next;
  for (size_t Index = 0; Index < Flat.size(); Index += Shape.Parts)
    Next.emplace_back(llvm::ArrayRef(Flat).slice(Index, Shape.Parts));
  return Next;
}

} // namespace cuke::passes
