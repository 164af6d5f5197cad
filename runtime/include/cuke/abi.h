// What generated code calls in libcuke_rt. Programs have no need of it.
// Its text is copied into rewritten files, so it includes nothing.
#ifndef CUKE_ABI_H
#define CUKE_ABI_H

extern "C" {
#pragma GCC visibility push(default)

enum : unsigned {
  // The bits of cuke_rt_settings() that give the vector width to use, in bytes:
  // 16 (SSE2 or NEON), 32 (AVX2 with FMA) or 64 (AVX-512 F, DQ, BW and VL).
  cuke_rt_width_mask = 0xff,
  cuke_rt_tracing = 0x100,
  cuke_rt_device_required = 0x200, // CUKE_DEVICE is cuda, sim or opencl.
  cuke_rt_profiling = 0x400,
  cuke_rt_verifying = 0x800,
};

// Reads the environment and the processor on the first call.
unsigned cuke_rt_settings() noexcept;

// Prints the line of CUKE_TRACE for a call of `kernel`.
void cuke_rt_trace(const char *kernel, bool ran_generated_code,
                   unsigned long long launches) noexcept;

// The same, where `device` is "original", "cpu", "cuda", "sim" or "opencl".
void cuke_rt_trace_device(const char *kernel, const char *device,
                          unsigned long long launches,
                          unsigned long long to_device,
                          unsigned long long to_host) noexcept;

// On a clock that only goes forward.
long long cuke_rt_nanoseconds() noexcept;

// Traces a call that has ended, and adds it to the profile, as the settings
// say.
void cuke_rt_record_call(const char *kernel, const char *device,
                         long long started, unsigned long long launches,
                         unsigned long long to_device,
                         unsigned long long to_host) noexcept;

// For a kernel that has no device code while a device is required. Throws
// cuke::device_error, or else prints it and aborts.
[[noreturn]] void cuke_rt_lacks_target(const char *kernel, bool can_throw);

// Calls `body` for each chunk below `chunks`, on threads where it can, under
// the caller's floating-point environment. errno ends as if the chunks had run
// in order. Once a call returns false, others may be skipped, and so does this.
bool cuke_rt_parallel(bool (*body)(const void *context, long long chunk),
                      const void *context, long long chunks) noexcept;

// A handle on a copy of `size` bytes, or null if memory is short.
void *cuke_rt_save(void *bytes, long long size) noexcept;

// Releases `saved`, which may be null. If `undo`, first puts back the bytes
// that have changed, and writes no others.
void cuke_rt_restore(void *saved, bool undo) noexcept;

enum cuke_rt_machine_fact : unsigned {
  cuke_rt_threads_available,
  // The bytes of each cache that one thread can count on.
  cuke_rt_cache1,
  cuke_rt_cache2,
  cuke_rt_cache3,
  cuke_rt_grain, // How many simple instructions are worth waking a thread for.
  // These two and the threads vary from call to call of a tuned kernel.
  cuke_rt_tile_percent,
  cuke_rt_lookahead,
};

long long cuke_rt_machine(unsigned fact) noexcept;

// A region's code for the CPU, with the arguments of one call.
struct cuke_rt_region {
  const char *kernel;
  // False, with nothing changed, if the user's code is to run.
  bool (*run)(void *context, unsigned long long *launches);
  void *context;
};

// Runs `region` as its fastest variant, after trials if that is not yet known.
// `code` is a literal that names the generated code.
bool cuke_rt_run_tuned(const cuke_rt_region *region, const char *code,
                       unsigned long long size_class,
                       unsigned long long *launches);

// Tunes this thread's launches as those of `kernel`, or with null does not.
// Returns what it was last given.
const char *cuke_rt_tune_launches(const char *kernel) noexcept;

// Memory for a temporary array, aligned to 64. Throws std::bad_alloc.
char *cuke_rt_allocate(long long size);
void cuke_rt_free(char *memory) noexcept;

// Throws std::length_error, as a std::vector that is too long does.
[[noreturn]] void cuke_rt_too_long();

// The unset elements of a new tensor, which join the list `*owned`. That starts
// null. Throws std::bad_alloc.
char *cuke_rt_tensor_make(void **owned, long long size);
// Takes `elements` off the list, if they are on it.
void cuke_rt_tensor_hand_over(void **owned, char *elements) noexcept;
// Ends a list, and with `free` the tensors on it.
void cuke_rt_tensors_end(void *owned, bool free) noexcept;
// `elements` may be null.
void cuke_rt_tensor_free(char *elements) noexcept;

// Readies a tensor's elements for the CPU. They may be null.
void cuke_rt_tensor_fetch(const char *elements, bool writes);

// Throws as cuke_detail::raise_error does.
[[noreturn]] void cuke_rt_tensor_error(int kind, const char *operation,
                                       const char *pattern,
                                       const long *numbers);

// Copies in order those of `count` elements whose flag is 1 rather than 0, and
// returns how many they are. It may write all `count` elements at `to`.
long long cuke_rt_compact(long long count, const char *from, const char *flags,
                          char *to, unsigned element_size) noexcept;

// Fails as assert does.
[[noreturn]] void cuke_rt_assert_fail(const char *expression, const char *file,
                                      unsigned line,
                                      const char *function) noexcept;

// What a thread of a checked launch does. Its numbers start with its rank.
enum cuke_rt_event : int {
  // For x, y and z in turn, its block's index and the block's extent.
  cuke_rt_enters,
  cuke_rt_shares,  // The address and bytes of shared memory.
  cuke_rt_indexes, // An index and its extent.
  // The offset and bytes of an access, and the bytes of its array.
  cuke_rt_reaches,
  // The address and bytes of an access that may be to shared memory, and
  // whether what was there matters.
  cuke_rt_loads,
  cuke_rt_stores,
  cuke_rt_updates,
  // All threads arrive at a barrier before the first leaves it.
  cuke_rt_arrives,
  cuke_rt_leaves,
  cuke_rt_arrives_with_warp,
  cuke_rt_leaves_with_warp,
};

// If the event is a fault, prints it and aborts. `name` is of the memory.
void cuke_rt_check(int event, const char *file, unsigned line, const char *name,
                   const long long *numbers) noexcept;

// The rest serves CUKE_VERIFY.

struct cuke_rt_type {
  // Signed 'i', unsigned 'u', floating 'f', or 't' for a pointer to a tensor's
  // elements, which two runs need not agree on.
  char kind;
  unsigned char bytes;
};

// The part of an array that a region stores one type to.
struct cuke_rt_array {
  const char *name, *file;
  unsigned line;
  // It starts at the pointer that is this one of the region's values, or else
  // -1 anywhere. Each step then loads another pointer, from that offset.
  int value;
  unsigned step_count;
  long long steps[3];
  bool is_tensor;
  cuke_rt_type type;
  // `width` bytes from `offset`, plus any multiple of `period`. A tensor that
  // is only read has none.
  long long period, offset, width;
};

struct cuke_rt_effects {
  const cuke_rt_array *arrays; // Ends with a null `name`.
  bool takes_liberties;        // With floating point.
  bool has_atomics;
};

struct cuke_rt_result {
  enum : int { is_variable = -1, is_whether_returned = -2 };

  const char *name;
  cuke_rt_type type;
  int place; // One of those, or its offset in the value that is returned.
};

// A region's values are its inputs, and then its results.
struct cuke_rt_signature {
  const cuke_rt_effects *effects;
  unsigned inputs;
  const cuke_rt_result *results; // Ends with a null `name`.
  bool allocates;                // The user's code may.
};

// Runs `usual`, and reports where the user's code would have done otherwise.
// Gives what `usual` gives. To learn that, it runs `on_cpu` in a copy of the
// process, and returns false in others. `call` tells this call of the kernel
// from those within it.
bool cuke_rt_verify(const void *call, const cuke_rt_signature *signature,
                    const void *const *values, const cuke_rt_region *on_cpu,
                    const cuke_rt_region *usual);

// The user's code for a region is about to return `value`.
void cuke_rt_verify_return(const void *call, const void *value,
                           unsigned size) noexcept;

// It has ended. `results` has the address of each that is a variable, and is
// null if it ended by a return or a throw.
void cuke_rt_verify_end(const void *call, const void *const *results) noexcept;

// On x86-64 the library also exports cuke_rt_NAME_TYPExLANES, such as
// cuke_rt_exp_f32x8, for each vector math function and each vector width. They
// take their operands by reference: in a file compiled without -mavx, Clang and
// GCC disagree on where a wide vector is passed.

#pragma GCC visibility pop
}

#endif
