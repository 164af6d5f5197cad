#include "emit/opencl/OpenClKernel.h"

#include "emit/Statements.h"
#include "emit/opencl/OpenClExpressions.h"
#include "emit/opencl/WidenMath.h"
#include "passes/threads/Threads.h"
#include "llvm/ADT/StringExtras.h"

using namespace cuke::passes;
using llvm::formatv;

namespace cuke::emit {
namespace {

bool mergesGrid(const Op &O) {
  return O.is(OpKind::Merge) && O.Attrs.Role == Role::Grid;
}

/// Older compilers take a loop that may run in any order to be free of those.
bool loadsUnderTest(const Op &Loop) {
  return holds(Loop.block(), [&](const Op &O) {
    return O.is(OpKind::Load) && (maskOf(O) || O.parentOp() != &Loop);
  });
}

/// Writes one `kernel` function.
class OpenClWriter : public Statements {
public:
  /// \p InTeams makes a work-group one team. Otherwise a team is one thread.
  OpenClWriter(const Kernel &Plan, bool InTeams)
      : Statements(Cl), Plan(Plan), Cl(Plan.Launch), InTeams(InTeams) {}

  std::string writeMain(const std::string &Name);
  std::string writeFinish(const Op &Merge);

private:
  using Names = llvm::SmallVector<std::string>;

  void write(const Op &O) override;
  void openLoop(const Op &Loop) override;
  void openKernel(const std::string &Name, const std::string &Parameters);
  std::string bindParameters(Names &Unpacking);
  void declareMemory();
  std::string declareAlloca(const Op &Alloca);
  void declareMerge(const Op &Merge);
  void writeFail(const Op &Fail);
  void catchFailures(bool GoesOn);
  void writeTouch(const Op &Touch);
  void writeMultiply(const Op &Multiply);
  void writeMerge(const Op &Merge);
  void mergeInto(const Op &Merge, const Names &Mine, const Names &Other);
  Names mergeInGroup(const Op &Merge, const Names &Parts);
  Names spellAll(llvm::ArrayRef<Value *> List);
  void assignFields(llvm::StringRef Struct, const Names &Parts);
  bool waitsForOthers(const Op &O) const;
  bool contains(llvm::function_ref<bool(const Op &)> Wanted) const {
    return holds(Plan.Launch.block(), Wanted);
  }

