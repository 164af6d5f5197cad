/// Finds the driver's shared library: libcuda, or libcuke_sim in its place.
#ifndef CUKE_RUNTIME_DEVICE_DRIVERLIBRARY_H
#define CUKE_RUNTIME_DEVICE_DRIVERLIBRARY_H

#include "runtime/device/Range.h"

namespace cuke::runtime::device {

/// Whether there is one to load. This does not load it.
bool driverExists();

/// Whether OpenCL takes CUDA's place: the user says so, or there is no CUDA.
/// The answer never changes.
bool usesOpenCl();

/// Whether anything in the process has loaded it. It takes a few instructions
/// unless the program has opened libraries of its own.
bool driverIsInProcess();

/// A handle for dlsym, or null, with the reason left to dlerror.
void *openDriver();

/// False if there is no driver in the process, or \p At is in the program's
/// image or main heap. CUDA puts nothing there, and most small arrays are.
bool driverMayKnow(Address At);

/// CUDA does not survive a fork.
bool isForkedChild();

} // namespace cuke::runtime::device

#endif
