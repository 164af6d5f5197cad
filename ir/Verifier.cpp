#include "ir/Verifier.h"

#include "ir/Builder.h"
#include "ir/Printer.h"
#include "ir/Syntax.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::Error;

namespace cuke::ir {
namespace {

constexpr Type Bool = Scalar::Bool, I64 = Scalar::I64, Ptr = Scalar::Ptr,
               U32 = Scalar::U32;

bool isNumber(Type Ty) { return Ty.isInteger() || Ty.isFloat(); }
bool isBitwise(Type Ty) { return Ty.isInteger() || Ty.isBool(); }
bool isAddress(Type Ty) { return Ty.isInteger() && Ty.bits() == 64; }

/// One bool stands for all lanes.
bool isMaskFor(Type Mask, Type Data) {
  return Mask == Bool || Mask == Bool.withLanes(Data.Lanes);
}

std::string listed(ArrayRef<Type> List) {
  return "(" +
         llvm::join(
             llvm::map_range(List, [](Type Ty) { return spellingOf(Ty); }),
             ", ") +
         ")";
}

/// Whether an operation's types fit, and what it takes in words.
struct Signature {
  bool Fits;
  llvm::StringRef Takes;
};

Signature mathSignature(MathFn Callee, ArrayRef<Type> In) {
  const MathInfo &Info = infoOf(Callee);
  if (In.size() != Info.Operands)
    return {false, "as many operands as its function"};
  if (Info.Class == MathClass::Bits)
    return {In[0].Element == Scalar::U32 || In[0].Element == Scalar::U64,
            "u32 or u64"};
  if (Callee == MathFn::Ldexp)
    return {In[0].isFloat() && In[1] == Type(Scalar::I32, In[0].Lanes),
            "a float and an i32"};
  return {In[0].isFloat() && llvm::all_equal(In), "floats of one type"};
}

bool isConvertible(Type From, Type To) {
  return From.Lanes == To.Lanes &&
         (From.isPointer() ? isAddress(To)
                           : !To.isPointer() || isAddress(From));
}

/// Whether \p In is a pointer, an index if \p Indexed, and perhaps a mask.
bool accesses(Type Data, ArrayRef<Type> In, bool Indexed) {
  const size_t Needed = Indexed ? 2 : 1;
  if (In.size() < Needed || In.size() > Needed + 1 || In[0] != Ptr)
    return false;
  if (Indexed && In[1] != Type(Scalar::I32, Data.Lanes) &&
      In[1] != I64.withLanes(Data.Lanes))
    return false;
  return In.size() == Needed || isMaskFor(In.back(), Data);
}

Signature signatureOf(const Op &O) {
  const Types Operands = typesOf(O.operands());
  const ArrayRef<Type> In = Operands;
  const Type First = In.empty() ? Type() : In.front();
  const Type Out = O.numResults() ? O.result()->type() : Type();
  const bool One = In.size() == 1, Pair = In.size() == 2 && In[0] == In[1];
  auto Are = [&](std::initializer_list<Type> Wanted) {
    return In.equals(Wanted);
  };
  auto AllAre = [&](size_t From, Type Wanted) {
    return llvm::count(In.drop_front(From), Wanted) ==
           static_cast<ptrdiff_t>(In.size() - From);
  };
  auto LanesBelow = [&](int64_t Limit) {
    return !O.Attrs.Integers.empty() &&
           llvm::all_of(O.Attrs.Integers, [&](int64_t Lane) {
             return Lane >= 0 && Lane < Limit;
           });
  };

  switch (O.Kind) {
  case OpKind::Add:
  case OpKind::Sub:
  case OpKind::Mul:
  case OpKind::Div:
    return {Pair && isNumber(First), "two numbers of one type"};
  case OpKind::Rem:
  case OpKind::Shl:
  case OpKind::Shr:
  case OpKind::Min:
  case OpKind::Max:
    return {Pair && First.isInteger(), "two integers of one type"};
  case OpKind::And:
  case OpKind::Or:
  case OpKind::Xor:
    return {Pair && isBitwise(First), "two bools or integers of one type"};
  case OpKind::Neg:
    return {One && First.isFloat(), "a float"};
  case OpKind::Not:
  case OpKind::Any:
    return {One && First.isBool(), "a bool or a vector of bools"};
  case OpKind::Eq:
  case OpKind::Ne:
  case OpKind::Lt:
  case OpKind::Le:
    return {Pair, "two operands of one type"};
  case OpKind::Select:
    return {In.size() == 3 && In[1] == In[2] && isMaskFor(First, In[1]),
            "a condition and two operands of one type"};
  case OpKind::Cast:
    return {One && isConvertible(First, Out),
            "an operand that converts to its result, lane by lane"};
  case OpKind::Bitcast:
    return {One && isNumber(First) && isNumber(Out) &&
                First.bytes() * First.Lanes == Out.bytes() * Out.Lanes,
            "a number of the size of its result"};
  case OpKind::Math:
    return mathSignature(O.Attrs.Callee, In);
  case OpKind::Extent:
    return {Are({First, First, I64}) && First.isInteger() && !First.isVector(),
            "two integers of one type and an i64 step"};
  case OpKind::AddOverflows:
  case OpKind::MulOverflows:
  case OpKind::Join:
  case OpKind::Broadcast:
    return {Are({I64, I64}), "two i64"};
  case OpKind::Stride:
    return {AllAre(0, I64) && O.Attrs.Integers.size() == 1 &&
                LanesBelow(int64_t(In.size())),
            "i64 and the position of one"};
  case OpKind::UsuallyOne:
    return {Are({I64}), "one i64"};
  case OpKind::Offset:
  case OpKind::Save:
    return {Are({Ptr, I64}), "a ptr and an i64"};
  case OpKind::Buffer:
    return {Are({Ptr, Ptr}) || Are({Ptr, Ptr, Ptr}), "two or three ptr"};
  case OpKind::Alloca:
    if (O.Attrs.Owned)
      return {In.size() > 1 && AllAre(0, I64) && O.Attrs.Integers.size() == 1,
              "an i64 size, i64 extents and an element's size"};
    return {In.empty() || Are({I64}), "perhaps an i64"};
  case OpKind::Scan:
    return {In.size() == 3 && Are({I64, In[1], Ptr}) && isNumber(In[1]) &&
                O.Attrs.Combiners.size() == 1 &&
                !O.Attrs.Combiners[0].isSelection(),
            "an i64, a number, a ptr and one combiner"};
  case OpKind::Compact:
    return {Are({I64, Ptr, Ptr, Ptr}) && O.Attrs.Size <= 8 &&
                llvm::has_single_bit(O.Attrs.Size),
            "an i64, three ptr and a size of 1, 2, 4 or 8"};
  case OpKind::Machine:
    return {In.empty() && O.Attrs.Integers.size() == 1 &&
                LanesBelow(int64_t(MachineFact::Lookahead) + 1),
            "only the number of a fact"};
  case OpKind::Fail:
    return {In.empty() ||
                (O.Attrs.Throws && In.size() >= 3 &&
                 In.take_front(3).equals({I64, Ptr, Ptr}) && AllAre(3, I64)),
            "nothing, or to throw, an i64, two ptr and any i64"};
  case OpKind::Call:
    return {
        O.numResults() == 1 &&
            llvm::is_contained({1U, 3U}, llvm::count(O.Attrs.Text, '\0')) &&
            llvm::none_of(
                In, [](Type Ty) { return Ty.isPointer() || Ty.isVector(); }),
        "numbers, a name and a symbol"};
  case OpKind::Table:
  case OpKind::Regroups:
  case OpKind::Abandon:
  case OpKind::Try:
  case OpKind::Fence:
  case OpKind::ForGpu:
    return {In.empty(), "no operands"};
  case OpKind::Sync:
    return {In.empty() || Are({U32}), "perhaps a u32"};
  case OpKind::Threads:
    return {In.size() == 7 && AllAre(0, I64), "seven i64"};
  case OpKind::Atomic:
    return {(Are({First, Ptr}) || Are({First, Ptr, First})) &&
                !First.isPointer() && O.Attrs.Combiners.size() <= 1,
            "a number, a ptr, and perhaps another number or a combiner"};
  case OpKind::Exchange:
    return {(Are({First, U32}) || Are({First, U32, U32})) && isNumber(First) &&
                LanesBelow(int64_t(LaneSource::Flipped) + 1),
            "a number, one or two u32 and the number of a source"};
  case OpKind::Vote:
    return {Are({Bool}) || Are({Bool, U32}), "a bool and perhaps a u32"};
  case OpKind::Tally:
    return {(One || Are({First, U32})) && O.Attrs.Combiners.size() == 1,
            "a value, perhaps a u32, and one combiner"};
  case OpKind::Multiply:
    return {In.size() == 10 && llvm::count(In, Scalar::F32) == 4 &&
                AllAre(4, U32) && LanesBelow(int64_t(MatrixFormat::Tf32) + 1),
            "four f32, six u32 and the number of a format"};
  case OpKind::Check:
    return {AllAre(0, I64) && O.Attrs.Integers.size() == 1,
            "any i64 and the number of an event"};
  case OpKind::Position:
    return {In.empty() && LanesBelow(6), "only the number of an index"};
  case OpKind::Resident:
    return {In.empty() || Are({Ptr}), "perhaps a ptr"};
  case OpKind::Load:
    return {accesses(Out, In, false), "a ptr and perhaps a mask"};
  case OpKind::Store:
    return {!In.empty() && accesses(First, In.drop_front(), false),
            "a value, a ptr and perhaps a mask"};
  case OpKind::Update:
    return {First.isInteger() && accesses(First, In.drop_front(), false) &&
                O.Attrs.Combiners.size() == 1 &&
                !O.Attrs.Combiners[0].isSelection(),
            "an integer, a ptr, perhaps a mask, and one combiner"};
  case OpKind::Need:
    return {In.size() >= 3 && In.size() % 2 && First == Ptr && AllAre(1, I64),
            "a ptr and then pairs of i64"};
  case OpKind::Reach:
    return {Are({Ptr}) || Are({Ptr, Bool, I64, I64}),
            "a ptr, and perhaps a bool and two i64"};
  case OpKind::Touch:
    return {(Are({I64, I64}) || Are({I64, I64, Bool})) &&
                O.Attrs.Integers.size() == 1,
            "two i64, perhaps a mask, and the number of a reach"};
  case OpKind::Launch:
    return {llvm::count(In, I64) == shapeOperandsOf(O) &&
                AllAre(shapeOperandsOf(O), Ptr),
            "three i64, or seven if it is given, and then any ptr"};
  case OpKind::Merge:
    return {In.take_front(O.numResults()).equals(typesOf(O.results())),
            "values of the types that it gives"};
  case OpKind::Gather:
    return {accesses(Out, In, true),
            "a ptr, an i32 or i64 for each lane and perhaps a mask"};
  case OpKind::Scatter:
    return {!In.empty() && accesses(First, In.drop_front(), true),
            "a value, a ptr, an i32 or i64 for each lane and perhaps a mask"};
  case OpKind::Yield:
  case OpKind::While:
    return {true, "anything"};
  case OpKind::If:
  case OpKind::Assume:
    return {Are({Bool}), "one bool"};
  case OpKind::For:
  case OpKind::Reduce:
    return {First == I64, "an i64 count and then initial values"};
  case OpKind::Generate:
  case OpKind::Parallel:
    return {Are({I64}), "only an i64 count"};
  case OpKind::Restore:
    return {Are({Ptr, Bool}), "a ptr and a bool"};
  case OpKind::Prefetch:
  case OpKind::Free:
  case OpKind::Keep:
    return {Are({Ptr}), "one ptr"};
  case OpKind::Splat:
    return {Are({Out.scalar()}) && Out.isVector(),
            "an element of its vector result"};
  case OpKind::Pack:
    return {In.size() > 1 && llvm::all_equal(In) && !First.isVector(),
            "two or more scalars of one type"};
  case OpKind::Lane:
    return {One && O.Attrs.Integers.size() == 1 && LanesBelow(First.Lanes),
            "a vector and one of its lanes"};
  case OpKind::Shuffle:
    return {Pair && LanesBelow(int64_t{2} * First.Lanes),
            "two vectors of one type and a list of their lanes"};
  }
  llvm_unreachable("the switch covers every kind");
}

size_t blocksWanted(const Op &O) {
  if (O.is(OpKind::Parallel))
    return std::max<size_t>(O.Attrs.Integers.size(), 1);
  if (O.is(OpKind::If) || O.is(OpKind::While))
    return 2;
  return effectOf(O.Kind) == Effect::Nested ? 1 : 0;
}

Types yieldWanted(const Op &O, unsigned BlockIndex) {
  if (O.is(OpKind::Parallel))
    return {};
  if (O.is(OpKind::While) && BlockIndex == 1)
    return typesOf(O.operands());
  Types Wanted = typesOf(O.results());
  if (O.is(OpKind::While))
    Wanted.insert(Wanted.begin(), Bool);
  return Wanted;
}

bool canCombine(Combiner::Kind How, Type Ty) {
  switch (How) {
  case Combiner::Add:
  case Combiner::Mul:
  case Combiner::Min:
  case Combiner::Max:
    return isNumber(Ty);
  case Combiner::And:
  case Combiner::Or:
  case Combiner::Xor:
    return isBitwise(Ty);
  case Combiner::Taken:
    return Ty.isBool();
  default:
    return true;
  }
}

bool endsInYield(const Block &B) {
  return !B.empty() && B.yield().is(OpKind::Yield);
}

class Verifier {
public:
  explicit Verifier(const Function &F) : F(F) {}
  /// Leaves the values of \p B visible.
  Error checkOps(const Block &B);

private:
  Error checkOp(const Op &O);
  Error checkTypes(const Op &O);
  Error checkBlocks(const Op &O);
  Error checkCombiners(const Op &O);
  Error fault(const Op &O, const llvm::Twine &Message) {
    return errorAt(F, O, "'" + nameOf(O.Kind) + "' " + Message);
  }

