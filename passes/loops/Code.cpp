#include "passes/loops/Code.h"

#include "passes/cpu/Cost.h"
#include "llvm/Support/SaveAndRestore.h"
#include <cmath>

namespace cuke::passes {

Int Code::machine(MachineFact Fact) {
  Op *Query = B.create(OpKind::Machine, {}, Type(Scalar::I64));
  Query->Attrs.Integers = {static_cast<int64_t>(Fact)};
  return (*this)(Query->result());
}

Int Code::roomForTiles(MachineFact Cache) {
  return B.function().Tuned
             ? machine(Cache) * machine(MachineFact::TilePercent) / 100
             : machine(Cache);
}

Value *Code::allocate(Int Bytes, llvm::StringRef Name) {
  constexpr int64_t MaxOnStack = 16 << 10;
  if (const int64_t Size = Bytes.V->asInteger().value_or(INT64_MAX);
      Size <= MaxOnStack)
    return B.allocate(Size, Name);
  Value *Memory = B.value(OpKind::Alloca, Bytes.V, Scalar::Ptr);
  Memory->Name = Name;
  return Memory;
}

Int Code::workOf(Op &Loop, const Op &Scope) {
  // Low enough that products with counts are unlikely to overflow.
  constexpr int64_t Plenty = 1 << 28;
  Int Work = (*this)(1);
  for (Block &Body : Loop.blocks()) {
    Work = Work + std::llround(blockCost(Body, TypicalWidth,
                                         [](const Op &) { return 0; }));
    for (Op *Inner : outermostLoops(Body)) {
      const Int Count = Inner->isCounted() && !Scope.defines(Inner->operand(0))
                            ? clamp((*this)(Inner->operand(0)), 0, Plenty)
                            : (*this)(std::llround(expectedCount(*Inner)));
      Work = clamp(Work + Count * workOf(*Inner, Scope), 1, Plenty);
    }
  }
  return Work;
}

Value *Code::element(Value *Array, Int Index, Type Ty) {
  return B.offset(Array, Index * Ty.bytes());
}

void Code::within(Block &Other, llvm::function_ref<void()> Body) {
  const llvm::SaveAndRestore Here(B, B.within(Other));
  Body();
}

Op *Code::loop(Order Kind, Int Count, llvm::ArrayRef<Value *> Initial,
               Step Body) {
  Op *Loop = Builder(B).forLoop(
      Count, Initial,
      [&](Builder &Inner, Value *Index, llvm::ArrayRef<Value *> Carried) {
        const llvm::SaveAndRestore Here(B, Inner);
        return Body((*this)(Index), Carried);
      });
  Loop->Attrs.Independent = Kind == Independent || Kind == Coarse;
  Loop->Attrs.Coarse = Kind == Coarse;
  if (Kind == Raised)
    Loop->Kind = OpKind::Generate;
  return Loop;
}

Op *Code::loop(Order Kind, Int Count, llvm::function_ref<void(Int)> Body) {
  return loop(Kind, Count, {}, [&](Int Index, llvm::ArrayRef<Value *>) {
    Body(Index);
    return Values{};
  });
}

Op *Code::pieces(Order Kind, Int Total, Int Size,
                 llvm::function_ref<void(Int, Int)> Body) {
  return loop(Kind, divideUp(Total, Size), [&](Int Piece) {
    const Int First = Piece * Size;
    Body(First, least(Size, Total - First));
  });
}

void Code::advance(Int First, Int End, llvm::function_ref<Int(Int)> Body) {
  Op *Loop = B.create(OpKind::While, First.V);
  const Int At = (*this)(Loop->addBlock().addArgument(Scalar::I64));
  within(Loop->block(0), [&] { B.yield((At < End).V); });
  within(Loop->addBlock(), [&] { B.yield(Body(At).V); });
}

void Code::when(Int Condition, llvm::function_ref<void()> Then,
                llvm::function_ref<void()> Else) {
  Op *If = B.create(OpKind::If, Condition.V);
  for (const auto Arm : {Then, Else})
    within(If->addBlock(), [&] {
      if (Arm)
        Arm();
      B.yield();
    });
}

Value *Rebuilder::operator()(Value *V) {
  if (Map[V] == V && V->definition() && Scope.defines(V))
    copy(*V->definition());
  return Map[V];
}

Op *Rebuilder::copy(Op &O) {
  for (Value *Operand : O.operands())
    (*this)(Operand);
  for (Value *Captured : capturesOf(O))
    (*this)(Captured);
  return Into.B.clone(O, Map);
}

Values Rebuilder::copyBody(Block &Body) {
  for (Op &O : Body)
    if (!O.is(OpKind::Yield) &&
        (!O.numResults() || Map[O.result()] == O.result()))
      copy(O);
  Values Yielded;
  for (Value *V : Body.yield().operands())
    Yielded.push_back((*this)(V));
  return Yielded;
}

Op *Rebuilder::copyRun(Op &Loop, Int First, Int Count,
                       llvm::ArrayRef<Value *> Initial) {
  for (Value *Captured : capturesOf(Loop))
    (*this)(Captured);
  Op *Run = Into.loop(Code::Serial, Count, Initial,
                      [&](Int Index, llvm::ArrayRef<Value *> Carried) {
                        Rebuilder Inner = *this;
                        Inner.Map.set(indexOf(Loop), First + Index);
                        Inner.Map.set(carriedArguments(Loop), Carried);
                        for (auto [New, Old] :
                             llvm::zip(Carried, carriedArguments(Loop)))
                          New->Name = Old->Name;
                        return Inner.copyBody(Loop.block());
                      });
  Run->Kind = Loop.Kind;
  Run->Attrs = Loop.Attrs;
  Run->Loc = Loop.Loc;
  return Run;
}

void setPoint(Code &C, Rebuilder &Copy, llvm::ArrayRef<Op *> Loops, Int Flat) {
  for (const Op *Loop : llvm::reverse(Loops)) {
    if (Loop == Loops.front()) {
      Copy.Map.set(indexOf(*Loop), Flat);
      break;
    }
    const Int Count = most(C(Loop->operand(0)), 1);
    Copy.Map.set(indexOf(*Loop), Flat % Count);
    Flat = Flat / Count;
  }
}

Int countOf(Code &C, llvm::ArrayRef<Op *> Loops) {
  Int Product = C(1);
  for (const Op *Loop : Loops)
    Product = Product * most(C(Loop->operand(0)), 0);
  return Product;
}

} // namespace cuke::passes
