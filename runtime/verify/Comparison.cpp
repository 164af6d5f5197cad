#include "runtime/verify/Comparison.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <cuke/abi.h>

namespace cuke::runtime::verify {
namespace {

/// Two orders of a sum may each be off by the spread, which is an estimate.
constexpr int Spreads = 4;
/// Vector math functions are within 4 ULP, and the scalar ones no worse.
constexpr int Epsilons = 8;

bool haveSameStart(const cuke_rt_array &A, const cuke_rt_array &B) {
  return A.value == B.value && A.step_count == B.step_count &&
         std::ranges::equal(A.steps, B.steps);
}

std::string describePlace(const cuke_rt_array &Array, long long Offset) {
  const std::string Name = *Array.name ? "'" + std::string(Array.name) + "'"
                           : Array.is_tensor ? "a tensor"
                                             : "an array";
  std::string Text = Array.value < 0 ? "an element"
                     : Array.period == Array.type.bytes
                         ? "element " + std::to_string(Offset / Array.period)
                         : "the number at byte " + std::to_string(Offset);
  Text += " of " + Name;
  if (Array.line)
    Text +=
        std::string(" (") + Array.file + ":" + std::to_string(Array.line) + ")";
  return Text;
}

std::string describeResult(const cuke_rt_result &Result) {
  switch (Result.place) {
  case cuke_rt_result::is_variable:
    return "'" + std::string(Result.name) + "'";
  case cuke_rt_result::is_whether_returned:
    return "whether it returns";
  case 0:
    return "the value returned";
  default:
    return "the number at byte " + std::to_string(Result.place) +
           " of the value returned";
  }
}

} // namespace

Comparison::Comparison(const cuke_rt_signature &Region,
                       const void *const *Values, Evidence Runs)
    : Region(Region), Values(Values), Runs(Runs) {
  for (const cuke_rt_array &Each : arraysOf(Region))
    if (const uintptr_t Start = startOf(Each, Values); Each.is_tensor)
      OldTensors.push_back(tensorAt(Start));
    else if (Start || Each.value < 0)
      Arrays.push_back({InMemory, Start, &Each, nullptr});
  std::ranges::sort(Arrays, {}, [](const Output &Each) {
    return std::pair(~Each.Start, Each.Array);
  });
}

std::optional<Comparison::Element> Comparison::elementAt(const Excerpt &Part,
                                                         uintptr_t At) const {
  if (Part.In == InResults) {
    const uintptr_t Slot = At / SlotBytes * SlotBytes;
    return {
        {{InResults, Slot, nullptr, &Region.results[At / SlotBytes]}, Slot}};
  }
  if (Part.In != InMemory) {
    const std::span<const cuke_rt_array> All = arraysOf(Region);
    for (const cuke_rt_array &Each : All.subspan(Part.In))
      if (haveSameStart(Each, All[Part.In]))
        if (const std::optional<long long> Offset = numberAt(Each, At))
          return {
              {{Part.In, 0, &Each, nullptr}, static_cast<uintptr_t>(*Offset)}};
    return std::nullopt;
  }
  if (std::ranges::any_of(OldTensors,
                          [&](Addresses Old) { return Old.contains(At); }))
    return std::nullopt;
  // A pointer does not say where its array ends, so the nearest one is taken.
  uintptr_t Nearest = 0;
  for (const Output &Each : Arrays) {
    const bool MayHold = Each.Start
                             ? Part.Within.Low <= Each.Start && Each.Start <= At
                             : !Part.Within.StartsInFile;
    if (!MayHold || (Each.Start && Each.Start < Nearest))
      continue;
    Nearest = Each.Start;
    if (const std::optional<long long> Offset =
            numberAt(*Each.Array, At - Each.Start))
      return {{Each, Each.Start + *Offset}};
  }
  return std::nullopt;
}

void Comparison::forEachMarked(const Excerpt &Part,
                               const Visitor &Visit) const {
  for (uintptr_t At = Part.Place.Low; At < Part.Place.High; ++At) {
    if (!Part.Marked[At - Part.Place.Low])
      continue;
    const std::optional<Element> Which = elementAt(Part, At);
    if (!Which)
      continue;
    const uintptr_t End = Which->At + Which->Of.type().bytes;
    if (Which->Of.type().kind != 't' && Part.Place.Low <= Which->At &&
        End <= Part.Place.High)
      Visit(*Which);
    At = std::max(At, End - 1);
  }
}

std::optional<Number> Comparison::numberIn(const Transcript &Run,
                                           const Element &Which) const {
  const Excerpt *Part = Run.find(Which.Of.In, Which.At);
  if (!Part || Which.At + Which.Of.type().bytes > Part->Place.High)
    return std::nullopt;
  return Number(Which.Of.type(), Part->Bytes + (Which.At - Part->Place.Low));
}

std::optional<Number> Comparison::expected(const Element &Which) const {
  const std::optional<Number> Stored = numberIn(Runs.AsWritten, Which);
  return Stored ? Stored : numberIn(Runs.Generated, Which);
}

bool Comparison::readActual(const Excerpt &Part, char *To) const {
  if (Part.In == InMemory)
    return readSafely(To, Part.Place);
  if (Part.In == InResults) {
    std::memcpy(To, Values[Region.inputs + Part.Place.Low / SlotBytes],
                Part.Place.size());
    return true;
  }
  const Addresses Tensor = tensorAt(startOf(arraysOf(Region)[Part.In], Values));
  cuke_rt_tensor_fetch(Tensor.bytes(), /*writes=*/false);
  // Its extents are compared too, and either side may have room to spare.
  std::memcpy(To, Part.Bytes, Part.Place.size());
  return Part.Place.Low < Tensor.size() &&
         readSafely(To, {Tensor.Low + Part.Place.Low,
                         std::min(Tensor.Low + Part.Place.High, Tensor.High)});
}

void Comparison::measureLeeways() {
  Leeways.emplace();
  const Visitor Measure = [&](const Element &Which) {
    const std::optional<Number> Usual = expected(Which);
    if (!Usual)
      return;
    Leeway &Room = (*Leeways)[Which.Of.key()];
    if (std::isfinite(Usual->value()))
      Room.Largest = std::max(Room.Largest, std::abs(Usual->value()));
    for (const Transcript &Run : Runs.Nudged)
      if (const std::optional<Number> Moved = numberIn(Run, Which);
          Moved && !Moved->isSameAs(*Usual)) {
        const long double By = std::abs(Moved->value() - Usual->value());
        Room.Spread = std::isnan(By) ? HUGE_VALL : std::max(Room.Spread, By);
      }
  };
  for (const Transcript *Run : {&Runs.AsWritten, &Runs.Generated})
    for (const Excerpt *Part : Run->excerpts())
      forEachMarked(*Part, Measure);
}

std::optional<std::string> Comparison::judge(const Element &Which,
                                             const Number &Actual) {
  const std::optional<Number> Wanted = expected(Which);
  if (!Wanted || Wanted->isSameAs(Actual))
    return std::nullopt;
  std::string Allowance;
  if (!Runs.Nudged.empty()) {
    if (!Leeways)
      measureLeeways();
    const Leeway Room = (*Leeways)[Which.Of.key()];
    // An integer that rounding can change at all, it can change by any amount.
    const long double Allowed =
        Actual.isFloat()
            ? Spreads * Room.Spread + Epsilons * Actual.epsilon() * Room.Largest
        : Room.Spread > 0 ? HUGE_VALL
                          : 0;
    if (std::isinf(Allowed) ||
        std::abs(Actual.value() - Wanted->value()) <= Allowed)
      return std::nullopt;
    char Text[64];
    std::snprintf(Text, sizeof Text, "; rounding explains up to %.2Lg",
                  Allowed);
    Allowance = Actual.isFloat() ? Text : "";
  }
  return (Which.Of.Array
              ? describePlace(*Which.Of.Array, Which.At - Which.Of.Start)
              : describeResult(*Which.Of.Result)) +
         " is " + Actual.text() + ", but " + Wanted->text() + " as written" +
         Allowance;
}

std::optional<std::string> Comparison::firstDifference() {
  std::vector<char> Actual(Journal::SheetBytes);
  std::optional<std::string> First;
  std::optional<std::pair<Space, uintptr_t>> FirstPlace;
  for (const Transcript *Run : {&Runs.AsWritten, &Runs.Generated})
    for (const Excerpt *Part : Run->excerpts()) {
      if ((FirstPlace && *FirstPlace <= std::pair(Part->In, Part->Place.Low)) ||
          Part->Marked.none() || !readActual(*Part, Actual.data()))
        continue;
      const Excerpt *Wanted = Runs.AsWritten.find(Part->In, Part->Place.Low);
      if (Wanted && Wanted->Place.Low == Part->Place.Low &&
          Wanted->Place.High == Part->Place.High &&
          !std::memcmp(Wanted->Bytes, Actual.data(), Part->Place.size()))
        continue;
      forEachMarked(*Part, [&](const Element &Which) {
        const std::pair Place(Part->In, Which.At);
        if (FirstPlace && *FirstPlace <= Place)
          return;
        if (std::optional<std::string> Found =
                judge(Which, Number(Which.Of.type(),
                                    &Actual[Which.At - Part->Place.Low]))) {
          First = std::move(Found);
          FirstPlace = Place;
        }
      });
    }
  return First;
}

} // namespace cuke::runtime::verify
