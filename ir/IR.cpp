#include "ir/IR.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"
#include <cassert>
#include <utility>

namespace cuke::ir {
namespace {

struct OpInfo {
  llvm::StringLiteral Name;
  Effect Does;
};

constexpr OpInfo OpInfos[] = {
#define OP(Kind, Spelling, Does) {Spelling, Effect::Does},
#include "ir/Ops.def"
};

Values pointersTo(llvm::ArrayRef<std::unique_ptr<Value>> Owned) {
  Values Result;
  for (const auto &V : Owned)
    Result.push_back(V.get());
  return Result;
}

} // namespace

llvm::StringRef nameOf(OpKind Kind) {
  return OpInfos[static_cast<unsigned>(Kind)].Name;
}

std::optional<OpKind> opKindNamed(llvm::StringRef Name) {
  for (unsigned Index = 0; Index < std::size(OpInfos); ++Index)
    if (OpInfos[Index].Name == Name)
      return static_cast<OpKind>(Index);
  return std::nullopt;
}

Effect effectOf(OpKind Kind) {
  return OpInfos[static_cast<unsigned>(Kind)].Does;
}

Block *Value::block() const {
  return Definition ? Definition->parent() : Owner;
}

std::optional<int64_t> Value::asInteger() const {
  if (!isConstant() || Undef || Ty.isFloat())
    return std::nullopt;
  return static_cast<int64_t>(Bits);
}

std::optional<double> Value::asFloat() const {
  if (!isConstant() || Undef || !Ty.isFloat())
    return std::nullopt;
  return llvm::bit_cast<double>(Bits);
}

void Value::replaceAllUsesWith(Value *Other) {
  if (Other == this)
    return;
  while (!Users.empty()) {
    Op *User = Users.back();
    User->setOperand(
        llvm::find(User->operands(), this) - User->operands().begin(), Other);
  }
}

Op::Op(OpKind Kind, Location Loc) : Kind(Kind), Loc(Loc) {}

Op::~Op() = default;

bool Op::isCounted() const {
  return is(OpKind::For) || is(OpKind::Generate) || is(OpKind::Reduce);
}

void Op::addOperand(Value *V) {
  Operands.push_back(nullptr);
  setOperand(Operands.size() - 1, V);
}

void Op::setOperand(unsigned Index, Value *V) {
  if (Value *Old = Operands[Index]; Old && !Old->isConstant()) {
    auto Use = llvm::find(llvm::reverse(Old->Users), this);
    Old->Users.erase(std::next(Use).base());
  }
  Operands[Index] = V;
  if (V && !V->isConstant())
    V->Users.push_back(this);
}

void Op::eraseOperand(unsigned Index) {
  setOperand(Index, nullptr);
  Operands.erase(Operands.begin() + Index);
}

void Op::dropOperands() {
  while (!Operands.empty())
    eraseOperand(Operands.size() - 1);
}

Values Op::results() const { return pointersTo(Results); }

Value *Op::addResult(Type Ty) {
  Value *Result = Results.emplace_back(new Value(Ty)).get();
  Result->Definition = this;
  Result->Index = Results.size() - 1;
  return Result;
}

void Op::eraseResult(unsigned Index) {
  assert(Results[Index]->users().empty() && "the result is still used");
  Results.erase(Results.begin() + Index);
  for (; Index < Results.size(); ++Index)
    Results[Index]->Index = Index;
}

Block &Op::addBlock() {
  return *Blocks.emplace_back(std::make_unique<Block>(this));
}

Op *Op::parentOp() const { return Parent->parent(); }

Op *Op::previous() const {
  if (&Parent->front() == this)
    return nullptr;
  return &*std::prev(const_cast<Op *>(this)->getIterator());
}

Op *Op::next() const {
  auto Next = std::next(const_cast<Op *>(this)->getIterator());
  return Next == Parent->end() ? nullptr : &*Next;
}

bool Op::comesBefore(const Op &Other) const {
  assert(Parent == Other.Parent);
  if (!std::exchange(Parent->Numbered, true)) {
    unsigned Next = 0;
    for (Op &Each : *Parent)
      Each.Position = Next++;
  }
  return Position < Other.Position;
}

bool Op::contains(const Op *Other) const {
  while (Other && Other != this)
    Other = Other->parentOp();
  return Other != nullptr;
}

bool Op::defines(const Value *V) const {
  const Block *Home = V->block();
  return Home && contains(Home->parent());
}

void Op::moveBefore(Op *Other) {
  Parent->Ops.remove(*this);
  Parent = Other->Parent;
  Parent->Numbered = false;
  Parent->Ops.insert(Other->getIterator(), *this);
}

void Op::erase() {
  walk([](Op &Inner) { Inner.dropOperands(); });
  assert(llvm::all_of(Results, [](auto &V) { return V->users().empty(); }) &&
         "a result is still used");
  Parent->Ops.remove(*this);
  delete this;
}

void Op::replaceWith(llvm::ArrayRef<Value *> Replacements) {
  for (auto [Result, Replacement] : llvm::zip_equal(Results, Replacements))
    Result->replaceAllUsesWith(Replacement);
  erase();
}

void Op::walk(llvm::function_ref<void(Op &)> Visit) {
  Visit(*this);
  for (Block &Inner : blocks())
    Inner.walk(Visit);
}

Block::~Block() { Ops.clearAndDispose(std::default_delete<Op>()); }

Values Block::arguments() const { return pointersTo(Arguments); }

Value *Block::addArgument(Type Ty, llvm::StringRef Name) {
  Value *Argument = Arguments.emplace_back(new Value(Ty)).get();
  Argument->Owner = this;
  Argument->Index = Arguments.size() - 1;
  Argument->Name = Name;
  return Argument;
}

void Block::eraseArgument(unsigned Index) {
  assert(Arguments[Index]->users().empty() && "the argument is still used");
  Arguments.erase(Arguments.begin() + Index);
  for (; Index < Arguments.size(); ++Index)
    Arguments[Index]->Index = Index;
}

Op *Block::insert(std::unique_ptr<Op> New, Op *Before) {
  Op *Inserted = New.release();
  Inserted->Parent = this;
  Numbered = false;
  Ops.insert(Before ? Before->getIterator() : Ops.end(), *Inserted);
  return Inserted;
}

void Block::walk(llvm::function_ref<void(Op &)> Visit) {
  for (Op &Inner : Ops)
    Inner.walk(Visit);
}

Function::~Function() = default;

Value *Function::addParameter(Type Ty, llvm::StringRef Name,
                              PointerFacts Known) {
  Facts.push_back(Known);
  return Body.addArgument(Ty, Name);
}

PointerFacts Function::factsOf(const Value *V) const {
  return V->argumentOf() == &Body ? Facts[V->index()] : PointerFacts{};
}

Value *Function::integer(Type Ty, int64_t Number) {
  assert(!Ty.isFloat() && !Ty.isVector());
  auto Bits = static_cast<uint64_t>(Number);
  if (Ty.isBool())
    Bits = Number != 0;
  else if (Ty.isSigned())
    Bits = llvm::SignExtend64(Bits, Ty.bits());
  else
    Bits &= llvm::maxUIntN(Ty.bits());
  return constant(Ty, Bits, false);
}

Value *Function::floating(Type Ty, double Number) {
  assert(Ty.isFloat() && !Ty.isVector());
  if (Ty.Element == Scalar::F32)
    Number = static_cast<float>(Number);
  return constant(Ty, llvm::bit_cast<uint64_t>(Number), false);
}

Value *Function::constant(Type Ty, uint64_t Bits, bool Undef) {
  std::unique_ptr<Value> &Slot = Constants[{Ty.Element, Bits, Undef}];
  if (!Slot) {
    Slot.reset(new Value(Ty.scalar()));
    Slot->Bits = Bits;
    Slot->Undef = Undef;
  }
  return Slot.get();
}

unsigned Function::fileIndex(llvm::StringRef Path) {
  auto Found = llvm::find(Files, Path);
  if (Found == Files.end())
    Found = Files.emplace(Found, Path);
  return Found - Files.begin();
}

ExternalFunction calleeOf(const Op &Call) {
  llvm::SmallVector<llvm::StringRef, 4> Parts;
  llvm::StringRef(Call.Attrs.Text).split(Parts, '\0');
  if (Parts.size() == 2)
    return {Parts[0], Parts[1]};
  return {Parts[0], Parts[1], Parts[2], Parts[3]};
}

} // namespace cuke::ir
