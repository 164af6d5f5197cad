// How a thunk calls a launch wrapper.

namespace {
extern cuke_rt_module __cuke_module;
}

// Set once the runtime has said so. It is apart from the settings, which files
// without wrappers share, because asking may load a driver.
static bool __cuke_no_devices;

namespace __cuke::site {

__attribute__((always_inline)) static inline bool devices_possible() noexcept {
  return __builtin_expect(
      !__atomic_load_n(&__cuke_no_devices, __ATOMIC_RELAXED), 0);
}

// Returns whether the region has run. It is not `cold`, which would make the
// compiler optimize the wrapper's own loops for size.
template <class... Parameters>
CUKE_OPAQUE static bool
run_wrapper(__cuke_call &call, bool may_throw,
            cuke_rt_outcome (*wrapper)(cuke_rt_call &, Parameters...),
            typename given<Parameters>::type... arguments) {
  if (!cuke_rt_module_may_run(&__cuke_module)) {
    __atomic_store_n(&__cuke_no_devices, true, __ATOMIC_RELAXED);
    return false;
  }
  cuke_rt_call run = {call.kernel, &__cuke_module};
  const cuke_rt_outcome outcome = wrapper(run, arguments...);
  if (outcome == cuke_rt_failed)
    cuke_rt_raise(&run, may_throw && has_exceptions);
  if (outcome == cuke_rt_use_cpu)
    return false;
  if (run.device)
    call.device = run.device;
  call.launches += run.launches;
  call.to_device += run.to_device;
  call.to_host += run.to_host;
  return true;
}

} // namespace __cuke::site
