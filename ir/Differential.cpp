#include "ir/Differential.h"

#include "ir/Builder.h"
#include "ir/Interpreter.h"
#include "ir/InventedMemory.h"
#include "ir/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using llvm::Error;
using llvm::formatv;

namespace cuke::ir {
namespace {

constexpr int64_t Sizes[] = {2, 7, 33, 1, 0, -1, 70};
/// Enough for several chunks of a `parallel`.
constexpr int64_t LargeSize = 20'011;
constexpr unsigned MixedInputs = 24;
/// In elements, from one pointer to the next.
constexpr int64_t Overlaps[] = {0, 1, -1, 3};
constexpr uint64_t StepsPerInput = 100'000;
/// How many more steps than the reference a transformed function may take.
constexpr uint64_t Slowdown = 100;

/// One set of arguments and memory.
struct Input {
  Recipe Data;
  /// The integer parameters take these in turn.
  std::vector<int64_t> Integers;
  /// Without it, each pointer has an object of its own.
  std::optional<int64_t> Overlap;
  /// Bit k % 32 keeps parameter k out of the overlap.
  uint32_t Apart = 0;
  uint64_t StepLimit = StepsPerInput;
};

/// What the inputs must suit.
struct Survey {
  unsigned ElementSize = 1, ParallelBodies = 0;

  void add(const Block &B) {
    for (const Op &O : B) {
      if (O.is(OpKind::Load) || O.is(OpKind::Gather))
        ElementSize = std::max(ElementSize, O.result()->type().bytes());
      if (O.is(OpKind::Store) || O.is(OpKind::Scatter))
        ElementSize = std::max(ElementSize, O.operand(0)->type().bytes());
      if (O.is(OpKind::Parallel))
        ParallelBodies = std::max(ParallelBodies, O.numBlocks());
      for (const Block &Inner : O.blocks())
        add(Inner);
    }
  }
};

/// Simple inputs come first, so that an error gives the simplest.
std::vector<Input> inputsFor(const Function &F, bool Large) {
  std::vector<Input> Inputs;
  auto Add = [&](std::vector<int64_t> Integers) -> Input & {
    const Recipe Data{static_cast<unsigned>(Inputs.size() + 1), Integers[0]};
    return Inputs.emplace_back(Input{Data, std::move(Integers)});
  };
  for (const int64_t Size : Sizes)
    Add({Size});
  Add({7}).Data.Specials = true;
  Add({33}).Data.Specials = true;

  std::minstd_rand Random;
  for (unsigned Count = 0; Count < MixedInputs; ++Count) {
    std::vector<int64_t> Integers(F.body().numArguments() + 1);
    for (int64_t &Integer : Integers)
      Integer = Sizes[Random() % std::size(Sizes)];
    Recipe &Data = Add(std::move(Integers)).Data;
    Data.Low = Count % 3 == 0 ? -3 : 0;
    Data.High = Count % 2 == 0 ? 5 : 40;
  }

  const auto Pointers =
      llvm::count(typesOf(F.body().arguments()), Type(Scalar::Ptr));
  for (const int64_t Overlap : Overlaps)
    for (const int64_t Size : {7, 33}) {
      if (Pointers >= 2)
        Add({Size}).Overlap = Overlap;
      if (Pointers >= 3) {
        Input &Some = Add({Size});
        Some.Overlap = Overlap;
        Some.Apart = Random();
      }
    }

  if (Large) {
    Add({LargeSize, 3, 3, 3}).StepLimit = 10 * StepsPerInput;
    Add({LargeSize / 33, 33, 33, 33}).StepLimit = 10 * StepsPerInput;
  }
  return Inputs;
}

std::string textOf(Datum D, Type Ty) {
  if (Ty.isFloat())
    return formatv("{0:e9}", static_cast<double>(D.number(Ty)));
  return Ty.isSigned() ? std::to_string(D.as<int64_t>())
                       : std::to_string(D.as<uint64_t>());
}

bool agree(Type Ty, Datum A, Datum B, bool Exactly) {
  if (!Ty.isFloat())
    return A.as<uint64_t>() == B.as<uint64_t>();
  const long double X = A.number(Ty), Y = B.number(Ty);
  if (std::isnan(X) || std::isnan(Y))
    return std::isnan(X) && std::isnan(Y);
  if (Exactly || std::isinf(X) || std::isinf(Y))
    return X == Y && std::signbit(X) == std::signbit(Y);
  // The terms of a sum may cancel, and they are about 1 in size.
  const long double Scale = std::max({std::abs(X), std::abs(Y), 1.0L});
  return std::abs(X - Y) <= Scale * (Ty == Scalar::F32 ? 1e-4L : 1e-10L);
}

/// All that a run leaves behind.
struct Trace : RunResult {
  InventedMemory::Stores Stores;
};

/// The comparison on one input.
class Trial {
public:
  Trial(const Function &Before, const Function &After, const Input &In,
        const Survey &Needs)
      : Before(Before), After(After), In(In), Needs(Needs),
        World(In.Data, Needs.ElementSize) {
    for (const Value *Parameter : Before.body().arguments())
      addArgument(Parameter);
  }

