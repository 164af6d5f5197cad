cmake_minimum_required(VERSION 3.19)
project(index_notation CXX)
find_package(cuke REQUIRED COMPONENTS compiler)

add_executable(ixc ixc.cpp)
target_link_libraries(ixc PRIVATE cuke::compiler)

set(TARGETS cpu,sim CACHE STRING "The devices to generate code for")
add_custom_command(OUTPUT kernels.cpp kernels.cu
  COMMAND ixc "${PROJECT_SOURCE_DIR}/kernels.ix" kernels "targets=${TARGETS}" report
  DEPENDS ixc kernels.ix VERBATIM)
add_executable(app main.cpp kernels.cpp)
target_compile_features(app PRIVATE cxx_std_17)
target_link_libraries(app PRIVATE cuke::runtime)
