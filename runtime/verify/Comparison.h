#ifndef CUKE_RUNTIME_VERIFY_COMPARISON_H
#define CUKE_RUNTIME_VERIFY_COMPARISON_H

#include "runtime/verify/Number.h"
#include "runtime/verify/Transcript.h"
#include <functional>
#include <map>

namespace cuke::runtime::verify {

/// The runs of one call that were rehearsed.
struct Evidence {
  /// What the generated code overwrote, which tells outputs from bookkeeping.
  const Transcript &Generated;
  const Transcript &AsWritten;
  /// The user's code, rounding up and down. None if results must be exact.
  std::span<const Transcript> Nudged;
};

/// Compares what a real run leaves with what the user's code did.
///
/// How far the liberties with floating point may move a result depends on its
/// sums' lengths and on cancellation. Rounding every step up, or down, meets
/// the same, so how far that moves an array is the measure for it.
class Comparison {
public:
  /// Before the real run.
  Comparison(const cuke_rt_signature &Region, const void *const *Values,
             Evidence Runs);

  /// After it. The difference is in words; none if all are explained.
  std::optional<std::string> firstDifference();

private:
  using Key = std::tuple<Space, uintptr_t, char, unsigned char>;

  /// The numbers of one type in one array, or one result.
  struct Output {
    Space In;
    uintptr_t Start;
    const cuke_rt_array *Array;
    const cuke_rt_result *Result;

    cuke_rt_type type() const { return Array ? Array->type : Result->type; }
    Key key() const { return {In, Start, type().kind, type().bytes}; }
  };
  struct Element {
    Output Of;
    uintptr_t At;
  };
  struct Leeway {
    long double Spread = 0, Largest = 0;
  };
  using Visitor = std::function<void(const Element &)>;

  std::optional<Element> elementAt(const Excerpt &Part, uintptr_t At) const;
  void forEachMarked(const Excerpt &Part, const Visitor &Visit) const;
  std::optional<Number> numberIn(const Transcript &Run,
                                 const Element &Which) const;
  std::optional<Number> expected(const Element &Which) const;
  bool readActual(const Excerpt &Part, char *To) const;
  void measureLeeways();
  std::optional<std::string> judge(const Element &Which, const Number &Actual);

  const cuke_rt_signature &Region;
  const void *const *const Values;
  const Evidence Runs;
  /// The arrays that are no tensors, the highest first.
  std::vector<Output> Arrays;
  /// Tensors may move, so they are compared wherever each run leaves them.
  std::vector<Addresses> OldTensors;
  std::optional<std::map<Key, Leeway>> Leeways;
};

} // namespace cuke::runtime::verify

#endif
