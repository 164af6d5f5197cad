// RUN: %verify %s -DWHILE_PARSING
// RUN: %verify %s
#include <coroutine>

#ifdef WHILE_PARSING
static_assert(__has_cpp_attribute(cuke::kernel) &&
              __has_cpp_attribute(cuke::strict) &&
              __has_cpp_attribute(cuke::require) &&
              __has_cpp_attribute(cuke::block_size));

// expected-error@+1 {{cuke: [[cuke::kernel]] applies only to functions}}
[[cuke::kernel]] int variable;

// expected-error@+1 {{cuke: [[cuke::strict]] applies only to functions}}
struct [[cuke::strict]] record {};

void on_a_loop(int *x, int n) {
  // expected-error@+1 {{cuke: [[cuke::kernel]] applies only to functions; put it before the function that holds the loops}}
  [[cuke::kernel]] for (int i = 0; i < n; ++i)
    x[i] = 0;
}

// expected-error@+1 {{cuke: [[cuke::kernel]] takes no arguments}}
[[cuke::kernel(256)]] void with_arguments() {}

// expected-error@+1 {{cuke: this attribute is spelled [[cuke::kernel]]}}
[[kernel]] void without_scope() {}

// expected-error@+1 {{cuke: [[cuke::block_size]] takes one constant, a multiple of 32 from 32 to 1024}}
[[cuke::kernel, cuke::block_size(100)]] void part_of_a_warp() {}

// expected-error@+1 {{cuke: [[cuke::block_size]] takes one constant}}
[[cuke::kernel, cuke::block_size(2048)]] void too_many_threads() {}

// expected-error@+1 {{cuke: [[cuke::block_size]] takes one constant}}
[[cuke::kernel, cuke::block_size]] void without_a_size() {}

// expected-error@+1 {{cuke: [[cuke::block_size]] takes one constant}}
[[cuke::kernel, cuke::block_size(32, 32)]] void with_two_axes() {}

// expected-error@+1 {{that depends on no template parameter}}
template <int N> [[cuke::kernel, cuke::block_size(N)]] void dependent() {}

#else
// expected-error@+1 {{cuke: [[cuke::block_size]] needs [[cuke::kernel]] beside it}}
[[cuke::block_size(64)]] void only_a_size() {}

// expected-error@+1 {{cuke: this kernel has two different values of [[cuke::block_size]]; keep one}}
[[cuke::kernel, cuke::block_size(64), cuke::block_size(96)]] void sizes() {}

// expected-error@+1 {{cuke: [[cuke::strict]] needs [[cuke::kernel]] beside it}}
[[cuke::strict]] void only_strict() {}

// expected-error@+1 {{cuke: [[cuke::require]] needs [[cuke::kernel]] beside it}}
template <class T> [[cuke::require]] void only_required(T) {}

[[cuke::strict]] void marked_in_two_places();
[[cuke::kernel]] void marked_in_two_places() {}

struct task {
  struct promise_type {
    task get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    void return_void();
    void unhandled_exception();
  };
};
// expected-error@+1 {{cuke: a coroutine cannot be a [[cuke::kernel]]}}
[[cuke::kernel]] task coroutine() { co_return; }
#endif
