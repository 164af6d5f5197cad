// Arrays of noise, which print a digest of their bytes when they end.
#include <cstdio>
#include <vector>

// Defined in digests.cpp, which is optimized even if the kernels are not.
template <class T> struct noise : std::vector<T> {
  // From `low` up to `low + count`, and the same in every run.
  noise(const char *name, std::size_t size, int low, unsigned count);
  noise(const noise &) = delete;
  ~noise();

  const char *name;
};
