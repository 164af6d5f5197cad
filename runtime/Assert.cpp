#undef NDEBUG
#include <cassert>
#include <cuke/abi.h>

void cuke_rt_assert_fail(const char *Expression, const char *File,
                         unsigned Line, const char *Function) noexcept {
  __assert_fail(Expression, File, Line, Function);
}
