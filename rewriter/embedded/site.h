// What the text spliced into a kernel calls. That text stands among the user's
// macros, so every name that it uses is a reserved one.

// One call of a kernel.
struct __cuke_call {
  const char *kernel;
  // Zero in constant evaluation, where only the user's code can run.
  unsigned __cuke_settings;
  bool ran_generated_code;
  // Null unless a region ran on a device.
  const char *device;
  unsigned long long launches, to_device, to_host;
  long long started;
};

// A call into the library would be a fifth of what cuke adds to a small kernel.
__attribute__((always_inline)) inline unsigned
__cuke_known_settings() noexcept {
  static unsigned __cuke_known;
  if (__builtin_expect(!__atomic_load_n(&__cuke_known, __ATOMIC_RELAXED), 0))
    __atomic_store_n(&__cuke_known, cuke_rt_settings(), __ATOMIC_RELAXED);
  return __atomic_load_n(&__cuke_known, __ATOMIC_RELAXED);
}

__attribute__((always_inline)) constexpr __cuke_call
__cuke_enter(const char *kernel) noexcept {
  __cuke_call call = {kernel, 0, false, nullptr, 0, 0, 0, 0};
  if (!__builtin_is_constant_evaluated())
    call.__cuke_settings = __cuke_known_settings();
  if (__builtin_expect(call.__cuke_settings & cuke_rt_profiling, 0))
    call.started = cuke_rt_nanoseconds();
  return call;
}

// A cleanup function, because C++17 allows no destructor in a constexpr kernel.
__attribute__((always_inline)) constexpr void
__cuke_leave(__cuke_call *call) noexcept {
  if (__builtin_expect(
          call->__cuke_settings & (cuke_rt_tracing | cuke_rt_profiling), 0))
    cuke_rt_record_call(call->kernel,
                        call->device               ? call->device
                        : call->ran_generated_code ? "cpu"
                                                   : "original",
                        call->started, call->launches, call->to_device,
                        call->to_host);
}

#define __CUKE_ENTER(call, kernel)                                             \
  __attribute__((__cleanup__(__cuke_leave))) ::__cuke_call call =              \
      ::__cuke_enter(kernel)

template <class T>
__attribute__((always_inline)) inline char *__cuke_bytes(T *object) noexcept {
  // Under -Wcast-qual, GCC rejects every cast that drops a `__restrict`.
  char *bytes;
  __builtin_memcpy(&bytes, &object, sizeof bytes);
  return bytes;
}
// For an array of variable length, which no template can take.
__attribute__((always_inline)) inline char *
__cuke_bytes(const volatile void *object) noexcept {
  return (char *)object;
}

#define __CUKE_AT(...) ::__cuke_bytes(__builtin_addressof(__VA_ARGS__))

// A kernel's template arguments.
template <class...> struct __cuke_list {};
template <auto> struct __cuke_constant {};

namespace __cuke::site {

template <class A, class B> inline constexpr bool same = false;
template <class A> inline constexpr bool same<A, A> = true;

template <class T>
inline constexpr bool is_object = !same<T, T &> && !same<T, T &&>;

template <class T, decltype(sizeof 0) Size> using array = T[Size];

// A variable that a region assigns may be passed to it uninitialized.
#if __has_attribute(__maybe_undef__)
template <class T>
__attribute__((always_inline)) inline T
settled(T value __attribute__((__maybe_undef__))) noexcept {
  return value;
}
#else
template <class T>
__attribute__((always_inline)) inline T settled(T value) noexcept {
  return value;
}
#endif

template <class T>
__attribute__((always_inline)) inline T read(const char *bytes) noexcept {
  if constexpr (same<T, bool>) {
    return site::read<unsigned char>(bytes) & 1;
  } else {
    T value;
    __builtin_memcpy(&value, bytes, sizeof value);
    return site::settled(value);
  }
}

template <class T>
__attribute__((always_inline)) inline void write(char *bytes,
                                                 const T &value) noexcept {
  __builtin_memcpy(bytes, &value, sizeof value);
}

// These are static because files that are linked together can differ in it.
#ifdef __cpp_exceptions
static constexpr bool has_exceptions = true;
#else
static constexpr bool has_exceptions = false;
#endif

// For a region that has no device code.
__attribute__((always_inline)) static inline void
require_cpu_allowed(const __cuke_call &call, bool may_throw) {
  if (__builtin_expect(call.__cuke_settings & cuke_rt_device_required, 0))
    cuke_rt_lacks_target(call.kernel, may_throw && has_exceptions);
}

// Keeps an argument from deducing its parameter.
template <class T> struct given {
  using type = T;
};

template <class Run>
static cuke_rt_region region_of(const __cuke_call &call, Run &run) noexcept {
  return {call.kernel,
          [](void *context, unsigned long long *launches) {
            return (*static_cast<Run *>(context))(*launches);
          },
          &run};
}

// A closure type has no name, so __cuke_mark gives it a number: instantiating
// marker<T, N> defines the friend that tag<T> declares.
template <int Number> struct number {
  static constexpr int value = Number;
};
template <class T> struct tag {
  friend auto number_of(tag);
};
template <class T, int Number> struct marker {
  friend auto number_of(tag<T>) { return number<Number>{}; }
};
template <class T> auto find_number(int) -> decltype(number_of(tag<T>{}));
template <class T> number<0> find_number(...);

template <class T>
inline constexpr int mark = decltype(find_number<T>(0))::value;
template <class T> inline constexpr int mark<const T> = mark<T>;
template <class T> inline constexpr int mark<T &> = mark<T>;
template <class T> inline constexpr int mark<T &&> = mark<T>;

} // namespace __cuke::site

template <int Number, class T, int = sizeof(__cuke::site::marker<T, Number>)>
__attribute__((always_inline)) constexpr T __cuke_mark(T closure) noexcept {
  return closure;
}

// How a region that holds a `return` ended.
template <int Size> struct __cuke_exit {
  bool __cuke_returned;
  char value[Size];
};

// Compiles for any T, since an instantiation that was left as written shares
// its text with those that were not.
template <class T, int Size>
__attribute__((always_inline)) inline T
__cuke_returned_value(const __cuke_exit<Size> &exit) noexcept {
  if constexpr (__cuke::site::same<const T, const void>) {
    return;
  } else if constexpr (!__is_constructible(T, T &&) ||
                       !__cuke::site::is_object<T>) {
    __builtin_trap();
  } else {
    union storage {
      storage() {}
      ~storage() {} // A tensor that has been moved from owns nothing.
      T value;
    } result;
    __builtin_memcpy((void *)&result, exit.value,
                     sizeof(T) < Size ? sizeof(T) : Size);
    return static_cast<T &&>(result.value);
  }
}
