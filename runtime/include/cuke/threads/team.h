/// How a launch runs without the plugin: one block after another, and within a
/// block one thread at a time, each until it waits for the others.
#ifndef CUKE_THREADS_TEAM_H
#define CUKE_THREADS_TEAM_H

#include "fiber.h"
#include "grid.h"

#include <cstring>
#include <exception>
#include <source_location>
#include <vector>

namespace cuke_detail {

/// Where the user's code makes a call. The plugin knows that without this.
struct site {
  constexpr site(std::source_location given = {}) : place(given) {}

  bool operator==(const site &other) const {
    return place.line() == other.place.line() &&
           place.column() == other.place.column() &&
           same(place.file_name(), other.place.file_name()) &&
           same(place.function_name(), other.place.function_name());
  }
  static bool same(const char *a, const char *b) {
    return a == b || !std::strcmp(a, b);
  }
  std::string text() const {
    return place.file_name() + (':' + std::to_string(place.line()));
  }

  std::source_location place;
};

inline cuke::dim3 point_of(unsigned rank, cuke::dim3 extent) {
  return {rank % extent.x, rank / extent.x % extent.y,
          rank / extent.x / extent.y};
}

/// The shared memory of a block. Each array is an allocation of its own, so
/// that a sanitizer sees its ends.
class shared_arrays {
public:
  explicit shared_arrays(std::size_t dynamic_bytes)
      : dynamic_(dynamic_bytes), counted_(dynamic_bytes) {}

  void *dynamic() { return dynamic_.data(); }

  /// `type` is any address that tells the array's type.
  void *find(const site &where, const void *type, std::size_t bytes,
             bool counts) {
    for (array &each : arrays_)
      if (each.type == type && each.where == where)
        return each.bytes.data();
    if (counts)
      check_shared_bytes(counted_ += (bytes + 15) / 16 * 16);
    arrays_.push_back({where, type, counts, std::vector<char>(bytes, unset)});
    return arrays_.back().bytes.data();
  }

  void begin_block() {
    dynamic_.assign(dynamic_.size(), unset);
    for (array &each : arrays_)
      if (each.counts)
        each.bytes.assign(each.bytes.size(), unset);
  }

private:
  /// A NaN, or -1.
  static constexpr char unset = char(0xff);
  struct array {
    site where;
    const void *type;
    bool counts;
    std::vector<char> bytes;
  };

  std::vector<char> dynamic_;
  std::vector<array> arrays_;
  std::size_t counted_;
};

class team {
public:
  using body = void (*)(const void *closure, cuke::dim3 block,
                        cuke::dim3 thread);
  /// Completes a warp's operation. A lane that takes no part is null.
  using meeting = void (*)(void *const *lanes);

  team(const cuke::grid &shape, body run, const void *closure)
      : shared(shape.shared_bytes), threads_(shape.threads), run_(run),
        closure_(closure), members_(shape.threads.size()),
        outer_(std::exchange(current(), this)) {}
  team(const team &) = delete;
  team &operator=(const team &) = delete;
  ~team() {
    current() = outer_;
    for (fiber *each : idle_)
      delete each;
  }

  static team *&current() {
    static thread_local team *running;
    return running;
  }

  void run_block(cuke::dim3 index) {
    block_ = index;
    shared.begin_block();
    for (started_ = 0; started_ < members_.size() && !failure_;)
      guarded([&] { start_fiber(); });
    while (waiting_ > 0)
      if (!release_warps())
        release(0, unsigned(members_.size()));
#ifdef __cpp_exceptions
    if (failure_)
      std::rethrow_exception(failure_);
#endif
  }

  /// Waits for the block, or with a `meeting` for the warp.
  void wait(const site &where, meeting finish = nullptr, void *mine = nullptr) {
    fiber *const own = running_;
    const unsigned rank = rank_;
    members_[rank] = {own, where, finish, mine};
    ++waiting_;
    own->pause();
    rank_ = rank;
#ifdef __cpp_exceptions
    if (failure_ && !std::uncaught_exceptions())
      throw cancelled();
#endif
  }

  shared_arrays shared;

private:
  /// Unwinds the other threads once one has thrown.
  struct cancelled {};
  struct member {
    /// Null unless the thread waits.
    fiber *paused = nullptr;
    site where;
    meeting finish = nullptr;
    void *mine = nullptr;
  };

  template <class Step> void guarded(const Step &step) {
#ifdef __cpp_exceptions
    try {
      step();
    } catch (...) {
      if (!failure_)
        failure_ = std::current_exception();
    }
#else
    step();
#endif
  }

  /// A fiber serves one thread after another, until one of them waits.
  static void serve() {
    team &self = *current();
    while (self.started_ < self.members_.size() && !self.failure_) {
      self.rank_ = self.started_++;
      self.guarded([&] {
        self.run_(self.closure_, self.block_,
                  point_of(self.rank_, self.threads_));
      });
    }
    self.idle_.push_back(self.running_);
    self.running_->pause();
  }

  void start_fiber() {
    idle_.reserve(members_.size());
    if (idle_.empty())
      idle_.push_back(new fiber(serve));
    running_ = idle_.back();
    idle_.pop_back();
    running_->resume();
  }

  bool release_warps() {
    bool any = false;
    for (unsigned first = 0; first < members_.size();
         first += cuke::warp_size) {
      const auto end = unsigned(
          primitive::least(first + cuke::warp_size, index_t(members_.size())));
      void *lanes[cuke::warp_size] = {};
      meeting finish = nullptr;
      for (unsigned rank = first; rank < end; ++rank)
        if (const member &each = members_[rank]; each.paused && each.finish) {
          lanes[rank - first] = each.mine;
          finish = each.finish;
        }
      if (finish)
        release(first, end, finish, lanes);
      any |= finish != nullptr;
    }
    return any;
  }

  void release(unsigned first, unsigned end, meeting finish = nullptr,
               void *const *lanes = nullptr) {
    const auto takes_part = [&](const member &each) {
      return each.paused && !each.finish == !finish;
    };
    const member *model = nullptr;
    for (unsigned rank = first; rank < end && !failure_; ++rank) {
      const member &each = members_[rank];
      if (takes_part(each) && !model)
        model = &each;
      else if (takes_part(each) &&
               (each.where != model->where || each.finish != model->finish))
        guarded([&] { report_split(rank, *model); });
    }
    if (finish && !failure_)
      finish(lanes);
    for (unsigned rank = first; rank < end; ++rank)
      if (takes_part(members_[rank])) {
        --waiting_;
        running_ = std::exchange(members_[rank].paused, nullptr);
        running_->resume();
      }
  }

  [[noreturn]] void report_split(unsigned rank, const member &other) const {
    const auto text = [](cuke::dim3 at) {
      return '(' + std::to_string(at.x) + ", " + std::to_string(at.y) + ", " +
             std::to_string(at.z) + ')';
    };
    raise<std::logic_error>(
        members_[rank].where.text() + ": cuke: block " + text(block_) +
        ", thread " + text(point_of(rank, threads_)) +
        " waits here, while others of its " +
        (other.finish ? "warp" : "block") + " wait at " + other.where.text());
  }

  cuke::dim3 threads_, block_;
  body run_;
  const void *closure_;
  std::vector<member> members_;
  team *outer_;
  std::vector<fiber *> idle_;
  fiber *running_ = nullptr;
  unsigned rank_ = 0, started_ = 0, waiting_ = 0;
  std::exception_ptr failure_;
};

} // namespace cuke_detail

#endif
