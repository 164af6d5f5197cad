#include "common.h"

namespace as_tensors {
[[cuke::kernel]] void nbody(int n, const float *x, const float *y,
                            const float *z, const float *mass, float *ax,
                            float *ay, float *az) {
  const auto gaps = [n](const float *places) {
    const view place(places, n);
    return place - place(all, new_axis);
  };
  const auto dx = gaps(x), dy = gaps(y), dz = gaps(z);
  const auto r2 = dx * dx + dy * dy + dz * dz + 1e-3F;
  const auto pull = view(mass, n) / (r2 * sqrt(r2));
  view{ax, n} = cuke::sum<1>(pull * dx);
  view{ay, n} = cuke::sum<1>(pull * dy);
  view{az, n} = cuke::sum<1>(pull * dz);
}
} // namespace as_tensors
