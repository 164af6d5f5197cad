cmake_minimum_required(VERSION 3.25)
project(cuke VERSION 0.1.0 LANGUAGES C CXX)

option(CUKE_RUNTIME_ONLY "Build only what programs link, which needs no LLVM"
       ${CMAKE_CROSSCOMPILING})

include(cmake/BuildSettings.cmake)

add_subdirectory(runtime)
include(cmake/InstallRuntime.cmake)
if(CUKE_RUNTIME_ONLY)
  if(NOT PROJECT_IS_TOP_LEVEL)
    message(WARNING "cuke: only the runtime is built, so the property CUKE needs find_package(cuke)")
  endif()
  return()
endif()

include(cmake/CompilerSettings.cmake)
add_subdirectory(ir)
add_subdirectory(passes)
add_subdirectory(emit)
add_subdirectory(plugin)
add_subdirectory(rewriter)
add_subdirectory(library)
include(cmake/Extensions.cmake)
include(cmake/Install.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
  enable_testing()
  add_subdirectory(test)
else()
  include(cmake/Subproject.cmake)
endif()
