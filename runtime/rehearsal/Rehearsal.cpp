#include "runtime/rehearsal/Rehearsal.h"

#include "runtime/OpenMP.h"
#include "runtime/rehearsal/Journal.h"
#include "runtime/rehearsal/ScratchHeap.h"
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <new>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cuke::runtime {
namespace {

constinit Journal *OwnJournal = nullptr;
constexpr size_t JournalBytes = 256;
static_assert(sizeof(Journal) <= JournalBytes);

Addresses stackOfThisThread() {
  pthread_attr_t Thread;
  if (pthread_getattr_np(pthread_self(), &Thread) != 0)
    return {};
  void *Low = nullptr;
  size_t Size = 0;
  pthread_attr_getstack(&Thread, &Low, &Size);
  pthread_attr_destroy(&Thread);
  return Addresses::of(Low, Size);
}

/// Unlike `fork`, this runs none of the program's handlers, sends it no
/// SIGCHLD, and makes a child that its `wait` does not see. Nor does its
/// debugger.
pid_t copyProcess() {
  return static_cast<pid_t>(
      syscall(SYS_clone, long{CLONE_UNTRACED}, 0L, 0L, 0L, 0L));
}

void setAlarm(double Seconds) {
  const auto Micros = static_cast<long>(Seconds * 1e6);
  const itimerval Once = {{}, {Micros / 1'000'000, Micros % 1'000'000}};
  setitimer(ITIMER_REAL, &Once, nullptr);
}

/// Leaves the copy no way to be noticed. All signals are blocked on entry.
void isolate() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (const int Score = open("/proc/self/oom_score_adj", O_WRONLY);
      Score >= 0) {
    [[maybe_unused]] const ssize_t Written = write(Score, "1000", 4);
    close(Score);
  }
  prctl(PR_SET_DUMPABLE, 0);
  close(STDOUT_FILENO);
  close(STDERR_FILENO);

  sigset_t Wanted;
  sigemptyset(&Wanted);
  struct sigaction Ends = {};
  Ends.sa_handler = SIG_DFL;
  for (const int Signal : {SIGABRT, SIGALRM, SIGSEGV}) {
    sigaction(Signal, &Ends, nullptr);
    sigaddset(&Wanted, Signal);
  }
  pthread_sigmask(SIG_UNBLOCK, &Wanted, nullptr);
}

/// Another thread may have held the allocator's lock when the copy was made.
void endIfAllocatorIsLocked() {
  constexpr size_t PastThreadCaches = 64 << 10;
  setAlarm(1);
  void *volatile Probe = std::malloc(PastThreadCaches);
  std::free(Probe);
}

} // namespace

Rehearsal::Rehearsal(const void *Floor, size_t ReportBytes)
    : Floor(reinterpret_cast<uintptr_t>(Floor)) {
  if (char *Memory = reserveMemory(JournalBytes + ReportBytes, MAP_SHARED))
    Shared = {Memory, JournalBytes + ReportBytes};
}

Rehearsal::~Rehearsal() {
  // A copy may return to the program's code, and report afterwards.
  if (!Shared.empty() && !OwnJournal)
    munmap(Shared.data(), Shared.size());
}

Rehearsal::Outcome Rehearsal::start(double Seconds) {
  const Addresses Stack = stackOfThisThread();
  // On a fiber, nothing tells the runtime's frames from the program's data.
  if (Shared.empty() || !Stack.contains(Floor))
    return Failed;

  sigset_t All, Usual;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Usual);
  const pid_t Copy = copyProcess();
  if (Copy == 0) {
    isolate();
    endIfAllocatorIsLocked();
    setAlarm(Seconds);
    OwnJournal = new (Shared.data()) Journal(Stack, Floor);
    RehearsalHeap = new (reserveOrFail(sizeof(ScratchHeap))) ScratchHeap;
    replaceOpenMP(nullptr);
    return IsTheCopy;
  }
  pthread_sigmask(SIG_SETMASK, &Usual, nullptr);
  if (Copy < 0)
    return Failed;

  int Status = 0;
  // Not `waitpid`, at which the thread could be cancelled.
  while (syscall(SYS_wait4, Copy, &Status, __WALL, nullptr) < 0)
    if (errno != EINTR)
      return Failed;
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGALRM)
    return RanOutOfTime;
  return Status == 0 ? Finished : Failed;
}

std::span<char> Rehearsal::report() const {
  return Shared.subspan(JournalBytes);
}

Journal &Rehearsal::journal() { return *OwnJournal; }

void Rehearsal::finish() {
  syscall(SYS_exit_group, EXIT_SUCCESS);
  __builtin_unreachable();
}

void Rehearsal::fail() {
  syscall(SYS_exit_group, EXIT_FAILURE);
  __builtin_unreachable();
}

size_t Rehearsal::mostBytes() {
  return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) / 8 * getpagesize();
}

char *reserveOrFail(size_t Size) {
  char *Memory = reserveMemory(Size);
  if (!Memory)
    Rehearsal::fail();
  return Memory;
}

} // namespace cuke::runtime
