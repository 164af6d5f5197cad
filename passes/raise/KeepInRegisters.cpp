#include "passes/raise/KeepInRegisters.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/Reachability.h"
#include "passes/raise/Materialize.h"

namespace cuke::passes {
namespace {

using Group = llvm::SmallVector<const Access *>;

bool onlyWrites(const Group &Members) {
  return llvm::all_of(Members, std::mem_fn(&Access::writes));
}

/// Conditions of which one holds if any of \p Members runs, and none unless the
/// location can be read. Empty if it can always be read, or need never be.
std::optional<llvm::SmallVector<EntryCondition>>
whenTouched(const Function &F, const Group &Members, const Op &Loop) {
  llvm::SmallVector<EntryCondition> Conditions;
  if (isDereferenceable(F, *Members.front()->Source) || onlyWrites(Members))
    return Conditions;
  for (const Access *Member : Members)
    if (const auto Runs = EntryCondition::of(*Member->Source, Loop)) {
      if (Runs->inputs().size() == 1)
        return {{*Runs}};
      Conditions.push_back(*Runs);
    }
  if (Conditions.size() < Members.size())
    return std::nullopt;
  return Conditions;
}

/// Requires that no other of \p All meets \p Members, if that can be done.
bool isolate(Nest &Analysis, const Group &Members,
             llvm::ArrayRef<const Access *> All, const Op &Loop) {
  Requirements Trial = Analysis.Required;
  for (const Access *Other : All) {
    if (llvm::is_contained(Members, Other))
      continue;
    for (const Access *Member : Members) {
      const bool Leads = Member->writes();
      if ((Leads || Other->writes()) &&
          !Analysis.keepApart(Leads ? *Member : *Other,
                              Leads ? *Other : *Member, Loop,
                              /*DistinctIterations=*/false, Trial))
        return false;
    }
  }
  // A read that is checked as it runs has to stay where it is.
  if (llvm::any_of(Members, [&](const Access *Member) {
        return Trial.CheckedReads.contains(Member);
      }))
    return false;
  Analysis.Required = std::move(Trial);
  return true;
}

void moveToLocal(Nest &Analysis, const Group &Members, Op &Loop,
                 llvm::ArrayRef<EntryCondition> Conditions) {
  Function &F = Analysis.F;
  const Op &Model = *Members.front()->Source;
  const Type Ty = accessedType(Model);
  Attributes Attrs = Model.Attrs;
  for (const Access *Member : Members)
    Attrs.MayAlias |= Member->Source->Attrs.MayAlias;

  Builder B(F, &Loop);
  const Place &At = Members.front()->At;
  Value *Address = Materializer(Analysis.Table, B, /*Checked=*/false)
                       .buildAddress(At.Base, At.Bytes.Offset);
  Value *Touched = F.boolean(Conditions.empty());
  for (const EntryCondition &Runs : Conditions)
    Touched = B.either(Touched, Runs.build(B));
  Value *Local = B.allocate(Ty.bytes(), Attrs.Text), *Dirty = B.allocate(1);
  Value *Initial = B.load(Ty, Address, Touched);
  Initial->definition()->Attrs = Attrs;
  B.store(onlyWrites(Members) ? B.constant(Ty, 0) : Initial, Local);
  B.store(F.boolean(false), Dirty);

  for (const Access *Member : Members) {
    Op &Source = *Member->Source;
    Source.setOperand(addressIndex(Source), Local);
    if (Member->writes())
      Builder(F, &Source).store(F.boolean(true), Dirty, maskOf(Source));
  }

  Builder After(F, Loop.next());
  Value *Final = After.load(Ty, Local);
  After.store(Final, Address, After.load(Scalar::Bool, Dirty))->Attrs = Attrs;
}

} // namespace

void keepInRegisters(Nest &Analysis, Op &Loop,
                     llvm::SmallVectorImpl<const Access *> &Accesses) {
  llvm::SmallVector<Group> Locations;
  for (const Access *Next : Accesses) {
    const Place &At = Next->At;
    if (Next->Commutes || Loop.defines(At.Base) || !At.Bytes.Offset.isValid() ||
        Analysis.Table.varies(At.Bytes.Offset, Loop))
      continue;
    auto *Same = llvm::find_if(Locations, [&](const Group &Members) {
      const Access &First = *Members.front();
      return First.At.Base == At.Base &&
             First.At.Bytes.Offset == At.Bytes.Offset &&
             accessedType(*First.Source) == accessedType(*Next->Source);
    });
    (Same == Locations.end() ? Locations.emplace_back() : *Same)
        .push_back(Next);
  }

  // Every question is asked before any access changes.
  llvm::SmallVector<std::pair<Group, llvm::SmallVector<EntryCondition>>> Moves;
  for (const Group &Members : Locations)
    if (const auto Conditions = whenTouched(Analysis.F, Members, Loop);
        Conditions && isolate(Analysis, Members, Accesses, Loop))
      Moves.emplace_back(Members, *Conditions);
  for (const auto &Move : Moves) {
    moveToLocal(Analysis, Move.first, Loop, Move.second);
    llvm::erase_if(Accesses, [&](const Access *Moved) {
      return llvm::is_contained(Move.first, Moved);
    });
  }
}

} // namespace cuke::passes
