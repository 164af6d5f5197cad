cmake_minimum_required(VERSION 3.25)
project(cuke VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/BuildSettings.cmake)

add_subdirectory(ir)
add_subdirectory(passes)
add_subdirectory(emit)
add_subdirectory(plugin)
add_subdirectory(rewriter)
add_subdirectory(library)
add_subdirectory(runtime)

include(cmake/Extensions.cmake)
include(cmake/Install.cmake)

enable_testing()
add_subdirectory(test)
