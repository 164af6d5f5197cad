// Contractions of narrow floats use tensor cores unasked, and a program can ask
// whether there are any.
// RUN: %right_everywhere
// RUN: FileCheck %s --check-prefix=CUDA < %t.cu
// RUN: %if cuda %{ %nvcc -ptx -arch=sm_80 %t.cu -o - | FileCheck %s --check-prefix=PTX %}
// RUN: %if cuda %{ %nvcc -cubin -arch=sm_80 %t.cu -o %t.cubin %}
// RUN: env CUKE_DEVICE=sim %t features | FileCheck %s --check-prefix=SIM
// RUN: env CUKE_DEVICE=cpu %t features | FileCheck %s --check-prefix=CPU
// RUN: %t.plain features | FileCheck %s --check-prefix=CPU
// PTX-DAG: mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
// PTX-DAG: mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32
// PTX-DAG: mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32
// SIM: sim 32 1024 49152 0
// CPU: cpu 32 1024 49152 0
#include <cuke/cuke.h>

#include <cstdio>

using cuke::bfloat16, cuke::half, cuke::tensor, cuke::tf32;

// CUDA: {{^}}halves_
// CUDA: multiply<0>
[[cuke::kernel]] tensor<float, 2> halves(const tensor<half, 2> &a,
                                         const tensor<half, 2> &b) {
  return matmul(a, b);
}

// CUDA: {{^}}batches_
// CUDA: multiply<1>
[[cuke::kernel]] tensor<float, 3> batches(const tensor<bfloat16, 4> &a,
                                          const tensor<bfloat16, 4> &b) {
  return cuke::einsum<"bikl,jlbk->jbi">(a, b);
}

// CUDA: {{^}}allowed_
// CUDA: multiply<2>
[[cuke::kernel]] tensor<float, 2> allowed(const tensor<float, 2> &a,
                                          const tensor<float, 2> &b) {
  return cuke::matmul(cuke::cast<tf32>(a), cuke::cast<tf32>(b));
}

// CUDA: {{^}}in_order_
// CUDA-NOT: multiply<
[[cuke::kernel, cuke::strict]] tensor<float, 2>
in_order(const tensor<half, 2> &a, const tensor<half, 2> &b) {
  return cuke::matmul(a, b);
}

// Small whole numbers, whose sums are exact in any order.
template <class type, class... extent> auto numbers(extent... each) {
  tensor<type, sizeof...(each)> result(each...);
  int next = 0;
  for (type &element : result)
    element = next++ * 7 % 13 - 5;
  return result;
}

void compare(const char *what, const auto &got, const auto &want) {
  const bool same = got.shape() == want.shape() && sum(got != want) == 0;
  std::printf("%s: %s\n", same ? "right" : "wrong", what);
}

int main(int argc, char **) {
  if (argc > 1) {
    const cuke::device_features device = cuke::query_device();
    return !std::printf("%s %u %u %zu %d\n", device.name, device.warp_size,
                        device.max_block_threads, device.max_shared_bytes,
                        device.has_tensor_cores<half>());
  }
  const auto a = numbers<float>(70, 19), b = numbers<float>(19, 33);
  const auto product = matmul(a, b);
  compare("elements", numbers<half>(70, 19) * 2 - numbers<bfloat16>(70, 19), a);
  compare("half", halves(numbers<half>(70, 19), numbers<half>(19, 33)),
          product);
  compare("strict", in_order(numbers<half>(70, 19), numbers<half>(19, 33)),
          product);
  compare("tf32 drops the low bits", allowed(a * (1 + 0x1p-13F), b), product);
  compare("bfloat16",
          batches(numbers<bfloat16>(2, 5, 3, 7), numbers<bfloat16>(9, 7, 2, 3)),
          cuke::einsum<"bikl,jlbk->jbi">(numbers<float>(2, 5, 3, 7),
                                         numbers<float>(9, 7, 2, 3)));
}
