#include "plugin/Regions.h"

#include "plugin/Attributes.h"
#include "plugin/Layout.h"
#include "plugin/Limits.h"
#include "plugin/Site.h"
#include "plugin/SourceText.h"
#include "plugin/Syntax.h"

using namespace clang;

namespace cuke::plugin {
namespace {

bool callsKernel(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  return Call && Call->getDirectCallee() &&
         hasMark(*Call->getDirectCallee(), Mark::Kernel);
}

bool callsTensorOperator(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  return Call && Call->getDirectCallee() &&
         isOfCukeHeaders(*Call->getDirectCallee()) &&
         !isa<CXXMemberCallExpr>(Call);
}

/// Whether ending the scope of \p D early could matter even with no later
/// mention of it in the AST.
bool mustKeepItsScope(const Decl &D, const Uses &Known) {
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (!Variable)
    return !isa<StaticAssertDecl>(D);
  const bool HoldsTemporary =
      Variable->getType()->isReferenceType() &&
      anyWithin(Variable->getInit(), [](const Stmt &S) {
        const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&S);
        return Temporary && Temporary->getExtendingDecl();
      });
  if (HoldsTemporary || !Variable->hasLocalStorage() ||
      (Variable->getType().isDestructedType() &&
       !isPlainVector(Variable->getType()) &&
       !isMadeOfTensors(D.getASTContext(), Variable->getType())) ||
      Variable->isUsableInConstantExpressions(D.getASTContext()))
    return true;
  return !Variable->getType()->isReferenceType() &&
         Known.fateOutside(Variable) != Fate::Dropped;
}

/// The outcome of lifting some statements in every instantiation.
struct Attempt {
  std::vector<LiftedRun> Lifted;
  /// The first obstacle, if any instantiation met one.
  std::optional<Obstacle> Failure;

  bool hasLoop() const {
    return llvm::any_of(Lifted, [](auto &Run) { return !Run.Loops.empty(); });
  }
};

class RegionChooser {
public:
  RegionChooser(Kernel &Found, const Setting &Given)
      : Found(Found), Given(Given),
        Text(Given.Context, *Found.Definition->getBody()) {}
  void choose();

private:
  Attempt attempt(ArrayRef<Site> Run) const;
  void visitSequence(const Site &Block);
  size_t lastUse(ArrayRef<Site> List, size_t Index) const;
  bool canWrap(ArrayRef<Site> Run) const;
  bool tryRegion(ArrayRef<Site> Run, std::optional<Obstacle> &Failure);
  void addRegion(ArrayRef<Site> Run, std::vector<LiftedRun> Variants);
  void visitLeftOver(const Site &Statement, Attempt Alone);
  void visitUnlifted(const Site &Statement, const Obstacle &Failure);
  void addDecline(SourceLocation Loop, const Obstacle &Failure, bool Quiet);
  void declineAll(ArrayRef<Site> Run, const Obstacle &Limit);
  void declineLoopsInLambdas();

