/// Clears away what stands between the nests of tensor operators.
#include "passes/analysis/Alias.h"
#include "passes/analysis/Reachability.h"
#include "passes/loops/Dependences.h"
#include "passes/tensor/FuseProducers.h"

namespace cuke::passes {
namespace {

/// Whether the optimizer can run the fold in \p Arm on threads as it is: as a
/// reduction, or as the scan of a sum.
bool isKnownFold(Function &F, Block &Arm) {
  return llvm::all_of(outermostLoops(Arm), [&](Op *Loop) {
    if (carriesOnlyReductions(F, *Loop))
      return true;
    const Op *Step = Loop->numResults() == 1
                         ? backEdge(*Loop).operand(0)->definition()
                         : nullptr;
    return Step && Step->is(OpKind::Add) &&
           llvm::is_contained(Step->operands(), carriedArguments(*Loop)[0]) &&
           holds(*Loop, OpKind::Store);
  });
}

/// Whether \p Pointer is stored, or with \p OrMerged may become another value.
bool isPassedOn(const Value *Pointer, bool OrMerged) {
  return llvm::any_of(Pointer->users(), [&](const Op *User) {
    if (User->is(OpKind::Offset))
      return isPassedOn(User->result(), OrMerged);
    if (User->is(OpKind::Store))
      return User->operand(0) == Pointer;
    return OrMerged && (User->is(OpKind::Select) || User->is(OpKind::Yield) ||
                        User->isLoop());
  });
}

bool hoistCheck(Function &F, Op &Fail) {
  Op *Loop = Fail.parentOp();
  while (Loop && !Loop->isLoop())
    Loop = Loop->parentOp();
  if (!Loop ||
      llvm::any_of(Fail.operands(), [&](Value *V) { return Loop->defines(V); }))
    return false;
  const std::optional<EntryCondition> Fails = EntryCondition::of(Fail, *Loop);
  const auto WritesBefore = [&](const Op &O) {
    return writesMemory(O) && !isLocalTo(O, *Loop) && precedes(O, Fail);
  };
  if (!Fails || holds(*Loop, WritesBefore))
    return false;
  Builder B(F, Loop);
  Value *Condition = Fails->build(B);
  Op *Ahead = B.ifElse(Condition ? Condition : F.boolean(true),
                       [](Builder &) { return Values{}; });
  Fail.moveBefore(&Ahead->block(0).yield());
  return true;
}

bool storesWholeElements(Temporary &T, const Temporary::Producer &Nest) {
  std::vector<bool> Stored(T.elementBytes());
  for (const Op *Store : Nest.Stores)
    if (Store->parentOp() == Nest.Loops.back() && !maskOf(*Store))
      std::fill_n(Stored.begin() + T.elementOf(*Store)->Offset,
                  accessedType(*Store).bytes(), true);
  return !llvm::is_contained(Stored, false);
}

bool dropFill(Op &Alloca) {
  Temporary T(Alloca);
  if (T.Accesses.empty())
    return false;
  Op &Fill = T.outermost(*T.Accesses.front());
  auto *Rest = llvm::find_if(
      T.Accesses, [&](Op *Access) { return !Fill.contains(Access); });
  if (Rest == T.Accesses.end())
    return false;
  Op &Next = T.outermost(**Rest);
  const std::optional<Temporary::Producer> Nest = T.asProducer(Next);
  if (!Nest || !storesWholeElements(T, *Nest) ||
      llvm::any_of(T.OtherUses,
                   [&](Op *Use) { return !precedes(Next, *Use); }) ||
      llvm::any_of(T.Accesses, [&](Op *Access) {
        return Access->is(OpKind::Load) && !precedes(Next, *Access);
      }))
    return false;
  for (Op *Store : llvm::make_range(T.Accesses.begin(), Rest))
    Store->erase();
  return true;
}

} // namespace

bool settleHints(Function &F) {
  const auto Requests = collect(F.body(), [](const Op &O) {
    return O.is(OpKind::Keep) || O.is(OpKind::Regroups);
  });
  for (Op *Request : Requests) {
    if (Request->is(OpKind::Keep)) {
      if (Op *Alloca = definedBy(baseOf(Request->operand(0)), OpKind::Alloca))
        Alloca->Attrs.Kept = true;
      Request->erase();
      continue;
    }
    const bool InChunks =
        llvm::any_of(llvm::to_vector(Request->result()->users()), [&](Op *If) {
          return If->is(OpKind::If) && !isInLoopOverElements(*If) &&
                 !isKnownFold(F, If->block(1));
        });
    Request->replaceWith(F.boolean(InChunks));
  }
  return !Requests.empty();
}

bool dropFrees(Function &F) {
  bool Changed = false;
  for (Op *Alloca : collect(F.body(), isTensorAlloca)) {
    llvm::SmallVector<Op *> Frees(Alloca->result()->users());
    llvm::erase_if(Frees, [](Op *User) { return !User->is(OpKind::Free); });
    const bool EndsInBlock = llvm::any_of(
        Frees, [&](Op *Free) { return Free->parent() == Alloca->parent(); });
    if (Frees.empty() || isPassedOn(Alloca->result(), !EndsInBlock))
      continue;
    for (Op *Free : Frees)
      Free->erase();
    Alloca->Attrs.Scoped = Changed = true;
  }
  return Changed;
}

bool hoistChecks(Function &F) {
  bool Changed = false;
  for (Op *Fail : collect(F.body(), OpKind::Fail))
    if (!Fail->operands().empty())
      Changed |= hoistCheck(F, *Fail);
  return Changed;
}

bool dropFills(Function &F) {
  return llvm::count_if(collect(F.body(), isTensorAlloca),
                        [](Op *Alloca) { return dropFill(*Alloca); });
}

} // namespace cuke::passes
