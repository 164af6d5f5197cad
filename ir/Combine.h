/// The meaning of a reduction's combiners.
#ifndef CUKE_IR_COMBINE_H
#define CUKE_IR_COMBINE_H

#include "ir/Evaluate.h"

namespace cuke::ir {

/// Two numbers, merged. \p How is no selection.
Datum combine(Combiner::Kind How, Type Ty, Datum Earlier, Datum Later);

/// The carried values with which each run of \p Reduce begins.
Tuple startOfRun(const Op &Reduce, Tuple Initial);

/// The carried values after two runs, from those after each. The initial values
/// count as the earliest run.
Tuple mergeRuns(const Op &Reduce, const Tuple &Earlier, const Tuple &Later);

} // namespace cuke::ir

#endif
