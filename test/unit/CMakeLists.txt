find_package(GTest REQUIRED CONFIG)

add_executable(ir_tests
  DifferentialTest.cpp
  EvaluateTest.cpp
  InterpreterTest.cpp
  TextFormTest.cpp
  VerifierTest.cpp)
target_link_libraries(ir_tests PRIVATE cuke_ir LLVMSupport)

add_executable(runtime_tests
  BackoffTest.cpp
  DeviceBytesTest.cpp
  DeviceChoicesTest.cpp
  ParallelTest.cpp
  SaveTest.cpp
  SearchTest.cpp)
# The library does not export these.
foreach(part Box ByteSet CostModel Geometry)
  target_sources(runtime_tests PRIVATE "${PROJECT_SOURCE_DIR}/runtime/device/${part}.cpp")
endforeach()
foreach(part Notation Search)
  target_sources(runtime_tests PRIVATE "${PROJECT_SOURCE_DIR}/runtime/tuning/${part}.cpp")
endforeach()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(runtime_tests PRIVATE VectorMathTest.cpp)
endif()
target_link_libraries(runtime_tests PRIVATE cuke_options cuke_rt)

foreach(part ir runtime)
  target_link_libraries(${part}_tests PRIVATE GTest::gmock_main)
  # Not in bin/, which holds what is installed.
  set_target_properties(${part}_tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME unit-${part} COMMAND ${part}_tests --gtest_brief=1)
endforeach()
set_tests_properties(unit-runtime PROPERTIES
  ENVIRONMENT "OMP_NUM_THREADS=4;OMP_DYNAMIC=false")
