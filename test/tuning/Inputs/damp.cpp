// Updates an array in place, once for each length on the command line.
#include "../../programs/Inputs/data.h"
#include <cstdlib>

[[cuke::kernel, cuke::tune]] void damp(std::vector<int> &x, int amount) {
  for (std::size_t i = 0; i < x.size(); ++i)
    x[i] = x[i] / 2 + amount;
}

int main(int argc, char **argv) {
  for (int call = 1; call < argc; ++call) {
    std::vector<int> x = numbers<int>(std::atoi(argv[call]), 0, 9999);
    damp(x, 1 << call);
    show("damp", x);
  }
}
