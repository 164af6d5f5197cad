# From IR to text, with no Clang, so that libcuke_compiler can share it.
add_library(cuke_generate STATIC
  CudaImages.cpp
  DeviceModule.cpp
  Optimizer.cpp
  Options.cpp
  Prelude.cpp
  Report.cpp
  ReportPage.cpp
  Shield.cpp
  Subprocess.cpp
  Text.cpp
  Toolkit.cpp)
target_link_libraries(cuke_generate PUBLIC cuke_ir)
target_compile_definitions(cuke_generate PUBLIC CUKE_VERSION="${PROJECT_VERSION}")

# Leaves Clang and LLVM to whoever links it: the plugin takes the compiler's own.
add_library(cuke_rewriter STATIC
  CompileCommand.cpp
  Depfile.cpp
  Directives.cpp
  Driver.cpp
  Expander.cpp
  KernelSchedule.cpp
  Recompile.cpp
  Returns.cpp
  RewriteFile.cpp
  Selector.cpp
  Spelling.cpp
  Splicer.cpp
  Thunk.cpp)
target_link_libraries(cuke_rewriter PUBLIC cuke_generate cuke_lift)
target_compile_definitions(cuke_rewriter
  PRIVATE CUKE_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++"
          CUKE_CLANG_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
target_precompile_headers(cuke_rewriter PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/DeclTemplate.h>
  <clang/Frontend/CompilerInstance.h>
  <clang/Lex/Preprocessor.h>)
cuke_embed_text(cuke_generate abi "${PROJECT_SOURCE_DIR}/runtime/include/cuke/abi.h")
cuke_embed_text(cuke_generate device_abi "${PROJECT_SOURCE_DIR}/runtime/include/cuke/device_abi.h")
cuke_embed_text(cuke_generate device_site "${CMAKE_CURRENT_SOURCE_DIR}/embedded/device_site.h")
cuke_embed_text(cuke_generate quiet "${CMAKE_CURRENT_SOURCE_DIR}/embedded/quiet.h")
cuke_embed_text(cuke_generate report_css "${CMAKE_CURRENT_SOURCE_DIR}/embedded/report.css")
cuke_embed_text(cuke_generate sim_begin "${PROJECT_SOURCE_DIR}/runtime/sim/embedded/begin.h")
cuke_embed_text(cuke_generate sim_end "${PROJECT_SOURCE_DIR}/runtime/sim/embedded/end.h")
cuke_embed_text(cuke_generate site "${CMAKE_CURRENT_SOURCE_DIR}/embedded/site.h")
cuke_embed_text(cuke_rewriter tuned_site "${CMAKE_CURRENT_SOURCE_DIR}/embedded/tuned_site.h")
cuke_embed_text(cuke_rewriter verify_site "${CMAKE_CURRENT_SOURCE_DIR}/embedded/verify_site.h")

find_library(CUKE_CLANG_LIBRARY clang-cpp REQUIRED HINTS "${LLVM_LIBRARY_DIR}")

# Linked with its own Clang, so that it loads into another one far enough to say
# what is wrong.
add_library(cuke MODULE ../plugin/Entry.cpp)
target_link_libraries(cuke PRIVATE cuke_rewriter "${CUKE_CLANG_LIBRARY}" LLVM
                                   ${CMAKE_DL_LIBS})
target_link_options(cuke PRIVATE LINKER:--exclude-libs,ALL)
# ccache looks at the plugin's date, so that must change with the programs
# that it runs.
add_dependencies(cuke cuke-opt cuke-nvrtc)
set_property(TARGET cuke PROPERTY LINK_DEPENDS "$<TARGET_FILE:cuke-opt>"
                                               "$<TARGET_FILE:cuke-nvrtc>")

add_executable(cuke-rewrite CukeRewrite.cpp)
target_link_libraries(cuke-rewrite PRIVATE cuke_rewriter "${CUKE_CLANG_LIBRARY}" LLVM)

set_target_properties(cuke cuke-rewrite PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
