#include "common.h"

namespace as_tensors {
[[cuke::kernel]] void elementwise_chain(std::span<const float> as,
                                        std::span<const float> bs,
                                        std::span<const float> cs,
                                        std::span<float> out) {
  const view a(as), b(bs), c(cs);
  const auto affine = a * b + c;
  view{out} = maximum(affine, 0) / sqrt(a * a + b * b + 1) - 0.5F * affine;
}
} // namespace as_tensors
