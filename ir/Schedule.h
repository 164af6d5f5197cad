/// The notation of schedules, which docs/schedules.md describes:
///
///   reorder(i, k, j); tile(i=32, j=64); parallel(i)
#ifndef CUKE_IR_SCHEDULE_H
#define CUKE_IR_SCHEDULE_H

#include "ir/IR.h"
#include "llvm/Support/Error.h"

namespace cuke::ir {

/// In the order in which requests are carried out and printed.
enum class RequestKind : uint8_t {
  // Up to `Tile`, what `arrange-loops` looks at.
  Fuse,
  Reorder,
  Tile,
  Buffer,
  // From here to `Scatter`, the methods that cuke has for whole nests.
  Pack,
  TileColumns,
  Bands,
  Distribute,
  TimeTile,
  Wavefront,
  Pivot,
  Scan,
  Filter,
  Scatter,
  Parallel,
  Serial,
  Vectorize,
  Unroll,
  BlockSize,
};

inline bool isMethod(RequestKind Kind) {
  return Kind >= RequestKind::Pack && Kind <= RequestKind::Scatter;
}

/// CUDA's blocks are made of warps.
constexpr bool isValidBlockSize(uint64_t Threads) {
  return Threads >= WarpSize && Threads <= MaxBlockThreads &&
         Threads % WarpSize == 0;
}

/// Reads any bytes. The loops of the result have names, but no places yet. An
/// error's text is fit for users.
llvm::Expected<std::vector<Request>> parseSchedule(llvm::StringRef Text);

llvm::StringRef nameOf(RequestKind Kind);
std::string spellingOf(const NamedLoop &Loop);
std::string spellingOf(const Request &Asked);
std::string spellingOf(llvm::ArrayRef<Request> Schedule);

/// Orders \p Schedule by kind. Requests of one kind keep their order.
void sortByKind(std::vector<Request> &Schedule);

/// Tells equal names apart by their order: `i#1`, `j`, `i#2`.
void numberRepeats(llvm::ArrayRef<std::string *> Names);

/// Spells each loop as \p Known does. Fails on a name that is unknown or
/// ambiguous, and on requests that contradict one another.
llvm::Error resolveNames(std::vector<Request> &Schedule,
                         llvm::ArrayRef<std::string> Known);

/// Gives the loops of \p Asked their places in \p F, and counts those it has.
unsigned locate(Request &Asked, const Function &F);

/// Gives \p F the schedule \p Text. If its loops have no names, they take those
/// of their indices.
llvm::Error setSchedule(Function &F, llvm::StringRef Text);

} // namespace cuke::ir

#endif