  const Kernel &Plan;
  OpenClExpressions Cl;
  bool InTeams;
  /// The local arrays through which each merge passes its values.
  llvm::DenseMap<const Op *, Names> MergeArrays;
  /// The numbers of the reaches that an inspector finds.
  std::set<int64_t> Reaches;
  /// Where the failures since the last barrier lead, if there are any.
  std::string Catch;
};

bool OpenClWriter::waitsForOthers(const Op &O) const {
  return InTeams ? isCollective(O)
                 : mergesGrid(O) || (&O == &Plan.Launch && O.numResults());
}

OpenClWriter::Names OpenClWriter::spellAll(llvm::ArrayRef<Value *> List) {
  Names Spelled;
  for (const Value *V : List)
    Spelled.push_back(Cl(V));
  return Spelled;
}

/// Each scalar comes as eight bytes, since the runtime knows no types.
std::string OpenClWriter::bindParameters(Names &Unpacking) {
  Names List;
  const Values Arguments = Plan.Launch.block().arguments();
  for (Value *Array : llvm::drop_begin(Arguments)) {
    const std::optional<Type> Element = Cl.adoptElementType(Array);
    const std::string Name = Cl.declareArray(Array);
    const std::string Buffer = Cl.fresh(Name + " buffer"),
                      Offset = Cl.fresh(Name + " offset");
    const std::string Pointer =
        formatv("{0}{1} {2} *", Element && isOnlyRead(Array) ? "const " : "",
                Cl.spaceOf(Array), Element ? Cl.storedType(*Element) : "char");
    List.push_back(formatv("global char *{0}, i64 {1}", Buffer, Offset));
    Unpacking.push_back(formatv("{0}const {1} = ({0})({2} + {3});", Pointer,
                                Name, Buffer, Offset));
  }
  for (const Value *Scalar : Plan.Scalars) {
    const std::string Ty = Cl.typeName(Scalar->type()),
                      Name = Cl.declare(Scalar);
    if (Scalar->type().bytes() == 8) {
      List.push_back(formatv("{0} {1}", Ty, Name));
      continue;
    }
    const std::string Word = Cl.fresh(Name + " word");
    List.push_back("u64 " + Word);
    Unpacking.push_back(formatv("const {0} {1} = {2};", Ty, Name,
                                Cl.fromWord(Scalar->type(), Word)));
  }
  List.emplace_back("global Scratch *scratch, u64 scratch_address");
  if (Plan.Launch.Attrs.Role == Role::Given)
    List.emplace_back("local int4 *dynamic_shared");
  return llvm::join(List, ", ");
}

std::string OpenClWriter::declareAlloca(const Op &Alloca) {
  const std::optional<Type> Element = Cl.adoptElementType(Alloca.result());
  const std::string Ty = Element ? Cl.storedType(*Element) : "char";
  const std::string Name = Cl.declareArray(Alloca.result());
  if (!Alloca.operands().empty())
    return formatv("local {0} *const {1} = (local {0} *)dynamic_shared;", Ty,
                   Name);
  return formatv("{0}{1} {2}[{3}] aligned_to_16;",
                 isShared(Alloca) ? "local " : "", Ty, Name,
                 llvm::divideCeil(std::max<uint64_t>(Alloca.Attrs.Size, 1),
                                  Element ? Element->bytes() : 1));
}

void OpenClWriter::declareMerge(const Op &Merge) {
  std::string Fields;
  for (const Value *Part : Merge.results()) {
    const std::string Ty = Cl.storedType(Part->type());
    MergeArrays[&Merge].push_back(Cl.fresh("parts"));
    line("local {0} {1}[{2}];", Ty, MergeArrays[&Merge].back(), Plan.BlockSize);
    Fields += Ty + " " + fieldName(Part->index()) + "; ";
  }
  if (!mergesGrid(Merge))
    return;
  line("typedef struct {{ {0}} Parts;", Fields);
  line("global Parts *const result = (global Parts *)(scratch + 1);");
}

/// Local and constant memory may be declared only at the top of a kernel.
void OpenClWriter::declareMemory() {
  Plan.Launch.block().walk([&](const Op &O) {
    if (isShared(O))
      line("{0}", declareAlloca(O));
    else if (O.is(OpKind::Table))
      line("constant char {0}[] aligned_to_16 = {1};",
           Cl.declareArray(O.result()), stringLiteral(O.Attrs.Text));
    else if (O.is(OpKind::Merge) && waitsForOthers(O))
      declareMerge(O);
    else if (O.is(OpKind::Touch) && Reaches.insert(O.Attrs.Integers[0]).second)
      line("long2 seen{0} = nothing_seen;", O.Attrs.Integers[0]);
  });
  if (contains([](const Op &O) {
        return O.is(OpKind::Multiply) ||
               (isWarpOperation(O) && !O.is(OpKind::Sync));
      }))
    line("local u64 board[{0}];", Plan.BlockSize);
  if (!Plan.Fails.empty())
    line("bool failed = false;");
  if ((!Plan.Fails.empty() && waitsForOthers(Plan.Launch)) ||
      contains([](const Op &O) {
        return O.is(OpKind::Tally) && O.Attrs.Role == Role::Blocks;
      }))
    line("local int flag;");
}

void OpenClWriter::openLoop(const Op &Loop) {
  const std::string Index = Cl.declareIndex(Loop), Count = Cl(Loop.operand(0));
  const Role Along = Loop.Attrs.Role;
  const bool TeamSharesIt =
      Along == Role::AlongX && Plan.Launch.Attrs.Role != Role::Grid;
  if (!InTeams && isPlainStream(Plan.Launch, Loop) && !loadsUnderTest(Loop))
    line("in_any_order");
  if (Along == Role::None || (TeamSharesIt && !InTeams))
    return open("for (i64 {0} = 0; {0} < {1}; ++{0}) {{", Index, Count);
  if (TeamSharesIt)
    return open("for (i64 {0} = get_local_id(0); {0} < {1}; "
                "{0} += get_local_size(0)) {{",
                Index, Count);
  open("for_share({0}, {1}, {2}) {{", Index, Count,
       unsigned(Along) - unsigned(Role::AlongX));
}

/// A thread may not return while others will wait for it.
void OpenClWriter::writeFail(const Op &Fail) {
  if (Catch.empty())
    Catch = Cl.fresh("checked");
  line("atomic_xchg(&scratch->failed, {0});", Plan.numberOf(Fail));
  line("failed = true;");
  line("goto {0};", Catch);
}

void OpenClWriter::catchFailures(bool GoesOn) {
  if (Catch.empty())
    return;
  line("{0}:;", std::exchange(Catch, ""));
  if (!GoesOn)
    return;
  line("if (any_in_group(&flag, failed))");
  line("  return;");
}

void OpenClWriter::writeTouch(const Op &Touch) {
  line("{0}touch(scratch, scratch_address, {1}, &seen{1}, {2});",
       Touch.operands().size() > 2 ? "if (" + Cl(Touch.operand(2)) + ") " : "",
       Touch.Attrs.Integers[0], Cl.list(Touch.operands().take_front(2)));
}

void OpenClWriter::writeMultiply(const Op &Multiply) {
  const std::string Name = Cl.fresh("sums");
  const auto Operands = Multiply.operands();
  line("const float4 {0} = multiply(board, {1}, (float4)({2}), {3});", Name,
       Multiply.Attrs.Integers[0], Cl.list(Operands.take_front(4)),
       Cl.list(Operands.drop_front(4)));
  for (const Value *Sum : Multiply.results())
    Cl.bind(Sum, formatv("{0}.s{1}", Name, Sum->index()));
}

void OpenClWriter::mergeInto(const Op &Merge, const Names &Mine,
                             const Names &Other) {
  const Values Sides = Merge.block().arguments();
  for (auto [Side, Text] :
       llvm::zip(Sides, llvm::concat<const std::string>(Mine, Other)))
    define(Side, Text, /*Constant=*/true);
  writeBody(Merge.block());
  for (auto [Target, Next] : llvm::zip(Mine, Merge.block().yield().operands()))
    line("{0} = {1};", Target, Cl(Next));
}

/// A tree of a fixed shape, so its rounding never varies. Gives where all
/// threads find the result.
OpenClWriter::Names OpenClWriter::mergeInGroup(const Op &Merge,
                                               const Names &Parts) {
  const auto At = [&](llvm::StringRef Index) {
    Names Elements;
    for (const std::string &Array : MergeArrays[&Merge])
      Elements.push_back(formatv("{0}[{1}]", Array, Index));
    return Elements;
  };
  for (auto [Element, Part] : llvm::zip(At("my_rank()"), Parts))
    line("{0} = {1};", Element, Part);
  line("barrier(CLK_LOCAL_MEM_FENCE);");
  open("for (u32 gap = group_size() / 2; gap > 0; gap /= 2) {{");
  open("if (my_rank() < gap) {{");
  mergeInto(Merge, At("my_rank()"), At("my_rank() + gap"));
  close();
  line("barrier(CLK_LOCAL_MEM_FENCE);");
  close();
  return At("0");
}

void OpenClWriter::assignFields(llvm::StringRef Struct, const Names &Parts) {
  for (auto [Index, Part] : llvm::enumerate(Parts))
    line("{0}.{1} = {2};", Struct, fieldName(Index), Part);
}

void OpenClWriter::writeMerge(const Op &Merge) {
  const size_t Count = Merge.numResults();
  Names Parts = spellAll(Merge.operands().take_front(Count));
  if (waitsForOthers(Merge))
    Parts = mergeInGroup(Merge, Parts);
  if (!mergesGrid(Merge)) {
    for (auto [Result, Part] : llvm::zip(Merge.results(), Parts))
      define(Result, Part, /*Constant=*/true);
    if (InTeams) // Before the next merge overwrites them.
      line("barrier(CLK_LOCAL_MEM_FENCE);");
    return;
  }
  // Groups cannot wait for each other, so another kernel merges their parts.
  open("if (my_rank() == 0) {{");
  assignFields("result[1 + group_rank()]", Parts);
  close();
  open("if (my_rank() == 0 && group_rank() == 0) {{");
  assignFields("result[0]", spellAll(Merge.operands().drop_front(Count)));
  close();
}

void OpenClWriter::write(const Op &O) {
  const Op *Outer = O.parentOp();
  if (O.is(OpKind::Yield) && Outer == &Plan.Launch)
    return catchFailures(/*GoesOn=*/false);
  if (O.is(OpKind::Yield) ? waitsForOthers(*Outer) : waitsForOthers(O))
    catchFailures(/*GoesOn=*/true);
  switch (O.Kind) {
  case OpKind::Merge:
    return writeMerge(O);
  case OpKind::Fail:
    writeFail(O);
    // Nothing more of this block is written.
    if (Outer == &Plan.Launch || waitsForOthers(*Outer))
      catchFailures(/*GoesOn=*/Outer != &Plan.Launch);
    return;
  case OpKind::Touch:
    return writeTouch(O);
  case OpKind::Multiply:
    return writeMultiply(O);
  case OpKind::Alloca:
    return isShared(O) ? void() : line("{0}", declareAlloca(O));
  case OpKind::Table:
    return;
  case OpKind::Sync:
    return InTeams ? Statements::write(O) : void();
  default:
    return Statements::write(O);
  }
}

void OpenClWriter::openKernel(const std::string &Name,
                              const std::string &Parameters) {
  open("kernel void {0}({1}) {{", Name, Parameters);
  if (Plan.Launch.Attrs.Exact)
    line("#pragma OPENCL FP_CONTRACT OFF");
}

std::string OpenClWriter::writeMain(const std::string &Name) {
  Names Unpacking;
  openKernel(Name, bindParameters(Unpacking));
  for (const std::string &Statement : Unpacking)
    line("{0}", Statement);
  declareMemory();
  Cl.bind(Plan.Launch.block().argument(0),
          InTeams ? "get_local_id(0) == 0" : "true");
  writeBody(Plan.Launch.block());
  for (const int64_t Reach : Reaches)
    line("widen(scratch, {0}, seen{0});", Reach);
  close();
  return Text;
}

/// The result starts as a value that changes nothing that it is merged with.
std::string OpenClWriter::writeFinish(const Op &Merge) {
  openKernel(Plan.Name + "_finish", "global Scratch *scratch, u64 groups");
  declareMerge(Merge);
  line("Parts mine = result[0];");
  Names Mine, Other;
  for (const Value *Part : Merge.results()) {
    Mine.push_back("mine." + fieldName(Part->index()));
    Other.push_back("result[1 + group]." + fieldName(Part->index()));
  }
  open("for (u64 group = my_rank(); group < groups; group += group_size()) {{");
  mergeInto(Merge, Mine, Other);
  close();
  line("sync_group();");
  const Names Whole = mergeInGroup(Merge, Mine);
  open("if (my_rank() == 0) {{");
  assignFields("result[0]", Whole);
  close();
  close();
  return Text;
}

} // namespace

std::string writeOpenClKernels(const Kernel &Plan) {
  const Role Shape = Plan.Launch.Attrs.Role;
  const bool NeedsTeams = Shape == Role::Given || Shape == Role::Blocks;
  std::string Text = OpenClWriter(Plan, NeedsTeams).writeMain(Plan.Name);
  if (!NeedsTeams && Shape != Role::Grid)
    Text += "#if !runs_on_cpu\n" +
            OpenClWriter(Plan, true).writeMain(Plan.Name + "_in_teams") +
            "#endif\n";
  for (const Op *Merge : collect(Plan.Launch, mergesGrid))
    Text += OpenClWriter(Plan, true).writeFinish(*Merge);
  return Text;
}

} // namespace cuke::emit
