#include "passes/Report.h"

#include "passes/requests/Choices.h"

namespace cuke::passes {

std::string quoted(llvm::StringRef Name, llvm::StringRef Otherwise) {
  return Name.empty() ? Otherwise.str() : "'" + Name.str() + "'";
}

Report::Report(ir::Function &F) : F(F), Chosen(std::make_shared<Choices>(F)) {
  F.body().walk([&](const ir::Op &O) {
    if (O.isLoop() || O.is(ir::OpKind::Threads))
      Loops[O.Loc];
  });
}

void Report::sequential(const ir::Op &Loop, const Obstacle &Why) {
  Loops[Loop.Loc].Sequential = Why;
}

void Report::raised(const ir::Op &Loop, llvm::StringRef As) {
  raised(Loop.Loc, As);
}

void Report::raised(ir::Location Loop, llvm::StringRef As) {
  Loops[Loop].RaisedAs = As;
}

void Report::reordered(const ir::Op &Loop, const std::string &What) {
  if (!llvm::is_contained(Loops[Loop.Loc].Changes, What))
    Loops[Loop.Loc].Changes.push_back(What);
}

void Report::fused(const ir::Op &Loop, const ir::Op &Into) {
  if (Loop.Loc == Into.Loc)
    return;
  Loops[Loop.Loc].Into = Into.Loc;
  const bool SharesLine =
      Loop.Loc.File == Into.Loc.File && Loop.Loc.Line == Into.Loc.Line;
  reordered(Loop, "fused with the loop at " +
                      (SharesLine ? "column " + std::to_string(Into.Loc.Column)
                                  : "line " + std::to_string(Into.Loc.Line)));
}

void Report::guarded(const ir::Op &Loop, llvm::StringRef Checks) {
  Loops[Loop.Loc].Checks = Checks;
}

void Report::threaded(const ir::Op &Loop) {
  Loops[Loop.Loc].Threaded = true;
  Chosen->chose(ir::RequestKind::Parallel, Loop.Loc);
}

void Report::keptOnOneThread(const ir::Op &Loop) {
  Loops[Loop.Loc].OnOneThread = true;
}

void Report::vectorized(const ir::Op &Loop) {
  Loops[Loop.Loc].Vectorized = true;
  Chosen->chose(ir::RequestKind::Vectorize, Loop.Loc);
}

void Report::notVectorized(const ir::Op &Loop, const Obstacle &Why) {
  Loops[Loop.Loc].Scalar = Why;
}

void Report::onDevice(const ir::Op &Loop, llvm::StringRef How) {
  Loops[Loop.Loc].OnDevice = How;
}

void Report::tiledOnDevice(const ir::Op &Loop, llvm::StringRef How) {
  Loops[Loop.Loc].DeviceTiles = How;
}

void Report::notOnDevice(const ir::Op &Loop, const Obstacle &Why) {
  Loops[Loop.Loc].NotOnDevice = Why;
}

std::optional<Obstacle> Report::whySequential(ir::Location Loop) const {
  const auto Found = Loops.find(Loop);
  return Found == Loops.end() ? std::nullopt : Found->second.Sequential;
}

std::optional<Obstacle> Report::whyScalar(ir::Location Loop) const {
  const auto Found = Loops.find(Loop);
  return Found == Loops.end() ? std::nullopt : Found->second.Scalar;
}

void Report::addDeviceNotes(const Report &OfCopy) {
  Chosen->addDeviceNotes(*OfCopy.Chosen);
  for (auto &[Loc, Loop] : Loops)
    if (const auto Copy = OfCopy.Loops.find(Loc); Copy != OfCopy.Loops.end()) {
      Loop.OnDevice = Copy->second.OnDevice;
      Loop.DeviceTiles = Copy->second.DeviceTiles;
      Loop.NotOnDevice = Copy->second.NotOnDevice;
    }
}

void Report::Entry::describeCpu(ir::Remark &Line) const {
  if (RaisedAs.empty() && Sequential) {
    Line.Outcome = "sequential";
    Line.Detail = Sequential->Reason;
    Line.Remedy = Sequential->Remedy;
    return;
  }
  if (RaisedAs.empty()) {
    Line.Outcome = "no loop needed";
    Line.Detail = "it is short enough to unroll, or its result is known "
                  "without running it";
    return;
  }
  Line.Outcome = Threaded && Vectorized ? "threaded and vectorized"
                 : Threaded             ? "threaded"
                 : Vectorized           ? "vectorized"
                 : OnOneThread          ? "sequential"
                                        : "within a faster loop";
  Line.Detail = RaisedAs;
  if (OnOneThread && !Threaded)
    Line.Detail += ", which the schedule keeps on one thread";
  if (!Checks.empty())
    Line.Detail += "; " + Checks;
  if (!Vectorized && Scalar) {
    Line.Detail += "; not vectorized, as " + Scalar->Reason;
    Line.Remedy = Scalar->Remedy;
  }
}

void Report::Entry::describeDevice(ir::Remark &Line) const {
  if (!OnDevice.empty()) {
    Line.Detail += "; on a GPU, " + OnDevice;
    if (!DeviceTiles.empty())
      Line.Detail += ", or " + DeviceTiles;
  } else if (NotOnDevice) {
    Line.Detail += "; not on a GPU, as " + NotOnDevice->Reason;
    if (!Line.Remedy.empty() && !NotOnDevice->Remedy.empty())
      Line.Remedy += "; ";
    Line.Remedy += NotOnDevice->Remedy;
  }
}

std::vector<ir::Remark> Report::remarks() const {
  std::vector<ir::Remark> All;
  for (const auto &[Loc, Loop] : Loops) {
    if (Loc.Line == 0)
      continue;
    ir::Remark &Line =
        All.emplace_back(ir::Remark{F.Files[Loc.File], Loc.Line, Loc.Column});
    const Entry *Worker = &Loop;
    for (size_t Hops = 0; Worker->Into && Hops < Loops.size(); ++Hops)
      if (const auto Next = Loops.find(*Worker->Into); Next != Loops.end())
        Worker = &Next->second;
    Worker->describeCpu(Line);
    for (const std::string &Change : Loop.Changes)
      Line.Detail += "; " + Change;
    (Loop.OnDevice.empty() ? *Worker : Loop).describeDevice(Line);
    Chosen->annotate(Loc, Line);
  }
  return All;
}

} // namespace cuke::passes
