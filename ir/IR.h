/// The nodes of the IR: structured control flow in SSA form. Ops.def says what
/// each operation means.
#ifndef CUKE_IR_IR_H
#define CUKE_IR_IR_H

#include "ir/Math.h"
#include "ir/Type.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/simple_ilist.h"
#include <compare>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace cuke::ir {

class Block;
class Function;
class Op;

/// A place in the user's source. `File` indexes `Function::Files`; line 0 means
/// that the place is unknown.
struct Location {
  unsigned File = 0, Line = 0, Column = 0;
  friend auto operator<=>(const Location &, const Location &) = default;
};

/// An operation's result, a block's argument, or a scalar constant.
class Value {
public:
  Value(const Value &) = delete;
  Value &operator=(const Value &) = delete;

  Type type() const { return Ty; }
  /// The operation that gives this value, if one does.
  Op *definition() const { return Definition; }
  /// The block that takes this value as an argument, if one does.
  Block *argumentOf() const { return Owner; }
  /// The position among its definition's results or its block's arguments.
  unsigned index() const { return Index; }
  /// The block in which the value comes into being; null for a constant.
  Block *block() const;

  /// Constants are unique within a function, so they compare by address.
  bool isConstant() const { return !Definition && !Owner; }
  /// A constant that stands for any value. Its bits are zero.
  bool isUndef() const { return Undef; }
  /// A constant's bits: integers extended as their type says, floating point as
  /// the bits of a double.
  uint64_t bits() const { return Bits; }
  /// The value of an integer, bool or pointer constant other than undef.
  std::optional<int64_t> asInteger() const;
  /// The value of a floating-point constant other than undef.
  std::optional<double> asFloat() const;

  /// One entry for each use. Constants do not track theirs.
  llvm::ArrayRef<Op *> users() const { return Users; }
  void replaceAllUsesWith(Value *Other);

  /// What the user calls this value, or empty. It need not be unique.
  std::string Name;

private:
  friend class Block;
  friend class Function;
  friend class Op;
  explicit Value(Type Ty) : Ty(Ty) {}

  Type Ty;
  bool Undef = false;
  unsigned Index = 0;
  uint64_t Bits = 0;
  Op *Definition = nullptr;
  Block *Owner = nullptr;
  llvm::SmallVector<Op *, 2> Users;
};

using Values = llvm::SmallVector<Value *, 4>;

enum class OpKind : uint8_t {
#define OP(Kind, Spelling, Effect) Kind,
#include "ir/Ops.def"
};

/// What an operation does besides giving results. `Nested` is whatever its
/// blocks do, and `Lifetime` concerns memory but changes none.
enum class Effect : uint8_t {
  Pure,
  Allocates,
  Lifetime,
  Reads,
  Writes,
  Exits,
  Nested
};

llvm::StringRef nameOf(OpKind Kind);
std::optional<OpKind> opKindNamed(llvm::StringRef Name);
Effect effectOf(OpKind Kind);

inline bool isComparison(OpKind Kind) {
  return llvm::is_contained({OpKind::Eq, OpKind::Ne, OpKind::Lt, OpKind::Le},
                            Kind);
}

/// How `reduce` merges a carried value over two runs of its indices.
///
/// Add to Xor start each run at their identity. The others start it at the
/// initial value. The kinds from Taken on form selections: groups of values
/// that an index either replaces together or leaves alone.
struct Combiner {
  enum Kind : uint8_t {
    Add,
    Mul,
    And,
    Or,
    Xor,
    Min,     ///< Of integers, or fmin.
    Max,     ///< Of integers, or fmax.
    Taken,   ///< A bool, false at the start of a run, set by each replacement.
    Payload, ///< Replaced with its group. Without a key, the later run wins.
    // The group's key: the later run wins if `later OP earlier`.
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
  };
  Kind How = Add;
  /// In a selection, the position of its Taken among the carried values.
  unsigned Group = 0;

  bool isSelection() const { return How >= Taken; }
  bool isKey() const { return How >= Less; }
  friend bool operator==(const Combiner &, const Combiner &) = default;
};

/// The part that an operation plays on a device.
enum class Role : uint8_t {
  None,
  // How bytes are used.
  Reads,
  Writes,   ///< Every one of them.
  MayWrite, ///< Any of them.
  // The axis along which threads share a loop.
  AlongX,
  AlongY,
  AlongZ,
  // How a launch's threads stand.
  Grid,
  Teams,      ///< Those along x work on one iteration of the loops on y and z.
  TeamsIfFew, ///< The same, but best alone if those loops are long.
  /// A team is a block of `ThreadsInWholeBlock`. On an alloca, they share it.
  Blocks,
  Warps,
  Given, ///< By the user.
};

inline constexpr int64_t ThreadsInWholeBlock = 256;
inline constexpr int64_t WarpSize = 32, MaxBlockThreads = 1024,
                         MaxSharedBytes = 48 << 10;

