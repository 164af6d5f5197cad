#ifndef CUKE_PASSES_RAISE_NEST_H
#define CUKE_PASSES_RAISE_NEST_H

#include "passes/analysis/Subscripts.h"
#include "passes/loops/Segments.h"
#include "llvm/ADT/MapVector.h"
#include <set>

namespace cuke::passes {

/// The bytes from `Low` up to `High`, measured from a base pointer.
struct Span {
  Polynomial Low, High;
};

class Nest;

/// The hull of some spans.
class JoinedSpans : public Span {
public:
  void add(const Span &New, Nest &Analysis);

private:
  /// Joining one again would add to the guard.
  std::map<Polynomial::TermMap, std::set<Polynomial::TermMap>> HighsByLow;
};

/// Where an access goes.
struct Place {
  Value *Base = nullptr;
  ByteRange Bytes;
  /// All that it can touch in the nest, if that is known ahead of the nest.
  std::optional<Span> Hull;
  /// The std::vector whose buffer this is, if known.
  std::shared_ptr<Place> Owner;
};

struct Access {
  Op *Source = nullptr;
  Place At;
  Domain When;
  /// It is half of an `Update`, whose base is checked against all others.
  bool Commutes = false;

  bool writes() const { return !Source->is(OpKind::Load); }
};

using AccessList = llvm::SmallVector<const Access *>;

/// What must be true for the conclusions drawn about a nest to hold.
struct Requirements {
  std::vector<Clause> Clauses;

  /// Two base pointers must reach different memory.
  struct Separation {
    JoinedSpans First, Second;
    /// If set, they may instead be equal, provided that these hold.
    std::optional<std::vector<Clause>> InPlace = std::vector<Clause>{};
  };
  llvm::MapVector<std::pair<Value *, Value *>, Separation> Separations;

  /// Reads whose reach is unknown, each with the writes that it must miss.
  llvm::MapVector<const Access *, llvm::SmallVector<const Access *>>
      CheckedReads;
};

/// The accesses of a loop nest, and the questions that can be asked of them.
class Nest {
public:
  /// \p Scope holds the nest. A guard can use any value from outside it.
  /// It must show that \p Ordered, if given, never fall.
  Nest(Function &F, Op &Scope, const Segments *Ordered = nullptr);

  Function &F;
  Op &Scope;
  const Segments *Ordered;
  Atoms Table;
  std::deque<Access> Accesses;
  Requirements Required;
  /// Bases that other code checks against all the rest, before the nest runs.
  Values CheckedApart;

  AccessList accessesIn(const Op &Part) const;
  /// Describes a load or store, adding to `Required` what that assumes.
  Access describe(Op &Source);

  /// Adds to \p Into what keeps \p Write and \p Other from touching the same
  /// byte in one run of \p Loop: in distinct iterations, or at all. False if
  /// nothing that can be checked does.
  bool keepApart(const Access &Write, const Access &Other, const Op &Loop,
                 bool DistinctIterations, Requirements &Into);

  /// Adds to \p Into what keeps \p A and \p B from touching the same byte in
  /// one run of \p Within, where \p When holds. False if that depends on more
  /// than where arrays lie and how long their rows are, or costs too much to
  /// find out.
  bool neverMeet(const Access &A, const Access &B, const Op &Within,
                 llvm::ArrayRef<ConflictQuestion::Row> When,
                 Requirements &Into);
  /// Whether `neverMeet` has spent all that it may.
  bool hasGivenUp() const;
  /// Adds to `Required` that all that \p Write can reach misses \p Load.
  bool keepWhollyApart(const Access &Write, const Access &Load);

  /// Adds to `Required` what makes \p Condition equal \p Truth whenever \p At
  /// runs. With \p OnlyIfSharp, only if the guard will not fail needlessly.
  bool ensure(Value *Condition, bool Truth, const Op &At, bool OnlyIfSharp);

  /// Whether the address varies with more than the loops' indices.
  bool isIndirect(const Access &Of) const;
  bool swapsBuffers() const { return BuffersMoveInNest; }
  const Domain &factsAt(const Op &At) { return contextOf(*At.parent()).Facts; }
  /// \p V as a polynomial where \p At runs, adding to `Required` what that
  /// assumes.
  Polynomial exactAt(Value *V, const Op &At);

  /// All that \p Of can touch in one run of \p Within.
  std::optional<Span> hullOf(const ByteRange &Of, const Domain &When,
                             const Op &Within);
  Span join(const Span &A, const Span &B);

private:
  struct Context {
    Domain Facts;
    /// No condition within the scope was left out of the facts.
    bool Sharp = true;
  };
  const Context &contextOf(const Block &Body);
  bool assumeWithin(const Polynomial &P, Interval Room, const Domain &When);
  bool addProof(Value *Condition, bool Truth, const Op &At,
                std::vector<Clause> &Into);
  Place placeOf(Value *Pointer, int64_t Size, const Domain &When);
  bool separate(const Place &A, const Place &B, ConflictQuestion Question,
                std::vector<Clause> Provided, Requirements &Into);
  bool separateSegments(const Access &A, const Access &B, Requirements &Into);
  bool avoidOverlap(const Place &A, const Place &B,
                    const ConflictQuestion &Question,
                    std::vector<Clause> &Provided);
  Requirements::Separation &separation(const Place &A, const Place &B,
                                       Requirements &Into);

  ConflictSolver Solver;
  std::map<const Block *, Context> Contexts;
  bool RefusesConditions = false;
  /// A vector may have lost its buffer to another since it was read.
  bool BuffersMove = false, BuffersMoveInNest = false;
};

} // namespace cuke::passes

#endif
