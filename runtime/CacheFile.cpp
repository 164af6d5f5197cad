/// A file is the line `cuke KIND VERSION`, the key's length on a line, the key,
/// the checksum of the contents on a line, and the contents.
#include "runtime/CacheFile.h"

#include "runtime/SavedErrno.h"
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace fs = std::filesystem;

namespace cuke::runtime {
namespace {

/// FNV-1a, which unlike std::hash is the same in every build.
std::string checksumOf(std::string_view Bytes) {
  uint64_t Hash = 0xcbf29ce484222325;
  for (const unsigned char Byte : Bytes)
    Hash = (Hash ^ Byte) * 0x100000001b3;
  char Digits[17];
  std::snprintf(Digits, sizeof Digits, "%016llx",
                static_cast<unsigned long long>(Hash));
  return Digits;
}

fs::path cacheFolder() {
  if (const char *Chosen = secure_getenv("CUKE_CACHE_DIR"))
    return Chosen;
  if (const char *Caches = secure_getenv("XDG_CACHE_HOME"); Caches && *Caches)
    return fs::path(Caches) / "cuke";
  if (const char *Home = secure_getenv("HOME"); Home && *Home)
    return fs::path(Home) / ".cache/cuke";
  return {};
}

} // namespace

CacheFile::CacheFile(std::string_view Kind, unsigned Version,
                     std::string_view Key)
    : Header("cuke " + std::string(Kind) + " " + std::to_string(Version) +
             "\n" + std::to_string(Key.size()) + "\n" + std::string(Key)) {
  if (const fs::path Folder = cacheFolder(); !Folder.empty())
    Path = Folder / (std::string(Kind) + "-" + checksumOf(Header));
}

std::optional<std::string> CacheFile::read() const {
  const SavedErrno Errno;
  std::error_code Fault;
  const uintmax_t Size = fs::file_size(Path, Fault);
  const size_t Start = Header.size() + checksumOf("").size() + 1;
  if (Fault || Size < Start)
    return std::nullopt;
  std::string Whole(Size, '\0');
  std::ifstream(Path, std::ios::binary)
      .read(Whole.data(), static_cast<std::streamsize>(Size));
  std::string Contents = Whole.substr(Start);
  if (!Whole.starts_with(Header + checksumOf(Contents) + "\n"))
    return std::nullopt;
  return Contents;
}

void CacheFile::write(std::string_view Contents) const {
  if (!isEnabled())
    return;
  const SavedErrno Errno;
  std::error_code Ignored;
  fs::create_directories(fs::path(Path).parent_path(), Ignored);
  std::string Draft = Path + ".XXXXXX";
  const int Reserved = mkstemp(Draft.data());
  if (Reserved < 0)
    return;
  close(Reserved);
  std::ofstream Out(Draft, std::ios::binary);
  Out << Header << checksumOf(Contents) << "\n" << Contents;
  Out.close();
  if (!Out || std::rename(Draft.c_str(), Path.c_str()) != 0)
    std::remove(Draft.c_str());
}

} // namespace cuke::runtime
