#include "library/FunctionState.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/SaveAndRestore.h"
#include <atomic>

namespace cuke::library {

static std::atomic<uint64_t> FunctionsMade;

FunctionState::FunctionState(llvm::StringRef Name)
    : Code(Name), Identity(++FunctionsMade), Open(&Code.body()) {
  ir::Builder(Code, *Open).yield();
}

FunctionState &FunctionState::of(const compiler::function &Owner) {
  if (!Owner.state_)
    throw compiler::error("the function has been moved from");
  return *Owner.state_;
}

void FunctionState::fail(const llvm::Twine &Problem) const {
  std::string Where;
  if (Place.Line != 0)
    Where = Code.Files[Place.File] + ":" + std::to_string(Place.Line) + ":" +
            std::to_string(Place.Column) + ": ";
  throw compiler::error((Where + "in '" + Code.Name + "': " + Problem).str());
}

compiler::value FunctionState::handleOf(ir::Value *V) {
  compiler::value Handle;
  Handle.owner_ = Identity;
  Handle.index_ = Numbers.size();
  Numbers.push_back(V);
  return Handle;
}

compiler::array FunctionState::handleOf(const Array &A) {
  compiler::array Handle;
  Handle.owner_ = Identity;
  Handle.index_ = Arrays.size();
  Arrays.push_back(A);
  return Handle;
}

void FunctionState::requireInScope(const ir::Value &V) const {
  const ir::Block *Scope = Open;
  while (Scope != V.block() && Scope->parent())
    Scope = Scope->parent()->parent();
  if (!V.isConstant() && Scope != V.block())
    fail("a value or an array is used after the body that made it has ended");
}

ir::Value *FunctionState::operator[](compiler::value Handle) const {
  if (Handle.owner_ != Identity)
    fail("a value is unset, or belongs to another function");
  requireInScope(*Numbers[Handle.index_]);
  return Numbers[Handle.index_];
}

Array FunctionState::operator[](compiler::array Handle) const {
  if (Handle.owner_ != Identity)
    fail("an array is unset, or belongs to another function");
  requireInScope(*Arrays[Handle.index_].Pointer);
  return Arrays[Handle.index_];
}

ir::Builder FunctionState::builder() {
  ir::Builder B(Code, &Open->yield());
  B.Loc = Place;
  return B;
}

ir::Op &FunctionState::nest(ir::OpKind Kind, ir::Value *Operand,
                            unsigned Blocks) {
  ir::Op &Parent = *builder().create(Kind, Operand);
  while (Parent.numBlocks() < Blocks)
    ir::Builder(Code, Parent.addBlock(), Place).yield();
  return Parent;
}

ir::Location FunctionState::placeOfNextLoop() {
  ++Loops;
  if (Place.Line != 0)
    return Place;
  return {Code.fileIndex("<" + Code.Name + ">"), Loops, 1};
}

void FunctionState::fill(ir::Block &Inside, llvm::function_ref<void()> Body) {
  const llvm::SaveAndRestore Outer(Open, &Inside);
  Body();
}

} // namespace cuke::library
