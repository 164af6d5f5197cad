#include "passes/raise/Explain.h"

#include "llvm/ADT/StringExtras.h"

namespace cuke::passes {

std::string nameOf(const Access &Of) {
  const std::string &Text = Of.Source->Attrs.Text;
  return quoted(Text.empty() ? Of.At.Base->Name : Text, "an array");
}

Obstacle unknownTripCount() {
  return {"the number of iterations is not known when it starts",
          "step a counter to a bound that the loop does not change, without "
          "break or return"};
}

Obstacle unknownTripCount(llvm::StringRef Loop) {
  return {"the number of iterations of " + Loop.str() +
              " is not known when it starts",
          unknownTripCount().Remedy};
}

Obstacle counterMayWrap() {
  return {"a counter may wrap round before it reaches its bound",
          "count with int or a 64-bit type"};
}

Obstacle tooFewIterations() {
  return {"it has too few iterations to share out, so the loops within it are "
          "tried instead",
          ""};
}

Obstacle buffersChangePlaces() {
  return {"its buffers change places, so each iteration needs the one before",
          ""};
}

static Obstacle withEnds(Obstacle Why, const Access &First,
                         const Access &Second) {
  for (const Access *End : {&First, &Second})
    Why.Ends.push_back(
        {End->Source->Loc,
         nameOf(*End) + (End->writes() ? " is written" : " is read")});
  return Why;
}

static Obstacle describeConflict(const Nest &Analysis, const Access &Write,
                                 const Access &Other) {
  const std::string Name = nameOf(Write);
  if (Analysis.swapsBuffers() && Analysis.Scope.defines(Write.At.Base))
    return buffersChangePlaces();
  if (Analysis.Scope.defines(Write.At.Base) && !Write.At.Owner &&
      !definedBy(Write.At.Base, OpKind::Alloca))
    return {
        "it writes " + Name +
            " through a pointer that changes in the loop, so iterations may "
            "share memory",
        "keep the rows in one array, or in a std::vector of std::vectors"};
  if (Analysis.isIndirect(Write))
    return {"it writes " + Name +
                " at computed positions, which two iterations may share",
            "loop over the elements written, and gather what each needs"};
  if (Write.At.Base != Other.At.Base && nameOf(Other) != Name)
    return uncheckableRead(Other, Write);
  if (Other.writes())
    return {"two iterations may write the same element of " + Name,
            "give each iteration its own elements, or gather into a local "
            "variable"};
  return {"an iteration may read an element of " + Name +
              " that another one writes",
          "if the old values are meant, write to a second array"};
}

Obstacle conflictBetween(const Nest &Analysis, const Access &Write,
                         const Access &Other) {
  Obstacle Why = describeConflict(Analysis, Write, Other);
  return Why.Ends.empty() ? withEnds(Why, Write, Other) : Why;
}

/// None unless the trouble is that two arrays cannot be told apart.
static std::optional<Obstacle>
possibleOverlap(const Nest &Analysis, const Access &A, const Access &B) {
  if (A.At.Base == B.At.Base || nameOf(A) == nameOf(B))
    return std::nullopt;
  return !A.At.Hull || Analysis.isIndirect(A) ? uncheckableRead(A, B)
                                              : uncheckableRead(B, A);
}

Obstacle tooManyAccesses() {
  return {"the loop has too many reads and writes for cuke to check",
          "split it into smaller loops"};
}

Obstacle reversal(const Nest &Analysis, const Access &Earlier,
                  const Access &Later) {
  if (Analysis.hasGivenUp())
    return tooManyAccesses();
  if (const auto Why = possibleOverlap(Analysis, Earlier, Later))
    return *Why;
  return withEnds(
      {"an element of " + nameOf(Earlier) + " could be " +
           (!Later.writes()     ? "read before it is written"
            : !Earlier.writes() ? "overwritten before it is read"
                                : "written twice in the wrong order"),
       "remove the request, or write to a second array"},
      Earlier, Later);
}

Obstacle staleCopy(const Nest &Analysis, const Access &Copied,
                   const Access &Other) {
  if (Analysis.hasGivenUp())
    return tooManyAccesses();
  if (const auto Why = possibleOverlap(Analysis, Copied, Other))
    return *Why;
  return withEnds({"an element of " + nameOf(Copied) +
                       " could change while a copy of it is in use",
                   "buffer it in a loop further in, or remove the request"},
                  Copied, Other);
}

Obstacle uncheckableRead(const Access &Read, const Access &Write) {
  return withEnds(
      {"cuke cannot tell how far it reaches into " + nameOf(Read) +
           ", which may overlap " + nameOf(Write),
       "pass them as std::span or std::vector, or declare the pointers "
       "__restrict"},
      Write, Read);
}

std::string describeChecks(const Nest &Analysis) {
  const Requirements &Required = Analysis.Required;
  llvm::SmallVector<std::string> Parts;
  if (!Required.Separations.empty())
    Parts.push_back("that the arrays do not overlap");
  if (llvm::any_of(Required.Clauses, [&](const Clause &Ways) {
        return Ways.empty() || Analysis.Table.rangeOf(Ways.front()).Low < 0;
      }))
    Parts.push_back("the range of its indices");
  llvm::SmallVector<std::string> Reads;
  for (const auto &[Read, Writes] : Required.CheckedReads)
    if (!llvm::is_contained(Reads, nameOf(*Read)))
      Reads.push_back(nameOf(*Read));
  if (!Reads.empty())
    Parts.push_back("each read of " + llvm::join(Reads, ", "));
  return Parts.empty() ? ""
                       : "checks at run time " + llvm::join(Parts, " and ");
}

} // namespace cuke::passes
