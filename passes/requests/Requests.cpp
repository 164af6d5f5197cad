#include "passes/requests/Requests.h"

#include "passes/loops/Dependences.h"

namespace cuke::passes {
namespace {

bool mentionsWithin(const Request &Asked, Op &Root) {
  return holds(Root, [&](const Op &O) { return mentions(Asked, O); });
}

/// Whether \p Change to \p Loop would undo \p Asked, or lose its loops.
bool clashes(RequestKind Change, const Op &Loop, const Request &Asked) {
  const bool IsOwn = mentions(Asked, Loop);
  // These copy the loops within as they are.
  const bool KeepsInnerLoops =
      Change == RequestKind::TimeTile || Change == RequestKind::Pivot ||
      Change == RequestKind::Bands || Change == RequestKind::Distribute;
  switch (Asked.What) {
  case RequestKind::Fuse:
    return IsOwn && Change == RequestKind::Distribute;
  case RequestKind::Parallel:
    // The others run a loop on threads in spite of a dependence.
    return !IsOwn ||
           (Change != RequestKind::Pack && Change != RequestKind::TileColumns &&
            Change != RequestKind::Bands && Change != RequestKind::Scatter);
  case RequestKind::Vectorize:
  case RequestKind::Unroll:
    return !KeepsInnerLoops || (IsOwn && Change != RequestKind::Bands);
  default:
    // The parts of a loop that is distributed may each find a method.
    return !isMethod(Asked.What) ||
           (Asked.What != Change && Asked.What != RequestKind::Distribute &&
            Change != RequestKind::Distribute && (IsOwn || !KeepsInnerLoops));
  }
}

Band bandFrom(Op &Top, const Request &Asked) {
  const auto Named =
      collect(Top, [&](const Op &O) { return mentions(Asked, O); });
  const Band Loops(loopsRound(Named.back()->block().yield(), Top));
  const auto IsPresent = [&](const NamedLoop &Name) {
    return llvm::any_of(Loops, [&](Op *Loop) { return isCalled(*Loop, Name); });
  };
  const bool Nests = llvm::all_of(
      Named, [&](Op *Loop) { return llvm::is_contained(Loops, Loop); });
  return Nests && llvm::all_of(Asked.Loops, IsPresent) ? Loops : Band();
}

void addBands(Op &Loop, const Request &Asked, llvm::SmallVector<Band> &Found) {
  if (Loop.Attrs.Cold)
    return;
  if (mentions(Asked, Loop))
    return Found.push_back(bandFrom(Loop, Asked));
  for (Block &Body : Loop.blocks())
    for (Op *Inner : outermostLoops(Body))
      addBands(*Inner, Asked, Found);
}

} // namespace

bool isCalled(const Op &Loop, const NamedLoop &Name) {
  if (!Loop.isLoop() || Loop.Loc != Name.Where)
    return false;
  unsigned Depth = 0;
  for (const Op *Outer = Loop.parentOp(); Outer; Outer = Outer->parentOp())
    Depth += Outer->isLoop() && Outer->Loc == Loop.Loc && !Outer->Attrs.Tiles;
  return Depth == Name.Depth;
}

bool mentions(const Request &Asked, const Op &Loop) {
  return llvm::any_of(
      Asked.Loops, [&](const NamedLoop &Name) { return isCalled(Loop, Name); });
}

bool isMentioned(const Function &F, const Op &Loop) {
  return llvm::any_of(
      F.Schedule, [&](const Request &Asked) { return mentions(Asked, Loop); });
}

const Request *requestOn(const Function &F, const Op &Loop, RequestKind Kind) {
  for (const Request &Asked : F.Schedule)
    if (Asked.What == Kind && mentions(Asked, Loop))
      return &Asked;
  return nullptr;
}

const Request *requestWithin(const Function &F, Op &Loop,
                             llvm::function_ref<bool(RequestKind)> Wanted) {
  for (const Request &Asked : F.Schedule)
    if (Wanted(Asked.What) && !mentions(Asked, Loop) &&
        mentionsWithin(Asked, Loop))
      return &Asked;
  return nullptr;
}

int64_t sizeAskedOf(const Function &F, Location Loop, RequestKind Method) {
  for (const Request &Asked : F.Schedule)
    if (Asked.What == Method && Asked.Loops.front().Where == Loop)
      return Asked.Loops.front().Size;
  return 0;
}

bool scheduleAllows(const Function &F, Report &Log, Op &Loop,
                    RequestKind Change) {
  const auto Rival = llvm::find_if(F.Schedule, [&](const Request &Asked) {
    return mentionsWithin(Asked, Loop) && clashes(Change, Loop, Asked);
  });
  if (Rival == F.Schedule.end())
    return true;
  if (const Request *Own = requestOn(F, Loop, Change); Own && isMethod(Change))
    Log.choices().refused(
        *Own, {"it builds loops of its own, which leaves no room for " +
                   spellingOf(*Rival),
               "remove one of the two"});
  return false;
}

bool scheduleAllowsFusion(const Function &F, Op &Loop) {
  return llvm::none_of(F.Schedule, [&](const Request &Asked) {
    return reshapesNest(Asked.What)
               ? mentionsWithin(Asked, Loop)
               : Asked.What != RequestKind::Fuse && mentions(Asked, Loop);
  });
}

llvm::SmallVector<Band> findBands(Op &Root, const Request &Asked) {
  llvm::SmallVector<Band> Found;
  addBands(Root, Asked, Found);
  return Found;
}

std::string nameOf(const Function &F, const Op &Loop) {
  const auto Name = F.LoopNames.find(Loop.Loc);
  return quoted(Name == F.LoopNames.end() ? "" : Name->second, "a loop");
}

} // namespace cuke::passes
