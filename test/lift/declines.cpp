// Each reason to leave a loop as written: one warning a nest, at the construct.
// remedies.cpp follows the advice.
// RUN: %verify -Wno-vla-cxx-extension %s
// clang-format off
#include "Inputs/system_library.h"
#include <algorithm>
#include <atomic>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <vector>

float external(float); // expected-note 3 {{'external' is declared here}}
float wrapper(float x) {
  // expected-warning@+1 {{cuke: loop left as written: 'external' has no body in this file, so it may have side effects; define it in a header, or call it before the loop}}
  return external(x);
}
[[cuke::kernel]] void no_body(float *x, int n) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      x[i * n + j] = wrapper(x[j]); // expected-note {{in the call to 'wrapper' here}}
}

[[cuke::kernel]] void loop_of_an_algorithm(std::vector<float> &x) {
  // expected-warning@+1 {{'external' has no body in this file}}
  std::transform(x.begin(), x.end(), x.begin(), external);
}

[[cuke::kernel]] void one_warning_for_each_nest(float *x, int n) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j)
      x[j] = external(x[j]); // expected-warning {{'external' has no body}}
    for (int j = 0; j < n; ++j)
      x[j] = external(x[j]);
  }
  for (int i = 0; i < n; ++i)
    x[i] = std::rand(); // expected-warning {{'rand' is a library function that cuke cannot look into; call it before the loop, and keep the results in an array}}
}

[[cuke::kernel]] void input_and_output(const int *x, int n) {
  for (int i = 0; i < n; ++i)
    std::printf("%d", x[i]); // expected-warning {{'printf' does input or output, which must stay in order; store the values in an array, and do the input or output in a loop of its own}}
  for (int i = 0; i < n; ++i)
    std::cout << x[i]; // expected-warning {{'operator<<' does input or output}}
}

[[cuke::kernel]] void allocation(std::vector<int> &x, int **rows, int n) {
  for (int i = 0; i < n; ++i)
    x.push_back(i); // expected-warning {{'push_back' allocates or frees memory; create and size containers before the loop}}
  for (int i = 0; i < n; ++i)
    rows[i] = new int[n]; // expected-warning {{'new' allocates or frees memory}}
  for (int i = 0; i < n; ++i) {
    std::vector<int> scratch{4, i}; // expected-warning {{'std::vector' allocates or frees memory}}
    x[i] = scratch[0];
  }
  for (int i = 0; i < n; ++i) {
    int large[1 << 17]; // expected-warning {{'large' takes more than 256 KiB of the stack; declare it before the loop}}
    x[i] = large[i] = i;
  }
  for (int i = 0; i < n; ++i) {
    int varying[n]; // expected-warning {{'varying' is a variable-length array; use a fixed size, or a std::vector declared before the loop}}
    x[i] = varying[i] = i;
  }
}

[[cuke::kernel]] void exceptions(std::vector<int> &x, int n) {
  for (int i = 0; i < n; ++i)
    x.at(i) = 0; // expected-warning {{'at' may throw an exception; use [] instead, and check the sizes before the loop}}
  for (int i = 0; i < n; ++i)
    if (x[i] < 0)
      throw i; // expected-warning {{'throw' may throw an exception; check before the loop, or use assert}}
}

struct shape {
  virtual float area(int i) const; // expected-note {{'area' is declared here}}
};
int depth(int n) { // expected-note {{'depth' is declared here}}
  return n ? depth(n / 2) + 1 : 0; // expected-warning {{'depth' calls itself; write the recursion as a loop}}
}
int first(int n, ...) { return n; } // expected-note {{'first' is declared here}}
__attribute__((weak)) int hook(int n) { return n; } // expected-note {{'hook' is declared here}}
[[cuke::kernel]] void unknown_callees(float *x, int n, const shape &s, float (*f)(int), std::function<float(int)> g) {
  for (int i = 0; i < n; ++i)
    x[i] = s.area(i); // expected-warning {{'area' is virtual, so the code that runs is not known; mark the class or the function 'final', or make the kernel a template}}
  for (int i = 0; i < n; ++i)
    x[i] = f(i); // expected-warning {{'f' calls a function that is not known until run time; pass a lambda or a function object as a template argument}}
  for (int i = 0; i < n; ++i)
    x[i] = g(i); // expected-warning {{'std::function' calls a function that is not known until run time}}
  for (int i = 0; i < n; ++i)
    x[i] = depth(i); // expected-note {{in the call to 'depth' here}}
  for (int i = 0; i < n; ++i)
    x[i] = first(i, 1); // expected-warning {{'first' takes a variable number of arguments; use a template parameter pack or an array}}
  for (int i = 0; i < n; ++i)
    x[i] = hook(i); // expected-warning {{'hook' may be replaced by another version when linking; call an ordinary function instead}}
}

int up(int n) { return n + 1; }
int down(int n) { return n - 1; }
[[cuke::kernel]] void callee_changes(int *x, int n) {
  for (int i = 0; i < n; ++i) {
    int (*step)(int) = up;
    x[i] = step(x[i]);
    if (x[i] > 0)
      step = down; // expected-warning {{changing a pointer to a function is not supported; move it out of the loop, or write it another way}}
    x[i] = step(x[i]);
  }
}

