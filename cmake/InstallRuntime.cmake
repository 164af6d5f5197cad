# What programs need, for the processor that runs them.
install(TARGETS cuke_rt EXPORT cuke LIBRARY DESTINATION lib)
install(TARGETS cuke_sim LIBRARY DESTINATION lib)
install(DIRECTORY runtime/include/cuke DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/cuke RENAME copyright)

configure_file(cmake/cuke-runtime.pc.in package/cuke-runtime.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/cuke-runtime.pc" DESTINATION lib/pkgconfig)
