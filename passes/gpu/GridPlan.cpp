#include "passes/gpu/GridPlan.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/cpu/Cost.h"
#include "passes/gpu/Footprints.h"

namespace cuke::passes {
namespace {

// The bytes that an access moves for each thread. Memory comes in sectors.
constexpr double Scattered = 32, SameAddress = 1;
/// What a team's merge is worth, in the same terms.
constexpr double MergeCost = 3 * Scattered;

bool isWrite(const Op &O) {
  return O.is(OpKind::Store) || O.is(OpKind::Update);
}

/// How a value changes from one iteration of a loop to the next.
enum class Change : uint8_t { None, Smooth, Erratic };

class Planner {
public:
  Planner(const Function &F, Op &Root) : F(F), Root(Root) {}
  GridPlan run();

private:
  Op *nextInChain(const Chain &So, DistinctBases &Distinct);
  Chain chainFrom(Op &Head, DistinctBases &Distinct, double &Cost);
  bool mayBeShared(Op &Loop) const;
  double planTeam(Block &Body, GridPlan &Plan);
  Change changeOf(const Value *V, const Op &Loop);
  double bytesMoved(const Op &Access, const Op &AlongX);
  double timesRun(const Op &O) const;
  Polynomial offsetOf(const Op &Access) {
    return IndexForms(Table).offsetOf(addressOf(Access));
  }

