#include "emit/opencl/WidenMath.h"

#include "passes/cpu/Widen.h"
#include "passes/simplify/Simplify.h"

using namespace cuke::passes;

namespace cuke::emit {
namespace {

constexpr unsigned WidestVector = 16;

bool callsMath(const Op &O) {
  return O.is(OpKind::Math) &&
         infoOf(O.Attrs.Callee).Class == MathClass::Vector;
}

/// In PoCL 3.1, the lanes of `pow`, `sin`, `cos` and `tan` disturb each other.
/// test/opencl/vector_math.cpp vouches for these.
constexpr MathFn SoundInVectors[] = {MathFn::Sqrt, MathFn::Exp, MathFn::Exp2,
                                     MathFn::Log,  MathFn::Erf, MathFn::Erfc,
                                     MathFn::Tanh};

/// What OpenClExpressions has no vector form for, or a driver no sound one.
bool resistsVectors(const Op &O) {
  auto Types = typesOf(O.operands());
  Types.append(typesOf(O.results()));
  if (llvm::none_of(Types, std::mem_fn(&Type::isVector)))
    return false;
  if (O.is(OpKind::Math))
    return !llvm::is_contained(SoundInVectors, O.Attrs.Callee);
  if (isAccess(O))
    return maskOf(O) || O.Attrs.MayAlias || accessedType(O).bytes() < 4;
  return O.is(OpKind::Gather) || O.is(OpKind::Scatter) ||
         O.is(OpKind::Shuffle) || O.is(OpKind::Extent) ||
         llvm::any_of(Types, [](Type Ty) {
           return Ty.isVector() && !Ty.isBool() && Ty.bytes() < 4;
         });
}

void widenMap(Function &F, Op &Loop) {
  Builder B(F, &Loop);
  Value *Count = Loop.operand(0), *Lanes = B.i64(WidestVector);
  Value *Vectors = B.select(B.value(OpKind::ForGpu, {}, Scalar::Bool), B.i64(0),
                            B.binary(OpKind::Div, Count, Lanes));
  bool Failed = false;
  Op *Wide = B.forLoop(Vectors, {}, [&](Builder &Into, Value *Number, auto) {
    Widener Widen(Into, {WidestVector});
    Widen.Portable = true;
    Widen.run(Loop, Into.mul(Number, Lanes), {});
    Failed = Widen.Failure.has_value();
    return Values{};
  });
  if (Failed || holds(*Wide, resistsVectors))
    return Wide->erase();
  Wide->Attrs = Loop.Attrs;

  Value *Done = B.mul(Vectors, Lanes);
  Loop.setOperand(0, B.sub(Count, Done));
  Value *Later = Builder(F, &Loop.block().front()).add(Done, Done);
  indexOf(Loop)->replaceAllUsesWith(Later);
  Later->definition()->setOperand(1, indexOf(Loop));
}

} // namespace

bool isPlainStream(Op &Launch, const Op &Loop) {
  return Loop.isCounted() && Loop.Attrs.Role == Role::AlongX &&
         !holds(Launch, OpKind::Alloca) &&
         !holds(Loop.block(), [](const Op &O) {
           return effectOf(O.Kind) != Effect::Pure && !isAccess(O) &&
                  !O.is(OpKind::If);
         });
}

void widenMath(Function &F, Op &Launch) {
  const auto Maps = collect(Launch.block(), [&](const Op &O) {
    return isPlainStream(Launch, O) && !O.numResults() &&
           holds(O.block(), callsMath);
  });
  for (Op *Loop : Maps)
    widenMap(F, *Loop);
  if (!Maps.empty())
    removeDeadCode(Scope{F, Launch.block()});
}

} // namespace cuke::emit
