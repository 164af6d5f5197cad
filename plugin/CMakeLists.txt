# Leaves Clang and LLVM to whoever links it: the plugin takes the compiler's own.
add_library(cuke_lift STATIC
  Atomics.cpp
  Attributes.cpp
  Builtins.cpp
  Calls.cpp
  Complex.cpp
  Constants.cpp
  Containers.cpp
  ControlFlow.cpp
  Definitions.cpp
  Expressions.cpp
  Interface.cpp
  Kernel.cpp
  Layout.cpp
  Lifter.cpp
  Limits.cpp
  LoopNames.cpp
  Memory.cpp
  MemoryFunctions.cpp
  Objects.cpp
  Obstacle.cpp
  Operators.cpp
  PointsTo.cpp
  Regions.cpp
  Site.cpp
  SourceText.cpp
  Statements.cpp
  Syntax.cpp
  Tensors.cpp
  Threads.cpp
  Uses.cpp
  Variables.cpp
  Vectors.cpp)
target_link_libraries(cuke_lift PUBLIC cuke_ir)
target_include_directories(cuke_lift PRIVATE "${PROJECT_SOURCE_DIR}/runtime/include")
target_precompile_headers(cuke_lift PRIVATE Clang.h)
