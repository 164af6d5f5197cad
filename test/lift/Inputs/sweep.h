// SWEEP(f) calls f on many numbers, in a kernel that must be lifted, and prints
// a digest of the results. So each construct under test needs only a function.
#include <cstdio>
#include <cstring>
#include <vector>

template <class Range> unsigned long long digest(const Range &values) {
  unsigned long long hash = 0;
  for (double value : values) {
    unsigned long long bits = 1; // For every NaN.
    if (value == value)
      std::memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits ^ bits >> 32) * 1000003;
  }
  return hash;
}

// Numbers from -1000 to 1000, in no order.
inline std::vector<int> samples(int count = 200'003) {
  std::vector<int> numbers(count);
  unsigned state = 1;
  for (int &number : numbers)
    number = int((state = state * 1664525u + 1013904223u) >> 8) % 2001 - 1000;
  return numbers;
}

template <auto F>
[[cuke::kernel, cuke::strict, cuke::require]] void apply(const int *in,
                                                         double *out, int n) {
  // This loop makes the region worth generating, whatever the passes make of F.
  for (int i = 0; i < n; ++i)
    out[i] = in[i] & 1 ? -0.0 : 0.0;
  for (int i = 0; i < n; ++i)
    out[i] += F(in[i]);
}

template <auto F> void sweep(const char *name) {
  const std::vector<int> in = samples();
  std::vector<double> out(in.size());
  apply<F>(in.data(), out.data(), int(in.size()));
  std::printf("%s %llx\n", name, digest(out));
}

#define SWEEP(f) sweep<f>(#f)
