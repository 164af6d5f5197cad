// Makes a workload of a program in examples/threads, which is included next:
// its kernel stays, and measure takes the place of its main.
#ifndef CUKE_TEST_BENCH_THREADS_EXAMPLE_H
#define CUKE_TEST_BENCH_THREADS_EXAMPLE_H

#include "../../workloads/harness.h"

void measure(harness &bench);

// NOLINTNEXTLINE(misc-definitions-in-headers): a workload is one file.
int main(int argc, char **argv) {
  harness bench(argc, argv);
  measure(bench);
}

// The declaration uses up the `int`, since only main may leave out its return.
#define main()                                                                 \
  no_main();                                                                   \
  void example_main()

#endif
