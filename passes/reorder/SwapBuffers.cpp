#include "passes/analysis/Alias.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"
#include "passes/raise/Materialize.h"
#include "passes/reorder/Reorder.h"
#include "passes/reorder/Rewrite.h"

namespace cuke::passes {
namespace {

/// A perfect nest with fixed trip counts and one store, at its heart.
struct Sweep {
  llvm::SmallVector<Op *> Loops;
  Op *Store = nullptr;

  Value *target() const { return baseOf(addressOf(*Store)); }
};

std::optional<Sweep> asSweep(Op &Top, const Op &Steps) {
  Sweep Found;
  for (Op *Loop = &Top; Loop; Loop = perfectlyNested(*Loop)) {
    if (!Loop->is(OpKind::For) || Loop->numResults() ||
        Steps.defines(Loop->operand(0)))
      return std::nullopt;
    Found.Loops.push_back(Loop);
  }
  const llvm::SmallVector<Op *> Stores = collect(Top, OpKind::Store);
  if (Stores.size() != 1 || maskOf(*Stores.front()) ||
      Stores.front()->parentOp() != Found.Loops.back())
    return std::nullopt;
  Found.Store = Stores.front();
  return Found;
}

struct CopyBack {
  Sweep Compute, Copy;
  Op *CopyLoad;
};

std::optional<CopyBack> asCopyBack(Op &Steps) {
  if (!Steps.is(OpKind::For) || Steps.numResults())
    return std::nullopt;
  const llvm::SmallVector<Op *> Nests = outermostLoops(Steps.block());
  if (Nests.size() != 2 || llvm::count_if(Steps.block(), hasSideEffects) != 2 ||
      Nests[0]->parentOp() != &Steps || Nests[1]->parentOp() != &Steps)
    return std::nullopt;
  const auto Compute = asSweep(*Nests[0], Steps),
             Copy = asSweep(*Nests[1], Steps);
  if (!Compute || !Copy || Compute->Loops.size() != Copy->Loops.size())
    return std::nullopt;
  Op *Load = definedBy(Copy->Store->operand(0), OpKind::Load);
  const Value *Spare = Compute->target();
  if (!Load || baseOf(addressOf(*Load)) != Spare ||
      !definedBy(Spare, OpKind::Alloca) || Steps.defines(Copy->target()) ||
      Copy->target() == Spare || maskOf(*Load) ||
      Load->parent() != Copy->Store->parent() ||
      Load->result()->users().size() != 1 ||
      accessedType(*Load) != accessedType(*Compute->Store))
    return std::nullopt;
  return CopyBack{*Compute, *Copy, Load};
}

bool onlyCopyReadsSpare(const CopyBack &Form) {
  llvm::SmallVector<Op *> Uses;
  return findAccesses(Form.Compute.target(), Uses) &&
         llvm::all_of(Uses, [&](const Op *Use) {
           return Use == Form.CopyLoad || Use->is(OpKind::Store);
         });
}

/// How the array and its spare can change places.
struct Alternation {
  /// What the steps touch of the array.
  Span Bytes;
  /// Set if the spare is laid out unlike the array, so that a new one is
  /// needed: where each result then goes.
  std::optional<Polynomial> Offset;
};

/// None unless the copy writes just what was computed.
std::optional<Alternation> planAlternation(Nest &Analysis, const Op &Steps,
                                           const CopyBack &Form) {
  const auto AccessOf = [&](const Op *Source) {
    return Analysis.accessesIn(*Source).front();
  };
  const Access &Result = *AccessOf(Form.Compute.Store),
               &Write = *AccessOf(Form.Copy.Store);
  Polynomial Target = Write.At.Bytes.Offset,
             Source = AccessOf(Form.CopyLoad)->At.Bytes.Offset;
  for (auto [Own, Other] : llvm::zip(Form.Copy.Loops, Form.Compute.Loops)) {
    const Polynomial Index = positionIn(Analysis, *Own);
    if (Own->operand(0) != Other->operand(0))
      return std::nullopt;
    for (Polynomial *Offset : {&Target, &Source})
      *Offset = *Offset + Offset->coefficientOf(Index.atoms().front()) *
                              (positionIn(Analysis, *Other) - Index);
    Analysis.Required.Clauses.push_back(
        {Analysis.Table.leaf(Own->operand(0)) - 1});
  }
  const auto IsFixed = [&](Atom A) {
    return !Analysis.Table.varies(A, Steps) ||
           llvm::any_of(Form.Compute.Loops, [&](const Op *Loop) {
             return Analysis.Table[A].Source == indexOf(*Loop);
           });
  };
  if (Source != Result.At.Bytes.Offset || !Write.At.Hull ||
      !llvm::all_of(Target.atoms(), IsFixed))
    return std::nullopt;
  const bool NeedsNewSpare = Source != Target || Steps.defines(Result.At.Base);
  if (Source != Target && !llvm::all_of(Form.Compute.Loops, [&](Op *Loop) {
        return areIndependent(Analysis, *Loop, {&Result});
      }))
    return std::nullopt;

  Span Whole = *Write.At.Hull;
  for (const Access *Of : Analysis.accessesIn(Steps)) {
    if (Of->writes() || Of->Source == Form.CopyLoad)
      continue;
    if (Of->At.Base != Write.At.Base) {
      if (!Analysis.keepWhollyApart(Write, *Of))
        return std::nullopt;
      continue;
    }
    // Only then is the hull sure to lie within the array.
    if (Of->Source->parentOp() != Form.Compute.Loops.back() ||
        maskOf(*Of->Source) || Analysis.isIndirect(*Of) || !Of->At.Hull ||
        accessedType(*Of->Source) != accessedType(*Write.Source) ||
        Of->At.Bytes.Offset.content() % Of->At.Bytes.Size != 0)
      return std::nullopt;
    Whole = Analysis.join(Whole, *Of->At.Hull);
  }
  Analysis.Required.Clauses.push_back(
      {Analysis.Table.leaf(Steps.operand(0)) - 1});
  if (NeedsNewSpare)
    return Alternation{Whole, Target};
  const Op &Spare = *Result.At.Base->definition();
  const Polynomial Size =
      Spare.operands().empty()
          ? Polynomial(static_cast<int64_t>(Spare.Attrs.Size))
          : Analysis.Table.leaf(Spare.operand(0));
  for (const Polynomial &Room : {Whole.Low, Size - Whole.High})
    Analysis.Required.Clauses.push_back({Room});
  return Alternation{Whole, std::nullopt};
}

void alternate(Nest &Analysis, Op &Steps, const CopyBack &Form,
               const Alternation &Plan) {
  Function &F = Analysis.F;
  Value *Array = Form.Copy.target(), *Spare = Form.Compute.target();
  const Type Ty = accessedType(*Form.Copy.Store);
  Code C(Builder(F, &Steps));
  C.B.Loc = {};
  // The border is read from both.
  Materializer Evaluate(Analysis.Table, C.B, /*Checked=*/false);
  const Int Low = C(Evaluate.build(Plan.Bytes.Low)),
            High = C(Evaluate.build(Plan.Bytes.High));
  if (Plan.Offset) {
    Analysis.Required.Clauses.push_back({Plan.Bytes.Low});
    Spare = C.allocate(High, Spare->Name);
    Op &Result = *Form.Compute.Store;
    Result.setOperand(addressIndex(Result),
                      Materializer(Analysis.Table, Builder(F, &Result), false)
                          .buildAddress(Spare, *Plan.Offset));
    Form.CopyLoad->moveBefore(Form.Copy.Store);
    Form.CopyLoad->setOperand(0, addressOf(*Form.Copy.Store));
    rebase(F, *Form.CopyLoad, Spare);
  }
  C.loop(Code::Serial, (High - Low) / Ty.bytes(), [&](Int At) {
    Value *Element = C.B.load(Ty, C.element(C.B.offset(Array, Low), At, Ty));
    Element->definition()->Attrs = Form.Copy.Store->Attrs;
    C.B.store(Element, C.element(C.B.offset(Spare, Low), At, Ty))->Attrs =
        Form.Compute.Store->Attrs;
  });

  Value *From = addCarried(Steps, Array), *To = addCarried(Steps, Spare);
  From->Name = Array->Name;
  To->Name = Spare->Name;
  backEdge(Steps).setOperand(0, To);
  backEdge(Steps).setOperand(1, From);
  for (Op *Access : collect(*Form.Compute.Loops.front(), isAccess))
    if (const Value *Base = baseOf(addressOf(*Access));
        Base == Array || Base == Spare)
      rebase(F, *Access, Base == Array ? From : To);

  C.B = Builder(F, Steps.next());
  C.when(equal(C(Steps.operand(0)) & 1, 1), [&] {
    Rebuilder Last(C, Steps);
    Last.Map.set(indexOf(Steps), C(0));
    Last.copy(*Form.Copy.Loops.front());
  });
  Form.Copy.Loops.front()->erase();
}

} // namespace

Block *swapBuffers(const Reordering &Task, Op &Loop) {
  if (const auto Form = asCopyBack(Loop); !Form || !onlyCopyReadsSpare(*Form))
    return nullptr;
  Rewrite Trial(Task.F, Loop);
  if (!Trial.begin() || !Trial.step([&](Nest &Analysis) {
        const std::optional<CopyBack> Form = asCopyBack(*Trial.Root);
        const auto Plan =
            Form ? planAlternation(Analysis, *Trial.Root, *Form) : std::nullopt;
        if (Plan)
          alternate(Analysis, *Trial.Root, *Form, *Plan);
        return Plan.has_value();
      }))
    return nullptr;
  Task.Log.reordered(Loop, "its arrays change places, and are not copied");
  return &Trial.finish(Task.OnDevice);
}

} // namespace cuke::passes
