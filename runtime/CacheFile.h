/// Files in the user's cache folder, which only ever save time. One that is
/// missing, damaged, of another version or for another key reads as nothing.
#ifndef CUKE_RUNTIME_CACHEFILE_H
#define CUKE_RUNTIME_CACHEFILE_H

#include <optional>
#include <string>
#include <string_view>

namespace cuke::runtime {

class CacheFile {
public:
  /// \p Kind is a word, and \p Version that of the format of its contents.
  /// \p Key is all that the contents depend on, and may be long.
  CacheFile(std::string_view Kind, unsigned Version, std::string_view Key);

  /// False if the user has turned the cache off, or has no home.
  bool isEnabled() const { return !Path.empty(); }

  std::optional<std::string> read() const;
  /// Readers find the old contents or the new, whole. Failures are ignored.
  void write(std::string_view Contents) const;

private:
  std::string Path, Header;
};

} // namespace cuke::runtime

#endif
