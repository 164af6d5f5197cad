# Gives a project that has cuke as a subdirectory, as through FetchContent, what
# find_package(cuke) would.
add_library(cuke::plugin ALIAS cuke)
add_executable(cuke::rewrite ALIAS cuke-rewrite)
add_library(cuke::runtime ALIAS cuke_rt)
add_library(cuke::compiler ALIAS cuke_compiler)
add_dependencies(cuke-rewrite cuke-opt cuke-nvrtc)
add_dependencies(cuke_rt cuke_sim)

set_target_properties(cuke PROPERTIES CUKE_CLANG_VERSION ${LLVM_VERSION_MAJOR})
include(cmake/CukeProperty.cmake)
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
               CALL _cuke_apply_to_directory "${CMAKE_SOURCE_DIR}")
