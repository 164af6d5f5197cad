// Programs are compiled once. A bad cache costs time and nothing else.
// RUN: %cxx -shared -fPIC %S/Inputs/lesser_device.cpp -Wl,--no-as-needed -l:libOpenCL.so.1 -o %t.so
// RUN: %opencl_cxx %s -o %t
// DEFINE: %{folder} = '%t.caches/a folder'
// DEFINE: %{run} = %on_pocl LD_PRELOAD=%t.so CUKE_CACHE_DIR=%{folder}
// DEFINE: %{cold} = %t 2>&1 | FileCheck %s -DFROM=source
// DEFINE: %{warm} = %t 2>&1 | FileCheck %s -DFROM=binary --implicit-check-not=source
// CHECK:      from [[FROM]]
// CHECK-NEXT: cuke: sum device=opencl
// CHECK-NEXT: 499500
//
// RUN: rm -rf %t.caches && %{run} %{cold} && %{run} %{warm}
// RUN: head -qn1 %{folder}/* | FileCheck %s --check-prefix=HEADER --match-full-lines
// HEADER: cuke opencl 1
//
// A file that is damaged, cut short or of another version is replaced.
// RUN: sed -i '$s/$/!/' %{folder}/* && %{run} %{cold} && %{run} %{warm}
// RUN: truncate -s -100 %{folder}/* && %{run} %{cold}
// RUN: truncate -s 0 %{folder}/* && %{run} %{cold}
// RUN: sed -i '1s/1/2/' %{folder}/* && %{run} %{cold} && %{run} %{warm}
// So is one that the driver refuses, and another driver has files of its own.
// RUN: %{run} FAULT=binary %{cold}
// RUN: %{run} FAULT=other-driver %{cold} && %{run} %{warm}
// RUN: ls %{folder} | count 2
//
// Processes that start together leave one whole file.
// RUN: rm -rf %t.caches
// RUN: seq 4 | xargs -P 4 -I{} %{run} %t | grep 499500 | count 4
// RUN: ls %{folder} | count 1
// RUN: %{run} %{warm}
//
// Nothing can be written: a folder has the file's name, or a file the folder's.
// RUN: ls %{folder} > %t.name && rm %{folder}/* && mkdir %{folder}/$(cat %t.name)
// RUN: %{run} %{cold} && ls %{folder} | count 1
// RUN: %{run} CUKE_CACHE_DIR=%t.name/below %{cold}
//
// RUN: env -u CUKE_CACHE_DIR XDG_CACHE_HOME=%t.caches %on_pocl %t && ls %t.caches/cuke/opencl-*
#include <cstdio>
#include <numeric>
#include <vector>

[[cuke::kernel]] int sum(const std::vector<int> &x) {
  int total = 0;
  for (const int v : x)
    total += v;
  return total;
}

int main() {
  std::vector<int> x(1000);
  std::iota(x.begin(), x.end(), 0);
  std::printf("%d\n", sum(x));
}
