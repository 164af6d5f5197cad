// CUKE_DEVICE, CUKE_ISA and CUKE_TRACE, good and bad.
// RUN: %cxx %cuke_include %cuke_link %s -o %t

// RUN: env CUKE_ISA=sse2 CUKE_DEVICE=cpu %t 2>&1 | FileCheck %s --check-prefix=NARROW --implicit-check-not=cuke:
// RUN: env CUKE_ISA=neon CUKE_DEVICE=auto CUKE_TRACE=0 %t 2>&1 | FileCheck %s --check-prefix=NARROW --implicit-check-not=cuke:
// NARROW: width 16

// RUN: %if avx2 %{ env CUKE_ISA=avx2 %t | FileCheck %s --check-prefix=AVX2 %}
// AVX2: width 32

// A cap above what the processor has changes nothing.
// RUN: %t > %t.default && env CUKE_ISA=avx512 %t | diff %t.default -
// RUN: %if avx512 %{ FileCheck %s --check-prefix=AVX512 < %t.default %} %else %{ not grep 64 %t.default %}
// AVX512: width 64

// RUN: env CUKE_TRACE=1 %t 2>&1 > /dev/null | FileCheck %s --check-prefix=TRACE --match-full-lines
// TRACE:      cuke: blur device=cpu launches=2 to_device=0 to_host=0
// TRACE-NEXT: cuke: blur device=original launches=0 to_device=0 to_host=0

// RUN: env CUKE_DEVICE=gpu not %t 2>&1 | FileCheck %s --check-prefix=DEVICE --implicit-check-not=width
// DEVICE:      started
// DEVICE-NEXT: cuke: error: CUKE_DEVICE=gpu: unknown device; the valid values are auto, cpu, cuda, sim, opencl and original

// RUN: env CUKE_ISA=mmx not %t 2>&1 | FileCheck %s --check-prefix=ISA
// ISA: cuke: error: CUKE_ISA=mmx: unknown instruction set; the valid values are sse2, avx2, avx512 and neon

#include <cstdio>
#include <cstdlib>
#include <cuke/abi.h>

int main() {
  // An error must not wait for this call, which waits for the first.
  std::atexit([] { cuke_rt_settings(); });
  std::puts("started");
  const unsigned settings = cuke_rt_settings();
  std::printf("width %u\n", settings & cuke_rt_width_mask);
  if (settings & cuke_rt_tracing) {
    cuke_rt_trace("blur", true, 2);
    cuke_rt_trace("blur", false, 0);
  }
}
