add_library(cuke_rt SHARED
  Assert.cpp
  CacheFile.cpp
  Checks.cpp
  Compact.cpp
  Machine.cpp
  OpenMP.cpp
  Parallel.cpp
  Profile.cpp
  Save.cpp
  Settings.cpp
  Temporaries.cpp
  Tensors.cpp
  Trace.cpp
  device/Box.cpp
  device/ByteSet.cpp
  device/Coherence.cpp
  device/CostModel.cpp
  device/CudaPlatform.cpp
  device/Driver.cpp
  device/DriverLibrary.cpp
  device/Entry.cpp
  device/Fault.cpp
  device/Geometry.cpp
  device/Gpu.cpp
  device/HostMemory.cpp
  device/Inspector.cpp
  device/Launcher.cpp
  device/MemoryPool.cpp
  device/Mirrors.cpp
  device/Modules.cpp
  device/Plan.cpp
  device/Platform.cpp
  device/Queue.cpp
  device/Session.cpp
  device/SessionTensors.cpp
  device/Shadow.cpp
  device/TensorCopies.cpp
  device/Windows.cpp
  opencl/Buffers.cpp
  opencl/Device.cpp
  opencl/Loader.cpp
  opencl/OpenClPlatform.cpp
  opencl/Program.cpp
  rehearsal/Journal.cpp
  rehearsal/Rehearsal.cpp
  rehearsal/ScratchHeap.cpp
  rehearsal/Understudies.cpp
  tuning/Notation.cpp
  tuning/Search.cpp
  tuning/TuneCpu.cpp
  tuning/TuneLaunch.cpp
  tuning/Tuner.cpp
  verify/Comparison.cpp
  verify/Number.cpp
  verify/Outputs.cpp
  verify/Transcript.cpp
  verify/Verify.cpp
  verify/Watcher.cpp)
target_include_directories(cuke_rt
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
         "$<INSTALL_INTERFACE:include>"
  PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(cuke_rt PRIVATE -O2 -Wall -Wextra -fno-plt)
set_target_properties(cuke_rt PROPERTIES
  VERSION "${PROJECT_VERSION}"
  SOVERSION "${PROJECT_VERSION_MAJOR}"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
# What it holds on a device outlives a dlclose, so the library must too.
target_link_options(cuke_rt PRIVATE LINKER:--as-needed LINKER:--no-undefined LINKER:-z,nodelete
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
target_link_libraries(cuke_rt PRIVATE m ${CMAKE_DL_LIBS})

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(cuke_rt PRIVATE VectorMath.cpp)
  target_link_libraries(cuke_rt PRIVATE mvec)
endif()

add_executable(cuke-devices opencl/CukeDevices.cpp opencl/Device.cpp opencl/Loader.cpp)
target_include_directories(cuke-devices PRIVATE "${PROJECT_SOURCE_DIR}" include)
target_compile_options(cuke-devices PRIVATE -Wall -Wextra)
target_link_libraries(cuke-devices PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS cuke-devices RUNTIME DESTINATION bin)

add_subdirectory(sim)
