#include <cstdio>
#include <vector>

[[cuke::kernel]] long sum_of_squares(const std::vector<int> &x) {
  long sum = 0;
  for (const int v : x)
    sum += v * v;
  return sum;
}

// CHECK:      cuke: sum_of_squares device=cpu launches=1
// CHECK-NEXT: 900000
int main() {
  std::printf("%ld\n", sum_of_squares(std::vector<int>(100'000, 3)));
}
