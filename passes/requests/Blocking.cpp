#include "passes/requests/Blocking.h"

#include "passes/requests/PerfectNest.h"

namespace cuke::passes {

Blocking::Blocking(const Function &F, Op &Root, Report &Log) : Log(Log) {
  for (const Request &Asked : F.Schedule) {
    const bool Tiles = Asked.What == RequestKind::Tile;
    if ((!Tiles && Asked.What != RequestKind::Buffer) ||
        Log.choices().hasRefused(Asked))
      continue;
    for (const Band &Loops : findBands(Root, Asked)) {
      if (Loops.empty() || !isPerfect(Loops))
        continue; // `check-schedule` says so.
      if (Tiles)
        Tilings.emplace_back(Asked, Loops);
      else
        Buffers.emplace_back(Asked, *Loops.front());
    }
  }
}

const Tiling *Blocking::tilingOf(const Op &Loop) const {
  const auto Found = llvm::find_if(Tilings, [&](const Tiling &Each) {
    return llvm::is_contained(Each.Loops, &Loop) && mentions(Each.Asked, Loop);
  });
  return Found == Tilings.end() ? nullptr : &*Found;
}

bool Blocking::startsAt(const Op &Root) const {
  return tilingOf(Root) || llvm::any_of(Buffers, [&](const Buffering &Each) {
           return &Each.Loop == &Root;
         });
}

std::optional<Obstacle> Blocking::checkBuffer(Nest &Analysis,
                                              Buffering &Own) const {
  for (const Buffering &Other : Buffers)
    if (&Other != &Own && Other.Asked.Array == Own.Asked.Array &&
        (Other.Loop.contains(&Own.Loop) || Own.Loop.contains(&Other.Loop)))
      return Obstacle{spellingOf(Other.Asked) + " buffers the same elements",
                      "keep one of the two"};
  const Tiling *Tiles = tilingOf(Own.Loop);
  return Own.check(Analysis, Tiles ? Tiles->Loops.front() : nullptr);
}

std::optional<Obstacle> Blocking::check(Nest &Analysis, const Op &Root) {
  const auto Refuse = [&](const Request &Asked, const Obstacle &Why) {
    if (startsAt(Root))
      Log.choices().refused(Asked, Why);
    return Why;
  };
  for (Tiling &Each : Tilings) {
    for (const Tiling &Other : Tilings)
      if (&Other != &Each &&
          llvm::is_contained(Other.Loops, Each.Loops.front()))
        return Refuse(Each.Asked,
                      {"its loops overlap those of " + spellingOf(Other.Asked),
                       "name them all in one request"});
    if (auto Why = Each.check(Analysis))
      return Refuse(Each.Asked, *Why);
  }
  for (Buffering &Each : Buffers)
    if (auto Why = checkBuffer(Analysis, Each))
      return Refuse(Each.Asked, *Why);
  return std::nullopt;
}

void Blocking::build(const Nest &Analysis) {
  for (Tiling &Each : Tilings) {
    for (const Op *Loop : Each.Loops)
      for (const NamedLoop &Name : Each.Asked.Loops)
        if (isCalled(*Loop, Name))
          Log.reordered(*Loop, "in tiles of " + std::to_string(Name.Size));
    Each.build(Analysis);
  }
  for (Buffering &Each : Buffers) {
    Log.reordered(Each.Loop, "it works on a copy of its part of " +
                                 quoted(Each.Asked.Array, ""));
    const Tiling *Tiles = tilingOf(Each.Loop);
    Each.buildCopies(Analysis.F,
                     Tiles ? *Tiles->tilesOf(Each.Loop) : Each.Loop);
  }
  for (const Buffering &Each : Buffers)
    Each.redirectAccesses(Analysis.F);
}

void Blocking::report() const {
  for (const Tiling &Each : Tilings)
    Log.choices().followed(Each.Asked);
  for (const Buffering &Each : Buffers)
    Log.choices().followed(Each.Asked);
}

} // namespace cuke::passes
