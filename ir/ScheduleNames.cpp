/// Finds the loops that a schedule names.
#include "ir/Schedule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace cuke::ir {
namespace {

llvm::Error resolveName(std::string &Name, llvm::ArrayRef<std::string> Known) {
  if (llvm::is_contained(Known, Name))
    return llvm::Error::success();
  if (StringRef Stem = Name;
      Stem.consume_back("#1") && llvm::is_contained(Known, Stem)) {
    Name.resize(Stem.size());
    return llvm::Error::success();
  }
  const auto Namesakes = llvm::make_filter_range(
      Known, [&](StringRef Each) { return Each.split('#').first == Name; });
  if (!Namesakes.empty())
    return llvm::createStringError("several loops are named '" + Name +
                                   "'; write one of " +
                                   llvm::join(Namesakes, ", "));
  return llvm::createStringError(
      "there is no loop '" + Name + "'; " +
      (Known.empty() ? "the kernel has no loops"
                     : "the loops are " + llvm::join(Known, ", ")));
}

bool isSameLoop(const NamedLoop &A, const NamedLoop &B) {
  return A.Name == B.Name && A.Depth == B.Depth;
}

llvm::Error checkLoopsOf(const Request &Asked) {
  const bool TakesDepths =
      Asked.What == RequestKind::Reorder || Asked.What == RequestKind::Tile;
  for (const auto [Position, Loop] : llvm::enumerate(Asked.Loops)) {
    if (Loop.Depth && !TakesDepths)
      return llvm::createStringError(
          "only reorder and tile can name an inner loop of an operator, as " +
          spellingOf(Asked) + " does");
    // Tiles may be cut into smaller ones.
    if (Asked.What != RequestKind::Tile &&
        llvm::any_of(llvm::drop_begin(Asked.Loops, Position + 1),
                     std::bind_front(isSameLoop, Loop)))
      return llvm::createStringError(spellingOf(Asked) + " names '" +
                                     spellingOf(Loop) + "' twice");
  }
  return llvm::Error::success();
}

bool contradict(const Request &A, const Request &B) {
  if (!std::ranges::is_permutation(A.Loops, B.Loops, isSameLoop))
    return false;
  if (A.What == B.What)
    return A.What != RequestKind::Buffer && A.What != RequestKind::Fuse;
  const auto [Early, Late] = std::minmax(A.What, B.What);
  return Early == RequestKind::Parallel && Late == RequestKind::Serial;
}

} // namespace

void numberRepeats(llvm::ArrayRef<std::string *> Names) {
  llvm::StringMap<llvm::SmallVector<std::string *>> ByName;
  for (std::string *Name : Names)
    ByName[*Name].push_back(Name);
  for (const auto &[Stem, Namesakes] : ByName)
    if (Namesakes.size() > 1)
      for (const auto [Position, Name] : llvm::enumerate(Namesakes))
        *Name += "#" + llvm::utostr(Position + 1);
}

llvm::Error resolveNames(std::vector<Request> &Schedule,
                         llvm::ArrayRef<std::string> Known) {
  std::vector<Request> Distinct;
  for (Request &Asked : Schedule) {
    for (NamedLoop &Loop : Asked.Loops)
      if (llvm::Error Unknown = resolveName(Loop.Name, Known))
        return Unknown;
    if (llvm::Error Misuse = checkLoopsOf(Asked))
      return Misuse;
    if (llvm::is_contained(Distinct, Asked))
      continue;
    for (const Request &Earlier : Distinct)
      if (contradict(Earlier, Asked))
        return llvm::createStringError(spellingOf(Earlier) + " and " +
                                       spellingOf(Asked) +
                                       " contradict each other; keep one");
    Distinct.push_back(Asked);
  }
  Schedule = std::move(Distinct);
  return llvm::Error::success();
}

unsigned locate(Request &Asked, const Function &F) {
  unsigned Found = 0;
  for (NamedLoop &Loop : Asked.Loops)
    for (const auto &[Where, Name] : F.LoopNames)
      if (Name == Loop.Name) {
        Loop.Where = Where;
        ++Found;
        break;
      }
  return Found;
}

llvm::Error setSchedule(Function &F, StringRef Text) {
  if (F.LoopNames.empty()) {
    F.body().walk([&](const Op &O) {
      if (!O.isLoop())
        return;
      const bool HasName = O.isCounted() && O.numBlocks() &&
                           O.block().numArguments() &&
                           !O.block().argument(0)->Name.empty();
      F.LoopNames.emplace(O.Loc,
                          HasName ? O.block().argument(0)->Name : "loop");
    });
    numberRepeats(llvm::to_vector(
        llvm::make_pointer_range(llvm::make_second_range(F.LoopNames))));
  }
  llvm::Expected<std::vector<Request>> Schedule = parseSchedule(Text);
  if (!Schedule)
    return Schedule.takeError();
  if (llvm::Error Fault = resolveNames(
          *Schedule, llvm::to_vector(llvm::make_second_range(F.LoopNames))))
    return Fault;
  for (Request &Asked : *Schedule)
    locate(Asked, F);
  F.Schedule = std::move(*Schedule);
  return llvm::Error::success();
}

} // namespace cuke::ir
