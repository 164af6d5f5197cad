#ifndef CUKE_TEST_WORKLOADS_OPTIONS_H
#define CUKE_TEST_WORKLOADS_OPTIONS_H

#include "fail.h"
#include <cstdlib>
#include <string>
#include <vector>

// A command line of `--NAME` and `--NAME=VALUE`, each of which is taken once.
class options {
public:
  options(int argc, char **argv) : left(argv + 1, argv + argc) {}

  bool take_flag(const std::string &name) {
    return std::erase(left, "--" + name) > 0;
  }

  std::string take(const std::string &name, const std::string &otherwise) {
    const std::string start = "--" + name + "=";
    for (const std::string &word : left)
      if (word.starts_with(start)) {
        std::string value = word.substr(start.size());
        std::erase(left, start + value);
        return value;
      }
    return otherwise;
  }

  int take_number(const std::string &name, int otherwise) {
    const std::string text = take(name, std::to_string(otherwise));
    const int number = std::atoi(text.c_str());
    if (number < 1 || std::to_string(number) != text)
      fail("--" + name + " needs a positive whole number");
    return number;
  }

  void refuse_the_rest() const {
    if (!left.empty())
      fail("unknown or repeated option " + left.front());
  }

private:
  std::vector<std::string> left;
};

#endif
