#include "ir/Interpreter.h"

#include "ir/Combine.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/ErrorHandling.h"

using llvm::ArrayRef;

namespace cuke::ir {
namespace {

constexpr int64_t RunsPerReduce = 3;
constexpr uint64_t MaxAllocaSize = 1 << 28;
/// So small a machine that small inputs fill several tiles.
constexpr int64_t MachineFacts[] = {3, 512, 2048, 8192, 32, 50, 64};

/// What `save` gives a handle on. Each store notes the value that it replaces.
struct Journal {
  uint64_t Start, Size;
  std::vector<std::pair<Access, Datum>> Replaced;
};

/// Once the run has stopped, the functions here return values of no meaning.
class Interpreter {
public:
  Interpreter(const Function &F, Memory &Outside, const RunOptions &Options)
      : Outside(Outside), Options(Options) {
    prepare(F.body());
  }

  /// Gives what the block yields.
  Tuple runBlock(const Block &B, ArrayRef<Lanes> Arguments);
  bool running() const { return End == Outcome::Finished; }

  Outcome End = Outcome::Finished;
  const Op *StoppedAt = nullptr;

private:
  void prepare(const Block &B);
  void stop(const Op &O, Outcome Why);
  Datum junk(Type Ty) const;
  Lanes &valueOf(const Value *V) { return Environment.find(V)->second; }
  Lanes &operand(const Op &O, unsigned Index) {
    return valueOf(O.operand(Index));
  }
  template <typename T> T scalar(const Op &O, unsigned Index) {
    return operand(O, Index).front().as<T>();
  }
  Tuple valuesOf(ArrayRef<Value *> List);
  void setResults(const Op &O, ArrayRef<Lanes> Results);
  void setResult(const Op &O, Datum Result) {
    valueOf(O.result()).front() = Result;
  }

  Tuple runOps(const Block &B, ArrayRef<Lanes> Arguments);
  void runOp(const Op &O);
  void runLanewise(const Op &O);
  void runBitcast(const Op &O);
  void runShuffle(const Op &O);

  Tuple runIndex(const Block &Body, int64_t Index, Tuple Carried = {});
  Tuple runInOrder(const Op &Loop, int64_t Begin, int64_t Stop, Tuple Carried);
  void runIndependent(const Op &O, const Block &Body);
  Tuple runReduce(const Op &O);
  Tuple runWhile(const Op &O);
  Tuple runTry(const Op &O);

  Memory *memoryFor(const Op &O, uint64_t Address, uint64_t Size, bool Writes);
  void runAccess(const Op &O);
  void runScan(const Op &O);
  void runCompact(const Op &O);
  void runAlloca(const Op &O);
  void freeAllocasAfter(size_t Count);
  void runSave(const Op &O);
  void runRestore(const Op &O);

