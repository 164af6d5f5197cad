// A compiler for index notation: `ixc FILE STEM [OPTION...]` writes STEM.cpp
// and STEM.cu. Each line of FILE defines a function on dense arrays of floats:
//
//   matmul: c[i, j] = a[i, k] * b[k, j]
//
// Indices that are only on the right are summed. The parameters are the
// extents, the inputs and the output, in order of appearance: (i, j, k, a, b,
// c).
#include <algorithm>
#include <cctype>
#include <cuke/compiler.h>
#include <fstream>
#include <iostream>
#include <map>

using namespace cuke::compiler;

// Builds code when it is called, which is once the loops round it exist.
using expression = std::function<value()>;
using names = std::vector<std::string>;

class definition {
public:
  definition(std::string file, unsigned line, std::string text)
      : file(std::move(file)), text(std::move(text)), line(line), f(word()) {}

  function build() {
    expect(':');
    target = word();
    const names kept = subscripts();
    const size_t kept_count = indices.size();
    expect('=');
    const expression term = binary();
    if (peek())
      fail("an operator");

    for (const std::string &name : indices)
      extents[name] = f.parameter(name, type::i64);
    for (const std::string &name : inputs)
      arrays[name] = f.input(name, type::f32);
    const array out = f.output(target, type::f32);
    const value zero = f.constant(type::i64, 0);
    loops(0, kept_count, [&] {
      if (kept_count == indices.size())
        return f.store(out, position(kept), term());
      const array sum = f.local("sum", type::f32, f.constant(type::i64, 1));
      f.store(sum, zero, f.constant(type::f32, 0));
      loops(kept_count, indices.size(), [&] {
        f.store(sum, zero, f.apply("add", {f.load(sum, zero), term()}));
      });
      f.store(out, position(kept), f.load(sum, zero));
    });
    return std::move(f);
  }

private:
  [[noreturn]] void fail(const std::string &wanted) const {
    throw error(file + ":" + std::to_string(line) + ":" +
                std::to_string(at + 1) + ": expected " + wanted);
  }
  unsigned char peek() {
    at = std::min(text.find_first_not_of(" \t\r", at), text.size());
    return text[at];
  }
  bool take(unsigned char c) { return peek() == c && ++at; }
  void expect(char c) {
    if (!take(c))
      fail({'\'', c, '\''});
  }
  std::string word() {
    if (!std::isalpha(peek()))
      fail("a name");
    const size_t start = at;
    at = text.find_first_of(" \t\r:=,[]()+-*/", at);
    at = std::min(at, text.size());
    return text.substr(start, at - start);
  }
  static void note(names &list, const std::string &name) {
    if (std::find(list.begin(), list.end(), name) == list.end())
      list.push_back(name);
  }
  names subscripts() {
    names list;
    for (expect('['); !take(']');) {
      if (!list.empty())
        expect(',');
      peek();
      const size_t column = at + 1;
      note(indices, list.emplace_back(word()));
      columns.emplace(list.back(), column);
    }
    return list;
  }

  expression binary(bool multiplies = false) {
    const auto operand = [&] { return multiplies ? factor() : binary(true); };
    expression left = operand();
    while (const char *op = multiplies ? (take('*')   ? "mul"
                                          : take('/') ? "div"
                                                      : nullptr)
                                       : (take('+')   ? "add"
                                          : take('-') ? "sub"
                                                      : nullptr))
      left = [this, op, left, right = operand()] {
        return f.apply(op, {left(), right()});
      };
    return left;
  }
  expression factor() {
    if (take('-'))
      return [this, inner = factor()] { return f.apply("neg", {inner()}); };
    if (std::isdigit(peek())) {
      char *end = nullptr;
      const float number = std::strtof(&text[at], &end);
      at = end - text.data();
      return [this, number] { return f.constant(type::f32, number); };
    }
    const std::string name = peek() == '(' ? "" : word();
    if (take('(')) {
      expression inner = binary();
      expect(')');
      if (name.empty())
        return inner;
      return [this, name, inner] { return f.apply(name, {inner()}); };
    }
    if (name == target)
      fail("an array other than the output");
    note(inputs, name);
    return [this, name, list = subscripts()] {
      return f.load(arrays[name], position(list));
    };
  }

  value position(const names &list) {
    value offset = f.constant(type::i64, 0);
    for (const std::string &name : list)
      offset = f.apply(
          "add", {f.apply("mul", {offset, extents[name]}), counters[name]});
    return offset;
  }
  void loops(size_t first, size_t end, const std::function<void()> &body) {
    f.locate(file, line, first == end ? 1 : columns[indices[first]]);
    if (first == end)
      return body();
    f.loop(extents[indices[first]], [&](value index) {
      counters[indices[first]] = index;
      loops(first + 1, end, body);
    });
  }

  std::string file, text, target;
  size_t line, at = 0;
  function f;
  names indices, inputs;
  std::map<std::string, size_t> columns;
  std::map<std::string, value> extents, counters;
  std::map<std::string, array> arrays;
};

static void write(const std::string &path, const std::string &text) {
  if (!(std::ofstream(path) << text << std::flush))
    throw error("cannot write '" + path + "'");
}

int main(int argc, char **argv) try {
  const names arguments(argv + 1, argv + argc);
  if (arguments.size() < 2)
    throw error("usage: ixc FILE STEM [OPTION...]");
  std::ifstream source(arguments[0]);
  std::vector<function> functions;
  std::string text;
  for (unsigned line = 1; std::getline(source, text); ++line)
    if (text = text.substr(0, text.find('#'));
        text.find_first_not_of(" \t\r") != std::string::npos)
      functions.push_back(definition(arguments[0], line, text).build());
  if (!source.eof())
    throw error("cannot read '" + arguments[0] + "'");

  // sim gives CUDA source on a machine without the toolkit.
  names options = {"targets=cpu,sim"};
  options.insert(options.end(), arguments.begin() + 2, arguments.end());
  const sources result = compile(functions, options);
  write(arguments[1] + ".cpp", result.cpp);
  write(arguments[1] + ".cu", result.cuda);
} catch (const error &fault) {
  std::cerr << "ixc: error: " << fault.what() << '\n';
  return 1;
}
