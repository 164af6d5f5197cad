add_library(cuke_emit STATIC cpu/EmitCpu.cpp cpu/Expressions.cpp)
target_link_libraries(cuke_emit PUBLIC cuke_passes)
cuke_embed_text(cuke_emit SupportText "${CMAKE_CURRENT_SOURCE_DIR}/cpu/Support.inc")
cuke_embed_text(cuke_emit WidthSupportText "${CMAKE_CURRENT_SOURCE_DIR}/cpu/WidthSupport.inc")

# The static LLVM Support, since the shared library would bring its own isl.
add_executable(cuke-opt CukeOpt.cpp)
target_link_libraries(cuke-opt PRIVATE cuke_emit LLVMSupport)