/// These two are in the order of cuke/threads/primitives.h.
enum class LaneSource : uint8_t { Lane, Above, Below, Flipped };
enum class MatrixFormat : uint8_t { Half, Bfloat16, Tf32 };

/// What `machine` gives, in the order of cuke_rt_machine_fact.
enum class MachineFact : uint8_t {
  Threads,
  // The bytes of each cache that one thread can count on.
  Cache1,
  Cache2,
  Cache3,
  Grain, ///< How many simple instructions are worth waking a thread for.
  // What autotuning may change from one call to the next.
  TilePercent, ///< Of the usual size of tiles.
  Lookahead,   ///< How many bytes ahead vector loops fetch.
};

/// The fixed details of an operation. Ops.def says which kind uses which.
struct Attributes {
  /// No liberty is to be taken, or needs to be: a cast or other arithmetic does
  /// not wrap, a nest or launch is not contracted, a loop's ends are masked.
  bool Exact = false;
  bool MayAlias = false;    ///< An access that may be to any type.
  bool OfNumbers = false;   ///< A buffer of arithmetic elements.
  bool Independent = false; ///< A loop whose indices touch no common memory.
  bool Apart = false;       ///< A transfer that must meet no other.
  bool Coarse = false;      ///< A loop with work for a thread in each index.
  bool Cold = false;        ///< A loop, second arm or unit stride that is rare.
  bool Throws = false;      ///< A failure that is an exception.
  bool Owned = false;       ///< An alloca that is a tensor's elements.
  bool Scoped = false;      ///< Such a one that ends with its block.
  bool Kept = false;        ///< An alloca that may not shrink.
  /// An access to a tensor's pointer, or an alloca from the tensors' heap.
  bool Tensor = false;
  bool Checked = false; ///< Threads that look for faults.
  bool Tiles = false;   ///< A loop over a schedule's tiles.
  ir::Role Role = ir::Role::None;
  MathFn Callee = MathFn::Sqrt;
  uint64_t Size = 0;
  std::string Text;
  llvm::SmallVector<int64_t, 0> Integers;
  llvm::SmallVector<Combiner, 0> Combiners;

  friend bool operator==(const Attributes &, const Attributes &) = default;
};

class Op : public llvm::ilist_node<Op> {
public:
  Op(OpKind Kind, Location Loc);
  Op(const Op &) = delete;
  Op &operator=(const Op &) = delete;
  ~Op();

  OpKind Kind;
  Location Loc;
  Attributes Attrs;

  bool is(OpKind Other) const { return Kind == Other; }
  /// `for`, `generate` or `reduce`.
  bool isCounted() const;
  bool isLoop() const { return isCounted() || is(OpKind::While); }

  llvm::ArrayRef<Value *> operands() const { return Operands; }
  Value *operand(unsigned Index) const { return Operands[Index]; }
  void addOperand(Value *V);
  void setOperand(unsigned Index, Value *V);
  void eraseOperand(unsigned Index);

  unsigned numResults() const { return Results.size(); }
  Value *result(unsigned Index = 0) const { return Results[Index].get(); }
  Values results() const;
  Value *addResult(Type Ty);
  void eraseResult(unsigned Index);

  unsigned numBlocks() const { return Blocks.size(); }
  Block &block(unsigned Index = 0) const { return *Blocks[Index]; }
  auto blocks() const { return llvm::make_pointee_range(Blocks); }
  Block &addBlock();

  Block *parent() const { return Parent; }
  /// The operation whose block holds this one; null at the top of a function.
  Op *parentOp() const;
  Op *previous() const;
  Op *next() const;
  /// Whether this comes before \p Other, which must be in the same block.
  bool comesBefore(const Op &Other) const;
  /// Whether \p Other is this operation or lies within it.
  bool contains(const Op *Other) const;
  /// Whether \p V comes into being within this operation's blocks.
  bool defines(const Value *V) const;

  void moveBefore(Op *Other);
  /// Deletes the operation, whose results must be unused.
  void erase();
  /// Deletes the operation, and gives its users \p Replacements.
  void replaceWith(llvm::ArrayRef<Value *> Replacements);

  /// Visits this operation and then those within it, in program order. The
  /// visitor may not erase or move any.
  void walk(llvm::function_ref<void(Op &)> Visit);

private:
  friend class Block;
  friend class Function;
  void dropOperands();

  Block *Parent = nullptr;
  /// Rises through the block, while that is `Numbered`.
  unsigned Position = 0;
  llvm::SmallVector<Value *, 3> Operands;
  llvm::SmallVector<std::unique_ptr<Value>, 1> Results;
  llvm::SmallVector<std::unique_ptr<Block>, 0> Blocks;
};

class Block {
public:
  explicit Block(Op *Parent) : Parent(Parent) {}
  Block(const Block &) = delete;
  Block &operator=(const Block &) = delete;
  ~Block();

  /// Null for a function's body.
  Op *parent() const { return Parent; }

