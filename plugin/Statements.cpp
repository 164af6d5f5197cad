#include "plugin/Lifter.h"

using namespace clang;

namespace cuke::plugin {
namespace {

constexpr unsigned MaxReturnedScalars = 16, MaxScalarsWithTensors = 64;
/// Generated code may run on threads with small stacks.
constexpr uint64_t MaxLocalBytes = 256 * 1024;

unsigned countJumpsTo(const LabelDecl *Label, ArrayRef<const Stmt *> List) {
  unsigned Count = 0;
  auto Tally = [&](const Stmt &S) {
    if (const auto *Goto = dyn_cast<GotoStmt>(&S))
      Count += Goto->getLabel() == Label;
    if (const auto *Address = dyn_cast<AddrLabelExpr>(&S))
      Count += Address->getLabel() == Label;
    return false;
  };
  for (const Stmt *S : List)
    if (!isa<LabelStmt>(S)) // What it labels is in the list too.
      anyWithin(S, Tally);
  return Count;
}

/// Clang builds such a variable where the caller wants the result, which shows
/// if its copy constructor or destructor does anything.
bool isBuiltInResult(const VarDecl *Variable) {
  return Variable && Variable->isNRVOVariable() &&
         !Variable->getType().isTriviallyCopyableType(
             Variable->getASTContext());
}

} // namespace

void Lifter::statement(const Stmt *S) {
  if (!S || !Reachable)
    return;
  const At Here(*this, S);
  const llvm::SaveAndRestore Home(TemporaryHome, &B.block());
  if (const auto *E = dyn_cast<Expr>(S)) {
    const size_t First = Temporaries.size();
    evaluate(E);
    return endTemporaries(First);
  }
  const bool IsUsersLoop = isLoop(*S) && !frame().InLibrary;
  const llvm::SaveAndRestore Depth(UsersLoops, UsersLoops + IsUsersLoop);
  if (UsersLoops > MaxLoopDepth)
    decline(Cause::NestTooDeep, "this loop");
  if (isLoop(*S)) {
    Result.Loops.push_back(S->getBeginLoc());
    nameLoop(S);
    MetLoop |= IsUsersLoop;
    MetTensorOperator |= frame().InTensorLibrary;
  }
  switch (S->getStmtClass()) {
  case Stmt::NullStmtClass:
    return;
  case Stmt::CompoundStmtClass:
    return scope([&] { sequenceWithLabels(withLabelsApart(*S)); });
  case Stmt::AttributedStmtClass:
    return statement(cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::CXXTryStmtClass: // Nothing that can be lifted throws.
    return statement(cast<CXXTryStmt>(S)->getTryBlock());
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(*Variable);
    return;
  case Stmt::IfStmtClass:
    return scope([&] { ifStatement(*cast<IfStmt>(S)); });
  case Stmt::SwitchStmtClass:
    return scope([&] { switchStatement(*cast<SwitchStmt>(S)); });
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    return testedLoop(
        While->getConditionVariableDeclStmt(), While->getCond(),
        [&] { statement(While->getBody()); }, nullptr);
  }
  case Stmt::ForStmtClass:
    return scope([&, For = cast<ForStmt>(S)] {
      statement(For->getInit());
      testedLoop(
          For->getConditionVariableDeclStmt(), For->getCond(),
          [&] { statement(For->getBody()); }, For->getInc());
    });
  case Stmt::CXXForRangeStmtClass:
    return scope([&, For = cast<CXXForRangeStmt>(S)] {
      sequence({For->getInit(), For->getRangeStmt(), For->getBeginStmt(),
                For->getEndStmt()});
      testedLoop(
          nullptr, For->getCond(),
          [&] { sequence({For->getLoopVarStmt(), For->getBody()}); },
          For->getInc());
    });
  case Stmt::DoStmtClass:
    return doStatement(*cast<DoStmt>(S));
  case Stmt::BreakStmtClass:
    if (!Break)
      decline(Cause::Exit, "'break'");
    return jump(*Break);
  case Stmt::ContinueStmtClass:
    if (!Continue)
      decline(Cause::Exit, "'continue'");
    return jump(*Continue);
  case Stmt::ReturnStmtClass:
    return returnStatement(*cast<ReturnStmt>(S));
  case Stmt::GotoStmtClass:
    if (Target *Label = frame().Labels.lookup(cast<GotoStmt>(S)->getLabel()))
      return jump(*Label);
    [[fallthrough]];
  case Stmt::IndirectGotoStmtClass:
    decline(Cause::Goto, "'goto'");
  case Stmt::LabelStmtClass:
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    decline(Cause::Goto, "the code that leads to this label");
  case Stmt::GCCAsmStmtClass:
    decline(Cause::Assembly, "inline assembly");
  default:
    if (isa<OMPExecutableDirective>(S))
      decline(Cause::OpenMP, "this OpenMP directive");
    decline(Cause::Unsupported, "this statement");
  }
}

void Lifter::sequence(ArrayRef<const Stmt *> List) {
  for (const Stmt *S : List)
    statement(S);
}

/// A `goto` to a later statement of an enclosing block is much like a `break`.
void Lifter::sequenceWithLabels(ArrayRef<const Stmt *> List) {
  std::deque<Target> Targets;
  for (const Stmt *S : List)
    if (const auto *Label = dyn_cast<LabelStmt>(S)) {
      if (countJumpsTo(Label->getDecl(), List) !=
          countJumpsTo(Label->getDecl(), frame().Function->getBody())) {
        const At Here(*this, Label);
        decline(Cause::Goto, "the code that leads to this label");
      }
      frame().Labels[Label->getDecl()] = &Targets.emplace_back();
    }
  for (const Stmt *S : List) {
    const bool Jumping = llvm::any_of(Targets, [&](const Target &Label) {
      return llvm::is_contained(Jumps, &Label);
    });
    // Jumps that overlap must share a home, for their labels to stay in order.
    if (!Jumping)
      for (Target &Label : Targets)
        Label = openTarget();
    if (const auto *Label = dyn_cast<LabelStmt>(S)) {
      arrive(*frame().Labels.lookup(Label->getDecl()));
      frame().Labels.erase(Label->getDecl());
    } else if (Jumping && isa<DeclStmt>(S)) {
      const At Here(*this, S);
      decline(Cause::Unsupported, "a declaration that 'goto' jumps over");
    } else {
      statement(S);
    }
  }
}

void Lifter::declare(const VarDecl &Variable) {
  const QualType T = Variable.getType();
  if (!Variable.hasLocalStorage()) {
    if (Variable.isStaticLocal() && !constantVariable(Variable))
      decline(Cause::StaticLocal, quoted(Variable));
    return;
  }
  if (T->isVariablyModifiedType())
    decline(Cause::VariableLength, quoted(Variable));
  if (Variable.hasAttr<CleanupAttr>())
    decline(Cause::Unsupported, "the attribute 'cleanup'");

  const size_t FirstTemporary = Temporaries.size();
  const Expr *Initializer = Variable.getInit();
  const StringRef Name = frame().InLibrary ? "" : Variable.getName();
  Value *Address = nullptr;
  if (Expr::EvalResult Known; livesInMemory(T) && T.isConstQualified() &&
                              Initializer && !T.isDestructedType() &&
                              Initializer->EvaluateAsRValue(Known, Context) &&
                              !Known.HasSideEffects)
    Address = constantObject(Known.Val, T, Name);

  if (Address) {
    frame().Variables[&Variable] = Address;
  } else if (T->isReferenceType()) {
    Address = evaluate(Initializer);
    frame().Variables[&Variable] = Address;
  } else {
    const bool InResult = Frames.size() > 1 && isBuiltInResult(&Variable);
    if (sizeOf(T) > MaxLocalBytes)
      decline(Cause::LargeLocal, quoted(Variable));
    Address = InResult ? frame().ResultAddress : allocate(B, T, Name);
    frame().Variables[&Variable] = Address;
    if (Initializer)
      initialize(Address, T, Initializer);
    if (T.isDestructedType())
      Cleanups.push_back({Address, T, UserNode});
  }
  endTemporaries(FirstTemporary);

  if (const auto *Group = dyn_cast<DecompositionDecl>(&Variable))
    for (const BindingDecl *Binding : Group->bindings()) {
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(*Holder);
      Address = evaluate(Binding->getBinding());
      frame().Variables[Binding] = Address;
    }
}

Value *Lifter::foldOrEvaluate(const Expr *E) {
  if (Value *Known = fold(*E))
    return Known;
  return evaluate(E);
}

void Lifter::ifStatement(const IfStmt &If) {
  if (If.isConsteval())
    return statement(If.isNegatedConsteval() ? If.getThen() : If.getElse());
  sequence({If.getInit(), If.getConditionVariableDeclStmt()});
  branch(
      foldOrEvaluate(If.getCond()),
      [&] { scope([&] { statement(If.getThen()); }); },
      [&] { scope([&] { statement(If.getElse()); }); });
}

Value *Lifter::matches(Value *Key, const CaseStmt &Case) {
  auto Bound = [&](const Expr *E) {
    return Code->integer(
        Key->type(),
        E->EvaluateKnownConstInt(Context).extOrTrunc(64).getSExtValue());
  };
  if (!Case.getRHS())
    return Key->isConstant() ? Code->boolean(Key == Bound(Case.getLHS()))
                             : B.eq(Key, Bound(Case.getLHS()));
  Value *AtLeast = arithmetic(BO_GE, Key, Bound(Case.getLHS()));
  return B.both(AtLeast, arithmetic(BO_LE, Key, Bound(Case.getRHS())));
}

/// A chain of `if`s. Code that is fallen into is lifted once for each way in.
void Lifter::switchStatement(const SwitchStmt &Switch) {
  sequence({Switch.getInit(), Switch.getConditionVariableDeclStmt()});
  Value *Key = foldOrEvaluate(Switch.getCond());
  const auto List = withLabelsApart(*Switch.getBody());
  const llvm::DenseSet<const Stmt *> AtTop(List.begin(), List.end());
  for (const SwitchCase *Case = Switch.getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase())
    if (!AtTop.contains(Case)) {
      const At Here(*this, Case);
      decline(Cause::Goto, "the code that leads to this label");
    }

  // A declaration that a case jumps over initializes nothing, but is in scope.
  auto IsCase = llvm::IsaPred<SwitchCase>;
  const size_t LastCase =
      List.rend() - llvm::find_if(llvm::reverse(List), IsCase);
  auto IsHoisted = [&](size_t Index) {
    return Index < LastCase && isa<DeclStmt>(List[Index]);
  };
  for (size_t Index = 0; Index < List.size(); ++Index)
    if (IsHoisted(Index))
      statement(List[Index]);

  Target After = openTarget();
  const llvm::SaveAndRestore Breaks(Break, &After);
  auto RunFrom = [&](size_t Index) {
    scope([&] {
      for (; Index < List.size() && Reachable; ++Index)
        if (!IsCase(List[Index]) && !IsHoisted(Index))
          statement(List[Index]);
    });
  };
  auto TestFrom = [&](auto &Self, size_t Index) -> void {
    while (Index < List.size() && !isa<CaseStmt>(List[Index]))
      ++Index;
    if (Index == List.size())
      return RunFrom(llvm::find_if(List, llvm::IsaPred<DefaultStmt>) -
                     List.begin());
    Value *Matches = matches(Key, *cast<CaseStmt>(List[Index]));
    while (isa<CaseStmt>(List[++Index]))
      Matches = B.either(Matches, matches(Key, *cast<CaseStmt>(List[Index])));
    branch(Matches, [&] { RunFrom(Index); }, [&] { Self(Self, Index); });
  };
  TestFrom(TestFrom, 0);
  arrive(After);
}

void Lifter::testedLoop(const DeclStmt *Variable, const Expr *Condition,
                        Action Body, const Expr *Step) {
  loop(
      [&] {
        return Condition && !Variable ? foldOrEvaluate(Condition)
                                      : Code->boolean(true);
      },
      [&] {
        scope([&] {
          if (Variable) {
            statement(Variable);
            if (Step && Cleanups.size() > Break->FirstCleanup)
              decline(Cause::Unsupported, "a destructor in this condition");
            branch(foldOrEvaluate(Condition), nullptr, [&] { jump(*Break); });
          }
          Body();
        });
      },
      [&] { statement(Step); });
}

void Lifter::doStatement(const DoStmt &Do) {
  auto Body = [&] { scope([&] { statement(Do.getBody()); }); };
  if (!isLoop(Do)) {
    Target After = openTarget();
    const llvm::SaveAndRestore Breaks(Break, &After);
    const llvm::SaveAndRestore Continues(Continue, &After);
    Body();
    return arrive(After);
  }
  Value *Again = B.allocate(1, "again");
  B.store(Code->boolean(true), Again);
  loop([&] { return B.load(Scalar::Bool, Again); }, Body,
       [&] {
         TemporaryHome = &B.block();
         B.store(foldOrEvaluate(Do.getCond()), Again);
       });
}

void Lifter::checkKernelMayReturn() {
  const QualType T = Kernel.getReturnType();
  if (!Settings.CanNameReturnType)
    decline(Cause::DeducedReturn, "'return'");
  if (T->isVoidType() || (isMadeOfTensors(Context, T) &&
                          scalarsOf(Context, T, MaxScalarsWithTensors)))
    return;
  if (T->isReferenceType() || !T.isTriviallyCopyableType(Context) ||
      !scalarsOf(Context, T, MaxReturnedScalars))
    decline(Cause::ReturnType, "'return'");
}

void Lifter::returnStatement(const ReturnStmt &Return) {
  Frame &Call = frame();
  const bool InKernel = Frames.size() == 1;
  const QualType T = Call.Function->getReturnType();
  const Expr *Given = Return.getRetValue();
  if (InKernel) {
    const llvm::SaveAndRestore Warns(MetTensorOperator,
                                     MetTensorOperator ||
                                         containsType(Context, T, isTensor));
    checkKernelMayReturn();
  }
  const size_t FirstTemporary = Temporaries.size();
  if (!Given || T->isVoidType()) {
    statement(Given);
  } else if (!InKernel && !livesInMemory(T) && &B.block() == Call.Return.Home) {
    Call.Result = evaluate(Given);
  } else if (InKernel || !isBuiltInResult(Return.getNRVOCandidate())) {
    if (!Call.ResultAddress)
      Call.ResultAddress = allocate(atFront(*Call.Return.Home), T);
    initialize(Call.ResultAddress, T, Given);
  }
  endTemporaries(FirstTemporary);
  jump(Call.Return);
}

} // namespace cuke::plugin
