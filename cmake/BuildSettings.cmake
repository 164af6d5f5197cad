# How cuke's own code is compiled.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on: a compiler that stops beats one that is wrong.
set(CMAKE_CXX_FLAGS_RELEASE "-O1")
if(NOT PROJECT_IS_TOP_LEVEL)
  # Another project's flags, such as -ffast-math or a sanitizer, are for its own code.
  set(CUKE_CXX_FLAGS "-O1" CACHE STRING "The flags for cuke's own code")
  set(CMAKE_CXX_FLAGS "${CUKE_CXX_FLAGS}")
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  foreach(flags CXX_FLAGS_${type} EXE_LINKER_FLAGS MODULE_LINKER_FLAGS SHARED_LINKER_FLAGS)
    set(CMAKE_${flags} "")
  endforeach()
  set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "" LINK_OPTIONS "")
  set(CMAKE_CXX_VISIBILITY_PRESET default)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The build folder has the layout of an installed prefix.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

find_program(CUKE_CCACHE ccache)
if(CUKE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CUKE_CCACHE}")
endif()

# Makes NAME.inc, which holds the text of FILE as a string literal, for TARGET
# to include.
function(cuke_embed_text TARGET NAME FILE)
  file(READ "${FILE}" text)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded")
  file(CONFIGURE OUTPUT "${folder}/${NAME}.inc" CONTENT "R\"cuke(@text@)cuke\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${FILE}")
  target_include_directories(${TARGET} PRIVATE "${folder}")
endfunction()
