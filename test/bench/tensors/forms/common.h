// Each header here writes a workload of test/workloads with tensors, over the
// same arguments. The harness runs it in the loops' place.
#include <cuke/cuke.h>
#include <span>

namespace as_tensors {
using cuke::all;
using cuke::index_t;
using cuke::keep_dims;
using cuke::new_axis;
using cuke::shape;
using cuke::slice;
using cuke::view;
} // namespace as_tensors
