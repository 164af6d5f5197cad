# Leaves LLVM Support to whoever links it: the plugin takes Clang's own copy.
add_library(cuke_ir STATIC
  Builder.cpp
  IR.cpp
  Math.cpp
  Type.cpp)
target_link_libraries(cuke_ir PUBLIC cuke_options)
