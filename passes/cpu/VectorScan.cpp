#include "passes/cpu/VectorScan.h"

#include "passes/loops/Code.h"
#include "passes/raise/Runs.h"
#include "llvm/ADT/Sequence.h"

namespace cuke::passes {

/// Lane k becomes the merge of the lanes up to k.
static Value *scanLanes(Builder &B, Combiner::Kind How, Value *Vector) {
  const int64_t Lanes = Vector->type().Lanes;
  Value *Nothing = B.splat(identityOf(B, How, Vector->type().scalar()), Lanes);
  for (int64_t Shift = 1; Shift < Lanes; Shift *= 2) {
    Value *Earlier =
        B.shuffle(Nothing, Vector,
                  llvm::to_vector(llvm::seq(Lanes - Shift, 2 * Lanes - Shift)));
    Vector = mergeNumbers(B, How, Earlier, Vector);
  }
  return Vector;
}

void lowerScan(Function &F, Op &Scan, unsigned Width) {
  Code C(Builder(F, &Scan));
  const Combiner::Kind How = Scan.Attrs.Combiners.front().How;
  const Type Ty = Scan.operand(1)->type();
  const int64_t Lanes = Width / Ty.bytes();
  const Int Count = most(C(Scan.operand(0)), 0), Whole = Count / Lanes;

  const auto InVectors = [&](Int Number, llvm::ArrayRef<Value *> Before) {
    Value *Address = C.element(Scan.operand(2), Number * Lanes, Ty);
    Value *Own = scanLanes(C.B, How, C.B.load(Ty.withLanes(Lanes), Address));
    C.B.store(mergeNumbers(C.B, How, Before[0], Own), Address);
    // Equal to the last lane stored, but without waiting for it.
    Value *Total =
        C.B.shuffle(Own, Own, llvm::SmallVector<int64_t>(Lanes, Lanes - 1));
    return Values{mergeNumbers(C.B, How, Before[0], Total)};
  };
  const Op *Vectors =
      C.loop(Code::Serial, Whole, C.B.splat(Scan.operand(1), Lanes), InVectors);
  const auto OneByOne = [&](Int At, llvm::ArrayRef<Value *> Before) {
    Value *Address = C.element(Scan.operand(2), Whole * Lanes + At, Ty);
    Value *Sum = mergeNumbers(C.B, How, Before[0], C.B.load(Ty, Address));
    C.B.store(Sum, Address);
    return Values{Sum};
  };
  C.loop(Code::Serial, Count & (Lanes - 1), C.B.lane(Vectors->result(), 0),
         OneByOne);
  Scan.erase();
}

} // namespace cuke::passes
