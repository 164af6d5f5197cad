#include "common.h"

namespace as_tensors {
[[cuke::kernel]] void blur(int height, int width, const float *in, float *out) {
  const view image(in, height, width);
  const slice before(0, -2), middle(1, -1), after(2);
  const auto across =
      (image(all, before) + image(all, middle) + image(all, after)) / 3;
  view(out, height, width)(middle, middle) =
      (across[before] + across[middle] + across[after]) / 3;
}
} // namespace as_tensors
