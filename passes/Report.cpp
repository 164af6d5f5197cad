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

std::vector<ir::Remark> Report::remarks() const {
  std::vector<ir::Remark> All;
  for (const auto &[Loc, Loop] : Loops) {
    if (Loc.Line == 0)
      continue;
    ir::Remark &Line =
        All.emplace_back(ir::Remark{F.Files[Loc.File], Loc.Line, Loc.Column});
    if (Loop.RaisedAs.empty() && Loop.Sequential) {
      Line.Outcome = "sequential";
      Line.Detail = Loop.Sequential->Reason;
      Line.Remedy = Loop.Sequential->Remedy;
      continue;
    }
    if (Loop.RaisedAs.empty()) {
      Line.Outcome = "no loop needed";
      Line.Detail = "it is short enough to unroll, or its result is known "
                    "without running it";
      continue;
    }
    Line.Outcome = Loop.Threaded && Loop.Vectorized ? "threaded and vectorized"
                   : Loop.Threaded                  ? "threaded"
                   : Loop.Vectorized                ? "vectorized"
                                                    : "within a faster loop";
    Line.Detail = Loop.RaisedAs;
    if (!Loop.Checks.empty())
      Line.Detail += "; " + Loop.Checks;
    if (!Loop.Vectorized && Loop.Scalar) {
      Line.Detail += "; not vectorized, as " + Loop.Scalar->Reason;
      Line.Remedy = Loop.Scalar->Remedy;
    }
  }
  return All;
}

} // namespace cuke::passes