  Kernel &Found;
  const Setting &Given;
  SourceText Text;
  llvm::DenseSet<SourceLocation> Accounted;
  unsigned LoopDepth = 0;
  bool NestHasWarning = false;
};

void RegionChooser::choose() {
  Found.BodyStart = Text.bodyStart();
  Site Body{Found.Definition->getBody(), {}};
  if (const std::optional<Obstacle> Limit = limitPassedBy(*Body.Written))
    return declineAll(Body, *Limit);
  for (const FunctionDecl *Instance : Found.Instantiations)
    Body.Instances.push_back(Instance->getBody());
  if (isa<CXXTryStmt>(Body.Written))
    Body = Body.substatements(Given.Context).front();
  if (Body.isDiscarded())
    return;
  visitSequence(Body);
  declineLoopsInLambdas();
}

Attempt RegionChooser::attempt(ArrayRef<Site> Run) const {
  Attempt Outcome;
  for (auto [Index, Instance] : llvm::enumerate(Found.Instantiations)) {
    llvm::SmallVector<const Stmt *> Statements;
    for (const Site &Statement : Run)
      Statements.push_back(Statement.Instances[Index]);
    if (llvm::is_contained(Statements, nullptr))
      continue;
    auto Result = liftRun(Given, *Instance, Statements);
    if (auto *Lifted = std::get_if<LiftedRun>(&Result))
      Outcome.Lifted.push_back(std::move(*Lifted));
    else if (!Outcome.Failure)
      Outcome.Failure = std::get<Obstacle>(std::move(Result));
  }
  return Outcome;
}

/// The last statement of \p List that needs what the one at \p Index declares.
size_t RegionChooser::lastUse(ArrayRef<Site> List, size_t Index) const {
  if (!isa<DeclStmt>(List[Index].Written))
    return Index;
  size_t Last = Index;
  auto Extend = [&](const FunctionDecl &Function, auto StatementAt) {
    const auto *Declaration = dyn_cast_or_null<DeclStmt>(StatementAt(Index));
    if (!Declaration)
      return;
    const Uses &Known = Given.AllUses.of(Function);
    for (const Decl *D : Declaration->decls()) {
      if (!Function.isDependentContext() && mustKeepItsScope(*D, Known))
        Last = List.size() - 1;
      llvm::SmallVector<const ValueDecl *> Names;
      if (const auto *Group = dyn_cast<DecompositionDecl>(D))
        llvm::append_range(Names, Group->bindings());
      else if (const auto *Variable = dyn_cast<VarDecl>(D))
        Names.push_back(Variable);
      for (const ValueDecl *Name : Names)
        for (size_t Later = List.size() - 1; Later > Last; --Later)
          if (Known.isUsedIn(Name, Known.spanOf(*StatementAt(Later))) ||
              Text.mentions(*List[Later].Written, Name->getName()))
            Last = Later;
    }
  };
  Extend(*Found.Definition, [&](size_t At) { return List[At].Written; });
  for (size_t Which = 0; Which < Found.Instantiations.size(); ++Which)
    Extend(*Found.Instantiations[Which],
           [&](size_t At) { return List[At].Instances[Which]; });
  return Last;
}

bool RegionChooser::canWrap(ArrayRef<Site> Run) const {
  const SourceLocation Begin = Text.before(*Run.front().Written);
  const SourceLocation End = Text.after(*Run.back().Written);
  return !isa<LabelStmt>(Run.back().Written) && Begin.isValid() &&
         End.isValid() && Text.inSameBranch(Begin, End);
}

void RegionChooser::visitSequence(const Site &Block) {
  if (Block.isDiscarded())
    return;
  const std::vector<Site> List = Block.asSequence();
  std::vector<Attempt> Alone;
  std::vector<size_t> LastUse;
  for (size_t Index = 0; Index < List.size(); ++Index) {
    Alone.push_back(attempt(List[Index]));
    LastUse.push_back(lastUse(List, Index));
  }

  // The longest run from First that declares nothing needed after it. A goto
  // and its label can be lifted together, though neither can alone.
  auto LongestRun = [&](size_t First, size_t Most, bool WithGotos) {
    SmallVector<ArrayRef<Site>> Runs;
    size_t Needed = First;
    bool HasLoop = false;
    for (size_t Last = First; Last < List.size() && Last - First < Most;
         ++Last) {
      const std::optional<Obstacle> &Failure = Alone[Last].Failure;
      if (Failure && !(WithGotos && Failure->Why == Cause::Goto &&
                       !isa<SwitchCase>(List[Last].Written)))
        break;
      Needed = std::max(Needed, LastUse[Last]);
      HasLoop |= Failure ? Failure->InLoop : Alone[Last].hasLoop();
      if (HasLoop && Needed == Last)
        Runs.push_back(ArrayRef(List).slice(First, Last - First + 1));
    }
    while (!Runs.empty() && !canWrap(Runs.back()))
      Runs.pop_back();
    return Runs.empty() ? ArrayRef<Site>() : Runs.back();
  };

  size_t Most = List.size();
  for (size_t First = 0; First < List.size();) {
    ArrayRef<Site> Run = LongestRun(First, Most, /*WithGotos=*/true);
    std::optional<Obstacle> Failure;
    bool Taken = tryRegion(Run, Failure);
    if (Failure && Failure->Why == Cause::TooLarge) {
      if (!LongestRun(First, Run.size() / 2, /*WithGotos=*/true).empty()) {
        Most = Run.size() / 2;
        continue;
      }
      declineAll(Run, *Failure);
      Taken = true;
    } else if (!Taken) {
      const ArrayRef<Site> Shorter =
          LongestRun(First, Most, /*WithGotos=*/false);
      Taken = Shorter.size() < Run.size() && tryRegion(Shorter, Failure);
      Run = Shorter;
    }
    if (Taken) {
      First += Run.size();
      continue;
    }
    const Site &Statement = List[First];
    if (!Alone[First].Failure && Alone[First].hasLoop() &&
        LastUse[First] == First && canWrap(Statement))
      addRegion(Statement, std::move(Alone[First].Lifted));
    else
      visitLeftOver(Statement, std::move(Alone[First]));
    ++First;
  }
}

/// Makes a region of several statements, if they can be lifted together.
bool RegionChooser::tryRegion(ArrayRef<Site> Run,
                              std::optional<Obstacle> &Failure) {
  if (Run.size() < 2)
    return false;
  Attempt Whole = attempt(Run);
  Failure = Whole.Failure;
  if (Failure || !Whole.hasLoop())
    return false;
  addRegion(Run, std::move(Whole.Lifted));
  return true;
}

void RegionChooser::addRegion(ArrayRef<Site> Run,
                              std::vector<LiftedRun> Variants) {
  Region &Added = Found.Regions.emplace_back();
  Added.Begin = Text.before(*Run.front().Written);
  Added.End = Text.after(*Run.back().Written);
  Added.Returns = Variants.front().Returns;
  for (const LiftedRun &Each : Variants)
    if (Each.Returns != Added.Returns)
      Added.Returns = Region::Sometimes;

  for (LiftedRun &Each : Variants) {
    auto Renumber = [&](unsigned &Capture) {
      const std::string &Name = Each.Captures[Capture];
      Capture = llvm::find(Added.Captures, Name) - Added.Captures.begin();
      if (Capture == Added.Captures.size())
        Added.Captures.push_back(Name);
    };
    Variant &Lifted = Added.Variants.emplace_back(std::move(Each.Lifted));
    for (Input &Source : Lifted.Inputs)
      if (Source.How != Input::Global)
        Renumber(Source.Capture);
    for (Output &Destination : Lifted.Outputs)
      if (Destination.How == Output::Variable)
        Renumber(Destination.Capture);
    if (Each.Returns != Added.Returns) {
      Lifted.Code->body().yield().addOperand(
          Lifted.Code->boolean(Each.Returns == Region::Always));
      Lifted.Outputs.push_back({Output::Returned});
    }
    Accounted.insert(Each.Loops.begin(), Each.Loops.end());
  }
}

/// Deals with a statement that is in no run.
void RegionChooser::visitLeftOver(const Site &Statement, Attempt Alone) {
  const Stmt &Written = *Statement.Written;
  if (isa<SwitchCase, LabelStmt>(Written))
    return;
  if (!Alone.Failure) {
    if (!Alone.hasLoop())
      return;
    if (!isa<DeclStmt>(Written))
      return visitUnlifted(Statement,
                           {Cause::Macro, "the loop", Written.getBeginLoc()});
    if (!anyWithin(&Written, callsKernel))
      addDecline(
          Written.getBeginLoc(),
          {Cause::Declaration, "this declaration", Written.getSourceRange()},
          /*Quiet=*/!anyWithin(&Written, callsTensorOperator));
    return;
  }
  // An innermost loop still serves the instantiations that can be lifted.
  const bool Innermost =
      isLoop(Written) && llvm::none_of(Written.children(), [](auto *Child) {
        return anyWithin(Child, isLoop);
      });
  if (Innermost && Alone.hasLoop() && canWrap(Statement)) {
    addRegion(Statement, std::move(Alone.Lifted));
    addDecline(Written.getBeginLoc(), *Alone.Failure, /*Quiet=*/false);
  } else {
    visitUnlifted(Statement, *Alone.Failure);
  }
}

void RegionChooser::visitUnlifted(const Site &Statement,
                                  const Obstacle &Failure) {
  const Stmt &Written = *Statement.Written;
  if (isa<CompoundStmt>(Written))
    return visitSequence(Statement);
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(&Written)) {
    if (Directive->hasAssociatedStmt() &&
        anyWithin(Directive->getRawStmt(), isLoop))
      addDecline(Directive->getRawStmt()->getBeginLoc(), Failure, false);
    return;
  }
  const std::vector<Site> Within = Statement.substatements(Given.Context);
  if (isa<AttributedStmt>(Written) && !Within.empty())
    return visitUnlifted(Within.front(), Failure);
  if (Within.empty()) {
    // The loop is in a function that this statement calls.
    if (Failure.InLoop && !Failure.InOtherKernel)
      addDecline(Written.getBeginLoc(), Failure,
                 Failure.Weight == Gravity::Routine);
    return;
  }

