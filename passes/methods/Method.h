#ifndef CUKE_PASSES_METHODS_METHOD_H
#define CUKE_PASSES_METHODS_METHOD_H

#include "passes/Report.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"
#include "passes/loops/Stretch.h"

namespace cuke::passes {

/// A way to run on threads a loop whose iterations depend on one another. It
/// works on a guarded copy, and its functions are called in this order.
class Method {
public:
  Method() = default;
  Method(const Method &) = delete;
  Method &operator=(const Method &) = delete;
  virtual ~Method() = default;

  /// Changes the copy before it is analysed.
  virtual void prepare(Function &, Op & /*Root*/) {}
  /// Whether the method fits. Adds to the guard what that takes.
  virtual bool plan(Nest &Analysis, Op &Root) = 0;
  /// Builds with \p C the code that replaces \p Root, and gives its results.
  /// Loops that it marks as independent are raised. So are its copies of the
  /// loops within \p Root, where they can be. On a device, only the last loop
  /// may write the user's memory, since any may leave all the work to the host.
  virtual Values build(Code &C, Nest &Analysis, Op &Root) = 0;

  /// For the report: "a prefix sum".
  virtual std::string describe() const = 0;
  /// False if it copies the loops in the body one by one.
  virtual bool keepsBodyWhole() const { return false; }
  /// Whether `build` found that it does not fit after all.
  virtual bool hasFailed() const { return false; }
  /// Whether what it builds may find the sizes unsuitable, and abandon.
  virtual bool mayGiveUp() const { return false; }
};

using MethodPtr = std::unique_ptr<Method>;

// Each of these is null if a glance at the code rules it out.

/// `bins[f(i)] += w`: each chunk adds to a copy of its own, and the copies are
/// merged in order. A large array is shared out among the threads instead.
MethodPtr asScatter(Function &F, Op &Loop);
/// The same on a device, where atomics on floats would round differently from
/// run to run. The updates are sorted by place, and a thread makes those of
/// one.
MethodPtr asSortedScatter(Function &F, Op &Loop);
/// `s += x[i]; y[i] = s`, and `y[i] = y[i - 1] + x[i]`.
MethodPtr asScan(Function &F, Op &Loop);
MethodPtr asDeviceScan(Function &F, Op &Loop);
/// `if (p(i)) out[m++] = f(i)`.
MethodPtr asCompaction(Function &F, Op &Loop);
MethodPtr asDeviceCompaction(Function &F, Op &Loop);
/// Steps, each a series of parallel loops that look only at near neighbours. A
/// thread takes a strip of them through many steps while it is in cache.
MethodPtr asTimeTiles(Function &F, Op &Loop);
/// Every iteration reads what one of them writes, as in Floyd-Warshall. Those
/// before it run together, and so do those after it.
MethodPtr asPivots(Function &F, Op &Loop);
/// A sweep in which each point needs those before it, in both of two loops.
/// The tiles of each anti-diagonal run together.
MethodPtr asWavefront(Function &F, Op &Loop);
/// For a `Stretch` of loops that fill local arrays for the last of them. Each
/// band of the last computes the part that it reads, in a small array.
MethodPtr asBands(const LoopRun &Run, Report &Log);

/// \p P as code, for a guard has shown that it does not overflow.
Int evaluate(Code &C, const Nest &Analysis, const Polynomial &P);

} // namespace cuke::passes

#endif
