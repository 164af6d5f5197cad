#include "plugin/Lifter.h"

#include "plugin/Attributes.h"

using namespace clang;

namespace cuke::plugin {
namespace {

SourceLocation placeOf(const Stmt &Node) {
  const auto *E = dyn_cast<Expr>(&Node);
  return E ? E->getExprLoc() : Node.getBeginLoc();
}

/// Says what a failure deep in the standard library means to its caller.
Cause asSeenByCaller(Cause Why, const FunctionDecl &Entry) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Entry.getDeclContext());
  if (asStandard(Class, "function"))
    return Cause::IndirectCall;
  if (Why == Cause::Throw && Entry.getIdentifier() && Entry.getName() == "at")
    return Cause::CheckedIndex;
  if (Why == Cause::Throw && isOfCukeHeaders(Entry) &&
      Entry.getOverloadedOperator() == OO_Subscript)
    return Cause::TensorIndex;
  auto IsStream = [](QualType T) {
    const CXXRecordDecl *Record = T.getNonReferenceType()->getAsCXXRecordDecl();
    return Record && Record->getName().contains("stream");
  };
  return IsStream(Entry.getReturnType()) ? Cause::InputOutput : Why;
}

} // namespace

std::string quoted(const NamedDecl &D) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&D)) {
    if (Method->getParent()->isLambda())
      return "the lambda";
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(Method) ||
        Method->getOverloadedOperator() == OO_Call)
      return quoted(*Method->getParent());
  }
  const bool IsStandardClass = isa<RecordDecl>(D) && D.isInStdNamespace();
  return (IsStandardClass ? "'std::" : "'") + D.getNameAsString() + "'";
}

Lifter::At::At(Lifter &L, const Stmt *Node)
    : L(L), SavedNode(L.UserNode), SavedLoc(L.B.Loc) {
  const int Weight = L.frame().InTensorLibrary ? 1 : TensorNodesPerExpression;
  L.NodesLifted += Weight;
  L.Settings.NodesLeft -= Weight;
  if (L.NodesLifted > MaxNodes || L.Settings.NodesLeft < 0) {
    Obstacle TooLarge(Cause::TooLarge, "the code", L.Run[0]->getBeginLoc());
    TooLarge.InLoop = L.losesLoop();
    throw std::move(TooLarge);
  }
  if (L.frame().InLibrary || placeOf(*Node).isInvalid())
    return;
  const SourceManager &Sources = L.Context.getSourceManager();
  const SourceLocation Where = Sources.getFileLoc(placeOf(*Node));
  if (SavedNode && Sources.isInSystemHeader(Where) && !L.isLibrary(L.Kernel))
    return; // A default argument of a library function.
  L.UserNode = Node;
  if (const PresumedLoc Place = Sources.getPresumedLoc(Where); Place.isValid())
    L.B.Loc = {L.Code->fileIndex(Place.getFilename()), Place.getLine(),
               Place.getColumn()};
}

Lifter::At::~At() {
  L.UserNode = SavedNode;
  L.B.Loc = SavedLoc;
}

Lifter::Lifter(const Setting &Settings, const FunctionDecl &Kernel,
               ArrayRef<const Stmt *> Run)
    : Settings(Settings), Context(Settings.Context), Kernel(Kernel),
      KernelUses(Settings.AllUses.of(Kernel)), Run(Run),
      RunSpan{KernelUses.spanOf(*Run.front()).Begin,
              KernelUses.spanOf(*Run.back()).End},
      Code(std::make_unique<ir::Function>(
          Kernel.getIdentifier() ? Kernel.getName() : "kernel")),
      B(*Code, Code->body()), TemporaryHome(&Code->body()) {
  Code->Strict = Settings.Strict;
}

LiftedRun Lifter::lift() {
  Frames.emplace_back().Function = &Kernel;
  frame().Return = openTarget();
  const At Start(*this, Run.front());
  scope([&] { sequenceWithLabels(Run); });
  if (frame().Return.Flag)
    Result.Returns = Reachable ? Region::Sometimes : Region::Always;
  B = B.within(Code->body());
  MetLoop = !Result.Loops.empty(); // From here, the library's count too.
  finish();
  Result.Lifted.Instantiation = &Kernel;
  Result.Lifted.Code = std::move(Code);
  return std::move(Result);
}

