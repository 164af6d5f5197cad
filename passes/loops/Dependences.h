/// Questions about whole groups of accesses. A yes adds what it rests on to the
/// nest's requirements, and a no adds nothing.
#ifndef CUKE_PASSES_LOOPS_DEPENDENCES_H
#define CUKE_PASSES_LOOPS_DEPENDENCES_H

#include "passes/raise/Nest.h"

namespace cuke::passes {

using Row = ConflictQuestion::Row;

inline Polynomial positionIn(Nest &Analysis, const Op &Loop) {
  return Analysis.Table.leaf(indexOf(Loop));
}
/// The first access is at least \p By ahead of the second.
inline Row ahead(const Polynomial &First, const Polynomial &Second,
                 int64_t By = 1) {
  return {First, Second, By, std::nullopt};
}
/// The first access is at least \p By behind the second.
inline Row behind(const Polynomial &First, const Polynomial &Second,
                  int64_t By = 1) {
  return ahead(-First, -Second, By);
}
/// Both accesses are in one iteration of \p Loop.
inline Row together(Nest &Analysis, const Op &Loop) {
  return {positionIn(Analysis, Loop), positionIn(Analysis, Loop)};
}

AccessList accessesIn(const Nest &Analysis, llvm::ArrayRef<Op *> Ops);

/// Whether none of \p First conflicts with any of \p Second, in one run of
/// \p Within and where \p When holds.
bool neverMeet(Nest &Analysis, const AccessList &First,
               const AccessList &Second, const Op &Within,
               llvm::ArrayRef<Row> When = {});
/// Whether no iteration of \p Loop conflicts with another in \p Accesses.
bool areIndependent(Nest &Analysis, const Op &Loop, const AccessList &Accesses);
/// Whether \p Loop is a `for`, and each value that it carries is a reduction.
bool carriesOnlyReductions(Function &F, Op &Loop);
/// Whether \p Loop is independent in memory, and carries only reductions.
bool isParallel(Nest &Analysis, Op &Loop);

/// No run of \p Loop in the nest has more iterations than this.
std::optional<Polynomial> mostIterations(Nest &Analysis, Op &Loop);

/// The bytes by which the address of \p Access moves with the index of \p Loop.
/// None if it moves unevenly.
std::optional<Polynomial> strideOf(Atoms &Table, const Op &Access,
                                   const Op &Loop);
/// The same as a guess, for choices that only affect speed. 0 if unknown.
int64_t likelyStrideOf(Atoms &Table, const Op &Access, const Op &Loop);
/// Also a guess: whether \p Access lies within \p Bytes of \p Other.
bool isLikelyNear(Atoms &Table, const Op &Access, const Op &Other,
                  int64_t Bytes);

/// How many accesses in \p Inner walk along memory as one loop's index grows,
/// and leap through it with the other's.
struct Walks {
  unsigned WithOuter = 0, WithInner = 0;
};
Walks countWalks(const Op &Outer, Op &Inner);

/// The loops round \p O that lie within \p Root or are it, the outermost first.
llvm::SmallVector<Op *, 4> loopsRound(const Op &O, const Op &Root);

/// Whether some sum in \p Root combines what one loop round it selects with
/// what another does, so that both are used many times.
bool holdsContraction(Op &Root);

/// The operations within \p Scope that \p Roots are computed from.
llvm::SmallVector<Op *> sliceOf(llvm::ArrayRef<Value *> Roots, const Op &Scope);
/// Whether, within \p Scope, \p V is made without memory and without traps.
bool isArithmetic(Value *V, const Op &Scope);
/// The operands of \p O, and what its blocks capture.
Values inputsOf(Op &O);
/// Whether \p O, or anything within it, reads or writes memory.
bool touchesMemory(Op &O);

} // namespace cuke::passes

#endif
