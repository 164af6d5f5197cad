#include "passes/analysis/Alias.h"
#include "passes/simplify/Simplify.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/ScopedHashTable.h"

namespace cuke::passes {
namespace {

/// Keeps the search for an earlier access linear in the size of a function.
constexpr unsigned MaxRemembered = 256;

/// Pure operations are equal if they compute the same.
struct SameComputation : llvm::DenseMapInfo<Op *> {
  static unsigned getHashValue(const Op *O) {
    return llvm::hash_combine(
        O->Kind,
        llvm::hash_combine_range(O->operands().begin(), O->operands().end()));
  }
  static bool isEqual(const Op *A, const Op *B) {
    for (const Op *Special : {getEmptyKey(), getTombstoneKey()})
      if (A == Special || B == Special)
        return A == B;
    return A->Kind == B->Kind && A->operands() == B->operands() &&
           A->result()->type() == B->result()->type() && A->Attrs == B->Attrs;
  }
};

class Reuser {
public:
  explicit Reuser(Function &F) : F(F) {}

  bool run(Block &Body) {
    const Computations::ScopeTy ComputedHere(Computed);
    const Truths::ScopeTy KnownHere(Known);
    Memory Valid;
    visit(Body, Valid);
    return Changed;
  }

private:
  /// Loads and stores whose value is still in memory.
  using Memory = llvm::SmallVector<Op *, 16>;
  using Computations = llvm::ScopedHashTable<Op *, Op *, SameComputation>;
  using Truths = llvm::ScopedHashTable<const Value *, Value *>;

  void visit(Block &Body, Memory &Valid);
  void visitNested(Op &O, Memory &Valid);
  void visitAccess(Op &Access, Memory &Valid);
  void forget(Op &O, Memory &Valid);
  void learn(Value *Condition, bool Truth);
  bool ranWhenever(const Op &Earlier, const Op &Later);

  Function &F;
  Computations Computed;
  Truths Known;
  bool Changed = false;
};

void Reuser::learn(Value *Condition, bool Truth) {
  if (Condition->isConstant())
    return;
  Known.insert(Condition, F.boolean(Truth));
  if (const Op *Not = definedBy(Condition, OpKind::Not))
    learn(Not->operand(0), !Truth);
  if (const Op *Join = definedBy(Condition, Truth ? OpKind::And : OpKind::Or))
    for (Value *Part : Join->operands())
      learn(Part, Truth);
}

void Reuser::forget(Op &O, Memory &Valid) {
  if (Valid.empty())
    return;
  O.walk([&](const Op &Inner) {
    if (Inner.is(OpKind::Store))
      llvm::erase_if(Valid, [&](Op *Old) { return mayAlias(F, *Old, Inner); });
    else if (effectOf(Inner.Kind) == Effect::Writes)
      Valid.clear();
  });
}

bool Reuser::ranWhenever(const Op &Earlier, const Op &Later) {
  const Values Given = conjunctsOf(maskOf(Later));
  return llvm::all_of(conjunctsOf(maskOf(Earlier)), [&](Value *Needed) {
    return llvm::is_contained(Given, Needed) ||
           Known.lookup(Needed) == F.boolean(true);
  });
}

void Reuser::visitAccess(Op &Access, Memory &Valid) {
  if (Access.is(OpKind::Store)) {
    forget(Access, Valid);
  } else {
    const FixedOffset At = splitFixedOffset(addressOf(Access));
    for (const Op *Earlier : llvm::reverse(Valid))
      if (accessedType(*Earlier) == accessedType(Access) &&
          splitFixedOffset(addressOf(*Earlier)) == At &&
          ranWhenever(*Earlier, Access)) {
        Access.replaceWith(Earlier->is(OpKind::Load) ? Earlier->result()
                                                     : Earlier->operand(0));
        Changed = true;
        return;
      }
  }
  if (Valid.size() == MaxRemembered)
    Valid.erase(Valid.begin());
  Valid.push_back(&Access);
}

void Reuser::visitNested(Op &O, Memory &Valid) {
  if (!O.is(OpKind::If))
    forget(O, Valid);
  if (O.is(OpKind::While)) {
    const Computations::ScopeTy ComputedHere(Computed);
    const Truths::ScopeTy KnownHere(Known);
    Memory Inner = Valid;
    visit(O.block(0), Inner);
    learn(O.block(0).yield().operand(0), true);
    visit(O.block(1), Inner);
    return;
  }
  for (Block &Part : O.blocks()) {
    const Computations::ScopeTy ComputedHere(Computed);
    const Truths::ScopeTy KnownHere(Known);
    Memory Inner = Valid;
    if (O.is(OpKind::If))
      learn(O.operand(0), &Part == &O.block(0));
    visit(Part, Inner);
  }
  if (!O.is(OpKind::If))
    return;
  forget(O, Valid);
  for (Block &Arm : O.blocks())
    if (const Op *Last = Arm.yield().previous(); Last && Last->is(OpKind::Fail))
      learn(O.operand(0), &Arm != &O.block(0));
}

void Reuser::visit(Block &Body, Memory &Valid) {
  for (Op &O : llvm::make_early_inc_range(Body)) {
    for (unsigned Index = 0; Index < O.operands().size(); ++Index)
      if (Value *Truth = Known.lookup(O.operand(Index))) {
        O.setOperand(Index, Truth);
        Changed = true;
      }
    if (isAccess(O)) {
      visitAccess(O, Valid);
    } else if (O.numBlocks()) {
      visitNested(O, Valid);
    } else if (effectOf(O.Kind) != Effect::Pure || !O.numResults()) {
      forget(O, Valid);
    } else if (const Op *Earlier = Computed.lookup(&O)) {
      O.replaceWith(Earlier->result());
      Changed = true;
    } else {
      Computed.insert(&O, &O);
    }
  }
}

} // namespace

bool reuseValues(const Scope &Within) {
  return Reuser(Within.F).run(Within.Body);
}

} // namespace cuke::passes
