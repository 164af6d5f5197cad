#ifndef CUKE_PASSES_SIMPLIFY_SIMPLIFY_H
#define CUKE_PASSES_SIMPLIFY_SIMPLIFY_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Runs the steps below until none changes anything. This is what turns inlined
/// C++ into counted loops over loads and stores. It keeps every rounding.
void simplify(Function &F);

/// How far the steps may go.
struct Scope {
  Function &F;
  /// Nothing outside this block is changed.
  Block &Body;
  /// The caller will guard `Body`. Loads may then be moved out of its loops and
  /// into it, past stores that only might alias, and `assume` may be used.
  bool Guarded = false;
  /// If not, only a loop of one iteration is replaced by its body.
  bool Unrolls = true;
  /// Only a loop of constant length is counted, as within any `threads`. A GPU
  /// would divide in each thread, and count in 64 bits.
  bool KeepsCounters = false;
};
void simplify(const Scope &Within);

/// Cleans up after a pass, and moves no access into or out of a `launch`.
void tidy(Function &F);
/// The same, but leaves each expression in its shape.
void dropRepeats(Function &F);

// Each step returns whether it changed anything.

/// Turns the fields of an alloca into values, if all its offsets are fixed.
bool promoteLocals(const Scope &Within);

/// Applies local identities, to values and to control flow.
bool fold(const Scope &Within);

/// Reuses what was computed, loaded, stored or tested before.
bool reuseValues(const Scope &Within);

/// Removes what no effect needs, carried values included.
bool removeDeadCode(const Scope &Within);

/// Moves out of loops what is the same in each iteration. A load that might
/// fault is masked by the conditions under which it would have run.
bool hoistInvariants(const Scope &Within);

/// The same for one `threads`, whatever the scope.
bool hoistFromThreads(Function &F, Op &Threads);

/// Turns a `while` into a `for` where its trip count can be computed first, and
/// a value that grows by a fixed step into a function of the index.
///
///   for (p = a; p != b; ++p) *p   =>   for i < b - a: a[i]
bool countLoops(const Scope &Within);

/// Frees a search for the best element from loads that depend on its progress.
/// It carries the key that it would reload, and loads once, afterwards, what it
/// would take along.
///
///   if (a[i] < a[best]) best = i   =>   if (a[i] < key) key = a[i], best = i
///   if (a[i] < key) ..., v = w[i]  =>   if (a[i] < key) ..., at = i
///                                       v = w[at]
bool carrySearches(const Scope &Within);

/// Lets a `while` carry offsets in the place of pointers that stay within one
/// array, as those of a binary search do, so that its accesses have a base.
bool carryOffsets(const Scope &Within);

/// Replaces short loops of a fixed trip count by copies of their body.
bool unrollShortLoops(const Scope &Within);

} // namespace cuke::passes

#endif
