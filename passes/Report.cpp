#include "passes/Report.h"

namespace cuke::passes {

std::string quoted(llvm::StringRef Name, llvm::StringRef Otherwise) {
  return Name.empty() ? Otherwise.str() : "'" + Name.str() + "'";
}

Report::Report(ir::Function &F) : F(F) {
  F.body().walk([&](const ir::Op &O) {
    if (O.isLoop())
      Loops[O.Loc];
  });
}

void Report::sequential(const ir::Op &Loop, const Obstacle &Why) {
  Loops[Loop.Loc].Sequential = Why;
}

void Report::raised(const ir::Op &Loop, llvm::StringRef As) {
  Loops[Loop.Loc].RaisedAs = As;
}

void Report::guarded(const ir::Op &Loop, llvm::StringRef Checks) {
  Loops[Loop.Loc].Checks = Checks;
}

void Report::threaded(const ir::Op &Loop) { Loops[Loop.Loc].Threaded = true; }

void Report::vectorized(const ir::Op &Loop) {
  Loops[Loop.Loc].Vectorized = true;
}

void Report::notVectorized(const ir::Op &Loop, const Obstacle &Why) {
  Loops[Loop.Loc].Scalar = Why;
}

void Report::onDevice(const ir::Op &Loop, llvm::StringRef How) {
  Loops[Loop.Loc].OnDevice = How;
}

void Report::notOnDevice(const ir::Op &Loop, const Obstacle &Why) {
  Loops[Loop.Loc].NotOnDevice = Why;
}

void Report::addDeviceNotes(const Report &OfCopy) {
  for (auto &[Loc, Loop] : Loops)
    if (const auto Copy = OfCopy.Loops.find(Loc); Copy != OfCopy.Loops.end()) {
      Loop.OnDevice = Copy->second.OnDevice;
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
                                        : "within a faster loop";
  Line.Detail = RaisedAs;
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
    Loop.describeCpu(Line);
    Loop.describeDevice(Line);
  }
  return All;
}

} // namespace cuke::passes
