/// The part of CUDA's driver API that cuke uses, declared here so that cuke
/// builds without the toolkit. test/runtime/driver_api.cpp compares it with
/// cuda.h.
#ifndef CUKE_RUNTIME_DEVICE_DRIVERAPI_H
#define CUKE_RUNTIME_DEVICE_DRIVERAPI_H

#include <cstddef>

struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;

namespace cuke::runtime::cuda {

using Context = CUctx_st *;
using Device = int;
using Event = CUevent_st *;
using Function = CUfunc_st *;
using Module = CUmod_st *;
using Pointer = unsigned long long;
using Stream = CUstream_st *;

/// The driver may return others.
enum class Result : unsigned {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NotInitialized = 3,
  Deinitialized = 4,
  CallRequiresNewerDriver = 36,
  NoBinaryForGpu = 209,
  SharedObjectInitFailed = 303,
  NotSupported = 801,
};

enum class DeviceAttribute : unsigned {
  MultiprocessorCount = 16,
  MaxThreadsPerMultiprocessor = 39,
  ComputeCapabilityMajor = 75,
  ComputeCapabilityMinor = 76,
};

/// Beside each is the type of its value.
enum class PointerAttribute : unsigned {
  Context = 1,       // Context
  MemoryType = 2,    // MemoryType; 0 for memory that CUDA does not know
  IsManaged = 8,     // unsigned
  DeviceOrdinal = 9, // int
  RangeStart = 11,   // Pointer
  RangeSize = 12,    // size_t
};

enum class MemoryType : unsigned { Host = 1, Device = 2 };

/// A stream that waits for the legacy default stream, and that it waits for.
inline constexpr unsigned StreamDefault = 0;
inline constexpr unsigned EventDisableTiming = 2;

struct Api {
#define CUKE_DRIVER_FUNCTION(Name, Symbol, Parameters) Result(*Name) Parameters;
#include "runtime/device/DriverApi.def"
};

} // namespace cuke::runtime::cuda

#endif
