# What the compiler needs, and the runtime does not.

set(CUKE_CLANG_VERSION 19 CACHE STRING "The Clang that the plugin is for")
find_package(LLVM REQUIRED CONFIG HINTS "/usr/lib/llvm-${CUKE_CLANG_VERSION}")
if(NOT LLVM_VERSION_MAJOR EQUAL CUKE_CLANG_VERSION)
  message(FATAL_ERROR "cuke: CUKE_CLANG_VERSION is ${CUKE_CLANG_VERSION}, but ${LLVM_DIR} has "
                      "LLVM ${LLVM_VERSION_MAJOR}; install llvm-${CUKE_CLANG_VERSION}-dev and "
                      "configure afresh, or set LLVM_DIR")
endif()

# Every part of the compiler links this.
add_library(cuke_options INTERFACE)
target_include_directories(cuke_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_include_directories(cuke_options SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(cuke_options INTERFACE -Wall -Wextra -Wno-unused-parameter
                                              -Wno-missing-field-initializers)
