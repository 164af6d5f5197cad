#include "runtime/tuning/Notation.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace cuke::runtime::tuning {

std::optional<std::vector<Assignment>> parseAssignments(std::string_view Text) {
  std::vector<Assignment> All;
  for (;;) {
    const size_t Equals = Text.find('=');
    if (Equals == std::string_view::npos)
      return std::nullopt;
    Assignment &Next = All.emplace_back();
    Next.Knob = Text.substr(0, Equals);
    const char *End = Text.data() + Text.size();
    const auto [Rest, Fault] =
        std::from_chars(Text.data() + Equals + 1, End, Next.Value);
    if (Fault != std::errc() || Next.Value < 0 || (Rest != End && *Rest != ','))
      return std::nullopt;
    if (Rest == End)
      return All;
    Text = {Rest + 1, End};
  }
}

Variant nearestVariant(std::span<const Knob> Knobs,
                       std::span<const Assignment> Asked) {
  Variant Nearest = defaultOf(Knobs);
  for (const Assignment &Each : Asked)
    if (const auto Named = std::ranges::find(Knobs, Each.Knob, &Knob::Name);
        Named != Knobs.end())
      Nearest[Named - Knobs.begin()] =
          std::ranges::min(Named->Values, {}, [&](int Offered) {
            return std::abs(Offered - Each.Value);
          });
  return Nearest;
}

std::string spell(std::span<const Knob> Knobs, const Variant &Values) {
  std::string Text;
  for (size_t Index = 0; Index < Knobs.size(); ++Index)
    Text.append(Index ? "," : "")
        .append(Knobs[Index].Name)
        .append("=" + std::to_string(Values[Index]));
  return Text;
}

std::optional<Variant> parseVariant(std::span<const Knob> Knobs,
                                    std::string_view Text) {
  if (const auto Asked = parseAssignments(Text))
    if (const Variant Nearest = nearestVariant(Knobs, *Asked);
        spell(Knobs, Nearest) == Text)
      return Nearest;
  return std::nullopt;
}

} // namespace cuke::runtime::tuning
