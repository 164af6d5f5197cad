// What launch wrappers are written with.
namespace __cuke {

CUKE_INLINE bool note_resident(const void *&resident, ptr pointer) {
  if (!cuke_rt_is_device_memory(pointer))
    return false;
  resident = pointer;
  return true;
}

// Each of a wrapper's loads and stores has a window of its own.
template <unsigned Windows> struct device_session {
  cuke_rt_session *handle;
  cuke_rt_outcome refusal;
  cuke_rt_window windows[Windows + 1];

  CUKE_INLINE bool open(cuke_rt_call &call, const void *resident,
                        const cuke_rt_estimate &estimate) {
    handle =
        cuke_rt_open(&call, resident, &estimate, windows, Windows, &refusal);
    if (handle)
      __builtin_memset(windows, 0, sizeof windows);
    return handle;
  }

  CUKE_INLINE cuke_rt_outcome close(bool completed) {
    return cuke_rt_close(handle, completed);
  }

  template <class T> CUKE_INLINE bool load(unsigned window, ptr at, T &value) {
    at = cuke_rt_host_bytes(handle, windows + window, at, sizeof value, false);
    if (at)
      __builtin_memcpy(&value, at, sizeof value);
    return at;
  }

  template <class T> CUKE_INLINE bool store(unsigned window, ptr at, T value) {
    at = cuke_rt_host_bytes(handle, windows + window, at, sizeof value, true);
    if (at)
      __builtin_memcpy(at, &value, sizeof value);
    return at;
  }

  CUKE_INLINE ptr temporary(unsigned which, i64 size) {
    return cuke_rt_temporary(handle, which, size);
  }
  CUKE_INLINE ptr new_tensor(i64 size) {
    return cuke_rt_new_tensor(handle, size);
  }
  CUKE_INLINE bool use_tensor(ptr elements, cuke_rt_tensor_use how) {
    return cuke_rt_use_tensor(handle, elements, how);
  }
  CUKE_INLINE void begin_nest() { cuke_rt_begin_nest(handle); }

  template <class... StridesAndCounts>
  CUKE_INLINE void need(ptr base, unsigned how, i64 offset, i64 size,
                        StridesAndCounts... numbers) {
    const i64 dimensions[] = {numbers..., 0};
    cuke_rt_need(handle, base, how, offset, size, sizeof...(numbers) / 2,
                 dimensions);
  }

  CUKE_INLINE void reach(ptr base, unsigned how, bool bounded = false,
                         i64 low = 0, i64 high = 0) {
    cuke_rt_need_inspected(handle, base, how, bounded, low, high);
  }

  template <class T> CUKE_INLINE static u64 slot(T value) {
    u64 bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
  }

  template <class... Arguments>
  CUKE_INLINE cuke_rt_step launch(const cuke_rt_kernel &kernel, void *result,
                                  i64 x, i64 y, i64 z, Arguments... arguments) {
    const u64 slots[] = {slot(arguments)..., 0};
    return cuke_rt_launch(handle, &kernel, x, y, z, slots, result);
  }
};

} // namespace __cuke
