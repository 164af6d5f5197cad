#include "passes/analysis/Alias.h"
#include "passes/simplify/Simplify.h"
#include "passes/tensor/FuseProducers.h"

namespace cuke::passes {
namespace {

class FilterFuser {
public:
  FilterFuser(Function &F, Op &Alloca) : F(F), T(Alloca) {}
  bool run(Report &Log);

private:
  bool findFilter();
  bool findFold();
  std::optional<int64_t> fieldOf(const Op &Access, Value *Index);
  void redirect(Op &Loop, Value *Index, Value *Element);

  Function &F;
  Temporary T;
  /// `for (...) if (...) { elements[count] = ...; ++count; }`
  Op *Filter = nullptr, *If = nullptr;
  Op *Fold = nullptr;
};

/// Where \p Access lies in the element \p Index, if it does. The result has
/// another extent than the memory, so its strides are not the temporary's.
std::optional<int64_t> FilterFuser::fieldOf(const Op &Access, Value *Index) {
  const Polynomial Bytes = T.Forms.offsetOf(addressOf(Access));
  for (const Atom Factor : Bytes.atoms()) {
    const Op *Stride = definedBy(T.Table[Factor].Source, OpKind::Stride);
    if (!Stride || Stride->operands().size() != 1)
      continue;
    const auto Offset = (Bytes - Polynomial::of(Factor) * T.Forms.exact(Index) *
                                     T.elementBytes())
                            .asConstant();
    if (Offset >= 0 && Offset < T.elementBytes())
      return Offset;
  }
  return std::nullopt;
}

bool FilterFuser::findFilter() {
  const Op &Store = *T.Accesses.front();
  If = Store.parentOp();
  Filter = If ? If->parentOp() : nullptr;
  if (!Filter || !If->is(OpKind::If) || Store.parent() != &If->block(0) ||
      !Filter->is(OpKind::For) || Filter->parent() != T.Alloca.parent() ||
      Filter->numResults() != 1 || initialValues(*Filter)[0]->asInteger() != 0)
    return false;
  Value *Count = carriedArguments(*Filter)[0];
  const Op *Next = definedBy(backEdge(*Filter).operand(0), OpKind::Select);
  if (!Next || Next->operand(0) != If->operand(0) ||
      Next->operand(2) != Count || dependsOn(If->operand(0), Count) ||
      T.Forms.exact(Next->operand(1)) != T.Forms.exact(Count) + 1)
    return false;
  return !holds(*Filter, [&](const Op &O) {
    if (llvm::is_contained(T.Accesses, &O))
      return !O.is(OpKind::Store) || O.parent() != Store.parent() ||
             maskOf(O) || !fieldOf(O, Count) || dependsOn(O.operand(0), Count);
    return !O.numBlocks() && hasSideEffects(O) &&
           !(O.is(OpKind::Store) && isLocalTo(O, *Filter));
  });
}

/// Whether \p V has a use other than in the addresses of \p Accesses.
bool isUsedBeyond(const Value *V, llvm::ArrayRef<Op *> Accesses) {
  return llvm::any_of(V->users(), [&](const Op *User) {
    return !llvm::is_contained(Accesses, User) &&
           ((!User->is(OpKind::Mul) && !User->is(OpKind::Offset)) ||
            isUsedBeyond(User->result(), Accesses));
  });
}

bool FilterFuser::findFold() {
  Fold = &T.outermost(*T.Accesses.back());
  if (!Fold->is(OpKind::For) || hasSideEffects(*Fold) ||
      isUsedBeyond(indexOf(*Fold), T.Accesses))
    return false;
  return withoutFloor(Fold->operand(0)) == Filter->result() &&
         llvm::all_of(T.Accesses, [&](const Op *Access) {
           return Filter->contains(Access) ||
                  (Fold->contains(Access) && fieldOf(*Access, indexOf(*Fold)));
         });
}

void FilterFuser::redirect(Op &Loop, Value *Index, Value *Element) {
  for (Op *Access : collect(Loop, isAccess))
    if (baseOf(addressOf(*Access)) == T.Alloca.result()) {
      Builder B(F, Access);
      Access->setOperand(addressIndex(*Access),
                         B.offset(Element, B.i64(*fieldOf(*Access, Index))));
    }
}

bool FilterFuser::run(Report &Log) {
  if (T.Accesses.empty() || !findFilter() || !findFold() ||
      !readsSameAt(F, *Filter, *Fold))
    return false;
  Log.fused(*Fold, *Filter);
  ValueMap Map;
  Op &Both = *Builder(F, Fold).clone(*Filter, Map);
  Value *Element = Builder(F, &Both.block().front()).allocate(T.elementBytes());
  redirect(Both, carriedArguments(Both)[0], Element);
  redirect(*Fold, indexOf(*Fold), Element);

  Values Totals;
  for (Value *Initial : initialValues(*Fold))
    Totals.push_back(addCarried(Both, Initial));
  Builder B(F, &backEdge(Both));
  Map.set(indexOf(*Fold), B.i64(0));
  Map.set(carriedArguments(*Fold), Totals);
  const Op *Step = B.ifElse(
      Map[If->operand(0)],
      [&](Builder &Into) { return Into.cloneBody(Fold->block(), Map); },
      [&](Builder &) { return Totals; });
  for (Value *Next : Step->results())
    backEdge(Both).setOperand(1 + Next->index(), Next);

  // Whatever needs the count before then has the first loop count it.
  for (Op *User : llvm::to_vector(Filter->result()->users()))
    if (precedes(*Fold, *User))
      User->setOperand(llvm::find(User->operands(), Filter->result()) -
                           User->operands().begin(),
                       Both.result());
  Fold->replaceWith(llvm::ArrayRef<Value *>(Both.results()).drop_front());
  return true;
}

} // namespace

bool fuseOneFilter(Function &F, Report &Log) {
  return llvm::any_of(findTemporaries(F), [&](Op *Alloca) {
    return FilterFuser(F, *Alloca).run(Log);
  });
}

} // namespace cuke::passes
