#include "ir/Builder.h"

using llvm::ArrayRef;

namespace cuke::ir {

Value *ValueMap::operator[](Value *V) const {
  Value *Copy = Map.lookup(V);
  return Copy ? Copy : V;
}

Values ValueMap::operator[](ArrayRef<Value *> Originals) const {
  Values Copies;
  for (Value *V : Originals)
    Copies.push_back((*this)[V]);
  return Copies;
}

void ValueMap::set(ArrayRef<Value *> From, ArrayRef<Value *> To) {
  for (auto [Original, Copy] : llvm::zip_equal(From, To))
    set(Original, Copy);
}

llvm::SmallVector<Type, 4> typesOf(ArrayRef<Value *> List) {
  llvm::SmallVector<Type, 4> Types;
  for (const Value *V : List)
    Types.push_back(V->type());
  return Types;
}

Op *Builder::create(OpKind Kind, ArrayRef<Value *> Operands,
                    ArrayRef<Type> Results) {
  Op *New = Into->insert(std::make_unique<Op>(Kind, Loc), Before);
  for (Value *Operand : Operands)
    New->addOperand(Operand);
  for (const Type Result : Results)
    New->addResult(Result);
  return New;
}

Value *Builder::constant(Type Ty, int64_t Number) {
  return splat(Ty.isFloat()
                   ? F->floating(Ty.scalar(), static_cast<double>(Number))
                   : F->integer(Ty.scalar(), Number),
               Ty.Lanes);
}

Value *Builder::binary(OpKind Kind, Value *A, Value *B) {
  const bool Tests = Kind == OpKind::Eq || Kind == OpKind::Ne ||
                     Kind == OpKind::Lt || Kind == OpKind::Le ||
                     Kind == OpKind::AddOverflows ||
                     Kind == OpKind::MulOverflows;
  return value(Kind, {A, B},
               Tests ? Type(Scalar::Bool, A->type().Lanes) : A->type());
}

Value *Builder::select(Value *Condition, Value *A, Value *B) {
  return value(OpKind::Select, {Condition, A, B}, A->type());
}

Value *Builder::cast(Value *V, Type To, bool Exact) {
  if (V->type() == To)
    return V;
  Op *Cast = create(OpKind::Cast, V, To);
  Cast->Attrs.Exact = Exact;
  return Cast->result();
}

Value *Builder::math(MathFn Callee, ArrayRef<Value *> Operands) {
  Op *Call = create(OpKind::Math, Operands, Operands.front()->type());
  Call->Attrs.Callee = Callee;
  return Call->result();
}

Value *Builder::splat(Value *V, unsigned Lanes) {
  return Lanes == 1 ? V : value(OpKind::Splat, V, V->type().withLanes(Lanes));
}

Value *Builder::lane(Value *Vector, unsigned Index) {
  Op *Lane = create(OpKind::Lane, Vector, Vector->type().scalar());
  Lane->Attrs.Integers.push_back(Index);
  return Lane->result();
}

Value *Builder::shuffle(Value *A, Value *B, ArrayRef<int64_t> Lanes) {
  Op *Shuffle =
      create(OpKind::Shuffle, {A, B}, A->type().withLanes(Lanes.size()));
  Shuffle->Attrs.Integers.assign(Lanes.begin(), Lanes.end());
  return Shuffle->result();
}

Value *Builder::offset(Value *Pointer, Value *Bytes) {
  return value(OpKind::Offset, {Pointer, Bytes}, Scalar::Ptr);
}

Value *Builder::allocate(uint64_t Size, llvm::StringRef Name) {
  Value *Address = value(OpKind::Alloca, {}, Scalar::Ptr);
  Address->definition()->Attrs.Size = Size;
  Address->Name = Name;
  return Address;
}

Value *Builder::load(Type Ty, Value *Pointer, Value *Mask) {
  Op *Load = create(OpKind::Load, Pointer, Ty);
  if (Mask)
    Load->addOperand(Mask);
  return Load->result();
}

Op *Builder::store(Value *V, Value *Pointer, Value *Mask) {
  Op *Store = create(OpKind::Store, {V, Pointer});
  if (Mask)
    Store->addOperand(Mask);
  return Store;
}

Op *Builder::yield(ArrayRef<Value *> Operands) {
  return create(OpKind::Yield, Operands);
}

Op *Builder::ifElse(Value *Condition, Branch Then, Branch Else) {
  Op *If = create(OpKind::If, Condition);
  for (const Branch Fill : {Then, Else}) {
    Builder Inner = within(If->addBlock());
    Inner.yield(Fill ? Fill(Inner) : Values{});
  }
  for (const Value *Yielded : If->block().yield().operands())
    If->addResult(Yielded->type());
  return If;
}

void Builder::abandonIf(Value *Condition) {
  ifElse(Condition, [](Builder &Inner) {
    Inner.create(OpKind::Abandon, {});
    return Values{};
  });
}

Op *Builder::forLoop(Value *Count, ArrayRef<Value *> Initial, LoopBody Body) {
  Op *Loop = create(OpKind::For, Count, typesOf(Initial));
  Builder Inner = within(Loop->addBlock());
  Value *Index = Loop->block().addArgument(Scalar::I64);
  Values Carried;
  for (Value *V : Initial) {
    Loop->addOperand(V);
    Carried.push_back(Loop->block().addArgument(V->type()));
  }
  Inner.yield(Body(Inner, Index, Carried));
  return Loop;
}

Op *Builder::clone(const Op &Original, ValueMap &Map) {
  Op *Copy = create(Original.Kind, Map[Original.operands()],
                    typesOf(Original.results()));
  Copy->Loc = Original.Loc;
  Copy->Attrs = Original.Attrs;
  for (const Block &From : Original.blocks()) {
    Builder Inner = within(Copy->addBlock());
    for (const Value *Argument : From.arguments())
      Map.set(Argument,
              Inner.block().addArgument(Argument->type(), Argument->Name));
    for (const Op &Nested : From)
      Inner.clone(Nested, Map);
  }
  for (const Value *Result : Original.results()) {
    Copy->result(Result->index())->Name = Result->Name;
    Map.set(Result, Copy->result(Result->index()));
  }
  return Copy;
}

Values Builder::cloneBody(const Block &Original, ValueMap &Map) {
  for (const Op &Nested : Original)
    if (!Nested.is(OpKind::Yield))
      clone(Nested, Map);
  return Map[Original.yield().operands()];
}

} // namespace cuke::ir
