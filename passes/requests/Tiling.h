#ifndef CUKE_PASSES_REQUESTS_TILING_H
#define CUKE_PASSES_REQUESTS_TILING_H

#include "passes/raise/Nest.h"
#include "passes/requests/Requests.h"

namespace cuke::passes {

/// One `tile` request, for one perfect nest:
///
///   for i < n: for j < m   =>   for each tile of i: for each tile of j:
///                                 for i in its tile: for j in its tile
///
/// The bounds of tiles are beyond the analysis. So it is checked on the nest as
/// it is, and built once that has its guard and knows its independent loops.
class Tiling {
public:
  Tiling(const Request &Asked, Band Loops)
      : Asked(Asked), Loops(std::move(Loops)) {}

  std::optional<Obstacle> check(Nest &Analysis);
  /// Keeps all of the nest's operations.
  void build(const Nest &Analysis);
  /// Once built, the innermost loop over tiles of \p Loop; null if it has none.
  Op *tilesOf(const Op &Loop) const;

  const Request &Asked;
  const Band Loops;

private:
  struct Cut {
    Op *Loop;
    int64_t Size;
    /// The most iterations of a loop whose number of them varies.
    std::optional<Polynomial> Bound;
    bool Independent = false;
    Op *Tiles = nullptr;
  };
  std::optional<Obstacle> checkCut(Nest &Analysis, Cut &Next) const;

  /// In the order of the loops over tiles.
  std::vector<Cut> Cuts;
};

} // namespace cuke::passes

#endif
