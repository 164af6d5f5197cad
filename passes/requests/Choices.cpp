#include "passes/requests/Choices.h"

#include "passes/requests/Requests.h"

namespace cuke::passes {

/// Fused loops have several names, so only their places count.
static bool meanTheSame(const Request &A, const Request &B) {
  const auto IsSame = [](const NamedLoop &One, const NamedLoop &Other) {
    return std::tie(One.Where, One.Depth, One.Size) ==
           std::tie(Other.Where, Other.Depth, Other.Size);
  };
  return A.What == B.What && A.Array == B.Array &&
         (A.What == RequestKind::Fuse
              ? std::ranges::is_permutation(A.Loops, B.Loops, IsSame)
              : std::ranges::equal(A.Loops, B.Loops, IsSame));
}

Choices::Choices(Function &F) : F(F) {
  F.body().walk([&](const Op &O) {
    if (O.is(OpKind::Threads) || (O.isLoop() && threadsRound(O)))
      InLaunch.insert(O.Loc);
    if (!O.isLoop())
      return;
    const Op *Outer = O.parentOp();
    while (Outer && (!Outer->isLoop() || Outer->Loc == O.Loc))
      Outer = Outer->parentOp();
    if (Outer)
      OuterLoops.emplace(O.Loc, Outer->Loc);
  });
}

const Choices::Deed *Choices::find(const Request &Asked) const {
  const auto Found = llvm::find_if(
      Deeds, [&](const Deed &Each) { return meanTheSame(Each.What, Asked); });
  return Found == Deeds.end() ? nullptr : &*Found;
}

void Choices::chose(RequestKind What, llvm::ArrayRef<Location> Loops) {
  Request Done{What};
  for (const Location Where : Loops) {
    const auto Name = F.LoopNames.find(Where);
    if (Name == F.LoopNames.end() || isInLaunch(Where) ||
        llvm::count(Loops, Where) > 1)
      return;
    Done.Loops.push_back(
        {.Name = Name->second,
         .Size = isMethod(What) ? sizeAskedOf(F, Where, What) : 0,
         .Where = Where});
  }
  if (!find(Done))
    Deeds.push_back({Done});
}

void Choices::followed(const Request &Asked) {
  llvm::erase_if(
      Deeds, [&](const Deed &Each) { return meanTheSame(Each.What, Asked); });
  Deeds.push_back({Asked, /*WasAsked=*/true});
}

void Choices::refused(const Request &Asked, const Obstacle &Why) {
  if (!hasRefused(Asked))
    Refusals.emplace_back(Asked, Why);
}

void Choices::leftToCpu(const Request &Asked, llvm::StringRef Why) {
  ForCpuOnly.emplace_back(Asked, Why);
}

void Choices::addDeviceNotes(const Choices &OfCopy) {
  // What has changed nothing for the CPU either is not worth a word.
  for (const auto &[Asked, Why] : OfCopy.ForCpuOnly)
    if (llvm::any_of(F.Schedule, [&](const Request &Own) {
          return spellingOf(Own) == spellingOf(Asked);
        }))
      leftToCpu(Asked, Why);
  for (const auto &[Asked, Why] : OfCopy.Refusals)
    leftToCpu(Asked, Why.Reason);
}

bool Choices::did(const Request &Asked) const { return find(Asked) != nullptr; }

/// A method decides by itself what gets threads, and a packed contraction what
/// gets vectors. The plain nest that they keep for odd sizes does not count.
bool Choices::isPartOfMethod(const Request &Done) const {
  if (Done.What != RequestKind::Parallel &&
      Done.What != RequestKind::Vectorize &&
      Done.What != RequestKind::TileColumns)
    return false;
  std::set<Location> Around = {Done.Loops.front().Where};
  for (auto Outer = OuterLoops.find(Done.Loops.front().Where);
       Outer != OuterLoops.end() && Around.insert(Outer->second).second;)
    Outer = OuterLoops.find(Outer->second);
  return llvm::any_of(Deeds, [&](const Deed &Each) {
    const RequestKind Method = Each.What.What;
    const Location Where = Each.What.Loops.front().Where;
    if (!isMethod(Method) || !Around.contains(Where))
      return false;
    if (Done.What == RequestKind::TileColumns)
      return Method == RequestKind::Pack || Method == RequestKind::Scatter;
    const bool IsOwn = Where == Done.Loops.front().Where;
    if (Method == RequestKind::Distribute)
      return IsOwn;
    return Method == RequestKind::Pack || Done.What == RequestKind::Parallel ||
           (IsOwn && Method != RequestKind::TileColumns &&
            Method != RequestKind::Bands);
  });
}

bool Choices::lists(const Request &Asked) const {
  const Deed *Found = find(Asked);
  return Found && (Found->WasAsked || !isPartOfMethod(Asked));
}

bool Choices::hasRefused(const Request &Asked) const {
  return llvm::any_of(Refusals, [&](const auto &Refusal) {
    return spellingOf(Refusal.first) == spellingOf(Asked);
  });
}

void Choices::annotate(Location Where, Remark &Line) const {
  if (const auto Name = F.LoopNames.find(Where); Name != F.LoopNames.end())
    Line.Name = Name->second;
  const auto StartsHere = [&](const Request &Asked) {
    return Asked.Loops.front().Where == Where;
  };
  for (const Deed &Each : Deeds)
    if (StartsHere(Each.What) && lists(Each.What) && !hasRefused(Each.What))
      Line.Schedule.push_back(spellingOf(Each.What));
  for (const auto &[Asked, Why] : ForCpuOnly)
    if (StartsHere(Asked))
      Line.Detail +=
          "; " + spellingOf(Asked) + " has no effect on a GPU, as " + Why;
  for (const auto &[Asked, Why] : Refusals) {
    if (!StartsHere(Asked))
      continue;
    Refusal &Added = Line.Refusals.emplace_back(
        Refusal{spellingOf(Asked), Why.Reason, Why.Remedy});
    for (const auto &[End, What] : Why.Ends)
      if (End.Line != 0)
        Added.Notes.push_back({F.Files[End.File], End.Line, End.Column, What});
  }
}

} // namespace cuke::passes
