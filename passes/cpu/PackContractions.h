#ifndef CUKE_PASSES_CPU_PACKCONTRACTIONS_H
#define CUKE_PASSES_CPU_PACKCONTRACTIONS_H

#include "passes/Report.h"

namespace cuke::passes {

/// Cuts each outermost raised nest that is a `Contraction` into tasks for the
/// threads, with packed panels and a kernel for each vector width. The nest
/// stays, for sizes too small to repay that.
///
///   generate i, j: c[i][j] = sum over k of a[i][k] * b[k][j]
///   =>   parallel tiles: copy panels of a and b; sum in registers; store c
void packContractions(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
