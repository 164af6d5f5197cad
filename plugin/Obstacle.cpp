#include "plugin/Obstacle.h"

namespace cuke::plugin {
namespace {

struct CauseInfo {
  Gravity Weight;
  llvm::StringLiteral Predicate, Remedy;
};

constexpr CauseInfo Causes[] = {
#define CAUSE(Name, Weight, Predicate, Remedy)                                 \
  {Gravity::Weight, Predicate, Remedy},
#include "plugin/Causes.def"
};

const CauseInfo &infoOf(Cause Why) {
  return Causes[static_cast<unsigned>(Why)];
}

} // namespace

Obstacle::Obstacle(Cause Why, llvm::StringRef Subject,
                   clang::SourceRange Construct)
    : Why(Why), Weight(infoOf(Why).Weight) {
  Report.Construct = Construct;
  Report.Reason = (Subject + " " + infoOf(Why).Predicate).str();
  Report.Remedy = infoOf(Why).Remedy;
}

void Obstacle::placeInLaunch() {
  InLoop = Report.IsLaunch = true;
  Weight = Gravity::Serious;
  for (size_t At = 0;
       (At = Report.Remedy.find("the loop", At)) != Report.Remedy.npos;)
    Report.Remedy.replace(At, strlen("the loop"), "the launch");
}

} // namespace cuke::plugin
