cmake_minimum_required(VERSION 3.25)
project(extension CXX)
find_package(cuke REQUIRED COMPONENTS extension)

add_library(toy MODULE toy/MultiplyByReciprocals.cpp toy/OpenMP.cpp toy/Toy.cpp)
target_link_libraries(toy PRIVATE cuke::extension)

find_package(OpenMP REQUIRED)
add_executable(app app.cpp)
target_compile_features(app PRIVATE cxx_std_17)
target_link_libraries(app PRIVATE OpenMP::OpenMP_CXX)
set_target_properties(app PROPERTIES CUKE ON CUKE_OPTIONS
  "targets=cpu;load=toy;add-pass=multiply-by-reciprocals;backend=openmp;report")