[[cuke::kernel]] void special_memory(volatile int *port, std::atomic<int> &count, int *x, std::uintptr_t address, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = *port; // expected-warning {{'port' is volatile, so each access must happen alone and in order; copy it to or from an ordinary variable outside the loop}}
  for (int i = 0; i < n; ++i)
    count += x[i]; // expected-warning {{'operator+=' is an atomic operation; accumulate in an ordinary variable, and update the atomic after the loop}}
  for (int i = 0; i < n; ++i)
    asm volatile("" ::: "memory"); // expected-warning {{inline assembly has effects that cannot be seen; write it in C++, or move it out of the loop}}
  for (int i = 0; i < n; ++i)
    x[i] = __int128(x[i]) * n >> 64; // expected-warning {{'__int128' is a type that cuke cannot compute with; use a standard integer or floating-point type}}
  for (int i = 0; i < n; ++i)
    x[i] = *reinterpret_cast<int *>(address + i); // expected-warning {{this cast makes a pointer from an integer; convert it before the loop, and use pointer arithmetic}}
}

int next_id() {
  static int last = 0; // expected-warning {{'last' is a static variable that cannot be reached from outside its scope; make it constexpr, or declare it before the loop or at namespace scope}}
  return ++last;
}
thread_local int per_thread; // expected-note {{'per_thread' is declared here}}
class secretive {
  static int secret; // expected-note {{'secret' is declared here}}
public:
  static int reveal() {
    return secret; // expected-warning {{'secret' cannot be named from outside its scope; bind a reference to it before the loop, and use that}}
  }
};
[[cuke::kernel]] void out_of_reach(int *x, const char **names, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = next_id(); // expected-note {{in the call to 'next_id' here}}
  for (int i = 0; i < n; ++i)
    x[i] = per_thread; // expected-warning {{'per_thread' is thread_local, so it differs between threads; bind a reference to it before the loop}}
  for (int i = 0; i < n; ++i)
    x[i] = secretive::reveal();
  for (int i = 0; i < n; ++i)
    names[i] = "none"; // expected-warning {{this string has its address kept or compared; take the address before the loop}}
}

[[cuke::kernel]] void backward_goto(int *x, int n) {
  for (int i = 0; i < n; ++i) {
  again:
    if (--x[i] > 0)
      goto again; // expected-warning {{'goto' jumps backwards, into a block, or past code that stays as written; use a loop, 'break' or 'continue'}}
  }
}

[[cuke::kernel]] int &returns_a_reference(int *x, int n) {
  for (int i = 0; i < n; ++i)
    if (x[i] < 0)
      return x[i]; // expected-warning {{'return' gives a reference, or an object that is large or not trivially copyable; use 'break' here, and return after the loop}}
  return x[0];
}
[[cuke::kernel]] auto deduces_a_pointer(int *x, int n) {
  for (int i = 0; i < n; ++i)
    if (x[i] < 0)
      return x + i; // expected-warning {{'return' gives a type that cannot be named in the kernel; write the kernel's return type in place of 'auto'}}
  return x;
}

#define LOGGED(statement) std::puts("begin"); statement std::puts("end")
[[cuke::kernel]] void inside_a_macro(int *x, int n) {
  LOGGED(while (n--) x[n] = 0;); // expected-warning {{the loop begins or ends in the middle of a macro or an #if; let the macro or the #if cover the whole loop and nothing else}}
}

template <class T> [[cuke::kernel]] void only_one_instantiation(T *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] += 1; // expected-warning {{'x' is volatile}}
}
template void only_one_instantiation(int *, int);
template void only_one_instantiation(volatile int *, int);

void name_all(const char **names, int n) {
  for (int i = 0; i < n; ++i)
    names[i] = "none"; // expected-warning {{this string has its address kept or compared}}
}
void announce(); // expected-note {{'announce' is declared here}}
void clear_and_announce(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = 0;
  announce(); // expected-warning {{'announce' has no body}}
}
[[cuke::kernel]] void loops_of_callees(int *x, const char **names, int n) {
  name_all(names, n);
  clear_and_announce(x, n); // expected-note {{in the call to 'clear_and_announce' here}}
}

[[cuke::kernel]] void names_that_only_resemble_others(float *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = free_energy(x[i]); // expected-warning {{'free_energy' is a library function}}
  for (int i = 0; i < n; ++i)
    x[i] = outputs(x[i]); // expected-warning {{'outputs' is a library function}}
}

struct counted {
  int *count;
  ~counted() { ++*count; }
};
[[cuke::kernel]] void conditional_object(int *x, int *count, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = x[i] && *counted{count}.count; // expected-warning {{a temporary object is made in only one branch of ?:, && or ||, and has a destructor; use an 'if', and give the object a name}}
}

[[cuke::kernel]] void leaves_the_outer_loop(int *x, int n) {
  while (std::getchar() > 0)
    for (int i = ({ if (n < 0) break; 0; }); i < n; ++i) // expected-warning {{'break' leaves the loop that holds this one; set a flag in this loop, and test it afterwards}}
      x[i] = 0;
}
