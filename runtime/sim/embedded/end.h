// Undoes begin.h.
} // namespace
} // namespace __cuke::sim

#pragma pop_macro("__device__")
#pragma pop_macro("__forceinline__")
#pragma pop_macro("__global__")
#pragma pop_macro("__launch_bounds__")
#pragma pop_macro("__shared__")

#ifdef __clang__
#pragma float_control(pop)
#else
#pragma GCC pop_options
#endif

#pragma GCC visibility pop
#pragma GCC diagnostic pop
