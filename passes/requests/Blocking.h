#ifndef CUKE_PASSES_REQUESTS_BLOCKING_H
#define CUKE_PASSES_REQUESTS_BLOCKING_H

#include "passes/requests/Buffering.h"
#include "passes/requests/Tiling.h"

namespace cuke::passes {

/// The tiles and buffers that a schedule wants within a nest that is being
/// raised. They share its analysis and its guard.
class Blocking {
public:
  Blocking(const Function &F, Op &Root, Report &Log);

  /// Whether there is work to do even if \p Root stays sequential.
  bool startsAt(const Op &Root) const;
  /// Whether loads and stores have to stay where they are until it is built.
  bool needsAccessesInPlace() const { return !Buffers.empty(); }
  /// Only a request for \p Root itself is refused. Others may do better once
  /// their own loop is tried.
  std::optional<Obstacle> check(Nest &Analysis, const Op &Root);
  void build(const Nest &Analysis);
  /// Call once the nest has been raised.
  void report() const;

private:
  const Tiling *tilingOf(const Op &Loop) const;
  std::optional<Obstacle> checkBuffer(Nest &Analysis, Buffering &Own) const;

  Report &Log;
  std::vector<Tiling> Tilings;
  std::vector<Buffering> Buffers;
};

} // namespace cuke::passes

#endif