void Lifter::decline(Cause Why, std::string Subject,
                     const NamedDecl *Declared) {
  // Within the library, blame the function that the user called.
  const FunctionDecl *Entry = nullptr;
  for (const Frame &Call : llvm::reverse(Frames)) {
    if (!Call.InLibrary)
      break;
    Entry = Call.Function;
  }
  const bool BlamesLibrary = Entry && (!Declared || isLibrary(*Declared));
  if (BlamesLibrary && Why != Cause::SharedPlace &&
      Why != Cause::OutsideLaunch) {
    Why = asSeenByCaller(Why, *Entry);
    if (Why != Cause::Allocation && Why != Cause::InputOutput &&
        Why != Cause::Throw && Why != Cause::CheckedIndex &&
        Why != Cause::TensorIndex && Why != Cause::Atomic &&
        Why != Cause::IndirectCall && Why != Cause::UnsupportedType &&
        Why != Cause::Volatile)
      Why = Cause::ExternalFunction;
    if (Why != Cause::UnsupportedType && Why != Cause::Volatile)
      Subject = quoted(*Entry);
  }

  Obstacle Found(Why, Subject, UserNode->getSourceRange());
  if (BlamesLibrary && Why == Cause::ExternalFunction)
    Found.Weight = Gravity::Routine;
  Found.InLoop = losesLoop();
  if (llvm::any_of(Frames,
                   [](const Frame &Call) { return isLaunch(*Call.Function); }))
    Found.placeInLaunch();
  if (Declared && !isLibrary(*Declared))
    Found.Report.Notes.push_back(
        {Declared->getLocation(), quoted(*Declared) + " is declared here"});
  for (const Frame &Call : llvm::reverse(llvm::drop_begin(Frames))) {
    Found.InOtherKernel |= hasMark(*Call.Function, Mark::Kernel);
    if (!Call.InLibrary)
      Found.Report.Notes.push_back(
          {placeOf(*Call.CallSite),
           "in the call to " + quoted(*Call.Function) + " here"});
  }
  if (const auto *Callee = dyn_cast_or_null<FunctionDecl>(Declared))
    Found.InOtherKernel |= hasMark(*Callee, Mark::Kernel);
  throw std::move(Found);
}

bool Lifter::isLibrary(const Decl &D) const {
  const SourceManager &Sources = Context.getSourceManager();
  return D.getLocation().isInvalid() || isOfCukeHeaders(D) ||
         Sources.isInSystemHeader(Sources.getExpansionLoc(D.getLocation()));
}

ir::Type Lifter::irType(QualType T) {
  if (const std::optional<ir::Type> Ty = scalarTypeOf(Context, T))
    return *Ty;
  if (T->isAtomicType())
    decline(Cause::Atomic, "this access");
  decline(Cause::UnsupportedType,
          "'" +
              T.getCanonicalType().getUnqualifiedType().getAsString(
                  Context.getPrintingPolicy()) +
              "'");
}

uint64_t Lifter::sizeOf(QualType T) {
  if (T->isVoidType() || T->isFunctionType())
    return 1;
  if (T->isIncompleteType() || !T->isConstantSizeType())
    decline(Cause::VariableLength,
            "'" + T.getAsString(Context.getPrintingPolicy()) + "'");
  return Context.getTypeSizeInChars(T).getQuantity();
}

ir::Builder Lifter::atFront(ir::Block &Block) {
  ir::Builder Front =
      Block.empty() ? B.within(Block) : ir::Builder(*Code, &Block.front());
  Front.Loc = B.Loc;
  return Front;
}

bool Lifter::dominatesHere(const ir::Block *Block) const {
  const ir::Block *Here = &B.block();
  while (Here != Block && Here->parent())
    Here = Here->parent()->parent();
  return Here == Block;
}

std::variant<LiftedRun, Obstacle> liftRun(const Setting &Settings,
                                          const FunctionDecl &Kernel,
                                          ArrayRef<const Stmt *> Run) {
  try {
    return Lifter(Settings, Kernel, Run).lift();
  } catch (Obstacle &Found) {
    return std::move(Found);
  }
}

} // namespace cuke::plugin
