#include "passes/methods/Pyramid.h"

#include "passes/raise/Runs.h"

namespace cuke::passes {

/// Each thread merges those ahead of it in its group, so the lowest are small.
static constexpr int64_t GroupSizes[] = {16, 64, 64};

Value *Pyramid::merge(Code::Order Kind, Value *Initial, Value *Array, Int First,
                      Int Count) {
  const Type Ty = Start->type();
  Op *Loop =
      C.loop(Kind, Count, Initial, [&](Int At, llvm::ArrayRef<Value *> Sum) {
        Value *Term = C.B.load(Ty, C.element(Array, First + At, Ty));
        return Values{mergeNumbers(C.B, How, Sum.front(), Term)};
      });
  if (Kind == Code::Raised) {
    Loop->Kind = OpKind::Reduce;
    Loop->Attrs.Combiners = {{How}};
  }
  return Loop->result();
}

Value *Pyramid::before(size_t Level, Int Index) {
  Value *Sums = Levels[Level].Sums;
  if (Level + 1 == Levels.size())
    return merge(Code::Serial, Start, Sums, C(0), Index);
  const int64_t Size = GroupSizes[Level];
  Value *Above =
      C.element(Levels[Level + 1].Before, Index / Size, Start->type());
  return merge(Code::Serial, C.B.load(Start->type(), Above), Sums,
               Index & -Size, Index & (Size - 1));
}

Pyramid::Pyramid(Code &C, Combiner::Kind How, Value *Start, Value *Terms,
                 Int Count)
    : C(C), How(How), Start(Start), Levels{{Terms, Count}} {
  const Type Ty = Start->type();
  for (const int64_t Size : GroupSizes) {
    const Level Below = Levels.back();
    const Int Groups = divideUp(Below.Count, Size);
    Value *Sums = C.allocate(Groups * Ty.bytes(), "sums");
    C.loop(Code::Raised, Groups, [&](Int Group) {
      Value *Sum = merge(Code::Raised, identityOf(C.B, How, Ty), Below.Sums,
                         Group * Size, least(Below.Count - Group * Size, Size));
      C.B.store(Sum, C.element(Sums, Group, Ty));
    });
    Levels.push_back({Sums, Groups});
  }
  for (size_t At = Levels.size() - 1; At > 0; --At) {
    const Int Length = Levels[At].Count + (At + 1 == Levels.size());
    Levels[At].Before = C.allocate(Length * Ty.bytes(), "before");
    C.loop(Code::Raised, Length, [&](Int Index) {
      Value *Sum = before(At, Index);
      C.B.store(Sum, C.element(Levels[At].Before, Index, Ty));
    });
  }
}

Value *Pyramid::total() {
  const Level &Top = Levels.back();
  return C.B.load(Start->type(),
                  C.element(Top.Before, Top.Count, Start->type()));
}

} // namespace cuke::passes
