#include "runtime/verify/Watcher.h"

#include <cfenv>
#include <cstring>
#include <cuke/abi.h>
#include <exception>
#include <malloc.h>
#include <utility>

namespace cuke::runtime::verify {
namespace {

/// What new memory is filled with, so that a tensor's spare room shows.
constexpr char Unset = 0x5a;

/// It lies outside the journal, and outlives the frames that made it.
struct Watcher {
  [[noreturn]] void finish(const void *const *Variables);
  void addResults(const void *const *Variables);
  void addTensors();

  const void *const Call;
  const cuke_rt_signature &Region;
  const int Rounding;
  Scribe Into;
  /// Of the results, those that are not known are null.
  const void **const Values;
  const int Exceptions = std::uncaught_exceptions();
  std::span<const char> Returned = {};
};

constinit Watcher *Watching = nullptr;

void Watcher::addResults(const void *const *Variables) {
  const bool HasReturned = !Variables;
  const std::span<const cuke_rt_result> Results = resultsOf(Region);
  for (size_t Index = 0; Index < Results.size(); ++Index) {
    const auto [Name, Type, Place] = Results[Index];
    const void *&Value = Values[Region.inputs + Index];
    if (Place == cuke_rt_result::is_whether_returned)
      Value = &HasReturned;
    else if (Place == cuke_rt_result::is_variable)
      Value = HasReturned ? nullptr : Variables[Index];
    else if (size_t(Place) + Type.bytes <= Returned.size())
      Value = &Returned[Place];
    if (Value)
      Into.add(InResults, Index * SlotBytes,
               {static_cast<const char *>(Value), Type.bytes});
  }
}

void Watcher::addTensors() {
  uintptr_t Previous = 0;
  for (const cuke_rt_array &Each : arraysOf(Region)) {
    const uintptr_t Start =
        Each.is_tensor && Each.width ? startOf(Each, Values) : 0;
    if (std::exchange(Previous, Start) == Start)
      continue;
    const Addresses Tensor = tensorAt(Start);
    std::span<const char> Bytes(Tensor.bytes(), Tensor.size());
    while (!Bytes.empty() && Bytes.back() == Unset)
      Bytes = Bytes.first(Bytes.size() - 1);
    Into.add(Space(&Each - Region.effects->arrays), 0, Bytes);
  }
}

void Watcher::finish(const void *const *Variables) {
  if (std::uncaught_exceptions() != Exceptions)
    Rehearsal::fail();
  Into.addStored(Region.allocates);
  addResults(Variables);
  addTensors();
  Rehearsal::finish();
}

} // namespace

void prepareWatch(const void *Call, const cuke_rt_signature &Region,
                  const void *const *Values, int Rounding, Scribe Into) {
  const size_t Count = Region.inputs + resultsOf(Region).size() + 1;
  auto *Kept =
      reinterpret_cast<const void **>(reserveOrFail(Count * sizeof(void *)));
  auto *Pointers =
      reinterpret_cast<void **>(reserveOrFail(Count * sizeof(void *)));
  for (const cuke_rt_array &Each : arraysOf(Region))
    if (Each.value >= 0 && unsigned(Each.value) < Region.inputs)
      Kept[Each.value] = std::memcpy(static_cast<void *>(Pointers + Each.value),
                                     Values[Each.value], sizeof(void *));
  Watching = new (reserveOrFail(sizeof(Watcher)))
      Watcher{Call, Region, Rounding, Into, Kept};
}

void beginWatch() {
  std::fesetround(Watching->Rounding);
  mallopt(M_PERTURB, ~Unset & 0xff);
  Rehearsal::journal().open();
}

} // namespace cuke::runtime::verify

void cuke_rt_verify_return(const void *Call, const void *Value,
                           unsigned Size) noexcept {
  using namespace cuke::runtime;
  if (!verify::Watching || verify::Watching->Call != Call)
    return;
  char *Copy = reserveOrFail(Size);
  std::memcpy(Copy, Value, Size);
  verify::Watching->Returned = {Copy, Size};
}

void cuke_rt_verify_end(const void *Call, const void *const *Results) noexcept {
  using cuke::runtime::verify::Watching;
  if (Watching && Watching->Call == Call)
    Watching->finish(Results);
}
