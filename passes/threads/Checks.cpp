#include "passes/threads/Checks.h"

#include "passes/analysis/Alias.h"
#include "passes/gpu/Footprints.h"
#include <cuke/abi.h>

namespace cuke::passes {
namespace {

class Checker {
public:
  Checker(Function &F, const Grid &Shape) : F(F), Shape(Shape) {}
  void run();

private:
  void tell(Builder &B, cuke_rt_event Event, Values Numbers = {},
            llvm::StringRef Name = "");
  void checkAccess(Builder &B, const Op &Access);

  Function &F;
  Grid Shape;
  Value *Rank = nullptr;
};

void Checker::tell(Builder &B, cuke_rt_event Event, Values Numbers,
                   llvm::StringRef Name) {
  for (Value *&Number : Numbers)
    Number = B.cast(Number, Scalar::I64);
  Numbers.insert(Numbers.begin(), Rank);
  B.create(OpKind::Check, Numbers)->Attrs = {.Text = Name.str(),
                                             .Integers = {Event}};
}

void Checker::checkAccess(Builder &B, const Op &Access) {
  Value *Address = addressOf(Access), *Base = baseOf(Address);
  Value *Size = B.i64(accessedType(Access).bytes());
  if (Value *Object = objectHolding(F, Address)) {
    const auto [Low, High] = buildLimits(B, Object);
    Value *Offset =
        B.sub(B.cast(Address, Scalar::I64), B.cast(Base, Scalar::I64));
    tell(B, cuke_rt_reaches, {B.sub(Offset, Low), Size, B.sub(High, Low)},
         Access.Attrs.Text);
  }
  // An atomic load races with no load and no atomic, so it is left out.
  if (Shape.Threads.defines(Base) && Access.Attrs.Role != Role::Reads &&
      !leadsOnlyTo(Base, [](const Op &Alloca) { return !isShared(Alloca); }))
    tell(B,
         Access.is(OpKind::Atomic) ? cuke_rt_updates
         : Access.is(OpKind::Load) ? cuke_rt_loads
                                   : cuke_rt_stores,
         {Address, Size,
          B.i64(Access.numResults() && (!Access.result()->users().empty() ||
                                        !Access.Attrs.Combiners.empty()))},
         Access.Attrs.Text);
}

void Checker::run() {
  const auto All = collect(Shape.body(), [](const Op &) { return true; });
  Builder First(F, All.front());
  First.Loc = Shape.Threads.Loc;
  Rank = Shape.buildRank(First);
  Values Place;
  for (const unsigned Axis : {0, 1, 2})
    Place.append({Shape.blockIndex(Axis), Shape.threadsAlong(Axis)});
  tell(First, cuke_rt_enters, Place);

  for (Op *O : All) {
    Builder B(F, O);
    if (O->is(OpKind::Check)) {
      tell(B, cuke_rt_indexes, Values(O->operands()));
      O->erase();
    } else if (isAccessOrUpdate(*O)) {
      B.ifElse(maskOf(*O) ? maskOf(*O) : F.boolean(true), [&](Builder &Inner) {
        checkAccess(Inner, *O);
        return Values{};
      });
    } else if (isShared(*O)) {
      Builder After(F, O->next());
      tell(After, cuke_rt_shares,
           {O->result(), buildLimits(After, O->result()).second});
    } else if (O->is(OpKind::Sync)) {
      const bool OfBlock = O->Attrs.Role == Role::Blocks;
      tell(B, OfBlock ? cuke_rt_arrives : cuke_rt_arrives_with_warp);
      Builder After(F, O->next());
      After.Loc = O->Loc;
      tell(After, OfBlock ? cuke_rt_leaves : cuke_rt_leaves_with_warp);
    }
  }
}

} // namespace

void insertChecks(Function &F, const Grid &Shape) { Checker(F, Shape).run(); }

} // namespace cuke::passes
