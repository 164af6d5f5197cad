// .npy files and DLPack.
// RUN: rm -rf %t.dir && mkdir %t.dir
// RUN: %cxx -O0 -Wall -Wextra -Werror %cuke_include %s -o %t
// RUN: %t %t.dir | FileCheck %s
// RUN: %gxx -Wall -Wextra -Werror -fsyntax-only %cuke_include %s
#include <cuke/cuke.h>
#include <cuke/dlpack.h>
#include <cuke/npy.h>
#include <iostream>

using cuke::tensor;
using namespace std::string_literals;

void attempt(const auto &action) {
  try {
    std::cout << action() << '\n';
  } catch (const std::exception &error) {
    std::cout << error.what() << '\n';
  }
}

// A file of version 1, as the format's description lays it out.
void write(const char *name, std::string header, const std::string &elements,
           std::size_t length = 118) {
  header.resize(length - 1, ' ');
  std::ofstream(name, std::ios::binary)
      << "\x93NUMPY\1\0"s << char(length) << '\0' << header << '\n'
      << elements;
}

void check_npy() {
  const tensor<float, 2> a = {{1, 2, 3}, {4, 5, 6}};
  cuke::save_npy("a é.npy", cuke::transpose(a));
  // CHECK:      {{\[\[}}1 4]
  // CHECK-NEXT:  [2 5]
  // CHECK-NEXT:  [3 6]]
  attempt([] { return cuke::load_npy<float, 2>("a é.npy"); });
  cuke::save_npy("empty.npy", tensor<bool, 3>(2, 0, 5));
  // CHECK-NEXT: (2, 0, 5)
  attempt([] { return cuke::load_npy<bool, 3>("empty.npy").shape(); });

  write("fortran.npy",
        "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }",
        "\0\1\0\2\0\3\0\4\1\0\xff\xfe"s, 182);
  // CHECK-NEXT: {{\[\[}}1 3 256]
  // CHECK-NEXT:  [2 4 -2]]
  attempt([] { return cuke::load_npy<short, 2>("fortran.npy"); });

  // CHECK-NEXT: cuke: 'a é.npy' holds the type f4, not i4
  attempt([] { return cuke::load_npy<int, 2>("a é.npy"); });
  // CHECK-NEXT: cuke: 'a é.npy' has the rank 2, not 1
  attempt([] { return cuke::load_npy<float, 1>("a é.npy"); });
  std::filesystem::resize_file("a é.npy", 128 + 23);
  // CHECK-NEXT: cuke: 'a é.npy' is truncated: it has 23 of 24 bytes
  attempt([] { return cuke::load_npy<float, 2>("a é.npy"); });
  std::filesystem::resize_file("a é.npy", 40);
  // CHECK-NEXT: cuke: 'a é.npy' is truncated{{.*}} ends within its header
  attempt([] { return cuke::load_npy<float, 2>("a é.npy"); });
  write("vast.npy",
        "{'descr': '<f4', 'fortran_order': False, 'shape': (9999999999999,), }",
        "");
  // CHECK-NEXT: cuke: 'vast.npy' is truncated: it has 0 of
  attempt([] { return cuke::load_npy<float, 1>("vast.npy"); });
  std::ofstream("text.npy") << "1, 2, 3, 4, 5\n";
  // CHECK-NEXT: cuke: 'text.npy' {{.*}} no .npy file
  attempt([] { return cuke::load_npy<float, 1>("text.npy"); });
  // CHECK-NEXT: cuke: 'absent.npy' cannot be read: No such file
  attempt([] { return cuke::load_npy<float, 1>("absent.npy"); });
  // CHECK-NEXT: cuke: 'absent/a.npy' cannot be written: No such file
  attempt([&] { return cuke::save_npy("absent/a.npy", a), 0; });
}

void check_dlpack() {
  tensor<int, 2> a = {{1, 2, 3}, {4, 5, 6}};
  const int *const elements = a.data();
  DLManagedTensor *whole = cuke::to_dlpack(std::move(a));
  const auto back = cuke::from_dlpack<int, 2>(whole->dl_tensor);
  // CHECK-NEXT: shared 1, code 0, bits 32
  std::cout << "shared " << (back.data() == elements) << ", code "
            << +whole->dl_tensor.dtype.code << ", bits "
            << +whole->dl_tensor.dtype.bits << '\n';
  DLManagedTensor *column =
      cuke::to_dlpack(back(cuke::slice(cuke::none, cuke::none, -1), 1));
  // CHECK-NEXT: [5 2]
  attempt([&] { return cuke::from_dlpack<const int, 1>(column->dl_tensor); });
  DLManagedTensor *on_gpu = cuke::to_dlpack(back, {kDLCUDA, 3});
  // CHECK-NEXT: devices 1:0 2:3
  std::cout << "devices";
  for (const DLManagedTensor *each : {column, on_gpu})
    std::cout << ' ' << each->dl_tensor.device.device_type << ':'
              << each->dl_tensor.device.device_id;
  std::cout << '\n';
  on_gpu->deleter(on_gpu);
  column->deleter(column);

  DLTensor given = whole->dl_tensor;
  std::int64_t extents[] = {2, 2};
  given.shape = extents;
  given.strides = nullptr;
  given.byte_offset = 4;
  // CHECK-NEXT: {{\[\[}}2 3]
  // CHECK-NEXT:  [4 5]]
  attempt([&] { return cuke::from_dlpack<int, 2>(given); });
  // CHECK-NEXT: from_dlpack: the type has the code 0, 32 bits and 1 lanes, not 2
  attempt([&] { return cuke::from_dlpack<float, 2>(given); });
  // CHECK-NEXT: from_dlpack: the rank is 2, not 3
  attempt([&] { return cuke::from_dlpack<int, 3>(given); });
  given.device.device_type = kDLVulkan;
  // CHECK-NEXT: from_dlpack: the device type 7 is neither
  attempt([&] { return cuke::from_dlpack<int, 2>(given); });
  whole->deleter(whole);
}

int main(int, char **argv) {
  std::filesystem::current_path(argv[1]);
  check_npy();
  check_dlpack();
}