  Memory &Outside;
  const RunOptions &Options;
  uint64_t Steps = 0;
  /// Has every value from the start, so references into it stay valid.
  llvm::DenseMap<const Value *, Lanes> Environment;
  HostMemory Tables, Stack;
  std::vector<std::vector<uint8_t>> Allocas;
  /// These last to the end of the run, but a freed one admits no access.
  std::vector<std::vector<uint8_t>> Owned;
  std::map<uint64_t, Journal> Journals;
  uint64_t LastHandle = 0;
};

Datum Interpreter::junk(Type Ty) const {
  if (Ty.isBool())
    return Datum::integer(Ty, Options.Junk & 1);
  std::array<uint8_t, 16> Bytes;
  Bytes.fill(Options.Junk);
  return Datum::load(Ty, Bytes.data());
}

void Interpreter::prepare(const Block &B) {
  for (const Value *Argument : B.arguments())
    Environment[Argument].resize(Argument->type().Lanes);
  for (const Op &O : B) {
    for (const Value *V : O.operands())
      if (V->isConstant())
        Environment[V] = {V->isUndef() ? junk(V->type())
                                       : Datum::ofConstant(*V)};
    for (const Value *Result : O.results())
      Environment[Result].resize(Result->type().Lanes);
    if (O.is(OpKind::Table))
      setResult(O, Tables.add(const_cast<char *>(O.Attrs.Text.data()),
                              O.Attrs.Text.size()));
    for (const Block &Inner : O.blocks())
      prepare(Inner);
  }
}

void Interpreter::stop(const Op &O, Outcome Why) {
  if (!running())
    return;
  End = Why;
  StoppedAt = &O;
}

Tuple Interpreter::valuesOf(ArrayRef<Value *> List) {
  Tuple All;
  for (const Value *V : List)
    All.push_back(valueOf(V));
  return All;
}

void Interpreter::setResults(const Op &O, ArrayRef<Lanes> Results) {
  for (unsigned Index = 0; running() && Index < O.numResults(); ++Index)
    valueOf(O.result(Index)) = Results[Index];
}

void Interpreter::runLanewise(const Op &O) {
  llvm::SmallVector<const Lanes *, 4> Operands;
  for (const Value *V : O.operands())
    Operands.push_back(&valueOf(V));
  llvm::SmallVector<Datum, 4> In(Operands.size());
  for (auto [Lane, Out] : llvm::enumerate(valueOf(O.result()))) {
    for (auto [Into, Operand] : llvm::zip_equal(In, Operands))
      Into = laneOf(*Operand, Lane);
    const std::optional<Datum> Result = evaluate(O, In);
    if (!Result)
      return stop(O, Outcome::Trapped);
    Out = *Result;
    if (O.Attrs.Exact && Options.CheckExactCasts &&
        In[0].number(O.operand(0)->type()) != Out.number(O.result()->type()))
      return stop(O, Outcome::FalseAssumption);
  }
}

void Interpreter::runBitcast(const Op &O) {
  const Type From = O.operand(0)->type(), To = O.result()->type();
  llvm::SmallVector<char, 64> Bytes(From.bytes() * From.Lanes);
  for (auto [Lane, In] : llvm::enumerate(operand(O, 0)))
    In.store(From, &Bytes[Lane * From.bytes()]);
  for (auto [Lane, Out] : llvm::enumerate(valueOf(O.result())))
    Out = Datum::load(To, &Bytes[Lane * To.bytes()]);
}

/// `lane` is a shuffle that picks one lane from one operand.
void Interpreter::runShuffle(const Op &O) {
  const unsigned Width = O.operand(0)->type().Lanes;
  for (auto [Out, Picked] :
       llvm::zip_equal(valueOf(O.result()), O.Attrs.Integers))
    Out = operand(O, Picked / Width)[Picked % Width];
}

Tuple Interpreter::runIndex(const Block &Body, int64_t Index, Tuple Carried) {
  Carried.insert(Carried.begin(), Lanes{Datum::of(Index)});
  return runBlock(Body, Carried);
}

Tuple Interpreter::runInOrder(const Op &Loop, int64_t Begin, int64_t Stop,
                              Tuple Carried) {
  for (int64_t Index = Begin; running() && Index < Stop; ++Index)
    Carried = runIndex(Loop.block(), Index, std::move(Carried));
  return Carried;
}

void Interpreter::runIndependent(const Op &O, const Block &Body) {
  const auto Count = scalar<int64_t>(O, 0);
  for (int64_t Done = 0; running() && Done < Count; ++Done)
    runIndex(Body, Options.Reorder ? Count - 1 - Done : Done);
}

Tuple Interpreter::runReduce(const Op &O) {
  const auto Count = scalar<int64_t>(O, 0);
  Tuple Total = valuesOf(O.operands().drop_front());
  if (!Options.Reorder || Count <= 0)
    return runInOrder(O, 0, Count, Total);

  const Tuple Start = startOfRun(O, Total);
  const int64_t Length = Count / RunsPerReduce + 1;
  std::vector<Tuple> LastRunFirst;
  for (int64_t Stop = Count; running() && Stop > 0; Stop -= Length)
    LastRunFirst.push_back(
        runInOrder(O, std::max<int64_t>(Stop - Length, 0), Stop, Start));
  if (running())
    for (const Tuple &Run : llvm::reverse(LastRunFirst))
      Total = mergeRuns(O, Total, Run);
  return Total;
}

Tuple Interpreter::runWhile(const Op &O) {
  const size_t Outer = Allocas.size();
  Tuple Carried = valuesOf(O.operands());
  while (running()) {
    Tuple Header = runOps(O.block(0), Carried);
    const bool Continues = running() && Header.front().front().isTrue();
    if (Continues)
      Carried = runBlock(O.block(1), {});
    freeAllocasAfter(Outer);
    if (running() && !Continues)
      return Tuple(llvm::drop_begin(Header));
  }
  return {};
}

Tuple Interpreter::runTry(const Op &O) {
  Tuple Results = runBlock(O.block(), {});
  if (End != Outcome::Abandoned)
    return Results;
  End = Outcome::Finished;
  StoppedAt = nullptr;
  Results.clear();
  for (const Value *Result : O.results())
    Results.emplace_back(Result->type().Lanes, Datum{});
  return Results;
}

/// Stops the run, and gives null, if no memory admits the bytes.
Memory *Interpreter::memoryFor(const Op &O, uint64_t Address, uint64_t Size,
                               bool Writes) {
  if (Stack.admits(Address, Size))
    return &Stack;
  if (!Writes && Tables.admits(Address, Size))
    return &Tables;
  if (Outside.admits(Address, Size))
    return &Outside;
  stop(O, Outcome::OutOfBounds);
  return nullptr;
}

void Interpreter::runAccess(const Op &O) {
  const bool Writes = effectOf(O.Kind) == Effect::Writes;
  const bool Indexed = O.is(OpKind::Gather) || O.is(OpKind::Scatter);
  const unsigned PointerAt = Writes ? 1 : 0;
  const unsigned MaskAt = PointerAt + (Indexed ? 2 : 1);
  const Value *Moved = Writes ? O.operand(0) : O.result();
  const Type Ty = Moved->type().scalar();
  const auto Base = scalar<uint64_t>(O, PointerAt);

  for (auto [Lane, Data] : llvm::enumerate(valueOf(Moved))) {
    if (MaskAt < O.operands().size() &&
        !laneOf(operand(O, MaskAt), Lane).isTrue()) {
      if (!Writes)
        Data = junk(Ty);
      continue;
    }
    const uint64_t Offset =
        Indexed ? operand(O, PointerAt + 1)[Lane].as<uint64_t>() * O.Attrs.Size
                : Lane * Ty.bytes();
    const Access At{Base + Offset, Ty, O.Attrs.MayAlias};
    Memory *Home = memoryFor(O, At.Address, Ty.bytes(), Writes);
    if (!Home)
      return;
    if (!Writes) {
      Data = Home->load(At);
      continue;
    }
    for (Journal &Saved : llvm::make_second_range(Journals))
      if (At.Address >= Saved.Start &&
          At.Address + Ty.bytes() <= Saved.Start + Saved.Size)
        Saved.Replaced.emplace_back(At, Home->load(At));
    Home->store(At, O.is(OpKind::Update) ? combine(O.Attrs.Combiners[0].How, Ty,
                                                   Home->load(At), Data)
                                         : Data);
  }
}

void Interpreter::runScan(const Op &O) {
  const Type Ty = O.operand(1)->type();
  Datum Total = operand(O, 1).front();
  for (int64_t Index = 0; Index < scalar<int64_t>(O, 0); ++Index) {
    const Access At{scalar<uint64_t>(O, 2) + Index * Ty.bytes(), Ty};
    Memory *Home = memoryFor(O, At.Address, Ty.bytes(), true);
    if (!Home)
      return;
    Total = combine(O.Attrs.Combiners[0].How, Ty, Total, Home->load(At));
    Home->store(At, Total);
  }
}

void Interpreter::runCompact(const Op &O) {
  const Type Ty = Type::integer(8 * O.Attrs.Size, false);
  const auto Element = [&](unsigned Array, Type Of, int64_t Index) {
    return Access{scalar<uint64_t>(O, Array) + Index * Of.bytes(), Of, true};
  };
  int64_t Kept = 0;
  for (int64_t Index = 0; Index < scalar<int64_t>(O, 0); ++Index) {
    const Access From = Element(1, Ty, Index), To = Element(3, Ty, Kept);
    const Access Flag = Element(2, Scalar::U8, Index);
    for (const Access &At : {From, Flag, Element(3, Ty, Index)})
      if (!Stack.admits(At.Address, At.Ty.bytes()))
        return stop(O, Outcome::OutOfBounds);
    Stack.store(To, Stack.load(From));
    Kept += Stack.load(Flag).as<int64_t>();
  }
  setResult(O, Datum::of(Kept));
}

void Interpreter::runAlloca(const Op &O) {
  const uint64_t Size =
      O.operands().empty() ? O.Attrs.Size : scalar<uint64_t>(O, 0);
  if (Size > MaxAllocaSize)
    return stop(O, Outcome::OutOfBounds);
  // Even an empty one has an address of its own.
  std::vector<uint8_t> &Bytes =
      (O.Attrs.Owned ? Owned : Allocas).emplace_back(Size + 1, Options.Junk);
  setResult(O, Stack.add(Bytes.data(), Size));
}

void Interpreter::freeAllocasAfter(size_t Count) {
  for (; Allocas.size() > Count; Allocas.pop_back())
    Stack.remove(Allocas.back().data());
}

void Interpreter::runSave(const Op &O) {
  const auto Start = scalar<uint64_t>(O, 0);
  const uint64_t Size = std::max<int64_t>(scalar<int64_t>(O, 1), 0);
  if (Size != 0 && !memoryFor(O, Start, Size, false))
    return;
  Journals[++LastHandle] = {Start, Size};
  setResult(O, Datum::of(LastHandle));
}

void Interpreter::runRestore(const Op &O) {
  const auto Handle = scalar<uint64_t>(O, 0);
  if (Handle == 0)
    return;
  const auto Saved = Journals.extract(Handle);
  if (!Saved)
    return stop(O, Outcome::OutOfBounds);
  if (operand(O, 1).front().isTrue())
    for (const auto &[At, Old] : llvm::reverse(Saved.mapped().Replaced))
      if (Memory *Home = memoryFor(O, At.Address, At.Ty.bytes(), true))
        Home->store(At, Old);
}

void Interpreter::runOp(const Op &O) {
  switch (O.Kind) {
  case OpKind::Bitcast:
    return runBitcast(O);
  case OpKind::Buffer:
    return setResult(O, operand(O, 0).front());
  case OpKind::Alloca:
    return runAlloca(O);
  case OpKind::Scan:
    return runScan(O);
  case OpKind::Compact:
    return runCompact(O);
  case OpKind::Machine:
    return setResult(O, Datum::of(MachineFacts[O.Attrs.Integers[0]]));
  case OpKind::Load:
  case OpKind::Store:
  case OpKind::Update:
  case OpKind::Gather:
  case OpKind::Scatter:
    return runAccess(O);
  case OpKind::Free:
    for (std::vector<uint8_t> &Bytes : Owned)
      if (reinterpret_cast<uint64_t>(Bytes.data()) == scalar<uint64_t>(O, 0))
        Stack.remove(Bytes.data());
    return;
  case OpKind::Call: // What it computes is unknown, but alike for like
                     // operands.
    return setResult(O, O.operands().empty() ||
                                O.operand(0)->type() != O.result()->type()
                            ? Datum::integer(O.result()->type(), 0)
                            : operand(O, 0).front());
  case OpKind::Regroups:
    return setResult(O, Datum::integer(Scalar::Bool, 0));
  case OpKind::Keep:
  case OpKind::Table:
  case OpKind::Yield:
  case OpKind::Prefetch:
  case OpKind::Need:
  case OpKind::Reach:
  case OpKind::Touch:
    return;
  case OpKind::Resident: // So that generated code runs, and not the user's.
    return setResult(O, Datum::integer(Scalar::Bool, 1));
  case OpKind::If:
    return setResults(O, runBlock(O.block(scalar<uint64_t>(O, 0) ? 0 : 1), {}));
  case OpKind::While:
    return setResults(O, runWhile(O));
  case OpKind::For:
    if (O.Attrs.Independent && O.numResults() == 0)
      return runIndependent(O, O.block());
    return setResults(O, runInOrder(O, 0, scalar<int64_t>(O, 0),
                                    valuesOf(O.operands().drop_front())));
  case OpKind::Fail:
    return stop(O, Outcome::Failed);
  case OpKind::Assume:
    if (!operand(O, 0).front().isTrue())
      stop(O, Outcome::FalseAssumption);
    return;
  case OpKind::Abandon:
    return stop(O, Outcome::Abandoned);
  case OpKind::Generate:
    return runIndependent(O, O.block());
  case OpKind::Reduce:
    return setResults(O, runReduce(O));
  case OpKind::Parallel:
    return runIndependent(
        O, O.block(std::min(Options.ParallelBody, O.numBlocks() - 1)));
  case OpKind::Try:
    return setResults(O, runTry(O));
  case OpKind::Save:
    return runSave(O);
  case OpKind::Restore:
    return runRestore(O);
  case OpKind::Splat:
    return valueOf(O.result())
        .assign(O.result()->type().Lanes, operand(O, 0).front());
  case OpKind::Pack:
    for (auto [Lane, Out] : llvm::enumerate(valueOf(O.result())))
      Out = operand(O, Lane).front();
    return;
  case OpKind::Lane:
  case OpKind::Shuffle:
    return runShuffle(O);
  case OpKind::Any:
    return setResult(O,
                     Datum::integer(Scalar::Bool,
                                    llvm::any_of(operand(O, 0), [](Datum Lane) {
                                      return Lane.isTrue();
                                    })));
  default:
    assert(isLanewise(O.Kind) && "the interpreter lacks this operation");
    return runLanewise(O);
  }
}

Tuple Interpreter::runOps(const Block &B, ArrayRef<Lanes> Arguments) {
  assert(Arguments.size() == B.numArguments());
  for (const auto [Index, Argument] : llvm::enumerate(Arguments))
    valueOf(B.argument(Index)) = Argument;
  for (const Op &O : B) {
    if (++Steps > Options.StepLimit)
      stop(O, Outcome::OutOfSteps);
    else
      runOp(O);
    if (!running())
      return {};
  }
  return valuesOf(B.yield().operands());
}

Tuple Interpreter::runBlock(const Block &B, ArrayRef<Lanes> Arguments) {
  const size_t Outer = Allocas.size();
  Tuple Yielded = runOps(B, Arguments);
  freeAllocasAfter(Outer);
  return Yielded;
}

} // namespace

llvm::StringRef describe(Outcome End) {
  switch (End) {
  case Outcome::Finished:
    return "finishes";
  case Outcome::Abandoned:
    return "abandons";
  case Outcome::Failed:
    return "fails";
  case Outcome::FalseAssumption:
    return "makes a false assumption";
  case Outcome::Trapped:
    return "traps in a division";
  case Outcome::OutOfBounds:
    return "touches memory that is not its own";
  case Outcome::OutOfSteps:
    return "runs too long";
  }
  llvm_unreachable("the switch covers every outcome");
}

RunResult interpret(const Function &F, ArrayRef<Lanes> Arguments,
                    Memory &Outside, const RunOptions &Options) {
  Interpreter Run(F, Outside, Options);
  Tuple Results = Run.runBlock(F.body(), Arguments);
  return {Run.End, Run.StoppedAt, std::move(Results)};
}

} // namespace cuke::ir
