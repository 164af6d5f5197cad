# What `cpack` makes in the build folder: a .deb, and an archive that unpacks anywhere.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The maintainers of cuke")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Clang plugin that makes C++ loops fast on CPUs and GPUs")
set(CPACK_PACKAGE_DESCRIPTION
    "The loops of a function marked [[cuke::kernel]] run on every core, in vectors,\nor on a GPU.")
set(CPACK_PACKAGE_FILE_NAME "cuke-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# No file links the first two: Clang loads the plugin, and the runtime loads OpenMP.
# dpkg-shlibdeps can miss LLVM's libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}, libgomp1, \
libclang-cpp${LLVM_VERSION_MAJOR}, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "cmake, libisl-dev, llvm-${LLVM_VERSION_MAJOR}-dev, ocl-icd-libopencl1, pkgconf")
include(CPack)
