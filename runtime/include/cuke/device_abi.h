// What generated launch wrappers call in libcuke_rt. Programs have no need of
// it. Its text is copied into rewritten files, so it includes nothing.
#ifndef CUKE_DEVICE_ABI_H
#define CUKE_DEVICE_ABI_H

extern "C" {
#pragma GCC visibility push(default)

// The device code of one translation unit.

enum : unsigned { cuke_rt_opencl_source };

struct cuke_rt_image {
  unsigned architecture; // 80 for sm_80, or cuke_rt_opencl_source.
  bool is_ptx;           // Text that ends in NUL; otherwise a cubin.
  const char *bytes;
};

struct cuke_rt_sim_dim3 {
  unsigned x, y, z;
};

enum cuke_rt_sim_warp_op : unsigned {
  cuke_rt_sim_syncwarp,
  cuke_rt_sim_shfl,
  cuke_rt_sim_shfl_up,
  cuke_rt_sim_shfl_down,
  cuke_rt_sim_shfl_xor,
  cuke_rt_sim_ballot,
};

// The simulated thread that is running, and how it waits for the others.
struct cuke_rt_sim_thread {
  cuke_rt_sim_dim3 thread_idx, block_idx, block_dim, grid_dim;
  void (*sync_block)(unsigned line);
  unsigned long long (*sync_warp)(cuke_rt_sim_warp_op op, unsigned mask,
                                  unsigned long long value, unsigned operand,
                                  unsigned width, unsigned line);
};

// A kernel's CUDA source, compiled for the host. `run` is one thread, and takes
// the arguments as cuLaunchKernel does.
struct cuke_rt_sim_kernel {
  const char *name;
  void (*run)(void *const *arguments, const cuke_rt_sim_thread *thread);
  const unsigned *argument_sizes;  // Ends with 0.
  char *shared_begin, *shared_end; // Holds its __shared__ variables, if known.
};

struct cuke_rt_module {
  // Null without the targets cuda and opencl; else it ends with null `bytes`.
  const cuke_rt_image *images;
  // Null without the target sim; else it ends with a null `name`. This is what
  // sim's cuModuleLoadData takes for an image.
  const cuke_rt_sim_kernel *sim_kernels;
  void *loaded; // The runtime's own; starts null.
};

// One run of a region. Its caller sets `kernel` and `module`, and zeroes the
// rest.
struct cuke_rt_call {
  const char *kernel;
  cuke_rt_module *module;
  const char *device; // As in CUKE_DEVICE, if kernels on it gave the result.
  unsigned long long launches, to_device, to_host;
  void *error; // For cuke_rt_raise.
};

enum cuke_rt_outcome : int {
  cuke_rt_done,
  cuke_rt_use_cpu, // Nothing has changed; the CPU is to run the region.
  cuke_rt_failed,  // The caller must call cuke_rt_raise.
};

// Whether launch wrappers are worth calling. The answer never changes.
bool cuke_rt_devices_possible() noexcept;
// The same for those of one module, which OpenCL may serve. Once false, it
// stays so.
bool cuke_rt_module_may_run(const cuke_rt_module *module) noexcept;

// Whether `pointer` is device memory. It never starts CUDA to find out.
bool cuke_rt_is_device_memory(const void *pointer) noexcept;

// Throws cuke::device_error, or else prints it and aborts.
[[noreturn]] void cuke_rt_raise(cuke_rt_call *call, bool can_throw);

// What a run of a region is expected to take. Work is in simple instructions.
struct cuke_rt_estimate {
  double parallel_work; // In the nests that have kernels.
  double serial_work;   // In the rest.
  double threads;       // The mean number that a launch can keep busy.
  double traffic;       // Bytes that kernels read and write, over all launches.
  double transfer;      // Bytes to copy, in and out.
  double launches;
  double waits; // Launches whose result the host waits for.
};

// Keeps the host's memory and the device's coherent during one run of a region.
struct cuke_rt_session;

// The host memory that one load or store of a wrapper may use without asking.
// A wrapper zeroes these and leaves them to the runtime.
struct cuke_rt_window {
  unsigned long long low, size;
  long long shift; // From an address to where the host finds its bytes.
};

// Null, with the reason in `outcome`, if the wrapper is to go no further.
// `resident` is one of the region's pointers that is device memory, or else
// null, and only then is `estimate` read.
cuke_rt_session *cuke_rt_open(cuke_rt_call *call, const void *resident,
                              const cuke_rt_estimate *estimate,
                              cuke_rt_window *windows, unsigned window_count,
                              cuke_rt_outcome *outcome) noexcept;

// Ends a session. If the region `completed`, brings its results to the host.
// Otherwise, or if that fails, host memory is left as cuke_rt_open found it.
cuke_rt_outcome cuke_rt_close(cuke_rt_session *session,
                              bool completed) noexcept;

// Where the host is to load or store `size` bytes at `address`, which may be
// device memory or have a newer copy on the device. Null after a failure: the
// wrapper must then close the session.
char *cuke_rt_open_window(cuke_rt_session *session, cuke_rt_window *window,
                          char *address, unsigned size, bool writes) noexcept;

inline char *cuke_rt_host_bytes(cuke_rt_session *session,
                                cuke_rt_window *window, char *address,
                                unsigned size, bool writes) noexcept {
  if ((unsigned long long)address - window->low < window->size)
    return address + window->shift;
  return cuke_rt_open_window(session, window, address, size, writes);
}

// Host memory for the temporary array that a wrapper numbers `which`, in place
// of any that it had before. It is never copied back. Null after a failure.
char *cuke_rt_temporary(cuke_rt_session *session, unsigned which,
                        long long size) noexcept;

// The unset elements of a new tensor. Null after a failure.
char *cuke_rt_new_tensor(cuke_rt_session *session, long long size) noexcept;

enum cuke_rt_tensor_use : int {
  cuke_rt_tensor_loaded,      // The wrapper has read the pointer to them,
  cuke_rt_tensor_handed_over, // or stored it in the program's memory.
  cuke_rt_tensor_freed,
  // The wrapper is to throw, so new tensors that it has not handed over end.
  cuke_rt_tensors_unwind,
};

// `elements` may be null. False after a failure.
bool cuke_rt_use_tensor(cuke_rt_session *session, char *elements,
                        cuke_rt_tensor_use how) noexcept;

// Whether a call would find a copy of these, which may be null, on a device.
bool cuke_rt_tensor_is_on_device(const char *elements) noexcept;

// A nest begins, names the bytes that it needs, launches its inspectors if it
// has any, and then its kernel. It may stop short at any of these steps.
void cuke_rt_begin_nest(cuke_rt_session *session) noexcept;

enum : unsigned {
  cuke_rt_reads = 1,
  cuke_rt_writes = 2,    // Every one of the bytes.
  cuke_rt_may_write = 4, // Any of the bytes, which can all be read.
  // The nest must run on the host if these bytes lie among those that it needs
  // through another base, and either side is written.
  cuke_rt_apart = 8,
  // The host writes these bytes after the nest. They count as written for
  // cuke_rt_apart, and nothing is copied.
  cuke_rt_avoids = 16,
};

// The nest uses `size` bytes at base + offset + the sum of i * stride, for each
// i below its count. `dimensions` holds a stride and a count for each of `rank`
// loops. Strides have any sign and order. A size or a count below 1 means none.
void cuke_rt_need(cuke_rt_session *session, char *base, unsigned how,
                  long long offset, long long size, unsigned rank,
                  const long long *dimensions) noexcept;

// The nest uses bytes from `base` that only the next inspector can tell; it
// numbers these calls from 0. If `bounded`, they lie from `low` up to `high`,
// a range that need not all exist.
void cuke_rt_need_inspected(cuke_rt_session *session, char *base, unsigned how,
                            bool bounded, long long low,
                            long long high) noexcept;

// Where a kernel's threads stand. Every loop strides over its axis, so any grid
// gives the right answer.
enum cuke_rt_shape : unsigned {
  cuke_rt_threads, // Along x, y and z.
  // The threads of a block's row are a team, and one block spans x. A team is
  // 1, 2, 4, 8, 16 or 32 threads, or a whole block.
  cuke_rt_teams,
  cuke_rt_teams_if_few, // The same; teams of 1 are best if y and z are long.
  cuke_rt_blocks,       // A team is a block of just `block_size` threads.
  // The user chose the grid. x, y and z count its blocks, and four slots come
  // before the arguments: a block's extents, and its bytes of shared memory.
  cuke_rt_as_given,
};

struct cuke_rt_assertion {
  const char *expression; // Null for a call of std::abort.
  const char *file;
  unsigned line;
  const char *function;
};

struct cuke_rt_kernel {
  const char *name;
  cuke_rt_shape shape;
  unsigned block_size; // A multiple of 32; a block may be a smaller one.
  // The first `arrays` arguments are bases, which the kernel gets as device
  // addresses. After the last, it gets the address of its scratch memory.
  unsigned arguments, arrays;
  unsigned result_bytes;               // A multiple of 8; 0 unless it reduces.
  bool inspects;                       // It reads, and fills in `reach`es.
  const cuke_rt_assertion *assertions; // Null if it cannot fail.
};

// Scratch memory starts with this, zeroed. A kernel that ends well leaves it
// so.
struct cuke_rt_scratch {
  unsigned blocks_done;
  unsigned failed; // 1 + the index of an assertion.
  // A kernel that reduces has its result here, then as much for each block. An
  // inspector has a cuke_rt_reach for each call of cuke_rt_need_inspected.
};

// An inspector widens `low` and `high` to hold the offsets that are used. If
// `granules` is not null, it also sets byte (offset - origin) >> shift of that.
struct cuke_rt_reach {
  long long low, high;
  unsigned char *granules;
  long long origin, shift;
};

enum cuke_rt_step : int {
  cuke_rt_go_on,
  cuke_rt_run_on_host, // The nest has changed nothing.
  cuke_rt_stop,        // The wrapper must close the session.
};

// Each argument lies at the start of a zero-padded slot. x, y and z are about
// how many iterations each axis has; 1 or less for an axis that is not used.
cuke_rt_step cuke_rt_launch(cuke_rt_session *session,
                            const cuke_rt_kernel *kernel, long long x,
                            long long y, long long z,
                            const unsigned long long *arguments,
                            void *result) noexcept;

#pragma GCC visibility pop
}

#endif
