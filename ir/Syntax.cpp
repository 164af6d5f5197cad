#include "ir/Syntax.h"

#include "ir/Builder.h"

namespace cuke::ir {

constexpr unsigned MaxLanes = 1024;

std::string spellingOf(Type Ty) {
  std::string Spelling = nameOf(Ty.Element).str();
  if (Ty.isVector())
    Spelling += "x" + std::to_string(Ty.Lanes);
  return Spelling;
}

std::optional<Type> typeSpelled(llvm::StringRef Spelling) {
  const auto [Name, Count] = Spelling.split('x');
  const std::optional<Scalar> Element = scalarNamed(Name);
  unsigned Lanes = 1;
  if (!Element || (Name != Spelling && Count.getAsInteger(10, Lanes)) ||
      Lanes == 0 || Lanes > MaxLanes)
    return std::nullopt;
  return Type(*Element, Lanes);
}

/// The types that the first block of \p O yields, after the first \p Skip.
static std::optional<Types> yielded(const Op &O, unsigned Skip) {
  if (O.numBlocks() == 0 || O.block().empty())
    return std::nullopt;
  const Op &Last = O.block().yield();
  if (!Last.is(OpKind::Yield) || Last.operands().size() < Skip)
    return std::nullopt;
  return typesOf(Last.operands().drop_front(Skip));
}

std::optional<Types> impliedResults(const Op &O) {
  const Type First = O.operands().empty() ? Type() : O.operand(0)->type();
  const Type Last = O.operands().empty() ? Type() : O.operands().back()->type();
  switch (O.Kind) {
  case OpKind::Add:
  case OpKind::Sub:
  case OpKind::Mul:
  case OpKind::Div:
  case OpKind::Rem:
  case OpKind::And:
  case OpKind::Or:
  case OpKind::Xor:
  case OpKind::Shl:
  case OpKind::Shr:
  case OpKind::Min:
  case OpKind::Max:
  case OpKind::Neg:
  case OpKind::Not:
  case OpKind::Math:
  case OpKind::Atomic:
  case OpKind::Exchange:
  case OpKind::Tally:
    return Types{First};
  case OpKind::Eq:
  case OpKind::Ne:
  case OpKind::Lt:
  case OpKind::Le:
    return Types{Type(Scalar::Bool, First.Lanes)};
  case OpKind::Select:
    return Types{Last};
  case OpKind::Extent:
  case OpKind::Join:
  case OpKind::Broadcast:
  case OpKind::Stride:
  case OpKind::UsuallyOne:
  case OpKind::Compact:
  case OpKind::Machine:
    return Types{Scalar::I64};
  case OpKind::AddOverflows:
  case OpKind::MulOverflows:
  case OpKind::Any:
  case OpKind::Resident:
  case OpKind::Regroups:
  case OpKind::ForGpu:
    return Types{Scalar::Bool};
  case OpKind::Vote:
  case OpKind::Position:
    return Types{Scalar::U32};
  case OpKind::Multiply:
    return Types(4, Scalar::F32);
  case OpKind::Offset:
  case OpKind::Buffer:
  case OpKind::Table:
  case OpKind::Alloca:
  case OpKind::Save:
    return Types{Scalar::Ptr};
  case OpKind::Store:
  case OpKind::Free:
  case OpKind::Keep:
  case OpKind::Yield:
  case OpKind::Fail:
  case OpKind::Assume:
  case OpKind::Abandon:
  case OpKind::Parallel:
  case OpKind::Restore:
  case OpKind::Prefetch:
  case OpKind::Scatter:
  case OpKind::Scan:
  case OpKind::Update:
  case OpKind::Need:
  case OpKind::Reach:
  case OpKind::Touch:
  case OpKind::Sync:
  case OpKind::Threads:
  case OpKind::Fence:
  case OpKind::Check:
    return Types{};
  case OpKind::Launch:
  case OpKind::Merge:
  case OpKind::If:
  case OpKind::Try:
    return yielded(O, 0);
  case OpKind::While:
    return yielded(O, 1);
  case OpKind::For:
  case OpKind::Generate:
  case OpKind::Reduce:
    if (O.operands().empty())
      return Types{};
    return typesOf(O.operands().drop_front());
  case OpKind::Pack:
    return Types{First.withLanes(O.operands().size())};
  case OpKind::Lane:
    return Types{First.scalar()};
  case OpKind::Shuffle:
    return Types{First.withLanes(O.Attrs.Integers.size())};
  default:
    return std::nullopt;
  }
}

Types impliedArguments(const Op &O, unsigned Index) {
  if (O.is(OpKind::While) && Index == 0)
    return typesOf(O.operands());
  if (O.is(OpKind::Parallel))
    return {Scalar::I64};
  if (O.is(OpKind::Launch)) {
    Types Arguments = {Scalar::Bool};
    for (size_t At = shapeOperandsOf(O); At < O.operands().size(); ++At)
      Arguments.push_back(Scalar::Ptr);
    return Arguments;
  }
  if (O.is(OpKind::Threads))
    return Types(6, Scalar::I64);
  if (O.is(OpKind::Merge)) {
    Types Arguments = typesOf(O.operands());
    if (O.Attrs.Role != Role::Grid)
      Arguments.append(typesOf(O.operands()));
    return Arguments;
  }
  if (!O.isCounted() || O.operands().empty())
    return {};
  Types Arguments = typesOf(O.operands());
  Arguments.front() = Scalar::I64;
  return Arguments;
}

} // namespace cuke::ir
