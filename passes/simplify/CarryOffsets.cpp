#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

Value *stemOf(Value *Pointer) {
  const Op *Step = definedBy(Pointer, OpKind::Offset);
  return Step ? stemOf(Step->operand(0)) : Pointer;
}

/// The pointers that a loop carries, and that begin at offsets from one stem.
class Walkers {
public:
  Walkers(Function &F, Op &Loop, Value *Stem);
  bool stayInArray() const;
  void replace();

private:
  bool isInArray(Value *Pointer, unsigned Depth = 0) const;
  Value *offsetOf(Value *Pointer);

  Function &F;
  Op &Loop;
  Value *Stem;
  Values Pointers;
  llvm::DenseMap<const Value *, Value *> Offsets;
};

Walkers::Walkers(Function &F, Op &Loop, Value *Stem)
    : F(F), Loop(Loop), Stem(Stem) {
  for (auto [Carried, Initial] :
       llvm::zip(carriedArguments(Loop), initialValues(Loop)))
    if (stemOf(Initial) == Stem)
      Pointers.push_back(Carried);
}

bool Walkers::isInArray(Value *Pointer, unsigned Depth) const {
  constexpr unsigned MaxChoices = 4;
  Value *From = stemOf(Pointer);
  if (const Op *Choice = definedBy(From, OpKind::Select);
      Choice && From != Stem)
    return Depth < MaxChoices && isInArray(Choice->operand(1), Depth + 1) &&
           isInArray(Choice->operand(2), Depth + 1);
  return From == Stem || llvm::is_contained(Pointers, From);
}

bool Walkers::stayInArray() const {
  return llvm::all_of(Pointers, [&](const Value *Each) {
    return isInArray(backEdge(Loop).operand(Each->index()));
  });
}

Value *Walkers::offsetOf(Value *Pointer) {
  if (Pointer == Stem)
    return F.integer(Scalar::I64, 0);
  if (Value *Known = Offsets.lookup(Pointer))
    return Known;
  Op &Source = *Pointer->definition();
  Builder B(F, &Source);
  Value *First = offsetOf(Source.operand(Source.is(OpKind::Select)));
  Value *Offset =
      Source.is(OpKind::Offset)
          ? B.add(First, Source.operand(1))
          : B.select(Source.operand(0), First, offsetOf(Source.operand(2)));
  return Offsets[Pointer] = Offset;
}

void Walkers::replace() {
  Block &Header = Loop.block(0);
  for (const Value *Each : Pointers) {
    Loop.addOperand(offsetOf(Loop.operand(Each->index())));
    Offsets[Each] = Header.addArgument(Scalar::I64, Each->Name);
  }
  for (const Value *Each : Pointers)
    backEdge(Loop).addOperand(offsetOf(backEdge(Loop).operand(Each->index())));
  for (Value *Result : Loop.results())
    if (Value *Given = Header.yield().operand(1 + Result->index());
        isInArray(Given)) {
      Header.yield().addOperand(offsetOf(Given));
      Result->replaceAllUsesWith(
          Builder(F, Loop.next()).offset(Stem, Loop.addResult(Scalar::I64)));
    }
  for (Value *Each : Pointers)
    Each->replaceAllUsesWith(
        Builder(F, &Header.front()).offset(Stem, Offsets[Each]));
}

} // namespace

bool carryOffsets(const Scope &Within) {
  bool Changed = false;
  for (Op *Loop : collect(Within.Body, OpKind::While))
    for (auto [Carried, Initial] :
         llvm::zip(carriedArguments(*Loop), initialValues(*Loop))) {
      if (!Carried->type().isPointer() || Carried->users().empty() ||
          Initial->isConstant())
        continue;
      if (Walkers Group(Within.F, *Loop, stemOf(Initial));
          Group.stayInArray()) {
        Group.replace();
        Changed = true;
        break;
      }
    }
  return Changed;
}

} // namespace cuke::passes
