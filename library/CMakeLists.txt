add_library(cuke_compiler SHARED Compile.cpp Entry.cpp Function.cpp FunctionState.cpp)
target_include_directories(cuke_compiler
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
         "$<INSTALL_INTERFACE:include>")
target_compile_features(cuke_compiler INTERFACE cxx_std_17)
target_link_libraries(cuke_compiler PRIVATE cuke_generate LLVMSupport LLVMTargetParser
                                            ${CMAKE_DL_LIBS})
target_link_options(cuke_compiler PRIVATE LINKER:--as-needed LINKER:--no-undefined
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
set_target_properties(cuke_compiler PROPERTIES
  VERSION "${PROJECT_VERSION}"
  SOVERSION "${PROJECT_VERSION_MAJOR}")
add_dependencies(cuke_compiler cuke-opt cuke-nvrtc)
