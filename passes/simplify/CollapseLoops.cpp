#include "passes/simplify/CollapseLoops.h"

#include "passes/analysis/IndexForms.h"
#include "passes/raise/Materialize.h"
#include "passes/requests/Requests.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {
namespace {

class Collapser {
public:
  Collapser(Function &F, Op &Outer, Op &Inner)
      : F(F), Outer(Outer), Inner(Inner) {}
  bool plan();
  void build();

private:
  bool onlyAddressesUseIndices();
  bool planAddress(Op &Access);

  struct FlatAddress {
    Op *Access;
    Value *Stem;
    Polynomial Offset;
  };

  Function &F;
  Op &Outer, &Inner;
  Atoms Table;
  /// What is computed from the two indices without a load.
  llvm::SetVector<Value *> Derived;
  llvm::SetVector<Op *> Accesses;
  std::vector<FlatAddress> Addresses;
};

bool Collapser::onlyAddressesUseIndices() {
  Derived.insert(indexOf(Outer));
  Derived.insert(indexOf(Inner));
  for (size_t Next = 0; Next < Derived.size(); ++Next)
    for (Op *User : Derived[Next]->users()) {
      if (isAccess(*User) &&
          llvm::count(User->operands(), Derived[Next]) == 1 &&
          addressOf(*User) == Derived[Next])
        Accesses.insert(User);
      else if (llvm::is_contained({OpKind::Add, OpKind::Sub, OpKind::Mul,
                                   OpKind::Shl, OpKind::Cast, OpKind::Offset},
                                  User->Kind))
        Derived.insert(User->result());
      else
        return false;
    }
  return !Accesses.empty();
}

bool Collapser::planAddress(Op &Access) {
  Value *Stem = addressOf(Access);
  while (Derived.contains(Stem) && definedBy(Stem, OpKind::Offset))
    Stem = Stem->definition()->operand(0);
  IndexForms Forms(Table);
  const Polynomial Row = Table.leaf(indexOf(Outer));
  const Polynomial Whole =
      Forms.offsetOf(addressOf(Access)) - Forms.offsetOf(Stem);
  const Polynomial Pitch = Whole.coefficientOf(Row.atoms().front());
  const Polynomial Step =
      Whole.coefficientOf(Table.leaf(indexOf(Inner)).atoms().front());
  const Polynomial Offset = Whole - Pitch * Row;
  const auto IsDerived = [&](Atom A) {
    return Derived.contains(Table[A].Source);
  };
  if (Derived.contains(Stem) || !Offset.isValid() || !Step.asConstant() ||
      Pitch != Step * Forms.exact(withoutFloor(Inner.operand(0))) ||
      llvm::any_of((Offset - Step * Table.leaf(indexOf(Inner))).atoms(),
                   IsDerived))
    return false;
  Addresses.push_back({&Access, Stem, Offset});
  return true;
}

bool Collapser::plan() {
  const auto MayRunOnce = [&](const Op &O) {
    return &O == &Inner || O.is(OpKind::Yield) || isSafeArithmetic(F, O);
  };
  const auto IsUnusual = [](const Op &O) {
    return effectOf(O.Kind) != Effect::Pure && !isAccess(O) &&
           !O.is(OpKind::If);
  };
  return llvm::all_of(Outer.block(), MayRunOnce) &&
         !holds(Inner.block(), IsUnusual) && onlyAddressesUseIndices() &&
         llvm::all_of(Accesses,
                      [&](Op *Access) { return planAddress(*Access); });
}

void Collapser::build() {
  for (const auto &[Access, Stem, Offset] : Addresses)
    Access->setOperand(
        addressIndex(*Access),
        Materializer(Table, Builder(F, Access), /*Checked=*/false)
            .buildAddress(Stem, Offset));
  Builder B(F, &Inner);
  Value *Rows = B.binary(OpKind::Max, Outer.operand(0), B.i64(0));
  Inner.setOperand(
      0, B.mul(Rows, B.binary(OpKind::Max, Inner.operand(0), B.i64(0))));
  indexOf(Outer)->replaceAllUsesWith(B.i64(0));
  replaceWithBlock(Outer, Outer.block());
}

} // namespace

Op *collapseLoops(Function &F, Op &Outer) {
  const auto IsPlain = [&](const Op *Loop) {
    return Loop && Loop->isCounted() && Loop->Kind == Outer.Kind &&
           !Loop->numResults() && Loop->Attrs == Attributes{};
  };
  Op *Inner = IsPlain(&Outer) ? perfectlyNested(Outer) : nullptr;
  if (!IsPlain(Inner) || Inner->parentOp() != &Outer)
    return nullptr;
  for (const Op *Round = Inner; Round; Round = Round->parentOp())
    if (Round->isLoop() && isMentioned(F, *Round))
      return nullptr;
  Collapser Both(F, Outer, *Inner);
  if (!Both.plan())
    return nullptr;
  Both.build();
  return Inner;
}

void collapseRows(Function &F) {
  auto Loops = collect(F.body(), OpKind::Generate);
  llvm::erase_if(Loops, [](Op *Loop) {
    return depthOf(*Loop) != 2 || !Loop->parentOp() ||
           !isRaised(*Loop->parentOp());
  });
  for (Op *Loop : Loops)
    collapseLoops(F, *Loop);
}

} // namespace cuke::passes
