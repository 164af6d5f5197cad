add_library(cuke_sim SHARED
  Block.cpp
  Driver.cpp
  Errors.cpp
  Launch.cpp
  Memory.cpp
  Settings.cpp
  Streams.cpp)
target_include_directories(cuke_sim PRIVATE "${PROJECT_SOURCE_DIR}" ../include)
# A shadow stack refuses to change stacks.
target_compile_options(cuke_sim PRIVATE -O2 -Wall -Wextra -fcf-protection=none)
set_target_properties(cuke_sim PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_link_options(cuke_sim PRIVATE LINKER:--no-undefined LINKER:-z,nodelete)
