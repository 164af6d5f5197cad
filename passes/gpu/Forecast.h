#ifndef CUKE_PASSES_GPU_FORECAST_H
#define CUKE_PASSES_GPU_FORECAST_H

#include "ir/IR.h"

namespace cuke::passes {

/// A function with the parameters of \p F that is cheap, and safe, to call in
/// its place. It is abandoned at the first of the pointers that is device
/// memory. Otherwise it gives the fields of a cuke_rt_estimate, if \p F has a
/// launch; what cannot be known so early is guessed.
std::unique_ptr<ir::Function> buildForecast(ir::Function &F);

} // namespace cuke::passes

#endif