  const Function &F;
  llvm::SetVector<const Value *> Visible;
};

Error Verifier::checkTypes(const Op &O) {
  const Types Results = typesOf(O.results());
  const std::optional<Types> Implied = impliedResults(O);
  if (!Implied && effectOf(O.Kind) != Effect::Nested && Results.size() != 1)
    return fault(O, "must have one result");
  if (const Signature Wanted = signatureOf(O); !Wanted.Fits)
    return fault(O, "takes " + Wanted.Takes + ", but has " +
                        listed(typesOf(O.operands())));
  if (Implied && *Implied != Results)
    return fault(O,
                 "must give " + listed(*Implied) + ", not " + listed(Results));
  return Error::success();
}

Error Verifier::checkCombiners(const Op &O) {
  const ArrayRef<Combiner> All = O.Attrs.Combiners;
  if (All.size() != O.numResults())
    return fault(O, "needs one combiner for each carried value");
  for (const auto [Index, Each] : llvm::enumerate(All)) {
    const Type Ty = O.result(Index)->type();
    if (!canCombine(Each.How, Ty))
      return fault(O, "cannot merge " + spellingOf(Ty) + " by '" +
                          CombinerWords[Each.How] + "'");
    if (!Each.isSelection())
      continue;
    const unsigned Group = Each.Group;
    if (Group >= All.size() || All[Group].How != Combiner::Taken ||
        (Each.How == Combiner::Taken && Group != Index))
      return fault(
          O, "has a selection whose group is not the position of its 'taken'");
    if (llvm::count_if(All, [&](const Combiner &C) {
          return C.isKey() && C.Group == Group;
        }) > 1)
      return fault(O, "has a selection with more than one key");
  }
  return Error::success();
}

Error Verifier::checkBlocks(const Op &O) {
  if (O.numBlocks() != blocksWanted(O))
    return fault(O, "must have " + llvm::Twine(blocksWanted(O)) +
                        " blocks, not " + llvm::Twine(O.numBlocks()));
  if (O.is(OpKind::Parallel) && O.Attrs.Integers.empty())
    return fault(O, "needs a vector width for each block");
  const size_t Outer = Visible.size();
  for (unsigned Index = 0; Index < O.numBlocks(); ++Index) {
    const Block &B = O.block(Index);
    const Types Arguments = impliedArguments(O, Index);
    if (typesOf(B.arguments()) != Arguments)
      return fault(O, "has a block that must take " + listed(Arguments) +
                          ", not " + listed(typesOf(B.arguments())));
    if (!endsInYield(B))
      return fault(O, "has a block that does not end in a yield");
    if (Error Failure = checkOps(B))
      return Failure;
    const Types Wanted = yieldWanted(O, Index);
    const Types Yielded = typesOf(B.yield().operands());
    if (Yielded != Wanted)
      return fault(O, "has a block that must yield " + listed(Wanted) +
                          ", not " + listed(Yielded));
    const bool IsHeader = O.is(OpKind::While) && Index == 0;
    while (!IsHeader && Visible.size() > Outer)
      Visible.pop_back();
  }
  return Error::success();
}

Error Verifier::checkOp(const Op &O) {
  for (const auto [Index, Operand] : llvm::enumerate(O.operands()))
    if (!Visible.contains(Operand) && !Operand->isConstant())
      return fault(O,
                   "uses operand " + llvm::Twine(Index) + " outside its scope");
  if (O.Loc.Line != 0 && O.Loc.File >= F.Files.size())
    return fault(O, "lies in a file that the function does not list");
  if (Error Failure = checkTypes(O))
    return Failure;
  if (O.is(OpKind::Reduce))
    if (Error Failure = checkCombiners(O))
      return Failure;
  return checkBlocks(O);
}

Error Verifier::checkOps(const Block &B) {
  for (const Value *Argument : B.arguments())
    Visible.insert(Argument);
  for (const Op &O : B) {
    if (O.is(OpKind::Yield) && &O != &B.yield())
      return fault(O, "must be the last operation of its block");
    if (Error Failure = checkOp(O))
      return Failure;
    for (const Value *Result : O.results())
      Visible.insert(Result);
  }
  return Error::success();
}

} // namespace

Error errorAt(const Function &F, const Op &O, const llvm::Twine &Message) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  if (O.Loc.Line != 0 && O.Loc.File < F.Files.size())
    OS << F.Files[O.Loc.File] << ':' << O.Loc.Line << ':' << O.Loc.Column
       << ": ";
  OS << "in @" << F.Name << ": " << Message << ": ";
  printHeading(F, O, OS);
  return llvm::createStringError(Text);
}

Error verify(const Function &F) {
  if (!endsInYield(F.body()))
    return llvm::createStringError("@" + F.Name + " does not end in a yield");
  return Verifier(F).checkOps(F.body());
}

} // namespace cuke::ir
