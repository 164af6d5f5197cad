#include "runtime/tuning/Tuner.h"

#include "runtime/CacheFile.h"
#include "runtime/Environment.h"
#include "runtime/SavedErrno.h"
#include "runtime/SavedFloatingPoint.h"
#include "runtime/tuning/Notation.h"
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cuke/abi.h>
#include <map>
#include <unistd.h>

namespace cuke::runtime::tuning {
namespace {

/// Of what a file holds; see docs/autotuning.md.
constexpr unsigned FormatVersion = 1;
/// A case is tuned in full or left to a later process, so no search starts that
/// could take a kernel past 5 s.
constexpr double SecondsPerCase = 2.5, SecondsPerKernel = 4.5;

struct Settled {
  Case Which;
  Variant Winner;
  const Settled *Next;
};

constinit std::atomic<const Settled *> Buckets[256] = {};

std::atomic<const Settled *> &bucketOf(const Case &Which) {
  const uint64_t Mixed =
      (reinterpret_cast<uintptr_t>(Which.Code) + Which.SizeClass) *
      0x9e3779b97f4a7c15;
  return Buckets[Mixed >> 56];
}

/// One thread settles at a time, since trials would disturb each other. No
/// other waits for it, so neither does a child that was forked meanwhile.
class Turn {
public:
  Turn() : IsOurs(!IsTaken.test_and_set(std::memory_order_acquire)) {}
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;
  ~Turn() {
    if (IsOurs)
      IsTaken.clear(std::memory_order_release);
  }

  const bool IsOurs;

private:
  static inline constinit std::atomic_flag IsTaken;
};

/// What CUKE_TUNE says.
struct Wish {
  bool ReadsCache = false, Searches = false;
  std::vector<Assignment> Fixed;
};

Wish readWish() {
  constexpr std::string_view Known[] = {"threads",   "tasks", "tiles",
                                        "lookahead", "block", "grid"};
  const std::string_view Text = variable("CUKE_TUNE");
  if (Text.empty() || Text == "1" || Text == "cached")
    return {true, Text != "cached", {}};
  if (Text == "0")
    return {};
  std::optional<std::vector<Assignment>> Fixed = parseAssignments(Text);
  if (!Fixed || !std::ranges::all_of(*Fixed, [&](const Assignment &Each) {
        return std::ranges::count(Known, Each.Knob);
      }))
    reject("CUKE_TUNE", "the valid values are 0, 1, cached, and lists such as "
                        "threads=2,tiles=50; the knobs are threads, tasks, "
                        "tiles, lookahead, block and grid");
  return {false, false, std::move(*Fixed)};
}

std::string keyOf(const Case &Which, const Subject &What) {
  return std::string("code ") + Which.Code + "\ndevice " + What.Device + " " +
         What.Hardware + "\nsize " + std::to_string(Which.SizeClass) + "\n";
}

struct Decision {
  Variant Winner;
  const char *Source;
};

// The statics here are never destroyed, since exit handlers may call kernels.
std::optional<Variant> searchInTime(const char *Kernel, const Finder &Find) {
  static auto &SecondsSpent = *new std::map<std::string, double>;
  double &Spent = SecondsSpent[Kernel];
  if (Spent + SecondsPerCase > SecondsPerKernel)
    return std::nullopt;
  const Clock::time_point Start = Clock::now();
  const std::optional<Variant> Found = Find(SecondsPerCase);
  Spent += TimedTrials::secondsSince(Start);
  return Found;
}

Decision decide(const Case &Which, const Subject &What, const Finder &Find) {
  static const Wish &Wanted = *new Wish(readWish());
  if (!Wanted.ReadsCache)
    return {nearestVariant(What.Knobs, Wanted.Fixed), "CUKE_TUNE"};

  const CacheFile File("tuning", FormatVersion, keyOf(Which, What));
  if (const std::optional<std::string> Text = File.read())
    if (const std::optional<Variant> Known = parseVariant(What.Knobs, *Text))
      return {*Known, "cache"};
  if (Wanted.Searches)
    if (const std::optional<Variant> Found = searchInTime(What.Kernel, Find)) {
      File.write(spell(What.Knobs, *Found));
      return {*Found, "trials"};
    }
  return {defaultOf(What.Knobs), "default"};
}

} // namespace

const Variant *findSettled(const Case &Which) {
  for (const Settled *Each = bucketOf(Which).load(std::memory_order_acquire);
       Each; Each = Each->Next)
    if (Each->Which == Which)
      return &Each->Winner;
  return nullptr;
}

Variant settle(const Case &Which, const Subject &What, const Finder &Find) {
  const Turn Own;
  if (!Own.IsOurs)
    return defaultOf(What.Knobs);
  if (const Variant *Meanwhile = findSettled(Which))
    return *Meanwhile;

  const SavedErrno Errno;
  const SavedFloatingPoint Flags;
  const auto [Winner, Source] = decide(Which, What, Find);
  std::atomic<const Settled *> &Bucket = bucketOf(Which);
  Bucket.store(new Settled{Which, Winner, Bucket.load()});
  if (cuke_rt_settings() & cuke_rt_tracing)
    dprintf(STDERR_FILENO, "cuke: tuning %s for %s, from %s: %s\n", What.Kernel,
            What.Device.c_str(), Source, spell(What.Knobs, Winner).c_str());
  return Winner;
}

} // namespace cuke::runtime::tuning
