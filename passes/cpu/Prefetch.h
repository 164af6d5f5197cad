#ifndef CUKE_PASSES_CPU_PREFETCH_H
#define CUKE_PASSES_CPU_PREFETCH_H

#include "passes/cpu/Cost.h"

namespace cuke::passes {

/// Fetches the \p Length bytes that lie \p Ahead bytes from \p Pointer.
inline void prefetchLines(Builder &B, Value *Pointer, Value *Ahead,
                          int64_t Length) {
  const std::optional<int64_t> Fixed = Ahead->asInteger();
  for (int64_t Bytes = 0; Bytes < Length; Bytes += CacheLine)
    B.create(OpKind::Prefetch,
             B.offset(Pointer, Fixed ? B.i64(*Fixed + Bytes)
                                     : B.add(Ahead, B.i64(Bytes))));
}

} // namespace cuke::passes

#endif
