# A script that writes OUTPUT, which defines CUKE_INTERFACE_VERSION. The layout of
# classes changes between releases too, so the version has a digest of HEADERS.
foreach(header IN LISTS HEADERS)
  file(SHA256 "${header}" digest)
  string(APPEND digests "${digest}")
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING "${digest}" 0 12 digest)
file(WRITE "${OUTPUT}"
     "#define CUKE_INTERFACE_VERSION \"${VERSION}+${digest} with LLVM ${LLVM}\"\n")
