#include "passes/gpu/OffloadStores.h"

#include "passes/analysis/Alias.h"
#include "passes/gpu/RaiseForDevice.h"
#include "llvm/ADT/DenseSet.h"

namespace cuke::passes {
namespace {

class StoreMover {
public:
  StoreMover(Function &F, Op &Loop) : F(F) {
    for (const Op *Need : collect(Loop, OpKind::Need))
      OnDevice.insert(Need->operand(0));
  }
  void visit(Block &Body);

private:
  bool isToArray(const Op &O) const;
  llvm::SmallVector<Op *> chooseFrom(llvm::ArrayRef<Op *> Run) const;
  void move(llvm::ArrayRef<Op *> Chosen);

  Function &F;
  llvm::DenseSet<const Value *> OnDevice;
};

bool StoreMover::isToArray(const Op &O) const {
  if (!isAccess(O) || accessedType(O).isPointer())
    return false;
  const Value *Base = baseOf(addressOf(O));
  return OnDevice.contains(Base) ||
         (!F.factsOf(Base).Dereferenceable && !definedBy(Base, OpKind::Alloca));
}

/// Nothing, if the host would have to see one of the stores.
llvm::SmallVector<Op *> StoreMover::chooseFrom(llvm::ArrayRef<Op *> Run) const {
  llvm::DenseSet<const Op *> FromArrays, Chosen;
  for (const Op *O : Run)
    if (isToArray(*O) || llvm::any_of(O->operands(), [&](const Value *V) {
          return FromArrays.contains(V->definition());
        }))
      FromArrays.insert(O);

  llvm::SmallVector<Op *> InOrder, HostLoads;
  for (Op *O : llvm::reverse(Run)) {
    if (O->is(OpKind::Store) && llvm::any_of(HostLoads, [&](const Op *Load) {
          return mayAlias(F, *Load, *O);
        }))
      return {};
    const auto IsChosen = [&](const Op *User) { return Chosen.contains(User); };
    if (O->is(OpKind::Store) ||
        (!Chosen.empty() && FromArrays.contains(O) &&
         llvm::all_of(O->result()->users(), IsChosen))) {
      Chosen.insert(O);
      InOrder.push_back(O);
    } else if (O->is(OpKind::Load) && !Chosen.empty()) {
      HostLoads.push_back(O);
    }
  }
  std::reverse(InOrder.begin(), InOrder.end());
  return InOrder;
}

void StoreMover::move(llvm::ArrayRef<Op *> Chosen) {
  if (Chosen.empty())
    return;
  Builder B(F, Chosen.back());
  Op *Try = B.create(OpKind::Try, {}, Type(Scalar::Bool));
  Builder Within = B.within(Try->addBlock());
  Op *Once = Within.forLoop(B.i64(1), {}, [&](Builder &Inner, auto &&...) {
    ValueMap Map;
    for (const Op *O : Chosen)
      Inner.clone(*O, Map);
    return Values{};
  });
  Once->Kind = OpKind::Generate;
  Within.yield(F.boolean(true));
  if (offload(F, *Once, {}))
    return Try->erase();
  Op &Otherwise = B.ifElse(B.negation(Try->result()), nullptr)->block().yield();
  for (Op *O : Chosen)
    O->moveBefore(&Otherwise);
}

void StoreMover::visit(Block &Body) {
  llvm::SmallVector<Op *> Run;
  for (Op *O : llvm::to_vector(llvm::make_pointer_range(Body))) {
    const bool IsPure = effectOf(O->Kind) == Effect::Pure && O->numResults();
    if (IsPure || O->is(OpKind::Load) || isToArray(*O)) {
      Run.push_back(O);
      continue;
    }
    move(chooseFrom(Run));
    Run.clear();
    // A `try` stores what its nest has reduced, which the host has already.
    if (O->is(OpKind::If) || (O->isLoop() && holds(*O, OpKind::Need)))
      for (Block &Inner : O->blocks())
        visit(Inner);
  }
}

} // namespace

void offloadStores(Function &F) {
  for (Op *Loop : outermostLoops(F.body()))
    if (holds(*Loop, OpKind::Need))
      for (Block &Body : Loop->blocks())
        StoreMover(F, *Loop).visit(Body);
}

} // namespace cuke::passes
