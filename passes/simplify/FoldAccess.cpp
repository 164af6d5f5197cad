#include "ir/Builder.h"
#include "passes/analysis/Alias.h"
#include "passes/simplify/Fold.h"
#include "llvm/ADT/bit.h"
#include <cstring>

namespace cuke::passes {
namespace {

void removeAccess(Function &F, Op &Access) {
  if (Access.is(OpKind::Load))
    Access.replaceWith(F.undef(accessedType(Access)));
  else
    Access.erase();
}

Value *readTable(Function &F, const Op &Load) {
  const auto [Stem, Bytes] = splitFixedOffset(addressOf(Load));
  const Op *Table = definedBy(Stem, OpKind::Table);
  const Type Ty = accessedType(Load);
  if (!Table || !isDereferenceable(F, Load) || Ty.bytes() > sizeof(uint64_t))
    return nullptr;
  uint64_t Bits = 0;
  std::memcpy(&Bits, Table->Attrs.Text.data() + Bytes, Ty.bytes());
  if (Ty.Element == Scalar::F32)
    return F.floating(Ty, llvm::bit_cast<float>(static_cast<uint32_t>(Bits)));
  if (Ty.Element == Scalar::F64)
    return F.floating(Ty, llvm::bit_cast<double>(Bits));
  return F.integer(Ty, static_cast<int64_t>(Bits));
}

/// Builds a copy of \p Access at \p Bytes from \p Pointer.
Values accessAt(Builder &B, const Op &Access, Value *Pointer, int64_t Bytes) {
  Value *Address = B.offset(Pointer, B.i64(Bytes));
  ValueMap Map;
  Op *Copy = B.clone(Access, Map);
  Copy->setOperand(addressIndex(Access), Address);
  return Copy->results();
}

/// std::min and its kin choose between references. Choosing between the values
/// instead frees locals from memory, and leaves plain addresses.
bool splitOverSelect(Function &F, Op &Access) {
  const FixedOffset At = splitFixedOffset(addressOf(Access));
  const Op *Select = definedBy(At.Stem, OpKind::Select);
  if (!Select)
    return false;
  const auto Arm = [&](unsigned Index) {
    return [&, Index](Builder &B) {
      return accessAt(B, Access, Select->operand(Index), At.Bytes);
    };
  };
  Access.replaceWith(Builder(F, &Access)
                         .ifElse(Select->operand(0), Arm(1), Arm(2))
                         ->results());
  return true;
}

/// The same, where an `if` chooses the reference.
bool moveIntoIf(Function &F, Op &Load) {
  const auto [Stem, Bytes] = splitFixedOffset(addressOf(Load));
  Op *If = definedBy(Stem, OpKind::If);
  if (!If || If->parent() != Load.parent() || maskOf(Load))
    return false;
  for (Op *Between = If->next(); Between != &Load; Between = Between->next())
    if (hasSideEffects(*Between) &&
        (!Between->is(OpKind::Store) || mayAlias(F, *Between, Load)))
      return false;
  for (Block &Arm : If->blocks()) {
    Builder B(F, &Arm.yield());
    Arm.yield().addOperand(
        accessAt(B, Load, Arm.yield().operand(Stem->index()), Bytes).front());
  }
  Load.replaceWith(If->addResult(accessedType(Load)));
  return true;
}

} // namespace

bool foldAccess(Function &F, Op &Access) {
  if (accessedType(Access).isVector())
    return false;
  const Value *Mask = maskOf(Access);
  if (Mask == F.boolean(false) || baseOf(addressOf(Access))->isUndef() ||
      Access.operand(0)->isUndef()) {
    removeAccess(F, Access);
    return true;
  }
  if (Mask && (Mask == F.boolean(true) || isSpeculatable(F, Access))) {
    Access.eraseOperand(addressIndex(Access) + 1);
    return true;
  }
  if (Access.is(OpKind::Store))
    return splitOverSelect(F, Access);
  if (Value *Known = readTable(F, Access)) {
    Access.replaceWith(Known);
    return true;
  }
  return splitOverSelect(F, Access) || moveIntoIf(F, Access);
}

} // namespace cuke::passes