  const Function &F;
  Op &Root;
  Atoms Table;
  llvm::DenseMap<std::pair<const Value *, const Op *>, Change> Changes;
};

/// Whether \p Inner does all that \p Outer does to its carried values.
bool passesThrough(const Op &Outer, const Op &Inner) {
  if (Outer.numResults() != Inner.numResults())
    return false;
  return llvm::all_of(Inner.results(), [&](const Value *Result) {
    const Value *Initial = initialValues(Inner)[Result->index()];
    // Which of two equal keys wins depends on the order of a single loop.
    return !Inner.Attrs.Combiners[Result->index()].isSelection() &&
           Initial->argumentOf() == &Outer.block() && !loopOfIndex(Initial) &&
           backEdge(Outer).operand(Initial->index() - 1) == Result;
  });
}

Op *Planner::nextInChain(const Chain &So, DistinctBases &Distinct) {
  Op &Last = *So.Loops.back();
  const llvm::SmallVector<Op *> Loops = outermostLoops(Last.block());
  if (Loops.size() != 1 || !isRaised(*Loops[0]) ||
      Loops[0]->parentOp() != &Last || !passesThrough(Last, *Loops[0]))
    return nullptr;

  // Many threads run the rest of the body, each in its own time.
  Op &Next = *Loops[0];
  DistinctBases Needed;
  if (holds(Last, [&](const Op &O) {
        return (isWrite(O) || O.is(OpKind::Alloca)) && !Next.contains(&O);
      }))
    return nullptr;
  for (const Op *Load : collect(*So.Loops.front(), OpKind::Load))
    for (const Op *Store : collect(Next, isWrite)) {
      if (Next.contains(Load) || !mayShareObject(F, *Load, *Store))
        continue;
      Value *Read = baseOf(addressOf(*Load));
      Value *Written = baseOf(addressOf(*Store));
      const Atom Index = Table.leaf(Last.block().argument(0)).atoms().front();
      const bool MayBeInPlace = offsetOf(*Load).coefficientOf(Index) ==
                                offsetOf(*Store).coefficientOf(Index);
      if (Read == Written || MayBeInPlace)
        return nullptr;
      Needed.add(Read, Written);
    }
  Distinct.add(Needed);
  return &Next;
}

Chain Planner::chainFrom(Op &Head, DistinctBases &Distinct, double &Cost) {
  Chain Result{{&Head}};
  while (Op *Next = nextInChain(Result, Distinct))
    Result.Loops.push_back(Next);
  for (Op *Loop : Result.Loops) {
    double Own = 0;
    for (const Op *Access : collect(Head, isAccessOrUpdate))
      Own += timesRun(*Access) * bytesMoved(*Access, *Loop);
    if (!Result.Densest || Own <= Cost) {
      Result.Densest = Loop;
      Cost = Own;
    }
  }
  return Result;
}

Change Planner::changeOf(const Value *V, const Op &Loop) {
  if (!Loop.defines(V))
    return Change::None;
  if (const Op *Counted = loopOfIndex(V))
    return Counted == &Loop ? Change::Smooth : Change::None;
  if (const auto Known = Changes.find({V, &Loop}); Known != Changes.end())
    return Known->second;
  const Op *Source = V->definition();
  Change Result = Change::Erratic;
  if (Source && !Source->numBlocks()) {
    Result = Change::None;
    for (const Value *Operand : Source->operands())
      Result = std::max(Result, changeOf(Operand, Loop));
    if (Source->is(OpKind::Load) && Result != Change::None)
      Result = Change::Erratic;
  }
  return Changes[{V, &Loop}] = Result;
}

double Planner::bytesMoved(const Op &Access, const Op &AlongX) {
  if (isPrivate(Access, Root))
    return 0;
  if (!AlongX.contains(&Access))
    return Scattered;
  const Polynomial Offset = offsetOf(Access);
  double Stride = 0;
  for (const Atom A : Offset.atoms()) {
    const Change How = changeOf(Table[A].Source, AlongX);
    const std::optional<int64_t> Factor =
        likelyValueOf(Table, Offset.coefficientOf(A));
    if (How == Change::Erratic || (How == Change::Smooth && !Factor))
      return Scattered;
    if (How == Change::Smooth)
      Stride += std::abs(static_cast<double>(*Factor));
  }
  return std::clamp(Stride, SameAddress, Scattered);
}

double Planner::timesRun(const Op &O) const {
  double Times = 1;
  for (const Op *Outer = O.parentOp(); Outer && Root.contains(Outer);
       Outer = Outer->parentOp())
    if (Outer->isLoop())
      Times *= expectedCount(*Outer);
  return Times;
}

/// A thread cannot fill another's copy of a local array.
bool Planner::mayBeShared(Op &Loop) const {
  return isRaised(Loop) &&
         llvm::none_of(collect(Loop, isWrite), [&](const Op *Store) {
           return isPrivate(*Store, Root) && !isPrivate(*Store, Loop);
         });
}

/// What is not shared, each thread of a team runs in full.
double Planner::planTeam(Block &Body, GridPlan &Plan) {
  double Total = 0;
  for (Op &O : Body) {
    if (isAccessOrUpdate(O))
      Total += timesRun(O) * Scattered;
    GridPlan Within;
    double Cost = 0;
    for (Block &Inner : O.blocks())
      Cost += planTeam(Inner, Within);
    if (mayBeShared(O)) {
      GridPlan Own;
      double OwnCost = 0;
      Own.Shared.push_back(chainFrom(O, Own.Distinct, OwnCost));
      OwnCost += O.numResults() ? timesRun(O) * MergeCost : 0;
      if (Within.Shared.empty() || OwnCost <= Cost) {
        Within = std::move(Own);
        Cost = OwnCost;
      }
    }
    Plan.Shared.append(Within.Shared);
    Plan.Distinct.add(Within.Distinct);
    Total += Cost;
  }
  return Total;
}

GridPlan Planner::run() {
  GridPlan Threads;
  double ThreadCost = 0;
  Threads.Spine = chainFrom(Root, Threads.Distinct, ThreadCost);
  GridPlan Teams = Threads;
  const double TeamCost = planTeam(Teams.Spine.Loops.back()->block(), Teams);
  if (Teams.Shared.empty())
    return Threads;
  Teams.Shape = TeamCost < ThreadCost ? Role::Teams : Role::TeamsIfFew;
  // Two loops or more have iterations enough for any GPU.
  return Teams.Shape == Role::Teams || Teams.Spine.Loops.size() == 1 ? Teams
                                                                     : Threads;
}

} // namespace

GridPlan planGrid(const Function &F, Op &Root) {
  return Planner(F, Root).run();
}

} // namespace cuke::passes