  unsigned numArguments() const { return Arguments.size(); }
  Value *argument(unsigned Index) const { return Arguments[Index].get(); }
  Values arguments() const;
  Value *addArgument(Type Ty, llvm::StringRef Name = "");
  void eraseArgument(unsigned Index);

  auto begin() { return Ops.begin(); }
  auto end() { return Ops.end(); }
  auto begin() const { return Ops.begin(); }
  auto end() const { return Ops.end(); }
  bool empty() const { return Ops.empty(); }
  Op &front() { return Ops.front(); }
  /// The last operation: in a finished block, the yield.
  Op &yield() { return Ops.back(); }
  const Op &yield() const { return Ops.back(); }
  bool onlyYields() const { return &Ops.front() == &Ops.back(); }

  /// Takes \p New, and puts it before \p Before, or last if that is null.
  Op *insert(std::unique_ptr<Op> New, Op *Before);
  void walk(llvm::function_ref<void(Op &)> Visit);

private:
  friend class Op;

  Op *Parent;
  bool Numbered = false;
  llvm::SmallVector<std::unique_ptr<Value>, 2> Arguments;
  llvm::simple_ilist<Op> Ops;
};

/// What is known about the memory behind a pointer parameter.
struct PointerFacts {
  /// This many bytes may be read at any time: a reference, `this`, a variable.
  uint64_t Dereferenceable = 0;
  /// It is a whole variable of that size, which no other `Variable` overlaps.
  bool Variable = false;
  /// It is an object of class type, so not an element of a vector of numbers.
  bool Record = false;
  /// What is written through it is reached through no other pointer, and the
  /// reverse: `__restrict`, or a local whose address goes nowhere else.
  bool NoAlias = false;

  friend bool operator==(const PointerFacts &, const PointerFacts &) = default;
};

/// A loop as a schedule names it.
struct NamedLoop {
  std::string Name;
  /// Which of the nested loops at one place, as those of a tensor operator are.
  unsigned Depth = 0;
  /// Of its tiles, or how far to unroll it.
  int64_t Size = 0;
  Location Where;

  friend bool operator==(const NamedLoop &, const NamedLoop &) = default;
};

enum class RequestKind : uint8_t;

/// One part of a schedule; see Schedule.h.
struct Request {
  RequestKind What{};
  llvm::SmallVector<NamedLoop, 1> Loops;
  std::string Array;
  int64_t Size = 0;

  friend bool operator==(const Request &, const Request &) = default;
};

/// One region of a kernel. The body's arguments are the parameters, and its
/// yield gives the results.
class Function {
public:
  explicit Function(llvm::StringRef Name) : Name(Name) {}
  Function(const Function &) = delete;
  Function &operator=(const Function &) = delete;
  ~Function();

  std::string Name;
  /// Floating point is to be computed exactly as written.
  bool Strict = false;
  /// The code is to leave to autotuning what cannot change a result.
  bool Tuned = false;
  std::vector<std::string> Files;
  /// What a schedule calls the loops at each place.
  std::map<Location, std::string> LoopNames;
  /// How the user wants the loops to run.
  std::vector<Request> Schedule;

  Block &body() { return Body; }
  const Block &body() const { return Body; }
  Value *addParameter(Type Ty, llvm::StringRef Name, PointerFacts Facts = {});
  /// No facts for a value that is not a parameter.
  PointerFacts factsOf(const Value *V) const;

  /// An integer, bool or pointer constant; \p Number is wrapped to fit.
  Value *integer(Type Ty, int64_t Number);
  /// A floating-point constant; \p Number is rounded to fit.
  Value *floating(Type Ty, double Number);
  Value *boolean(bool Truth) { return integer(Scalar::Bool, Truth); }
  Value *undef(Type Ty) { return constant(Ty, 0, true); }

  /// The index of \p Path in `Files`, where it is added if new.
  unsigned fileIndex(llvm::StringRef Path);

private:
  Value *constant(Type Ty, uint64_t Bits, bool Undef);

  std::map<std::tuple<Scalar, uint64_t, bool>, std::unique_ptr<Value>>
      Constants;
  std::vector<PointerFacts> Facts;
  Block Body{nullptr};
};

/// The parts of a `call`'s text.
struct ExternalFunction {
  llvm::StringRef Name, Symbol;
  /// The names of the CUDA version's parameters, with commas between.
  llvm::StringRef CudaParameters;
  std::optional<llvm::StringRef> CudaBody;
};
ExternalFunction calleeOf(const Op &Call);

/// How many operands of \p Launch come before its arrays.
inline unsigned shapeOperandsOf(const Op &Launch) {
  return Launch.Attrs.Role == Role::Given ? 7 : 3;
}

/// The definition of \p V if it is of the kind \p Kind.
inline Op *definedBy(const Value *V, OpKind Kind) {
  Op *Definition = V->definition();
  return Definition && Definition->is(Kind) ? Definition : nullptr;
}

} // namespace cuke::ir

#endif
