// How a thunk calls the code of a kernel that is tuned.

namespace __cuke::site {

template <class... Parameters>
CUKE_OPAQUE static bool
run_tuned(__cuke_call &call, const char *name, u64 size_class,
          bool (*code)(unsigned, u64 &, Parameters...),
          typename given<Parameters>::type... arguments) {
  const unsigned width = call.__cuke_settings & cuke_rt_width_mask;
  auto run = [&](u64 &launches) { return code(width, launches, arguments...); };
  const cuke_rt_region region = region_of(call, run);
  return cuke_rt_run_tuned(&region, name, size_class, &call.launches);
}

// While it lives, this thread's launches on a device are tuned.
struct tuned_launches {
  const char *outer;
  explicit tuned_launches(const __cuke_call &call)
      : outer(cuke_rt_tune_launches(call.kernel)) {}
  tuned_launches(const tuned_launches &) = delete;
  ~tuned_launches() { cuke_rt_tune_launches(outer); }
};

} // namespace __cuke::site
