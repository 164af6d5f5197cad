/// The parts of loads, stores and updates.
#ifndef CUKE_PASSES_ANALYSIS_ACCESS_H
#define CUKE_PASSES_ANALYSIS_ACCESS_H

#include "passes/analysis/Walk.h"

namespace cuke::passes {

inline bool isAccess(const Op &O) {
  return O.is(OpKind::Load) || O.is(OpKind::Store);
}

inline bool isAccessOrUpdate(const Op &O) {
  return isAccess(O) || O.is(OpKind::Update) || O.is(OpKind::Atomic);
}

inline bool writesMemory(const Op &O) {
  return isAccessOrUpdate(O) && !O.is(OpKind::Load);
}

/// The parts of a load, store or update.
unsigned addressIndex(const Op &Access);
Value *addressOf(const Op &Access);
Value *maskOf(const Op &Access);
Type accessedType(const Op &Access);

/// Makes \p Access depend on \p Condition as well.
void addMask(Builder &B, Op &Access, Value *Condition);

} // namespace cuke::passes

#endif
