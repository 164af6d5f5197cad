#ifndef CUKE_PASSES_RAISE_RAISELOOPS_H
#define CUKE_PASSES_RAISE_RAISELOOPS_H

#include "passes/Report.h"

namespace cuke::passes {

/// What no guard could settle about a nest, and its transfers must.
struct DeviceChecks {
  /// Bases that may share no written byte with another.
  ir::Values Apart;
  /// Bytes that count as written, although the nest keeps them in a register.
  struct Range {
    ir::Value *Base, *Offset, *Size;
  };
  llvm::SmallVector<Range> InRegisters;
};

/// Readies a raised nest for a device, or says why it cannot run there. What it
/// puts before the nest may abandon it, for a sequential copy.
using Offload = llvm::function_ref<std::optional<Obstacle>(
    ir::Op &Root, const DeviceChecks &)>;

/// Raises each outermost loop whose iterations can be shown to be independent,
/// and such loops within it, to `generate` or `reduce`.
///
///   for i < n: y[i] = x[i]   =>   if y and x are the same or do not overlap:
///                                   generate i < n: y[i] = x[i]
///                                 else: abandon
///
/// What cannot be proved goes into a guard ahead of the nest. Where that fails,
/// the function is abandoned to the user's code if it has written nothing yet,
/// and otherwise runs a sequential copy of the nest. Addresses in a raised nest
/// are rewritten as sums in i64. Needs simplified IR.
///
/// Neighbouring loops are fused first, and a loop that cannot be raised as it
/// is may be reordered or scheduled; see docs/optimizer.md.
///
/// With \p ToDevice, integer scatters such as `++bins[at[i]]` are raised too.
void raiseLoops(ir::Function &F, Report &Log, Offload ToDevice = nullptr);

} // namespace cuke::passes

#endif
