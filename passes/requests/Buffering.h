#ifndef CUKE_PASSES_REQUESTS_BUFFERING_H
#define CUKE_PASSES_REQUESTS_BUFFERING_H

#include "passes/raise/Nest.h"
#include "passes/requests/Requests.h"

namespace cuke::passes {

/// One `buffer` request, for one loop. Each iteration, or each tile, copies the
/// elements that it uses to an array of its own, in the order of their use.
///
///   for i: for k: for j: f(b[j][k])
///     =>   for i: own[k][j] = b[j][k] for all k, j;
///                 for k: for j: f(own[k][j])
///
/// What it writes is copied back. It touches no element that the loops would
/// not have touched.
class Buffering {
public:
  Buffering(const Request &Asked, Op &Loop) : Asked(Asked), Loop(Loop) {}

  /// If the loop is to be tiled, \p Tiled is the outermost loop of that band.
  std::optional<Obstacle> check(Nest &Analysis, const Op *Tiled);
  /// Builds the copies in each iteration of \p Home: the loop, or its tiles.
  void buildCopies(Function &F, Op &Home);
  /// Comes after all copies are built, since those read the user's arrays.
  void redirectAccesses(Function &F) const;

  const Request &Asked;
  Op &Loop;

private:
  /// The accesses to one element in each iteration of the loops round `Model`.
  struct Group {
    /// The store whose block holds the others, or else the only load.
    Op *Model;
    llvm::SmallVector<Op *> Members;
    Value *Array = nullptr;
    /// The loops that choose the element, each with its extent in the array.
    llvm::SmallVector<std::pair<Op *, Value *>> Axes;
  };
  void findGroups(Nest &Analysis);
  std::optional<Obstacle> checkShape(const Function &F, const Group &Uses,
                                     const Op *Tiled) const;
  std::optional<Obstacle> checkMemory(Nest &Analysis, const Group &Uses,
                                      const Op *Tiled) const;

  std::vector<Group> Groups;
};

} // namespace cuke::passes

#endif
