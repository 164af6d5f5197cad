// RUN: %cxx %cuke_include %cuke_link %s -o %t
// RUN: not --crash %t 2>&1 | FileCheck %s
// CHECK: heat.cpp:14: void step(int): Assertion `n > 0' failed.

#include <cuke/abi.h>

int main() { cuke_rt_assert_fail("n > 0", "heat.cpp", 14, "void step(int)"); }
