// Reads a text file with one record on each line.
#ifndef CUKE_EXAMPLES_RECORDS_H
#define CUKE_EXAMPLES_RECORDS_H

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

using record = std::vector<std::string>;

[[noreturn]] inline void refuse(const std::string &place,
                                const std::string &why) {
  std::fprintf(stderr, "%s: error: %s\n", place.c_str(), why.c_str());
  std::exit(1);
}

// Gives `take` the fields of each line that is not blank or a comment. Ends the
// program at the first for which it says false.
inline void read_records(const std::string &path, const char *separators,
                         const char *wanted,
                         const std::function<bool(const record &)> &take) {
  std::ifstream file(path);
  std::string line;
  for (long number = 1; std::getline(file, line); ++number) {
    if (number == 1 && line.starts_with("\xEF\xBB\xBF"))
      line.erase(0, 3);
    if (line.ends_with('\r'))
      line.pop_back();
    const std::size_t first = line.find_first_not_of(" \t");
    if (first == line.npos || line[first] == '#')
      continue;
    record fields;
    for (std::size_t end = 0, start = 0;
         (start = line.find_first_not_of(separators, end)) != line.npos;) {
      end = line.find_first_of(separators, start);
      fields.push_back(line.substr(start, end - start));
    }
    if (!take(fields))
      refuse(path + ":" + std::to_string(number),
             std::string("expected ") + wanted);
  }
  if (!file.eof())
    refuse(path, "cannot be read");
}

#endif
