#include "runtime/device/Queue.h"

#include <cstring>

namespace cuke::runtime::device {
namespace {

constexpr Address StagingSize = 16 * Queue::PartSize;

/// Parts that follow each other on the device make one copy.
template <typename Copier>
void forEachCopy(std::span<const Queue::Part> Batch, Copier Copy) {
  for (size_t Index = 0; Index < Batch.size();) {
    const Queue::Part &First = Batch[Index];
    Address Size = 0;
    while (Index < Batch.size() &&
           Batch[Index].OnDevice == First.OnDevice + Size &&
           Batch[Index].Bytes.Low == First.Bytes.Low + Size)
      Size += Batch[Index++].Bytes.size();
    Copy(First.OnDevice, First.Staged, Size);
  }
}

Queue::Parts partsOf(Address OnDevice, Address Size) {
  Queue::Parts Result;
  Queue::addParts(Result, {0, Size}, OnDevice);
  return Result;
}

std::span<const Queue::Part> stagedInPlace(Queue::Parts &All) {
  for (Queue::Part &Each : All)
    Each.Staged = bytesAt(Each.Bytes.Low);
  return All;
}

} // namespace

void Queue::addParts(Parts &To, Range Bytes, Address OnDevice) {
  for (Address Low = Bytes.Low; Low < Bytes.High;) {
    const Address High = std::min(roundUp(Low + 1, PartSize), Bytes.High);
    To.push_back({{Low, High}, OnDevice + (Low - Bytes.Low), nullptr});
    Low = High;
  }
}

void Queue::begin(Stream Users) {
  if (!Users && !Own)
    Own = platform().createStream();
  Current = Users ? Users : Own;
}

/// Takes from \p Rest as many parts as the buffer has room for.
std::span<Queue::Part> Queue::stage(std::span<Part> &Rest) {
  char *&Memory = Buffers[Filling].Memory;
  if (!Memory)
    Memory = platform().allocateStaging(StagingSize, Current);
  size_t Count = 0;
  for (; Count < Rest.size() && Used + Rest[Count].Bytes.size() <= StagingSize;
       ++Count) {
    Rest[Count].Staged = Memory + Used;
    Used += Rest[Count].Bytes.size();
  }
  const std::span<Part> Batch = Rest.first(Count);
  Rest = Rest.subspan(Count);
  return Batch;
}

/// Moves on to the other buffer, once the device has done with it.
void Queue::turnBuffers() {
  Buffer &Full = Buffers[Filling], &Next = Buffers[1 - Filling];
  platform().record(Full.Done, Current);
  Full.InFlight = true;
  if (Next.InFlight)
    platform().waitFor(Next.Done);
  Next.InFlight = false;
  Filling = 1 - Filling;
  Used = 0;
}

void Queue::upload(Parts All,
                   const std::function<void(std::span<Part>)> &Fill) {
  for (std::span<Part> Rest = All; !Rest.empty();) {
    const std::span<Part> Batch = stage(Rest);
    Fill(Batch);
    forEachCopy(Batch, [&](Address To, const char *From, Address Size) {
      platform().upload(To, From, Size, Current);
    });
    if (!Rest.empty())
      turnBuffers();
  }
}

void Queue::download(
    Parts All, const std::function<void(std::span<Part>, bool Last)> &Drain) {
  std::span<Part> Arriving;
  for (std::span<Part> Rest = All; !Rest.empty();) {
    const std::span<Part> Batch = stage(Rest);
    forEachCopy(Batch, [&](Address From, char *To, Address Size) {
      platform().download(To, From, Size, Current);
    });
    if (!Rest.empty() || !Arriving.empty())
      turnBuffers();
    if (!Arriving.empty())
      Drain(Arriving, false);
    Arriving = Batch;
  }
  finish();
  Drain(Arriving, true);
}

void Queue::upload(Address To, const void *From, Address Size) {
  upload(partsOf(To, Size), [&](std::span<Part> Batch) {
    for (const Part &Each : Batch)
      std::memcpy(Each.Staged, static_cast<const char *>(From) + Each.Bytes.Low,
                  Each.Bytes.size());
  });
}

void Queue::download(void *To, Address From, Address Size) {
  download(partsOf(From, Size), [&](std::span<Part> Batch, bool) {
    for (const Part &Each : Batch)
      std::memcpy(static_cast<char *>(To) + Each.Bytes.Low, Each.Staged,
                  Each.Bytes.size());
  });
}

void Queue::uploadInPlace(Parts All) {
  forEachCopy(stagedInPlace(All),
              [&](Address To, const char *From, Address Size) {
                platform().upload(To, From, Size, Current);
              });
  finish();
}

void Queue::downloadInPlace(Parts All) {
  finish(); // A kernel's failure must show before the first byte is stored.
  forEachCopy(stagedInPlace(All), [&](Address From, char *To, Address Size) {
    platform().download(To, From, Size, Current);
  });
  finish();
}

void Queue::finish() {
  platform().finish(Current);
  Buffers[0].InFlight = Buffers[1].InFlight = false;
  Filling = 0;
  Used = 0;
}

Address Queue::scratch(MemoryPool &Pool, Address Size) {
  if (Scratch.size() < Size) {
    dropScratch(Pool); // Every launch that used it was waited for.
    Scratch = Pool.acquire(Size);
    platform().zero(Scratch.Low, sizeof(cuke_rt_scratch), Current);
  }
  return Scratch.Low;
}

void Queue::dropScratch(MemoryPool &Pool) noexcept {
  if (!Scratch.empty())
    Pool.discard(Scratch);
  Scratch = {};
}

} // namespace cuke::runtime::device
