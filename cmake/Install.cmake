# What is installed beside the runtime. Every path is relative, so the prefix can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS cuke cuke-rewrite EXPORT cuke
        LIBRARY DESTINATION lib
        RUNTIME DESTINATION bin)
install(TARGETS cuke-opt cuke-nvrtc RUNTIME DESTINATION bin)
install(FILES README.md DESTINATION share/doc/cuke)
install(DIRECTORY docs DESTINATION share/doc/cuke)

set_target_properties(cuke PROPERTIES EXPORT_NAME plugin)
set_target_properties(cuke-rewrite PROPERTIES EXPORT_NAME rewrite)
set_target_properties(cuke_rt PROPERTIES EXPORT_NAME runtime)
install(EXPORT cuke NAMESPACE cuke:: FILE cukeTargets.cmake DESTINATION lib/cmake/cuke)

# The components, for those who write compilers and extensions.
install(TARGETS cuke_compiler EXPORT cukeCompiler LIBRARY DESTINATION lib)
install(DIRECTORY library/include/cuke DESTINATION include)
set_target_properties(cuke_compiler PROPERTIES EXPORT_NAME compiler)
install(EXPORT cukeCompiler NAMESPACE cuke:: FILE cukeCompilerTargets.cmake
        DESTINATION lib/cmake/cuke)

install(TARGETS cuke_emit cuke_passes cuke_ir ARCHIVE DESTINATION lib/cuke)
foreach(header IN LISTS CUKE_UNSTABLE_HEADERS)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES "${header}" DESTINATION "include/cuke/unstable/${folder}")
endforeach()
install(FILES "${CUKE_INTERFACE_VERSION_FILE}" DESTINATION include/cuke/unstable)

set(package "${PROJECT_BINARY_DIR}/package")
configure_file(cmake/cukeConfig.cmake.in "${package}/cukeConfig.cmake" @ONLY)
configure_file(cmake/CukeComponents.cmake.in "${package}/CukeComponents.cmake" @ONLY)
write_basic_package_version_file("${package}/cukeConfigVersion.cmake"
                                 COMPATIBILITY SameMinorVersion)
install(FILES "${package}/cukeConfig.cmake" "${package}/cukeConfigVersion.cmake"
              "${package}/CukeComponents.cmake" cmake/CukeProperty.cmake
        DESTINATION lib/cmake/cuke)

configure_file(cmake/cuke.pc.in "${package}/cuke.pc" @ONLY)
install(FILES "${package}/cuke.pc" DESTINATION lib/pkgconfig)
