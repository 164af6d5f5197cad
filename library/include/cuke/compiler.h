// cuke as a library, for compilers of other languages; see docs/library.md.
//
// STABLE: later versions only add to what this header declares.
#ifndef CUKE_COMPILER_H
#define CUKE_COMPILER_H

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cuke::library {
class FunctionState; // NOLINT(readability-identifier-naming): not for users.
} // namespace cuke::library

#pragma GCC visibility push(default)
namespace cuke::compiler {

// What all of these functions throw for a request that is wrong or that fails.
class error : public std::runtime_error {
public:
  using runtime_error::runtime_error;
};

enum class type { boolean, u8, i32, i64, f32, f64 };

// A number. It can be used until the body that made it returns.
class value {
  friend class library::FunctionState;
  unsigned long long owner_ = 0, index_ = 0;
};

// Numbers of one type, in a row. It lasts as a value does.
class array {
  friend class library::FunctionState;
  unsigned long long owner_ = 0, index_ = 0;
};

// Builds `extern "C" void name(parameters...)`, a statement at a time. What it
// does means what the same C++ would, undefined behaviour included.
class function {
public:
  explicit function(std::string_view name);
  function(function &&) noexcept;
  function &operator=(function &&) noexcept;
  ~function();

  // Each adds a parameter: `T`, `const T *` and `T *`. Arrays may overlap, and
  // an output may be read.
  value parameter(std::string_view name, type t);
  array input(std::string_view name, type element);
  array output(std::string_view name, type element);
  // Unset elements. With a count of 1, it is a variable.
  array local(std::string_view name, type element, value count);

  value constant(type t, long double number);
  value cast(value v, type to);
  // Operands share one type, but for the condition of `select`.
  //   Any number:      add sub mul div eq ne lt le select
  //   Integers:        rem and or xor shl shr min max
  //   Floating point:  neg fabs fmin fmax floor ceil sqrt exp log pow
  //                    sin cos tanh
  //   Booleans:        and or xor not select
  value apply(std::string_view operation, const std::vector<value> &operands);

  // An index or a count is of any integer type.
  value load(array from, value index);
  void store(array to, value index, value v);
  // Each calls its bodies once, to build them. The index is an i64 from 0.
  void loop(value count, const std::function<void(value index)> &body);
  void branch(value condition, const std::function<void()> &then,
              const std::function<void()> &otherwise = {});

  // Gives the statements that follow a place in the user's source, for errors
  // and the report. Loops at one place share a line of the report.
  void locate(std::string_view file, unsigned line, unsigned column);
  // Withdraws the liberties with floating point, as [[cuke::strict]] does.
  void make_strict();

private:
  friend class library::FunctionState;
  std::unique_ptr<library::FunctionState> state_;
};

struct sources {
  // A C++17 file that includes nothing, and links with libcuke_rt. It holds the
  // code of every target.
  std::string cpp;
  // The kernels that `cpp` launches, if it has a target beside the CPU.
  std::string cuda;
};

// `options` are those of the plugin, such as "targets=cpu,cuda" and "report".
sources compile(const std::vector<function> &functions,
                const std::vector<std::string> &options = {});

} // namespace cuke::compiler
#pragma GCC visibility pop

#endif
