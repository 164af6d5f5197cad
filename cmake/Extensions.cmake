# What lets cuke-opt load passes and back ends from outside the tree.

file(GLOB_RECURSE CUKE_UNSTABLE_HEADERS RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
     ir/*.h ir/*.def passes/*.h passes/*.def emit/*.h)
list(FILTER CUKE_UNSTABLE_HEADERS EXCLUDE REGEX "^emit/nvrtc/")

set(CUKE_INTERFACE_VERSION_FILE "${PROJECT_BINARY_DIR}/emit/embedded/InterfaceVersion.inc")
add_custom_command(OUTPUT "${CUKE_INTERFACE_VERSION_FILE}"
  COMMAND "${CMAKE_COMMAND}" "-DHEADERS=${CUKE_UNSTABLE_HEADERS}" "-DVERSION=${PROJECT_VERSION}"
          "-DLLVM=${LLVM_VERSION_MAJOR}" "-DOUTPUT=${CUKE_INTERFACE_VERSION_FILE}"
          -P cmake/InterfaceVersion.cmake
  DEPENDS ${CUKE_UNSTABLE_HEADERS} cmake/InterfaceVersion.cmake
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
add_custom_target(cuke_interface_version DEPENDS "${CUKE_INTERFACE_VERSION_FILE}")
add_dependencies(cuke_emit cuke_interface_version)
target_include_directories(cuke-opt PRIVATE "${PROJECT_BINARY_DIR}/emit/embedded")

# An extension links nothing. It finds all of cuke and of LLVM Support in cuke-opt.
set_target_properties(cuke-opt PROPERTIES ENABLE_EXPORTS ON
  LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,cuke_emit,cuke_passes,cuke_ir,LLVMSupport")
target_link_libraries(cuke-opt PRIVATE ${CMAKE_DL_LIBS})
