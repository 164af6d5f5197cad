#ifndef CUKE_TEST_WORKLOADS_FAIL_H
#define CUKE_TEST_WORKLOADS_FAIL_H

#include <cstdio>
#include <cstdlib>
#include <string>

[[noreturn]] inline void fail(const std::string &why) {
  std::fprintf(stderr, "error: %s\n", why.c_str());
  std::exit(1);
}

#endif
