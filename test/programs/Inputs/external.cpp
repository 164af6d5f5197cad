// Functions whose bodies the kernels of pure_calls.cpp cannot see.
#include <cstdlib>

namespace physics {
double damping(float speed, bool rough) { return speed / (rough ? 2 : 4); }
} // namespace physics

extern "C" int share(int amount) {
  if (amount == 0)
    std::abort();
  return 1000 / amount;
}

int first_of(const int *values) { return *values; }