  /// Why nothing could be compared, or empty if the runs agree.
  llvm::Expected<std::string> compare();

private:
  uint64_t place(const Value *Parameter);
  void addArgument(const Value *Parameter);
  Trace run(const Function &F, const RunOptions &Options);
  Trace runReference(uint8_t Junk);
  const Trace &referenceWithOtherJunk();
  std::string differenceInResults(const Trace &Got);
  std::string differenceInMemory(const Trace &Got);
  std::string setting(unsigned Body) const;

  const Function &Before, &After;
  const Input &In;
  const Survey &Needs;
  InventedMemory World;
  Tuple Arguments;
  unsigned IntegersUsed = 0;
  uint64_t LastOverlapping = 0;
  Trace Wanted;
  std::optional<Trace> WantedWithOtherJunk;
};

uint64_t Trial::place(const Value *Parameter) {
  const PointerFacts Facts = Before.factsOf(Parameter);
  const bool Overlaps = In.Overlap && !Facts.NoAlias && !Facts.Variable &&
                        (!Facts.Record || In.Overlap == 0) &&
                        (In.Apart >> (Parameter->index() % 32) & 1) == 0;
  const uint64_t Address =
      Overlaps && LastOverlapping
          ? LastOverlapping + *In.Overlap * Needs.ElementSize
          : World.addObject(Facts.Dereferenceable, Facts.Variable);
  if (Overlaps)
    LastOverlapping = Address;
  World.addFields(Address, Facts.Dereferenceable);
  return Address;
}

void Trial::addArgument(const Value *Parameter) {
  const Type Ty = Parameter->type().scalar();
  for (Datum &Lane : Arguments.emplace_back(Parameter->type().Lanes)) {
    if (Ty.isPointer()) {
      Lane = Datum::of(place(Parameter));
    } else if (Ty.isFloat()) {
      Lane = World.inventFloat(Ty);
    } else if (Ty.isBool()) {
      Lane = Datum::integer(Ty, In.Data.Seed >> (Parameter->index() % 4) & 1);
    } else {
      const int64_t Number = In.Integers[IntegersUsed++ % In.Integers.size()];
      Lane = Datum::integer(Ty, Ty.isSigned() ? Number : std::abs(Number));
    }
  }
}

Trace Trial::run(const Function &F, const RunOptions &Options) {
  return {interpret(F, Arguments, World, Options), World.finishRun()};
}

Trace Trial::runReference(uint8_t Junk) {
  return run(Before, {.Reorder = false,
                      .StepLimit = In.StepLimit,
                      .Junk = Junk,
                      .CheckExactCasts = true});
}

/// What changes with the junk is unspecified, and so cannot be wrong.
const Trace &Trial::referenceWithOtherJunk() {
  if (!WantedWithOtherJunk)
    WantedWithOtherJunk = runReference(0xf4);
  return WantedWithOtherJunk->End == Outcome::Finished ? *WantedWithOtherJunk
                                                       : Wanted;
}

std::string Trial::differenceInResults(const Trace &Got) {
  for (const auto [Index, Result] :
       llvm::enumerate(Before.body().yield().operands())) {
    const Type Ty = Result->type().scalar();
    for (const auto [Lane, Right] : llvm::enumerate(Wanted.Results[Index])) {
      const Datum Found = Got.Results[Index][Lane];
      if (!agree(Ty, Right, Found, Before.Strict) &&
          agree(Ty, Right, referenceWithOtherJunk().Results[Index][Lane], true))
        return formatv("gives {0} as result {1}, not {2}", textOf(Found, Ty),
                       Index, textOf(Right, Ty));
    }
  }
  return "";
}

std::string Trial::differenceInMemory(const Trace &Got) {
  const bool Abandoned = Got.End == Outcome::Abandoned;
  const InventedMemory::Stores None;
  const InventedMemory::Stores &Expected = Abandoned ? None : Wanted.Stores;
  std::map<uint64_t, Type> Places;
  for (const InventedMemory::Stores *Changes : {&Expected, &Got.Stores})
    for (const auto &[Address, Stored] : *Changes)
      if (Stored.Starts)
        Places.emplace(Address, *Stored.Starts);

  // Bytes that a narrower store has split from their start are taken alone.
  for (const InventedMemory::Stores *Changes : {&Expected, &Got.Stores})
    for (const uint64_t Address : llvm::make_first_range(*Changes)) {
      const auto Next = Places.upper_bound(Address);
      if (Next == Places.begin() ||
          Address - std::prev(Next)->first >= std::prev(Next)->second.bytes())
        Places.emplace(Address, Scalar::U8);
    }

  for (const auto &[Address, Ty] : Places) {
    const Datum Right = World.valueAfter(Expected, Address, Ty);
    const Datum Found = World.valueAfter(Got.Stores, Address, Ty);
    if (agree(Ty, Right, Found, Before.Strict || Abandoned))
      continue;
    if (Abandoned)
      return "abandons after changing " + World.describe(Address);
    if (agree(Ty, Right,
              World.valueAfter(referenceWithOtherJunk().Stores, Address, Ty),
              true))
      return formatv("leaves {0} at {1}, not {2}", textOf(Found, Ty),
                     World.describe(Address), textOf(Right, Ty));
  }
  return "";
}

std::string Trial::setting(unsigned Body) const {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << " (arguments: ";
  llvm::interleaveComma(Before.body().arguments(), OS, [&](const Value *V) {
    const Datum First = Arguments[V->index()].front();
    OS << (V->Name.empty() ? "" : V->Name + " = ")
       << (V->type().isPointer() ? World.describe(First.as<uint64_t>())
                                 : textOf(First, V->type()));
  });
  if (Needs.ParallelBodies > 1)
    OS << "; parallel body " << Body;
  OS << ')';
  return Text;
}

llvm::Expected<std::string> Trial::compare() {
  Wanted = runReference(RunOptions().Junk);
  if (Wanted.End != Outcome::Finished)
    return ("the old code " + describe(Wanted.End)).str();
  if (World.mixedTypes())
    return "the old code uses memory as two types";

  std::string Skipped;
  for (unsigned Body = 0; Body < std::max(Needs.ParallelBodies, 1U); ++Body) {
    const Trace Got = run(
        After, {.ParallelBody = Body, .StepLimit = Slowdown * In.StepLimit});
    const std::string Ending = ("the new code " + describe(Got.End)).str();
    if (Got.End == Outcome::FalseAssumption)
      return Ending;
    if (Got.End == Outcome::Abandoned)
      Skipped = Ending;
    else if (Got.End != Outcome::Finished)
      return errorAt(After, *Got.StoppedAt, Ending + setting(Body));

    std::string Difference = differenceInMemory(Got);
    if (Difference.empty() && Got.End == Outcome::Finished)
      Difference = differenceInResults(Got);
    if (!Difference.empty())
      return llvm::createStringError("in @" + After.Name + ": the new code " +
                                     Difference + setting(Body));
  }
  return Skipped;
}

} // namespace

Error compareRuns(const Function &Before, const Function &After) {
  if (typesOf(Before.body().arguments()) != typesOf(After.body().arguments()) ||
      typesOf(Before.body().yield().operands()) !=
          typesOf(After.body().yield().operands()))
    return llvm::createStringError(
        "in @" + After.Name +
        ": the types of the parameters or results have changed");
  Survey Needs;
  Needs.add(Before.body());
  Needs.add(After.body());

  bool ComparedAny = false;
  std::string FirstExcuse;
  for (const Input &In : inputsFor(Before, Needs.ParallelBodies > 0)) {
    llvm::Expected<std::string> Excuse =
        Trial(Before, After, In, Needs).compare();
    if (!Excuse)
      return Excuse.takeError();
    ComparedAny |= Excuse->empty();
    if (FirstExcuse.empty())
      FirstExcuse = *Excuse;
  }
  if (ComparedAny)
    return Error::success();
  return llvm::createStringError(
      "in @" + After.Name + ": no input could be compared; on the first, " +
      FirstExcuse);
}

} // namespace cuke::ir
