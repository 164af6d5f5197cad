/// Decides which temporaries to compute where they are used. Storing an element
/// and loading it again costs about as much as a dozen simple instructions, and
/// a nest of its own keeps a product of matrices fit for its fast kernel.
#include "passes/analysis/Alias.h"
#include "passes/cpu/Cost.h"
#include "passes/loops/Dependences.h"
#include "passes/requests/Requests.h"
#include "passes/tensor/ComputeAt.h"
#include "passes/tensor/FuseProducers.h"
#include "llvm/ADT/SetVector.h"
#include <cmath>

namespace cuke::passes {
namespace {

// In simple instructions, for each element.
constexpr double CostOfStoring = 8, CostOfLoading = 4;
/// No more than this is repeated in each pass of a loop that reuses elements.
constexpr double TrivialCost = 4;
/// More than this is worth threads of its own.
constexpr double HeavyCost = 16;

/// Loads of one element, of which the first runs whenever the others do.
struct Site {
  Temporary::Element At;
  llvm::SmallVector<Op *> Loads;

  Op &first() const { return *Loads.front(); }
};

class Candidate {
public:
  Candidate(Function &F, Op &Alloca, Report &Log, bool OnDevice)
      : F(F), T(Alloca), Log(Log), OnDevice(OnDevice) {}

  /// False if the temporary must be stored.
  bool analyse();
  /// Whether a nest that uses it stores to the program's memory.
  bool feedsOutput();

  // The ways to fuse, in the order in which they are tried.
  bool inlineFlatOnce() { return isFlat() && Sites.size() == 1 && inlineAll(); }
  bool recompute();
  bool inlineOnce() { return Sites.size() == 1 && (inlineAll() || sink()); }
  bool share() { return !OnDevice && sink(); }

private:
  bool findSites();
  bool mayRunAgain();
  bool isFlat() const { return depthOf(Nest.root()) == Nest.Loops.size(); }
  bool hasOnlyItsOwnLoops();
  double cost() const;
  bool isReused(const Site &Use);
  bool isInRange(const Site &Use);
  bool suits(Op &Consumer);
  bool inlineAll();
  bool sink();
  void reportFusion(const Op &Consumer);