  const size_t RegionsBefore = Found.Regions.size();
  {
    const llvm::SaveAndRestore Depth(LoopDepth, LoopDepth + isLoop(Written));
    for (const Site &Inner : Within)
      if (isa<CXXCatchStmt>(Inner.Written))
        visitUnlifted(Inner, Failure);
      else
        visitSequence(Inner);
  }
  if (!isLoop(Written))
    return;
  const bool DrivesKernels =
      Found.Regions.size() > RegionsBefore ||
      llvm::any_of(Statement.Instances, [](const Stmt *Instance) {
        return anyWithin(Instance, callsKernel);
      });
  addDecline(Written.getBeginLoc(), Failure,
             Failure.InOtherKernel ||
                 (DrivesKernels && Failure.Weight != Gravity::Serious));
}

/// Inner loops come first, so the warning is about the innermost obstacle.
void RegionChooser::addDecline(SourceLocation Loop, const Obstacle &Failure,
                               bool Quiet) {
  Decline &Added = Found.Declines.emplace_back(Failure.Report);
  Added.Loop = Loop;
  Added.Quiet = Quiet || NestHasWarning;
  NestHasWarning = LoopDepth > 0 && (NestHasWarning || !Quiet);
  Accounted.insert(Loop);
}

/// Gives one warning for all of \p Run, and a line of the report to each loop.
void RegionChooser::declineAll(ArrayRef<Site> Run, const Obstacle &Limit) {
  const size_t Before = Found.Declines.size();
  for (const Site &Statement : Run)
    anyWithin(Statement.Written, [&](const Stmt &S) {
      if (isLoop(S))
        addDecline(S.getBeginLoc(), Limit, Found.Declines.size() > Before);
      return false;
    });
  if (Found.Declines.size() == Before)
    addDecline(Run.front().Written->getBeginLoc(), Limit, /*Quiet=*/false);
}

/// Lists the loops of lambdas that no region calls.
void RegionChooser::declineLoopsInLambdas() {
  anyWithin(Found.Definition->getBody(), [&](const Stmt &S) {
    const auto *Lambda = dyn_cast<LambdaExpr>(&S);
    if (!Lambda || hasMark(*Lambda->getCallOperator(), Mark::Kernel))
      return false;
    return anyWithin(Lambda->getBody(), [&](const Stmt &Inner) {
      if (isLoop(Inner) && !Accounted.contains(Inner.getBeginLoc()))
        addDecline(Inner.getBeginLoc(),
                   {Cause::InLambda, "the loop", Inner.getBeginLoc()},
                   /*Quiet=*/true);
      return false;
    });
  });
}

} // namespace

void chooseRegions(Kernel &Found, const Setting &Given) {
  RegionChooser(Found, Given).choose();
}

} // namespace cuke::plugin
