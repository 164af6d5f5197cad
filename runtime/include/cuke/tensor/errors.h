/// The exceptions of tensors. Generated code throws through the same function,
/// in the runtime.
#ifndef CUKE_TENSOR_ERRORS_H
#define CUKE_TENSOR_ERRORS_H

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace cuke_detail {

/// The values are part of the runtime's binary interface.
enum class error : int { invalid_argument, out_of_range };

/// Without exceptions, prints the message and ends the program.
template <class Exception, class... Message>
[[noreturn]] void raise(const Message &...message) {
#ifdef __cpp_exceptions
  throw Exception(message...);
#else
  std::fprintf(stderr, "%s\n", Exception(message...).what());
  std::abort();
#endif
}

/// In `pattern`, `#` takes a number, and `@` a rank and that many extents.
[[noreturn]] inline void raise_error(error kind, const char *operation,
                                     const char *pattern,
                                     const std::ptrdiff_t *numbers) {
  std::string text = std::string("cuke: ") + operation + ": ";
  for (; *pattern; ++pattern) {
    if (*pattern == '#') {
      text += std::to_string(*numbers++);
    } else if (*pattern == '@') {
      text += '(';
      for (std::ptrdiff_t left = *numbers++; left > 0; --left)
        text += std::to_string(*numbers++) + (left > 1 ? ", " : "");
      text += ')';
    } else {
      text += *pattern;
    }
  }
  if (kind == error::out_of_range)
    raise<std::out_of_range>(text);
  raise<std::invalid_argument>(text);
}

} // namespace cuke_detail

#endif