  Function &F;
  Temporary T;
  Report &Log;
  bool OnDevice;
  Temporary::Producer Nest;
  std::vector<Site> Sites;
};

bool Candidate::mayRunAgain() {
  Op &Root = Nest.root();
  const auto Loads = collect(Root, OpKind::Load);
  return !holds(Root, [&](const Op &O) {
    if (O.is(OpKind::Math))
      return !isSpeculatable(F, O);
    if (!O.is(OpKind::Store))
      return !O.numBlocks() && hasSideEffects(O);
    if (isLocalTo(O, Root) || llvm::is_contained(Nest.Stores, &O))
      return false;
    return llvm::any_of(
        Loads, [&](const Op *Load) { return mayShareObject(F, O, *Load); });
  });
}

bool Candidate::findSites() {
  for (Op *Access : T.Accesses) {
    if (Nest.root().contains(Access))
      continue;
    const std::optional<Temporary::Element> At = T.elementOf(*Access);
    if (!At || Access->is(OpKind::Store))
      return false;
    const auto Same = llvm::find_if(Sites, [&](const Site &Known) {
      const Op *Home = Known.first().parentOp();
      return Known.At.Indices == At->Indices &&
             (!maskOf(Known.first()) ||
              maskOf(Known.first()) == maskOf(*Access)) &&
             (Known.first().parent() == Access->parent() ||
              (Home && Home->isCounted() && Home->contains(Access)));
    });
    if (Same == Sites.end())
      Sites.push_back({*At, {Access}});
    else
      Same->Loads.push_back(Access);
  }
  return !Sites.empty();
}

bool Candidate::analyse() {
  if (T.Accesses.empty())
    return false;
  const auto Found = T.asProducer(T.outermost(*T.Accesses.front()));
  if (!Found || !scheduleAllowsFusion(F, Found->root()))
    return false;
  Nest = *Found;
  return findSites() && mayRunAgain() && llvm::all_of(Sites, [&](Site &Use) {
           return readsSameAt(F, Nest.root(), Use.first());
         });
}

bool Candidate::feedsOutput() {
  return llvm::any_of(Sites, [&](const Site &Use) {
    return holds(T.outermost(Use.first()), [](const Op &O) {
      return O.is(OpKind::Store) &&
             !definedBy(baseOf(addressOf(O)), OpKind::Alloca);
    });
  });
}

/// Whether the outer levels hold no loop beside the next level's.
bool Candidate::hasOnlyItsOwnLoops() {
  return llvm::all_of(llvm::drop_end(Nest.Loops), [](Op *Loop) {
    return outermostLoops(Loop->block()).size() == 1;
  });
}

double Candidate::cost() const {
  if (!isFlat())
    return HUGE_VAL;
  double Total = 0;
  llvm::SetVector<Op *> Work(Nest.Stores.begin(), Nest.Stores.end());
  // Addresses, and the index arrays in them, are left out: a gather is never
  // worth storing.
  for (size_t Next = 0; Next < Work.size(); ++Next) {
    Op &O = *Work[Next];
    if (!O.is(OpKind::Store))
      O.walk([&](const Op &Each) { Total += ownCost(Each, TypicalWidth); });
    for (const Value *Input : inputsOf(O))
      if (!Input->type().isPointer() && Input->definition() &&
          Nest.Loops.back()->defines(Input))
        Work.insert(Input->definition());
  }
  return Total;
}

/// Whether the loops round a site come back to the same elements.
bool Candidate::isReused(const Site &Use) {
  const auto Loops = loopsRound(Use.first(), T.outermost(Use.first()));
  const auto Varies = [&](const Polynomial &Index) {
    return T.Table.varies(Index, *Loops.front());
  };
  const auto Selects = [&](const Op *Loop) {
    return Loop->isCounted() &&
           dependsOn(addressOf(Use.first()), indexOf(*Loop));
  };
  return !Loops.empty() &&
         (!llvm::all_of(Loops, Selects) ||
          llvm::count_if(Use.At.Indices, Varies) < std::ssize(Loops));
}

bool Candidate::isInRange(const Site &Use) {
  return llvm::all_of(T.axes(), [&](unsigned Axis) {
    return T.loopOver(Use.At.Indices[Axis], Axis);
  });
}

/// Whether the nest's work would run as fast within \p Consumer.
bool Candidate::suits(Op &Consumer) {
  if (cost() <= TrivialCost)
    return true;
  if (holdsContraction(Consumer))
    return false;
  if (holdsContraction(Nest.root()))
    return depthOf(Consumer) == Nest.Loops.size() &&
           llvm::none_of(collect(Consumer, OpKind::For),
                         [](const Op *Loop) { return Loop->numResults(); }) &&
           isInRange(Sites.front()) && Sites.size() == 1;
  if (cost() <= HeavyCost || isInLoopOverElements(T.Alloca))
    return true;
  const auto Accesses = collect(Consumer, [&](const Op &O) {
    return isAccess(O) && !isLocalTo(O, Consumer);
  });
  const auto Carries = [&](const Op *Store) {
    return Store->is(OpKind::Store) && llvm::any_of(Accesses, [&](Op *Load) {
             return Load->is(OpKind::Load) &&
                    addressOf(*Load) != addressOf(*Store) &&
                    baseOf(addressOf(*Load)) == baseOf(addressOf(*Store));
           });
  };
  return llvm::none_of(Accesses, Carries) && carriesOnlyReductions(F, Consumer);
}

void Candidate::reportFusion(const Op &Consumer) {
  Log.fused(Nest.root(), Consumer);
  Log.choices().chose(RequestKind::Fuse, {Nest.root().Loc, Consumer.Loc});
}

bool Candidate::inlineAll() {
  const auto Allows = [&](const Site &Use) {
    const auto Loops = loopsRound(Use.first(), T.outermost(Use.first()));
    return Loops.empty() ||
           ((!isReused(Use) || cost() <= TrivialCost) && suits(*Loops.front()));
  };
  if (!hasOnlyItsOwnLoops() || !llvm::all_of(Sites, Allows))
    return false;
  for (const Site &Use : Sites) {
    llvm::SmallVector<Polynomial, 4> Indices;
    for (const unsigned Axis : T.axes())
      Indices.push_back(Use.At.Indices[Axis]);
    if (Op &Consumer = T.outermost(Use.first()); Consumer.isLoop())
      reportFusion(Consumer);
    computeAt(Builder(F, &Use.first()), T, Nest, Indices, Use.Loads,
              isInRange(Use) ? nullptr : maskOf(Use.first()));
  }
  return true;
}

bool Candidate::recompute() {
  const auto Count = static_cast<double>(Sites.size());
  // A GPU's thread has no memory for a temporary of its own.
  const bool CannotStore = OnDevice && isInLoopOverElements(T.Alloca);
  return isFlat() &&
         (CannotStore ||
          (Count - 1) * cost() <= CostOfStoring + Count * CostOfLoading) &&
         inlineAll();
}

/// Where all sites want the slice of one loop's iteration, makes just that.
bool Candidate::sink() {
  const unsigned Axis = T.axes().front();
  const Polynomial &Index = Sites.front().At.Indices[Axis];
  Op *Loop = T.loopOver(Index, Axis);
  llvm::SmallVector<Op *> Loads;
  for (const Site &Use : Sites)
    if (Use.At.Indices[Axis] == Index)
      Loads.append(Use.Loads);
    else
      return false;
  if (!Loop || !T.outermost(*Loads.front()).contains(Loop) ||
      !loopsRound(*Loop, T.outermost(*Loop)).empty() ||
      holdsContraction(Nest.root()) || !suits(*Loop))
    return false;
  Op *First = &Loop->block().yield();
  for (Op *Load : Loads) {
    while (Load->parentOp() != Loop)
      Load = Load->parentOp();
    if (precedes(*Load, *First))
      First = Load;
  }
  if (!readsSameAt(F, Nest.root(), *First))
    return false;
  reportFusion(*Loop);
  computeAt(Builder(F, First), T, Nest, Index, Loads);
  return true;
}

bool fuseOneOf(std::deque<Candidate> &All) {
  // A later temporary's fate decides how many sites an earlier one has.
  for (const auto Way : {&Candidate::inlineFlatOnce, &Candidate::recompute,
                         &Candidate::inlineOnce, &Candidate::share})
    for (Candidate &Each : llvm::reverse(All))
      if ((Each.*Way)())
        return true;
  return false;
}

} // namespace

bool fuseOneProducer(Function &F, Report &Log, bool OnDevice) {
  std::deque<Candidate> All;
  for (Op *Alloca : findTemporaries(F)) {
    Candidate &Each = All.emplace_back(F, *Alloca, Log, OnDevice);
    if (!Each.analyse() || Each.feedsOutput())
      All.pop_back();
    else if (Each.inlineFlatOnce())
      return true;
  }
  if (fuseOneOf(All))
    return true;
  // These go last: nothing that reads an input could follow them into a nest
  // whose stores might change it.
  All.clear();
  for (Op *Alloca : findTemporaries(F))
    if (!All.emplace_back(F, *Alloca, Log, OnDevice).analyse() ||
        !All.back().feedsOutput())
      All.pop_back();
  return fuseOneOf(All);
}

} // namespace cuke::passes
