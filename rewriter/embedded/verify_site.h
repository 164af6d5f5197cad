// How a thunk, and the text spliced round a region, serve CUKE_VERIFY.

__attribute__((always_inline)) constexpr bool
__cuke_verifies(const __cuke_call &call) noexcept {
  return __builtin_expect(call.__cuke_settings & cuke_rt_verifying, 0);
}

namespace __cuke::site {

// `usual` runs the region as the thunk would.
template <class Usual, class... Parameters>
CUKE_OPAQUE __attribute__((cold)) static bool
verify(__cuke_call &call, const cuke_rt_signature &signature, Usual usual,
       bool (*code)(unsigned, unsigned long long &, Parameters...),
       typename given<Parameters>::type... arguments) {
  const void *const values[] = {&arguments..., nullptr};
  auto run_on_cpu = [&](unsigned long long &launches) {
    return code(call.__cuke_settings & cuke_rt_width_mask, launches,
                arguments...);
  };
  auto run_as_usual = [&](unsigned long long &) {
    return usual(call, arguments...);
  };
  const cuke_rt_region regions[] = {region_of(call, run_on_cpu),
                                    region_of(call, run_as_usual)};
  return cuke_rt_verify(&call, &signature, values, regions, regions + 1);
}

} // namespace __cuke::site

// Notices when the user's code for a region is left by a return or a throw.
__attribute__((always_inline)) constexpr void
__cuke_left(__cuke_call **call) noexcept {
  if (__cuke_verifies(**call))
    cuke_rt_verify_end(*call, nullptr);
}

#define __CUKE_WATCH(watcher, call)                                            \
  __attribute__((__cleanup__(__cuke_left))) ::__cuke_call *watcher = &call

// `return x;` becomes `return __cuke_returns<T>{call} += x;`, where that
// operator takes all that a `return` does, braces included.
template <class T> struct __cuke_returns {
  const __cuke_call &call;

  __attribute__((always_inline)) constexpr T operator+=(T value) const {
    if (__cuke_verifies(call))
      cuke_rt_verify_return(&call, __builtin_addressof(value), sizeof value);
    return value;
  }
};

// For a local variable, which a `return` would move from.
template <class T> struct __cuke_returns_local {
  const __cuke_call &call;

  template <class Local>
  __attribute__((always_inline)) constexpr T operator+=(Local &local) const {
    return __cuke_returns<T>{call} += static_cast<Local &&>(local);
  }
};
