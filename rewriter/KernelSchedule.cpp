#include "rewriter/KernelSchedule.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using cuke::ir::Request;
using cuke::ir::RequestKind;

namespace cuke::rewriter {

KernelSchedule::KernelSchedule(const plugin::Kernel &K,
                               DiagnosticsEngine &Diags)
    : K(K), Diags(Diags), Written(plugin::scheduleOf(*K.Definition)) {}

void KernelSchedule::complain(const std::string &Message) const {
  Diags.Report(Written.Where.getBegin(),
               Diags.getCustomDiagID(DiagnosticsEngine::Error, "cuke: %0"))
      << Message << Written.Where;
}

unsigned KernelSchedule::blockSize() const {
  for (const Request &Asked : Written.Requests)
    if (Asked.What == RequestKind::BlockSize)
      return Asked.Size;
  return plugin::blockSizeOf(*K.Definition);
}

llvm::Error KernelSchedule::handOut(const Request &Asked) const {
  if (Asked.What == RequestKind::BlockSize) {
    const unsigned Other = plugin::blockSizeOf(*K.Definition);
    if (Other && Other != Asked.Size)
      return llvm::createStringError("[[cuke::block_size]] asks for " +
                                     Twine(Other) + "; keep one of the two");
    return llvm::Error::success();
  }
  bool Taken = false;
  for (const plugin::Region &R : K.Regions)
    for (const plugin::Variant &V : R.Variants) {
      Request Own = Asked;
      const unsigned Found = ir::locate(Own, *V.Code);
      if (Found == 0)
        continue;
      if (Found < Own.Loops.size())
        return llvm::createStringError(
            "code that stays as written lies between its loops; the report "
            "says which");
      V.Code->Schedule.push_back(Own);
      Taken = true;
    }
  // With nothing declined, the loops are in a branch that is not compiled.
  if (Taken || K.Declines.empty())
    return llvm::Error::success();
  return llvm::createStringError("'" + Asked.Loops.front().Name +
                                 "' is left as written; the report says why");
}

bool KernelSchedule::handOut() {
  // Only an instantiation shows which functions a template calls.
  if (K.Instantiations.empty())
    return true;
  if (llvm::Error Fault = ir::resolveNames(Written.Requests, K.LoopNames)) {
    complain("in the schedule, " + toString(std::move(Fault)));
    return false;
  }
  return llvm::all_of(Written.Requests, [&](const Request &Asked) {
    llvm::Error Fault = handOut(Asked);
    if (!Fault)
      return true;
    complain("cannot follow " + ir::spellingOf(Asked) + ": " +
             toString(std::move(Fault)));
    return false;
  });
}

/// Invalid where `#line` has made the place one that no file has.
static SourceLocation placeOf(const ir::Refusal::Note &Note,
                              const SourceManager &Sources) {
  const OptionalFileEntryRef File =
      Sources.getFileManager().getOptionalFileRef(Note.File);
  if (!File || Note.Column == 0 || Sources.translateFile(*File).isInvalid())
    return {};
  const SourceLocation Where =
      Sources.translateFileLineCol(*File, Note.Line, Note.Column);
  const PresumedLoc Shown = Sources.getPresumedLoc(Where);
  return Shown.isValid() && Shown.getLine() == Note.Line ? Where
                                                         : SourceLocation();
}

void KernelSchedule::explain(const ir::Refusal &Why, StringRef Instantiation) {
  if (!Refused.insert(Why.Request).second)
    return;
  complain((Instantiation.empty() ? "" : "in " + Instantiation.str() + ", ") +
           Why.message());
  for (const ir::Refusal::Note &End : Why.Notes)
    if (const SourceLocation Where = placeOf(End, Diags.getSourceManager());
        Where.isValid())
      Diags.Report(Where,
                   Diags.getCustomDiagID(DiagnosticsEngine::Note, "%0 here"))
          << End.Text;
}

void KernelSchedule::gather(std::vector<ir::Remark> &Lines,
                            StringRef Instantiation) {
  Outcome &Own = Outcomes.emplace_back();
  for (ir::Remark &Line : Lines) {
    Own.Loops.insert(Line.Name);
    llvm::append_range(Own.Requests, std::exchange(Line.Schedule, {}));
    for (const ir::Refusal &Why : std::exchange(Line.Refusals, {}))
      explain(Why, Instantiation);
  }
}

/// One attribute serves all instantiations, so it may say only what they share.
bool KernelSchedule::holdsEverywhere(const Request &Chosen) const {
  return llvm::all_of(Outcomes, [&](const Outcome &Each) {
    return llvm::is_contained(Each.Requests, ir::spellingOf(Chosen)) ||
           llvm::none_of(Chosen.Loops, [&](const ir::NamedLoop &Loop) {
             return Each.Loops.contains(Loop.Name);
           });
  });
}

static bool repeats(const Request &A, const Request &B) {
  return A == B ||
         (A.What == RequestKind::Fuse && B.What == RequestKind::Fuse &&
          std::ranges::is_permutation(A.Loops, B.Loops));
}

void KernelSchedule::describe(KernelReport &Report, bool HasGpuCode) const {
  if (Outcomes.empty() || !Refused.empty())
    return;
  std::vector<Request> All = Written.Requests;
  const auto Add = [&](const Request &Chosen) {
    if (llvm::none_of(All, std::bind_front(repeats, Chosen)))
      All.push_back(Chosen);
  };
  for (const Outcome &Each : Outcomes)
    for (const std::string &Text : Each.Requests)
      for (const Request &Chosen :
           llvm::expectedToStdOptional(ir::parseSchedule(Text))
               .value_or(std::vector<Request>()))
        if (holdsEverywhere(Chosen))
          Add(Chosen);
  if (const unsigned Threads = blockSize()) {
    Add({.What = RequestKind::BlockSize, .Size = Threads});
    if (!HasGpuCode)
      Report.ScheduleDetail =
          "block_size has no effect, as no loop has code for a GPU";
  }
  ir::sortByKind(All);
  Report.Schedule = ir::spellingOf(All);
}

} // namespace cuke::rewriter
