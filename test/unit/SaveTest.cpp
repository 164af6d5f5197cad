#include <cerrno>
#include <cuke/abi.h>
#include <gtest/gtest.h>
#include <numeric>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

namespace {

void expectUndoes(size_t Count, int First) {
  std::vector<int> Original(Count);
  std::iota(Original.begin(), Original.end(), First);
  std::vector<int> Data = Original;
  void *Saved = cuke_rt_save(Data.data(), Count * sizeof(int));
  ASSERT_NE(Saved, nullptr);
  std::fill(Data.begin(), Data.end(), -1);
  cuke_rt_restore(Saved, true);
  EXPECT_TRUE(Data == Original) << Count << " elements";
}

TEST(Save, UndoesAtAnySize) {
  for (const size_t Count : {0, 1, 16'384, 1'100'003, 7, 65'536})
    expectUndoes(Count, 0);
}

TEST(Save, ServesConcurrentCallers) {
  std::vector<std::jthread> Callers(6);
  int First = 0;
  for (std::jthread &Caller : Callers)
    Caller = std::jthread([First = ++First] {
      for (size_t Count = 1; Count < 200'000; Count *= 2)
        expectUndoes(Count, First);
    });
}

TEST(Save, CopiesThatAreHeldTogetherStayApart) {
  std::vector<int> Data(10);
  std::iota(Data.begin(), Data.end(), 0);
  std::vector<void *> Saved(Data.size());
  for (size_t Index = 0; Index < Data.size(); ++Index) {
    Saved[Index] = cuke_rt_save(&Data[Index], sizeof(int));
    Data[Index] = -1;
  }
  for (size_t Index = 0; Index < Data.size(); ++Index)
    cuke_rt_restore(Saved[Index], Index % 2 == 0);
  EXPECT_EQ(Data, (std::vector{0, -1, 2, -1, 4, -1, 6, -1, 8, -1}));
}

TEST(Save, WritesOnlyBytesThatChanged) {
  const long Page = sysconf(_SC_PAGESIZE);
  auto *Bytes =
      static_cast<char *>(mmap(nullptr, 2 * Page, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(Bytes + Page, Page, PROT_READ), 0);
  void *Saved = cuke_rt_save(Bytes + Page - 3, 100);
  Bytes[Page - 1] = 1;
  cuke_rt_restore(Saved, true);
  EXPECT_EQ(Bytes[Page - 1], 0);
  munmap(Bytes, 2 * Page);
}

TEST(Save, GivesNullAndKeepsErrnoWhenMemoryIsShort) {
  char Byte = 0;
  errno = EDOM;
  void *Saved = cuke_rt_save(&Byte, 1LL << 62);
  EXPECT_EQ(Saved, nullptr);
  EXPECT_EQ(errno, EDOM);
  cuke_rt_restore(Saved, true);
}

} // namespace
