#include "emit/cuda/CudaKernel.h"

#include "emit/Statements.h"
#include "emit/cuda/CudaExpressions.h"
#include "passes/gpu/Inspectors.h"
#include "passes/threads/Threads.h"
#include "llvm/ADT/StringExtras.h"

using namespace cuke::passes;
using llvm::formatv;

namespace cuke::emit {
namespace {

/// On each multiprocessor. That leaves 128 registers for each.
constexpr unsigned ThreadsToFit = 512;

class CudaWriter : public Statements {
public:
  explicit CudaWriter(const Kernel &Plan)
      : Statements(Cuda), Plan(Plan), Cuda(Plan.Launch) {}
  std::string run();

private:
  void write(const Op &O) override;
  void openLoop(const Op &Loop) override;
  void openWhile(const Op &Loop, const std::string &Condition) override;
  std::string launchBounds() const;
  std::string parameters();
  void writeAlloca(const Op &Alloca);
  void writeMerge(const Op &Merge);
  std::string mergedType(const Op &Merge);
  void bindParts(llvm::ArrayRef<Value *> Parts, const std::string &Whole);

  const Kernel &Plan;
  CudaExpressions Cuda;
  unsigned Structs = 0;
};

std::string CudaWriter::parameters() {
  llvm::SmallVector<std::string> List;
  const Values Arguments = Plan.Launch.block().arguments();
  for (const Value *Array : llvm::drop_begin(Arguments)) {
    const std::optional<Type> Element = Cuda.adoptElementType(Array);
    List.push_back(Element
                       ? formatv(*Element != Scalar::Ptr && isOnlyRead(Array)
                                     ? "const {0} *{1}"
                                     : "{0} *{1}",
                                 Cuda.typeName(*Element), Cuda.declare(Array))
                       : "ptr " + Cuda.declare(Array));
  }
  for (const Value *Scalar : Plan.Scalars)
    List.push_back(Cuda.typeName(Scalar->type()) + " " + Cuda.declare(Scalar));
  const bool UsesScratch = !Plan.Fails.empty() || Plan.Launch.numResults() ||
                           isInspector(Plan.Launch);
  List.emplace_back(UsesScratch ? "Scratch *scratch" : "Scratch *");
  return llvm::join(List, ", ");
}

void CudaWriter::openLoop(const Op &Loop) {
  const std::string Name = Cuda.declareIndex(Loop);
  const std::string Count = Cuda(Loop.operand(0));
  if (Loop.Attrs.Role == Role::None)
    return open("for (i64 {0} = 0; {0} < {1}; ++{0}) {{", Name, Count);
  // To unroll it, the compiler would divide by the stride in every thread.
  line("#pragma unroll {0}", std::max<uint64_t>(Loop.Attrs.Size, 1));
  open("for (i64 {0} = first_{2}(); {0} < {1}; {0} += stride_{2}()) {{", Name,
       Count, "xyz"[unsigned(Loop.Attrs.Role) - unsigned(Role::AlongX)]);
}

/// No work can pass a barrier, so only a loop that unrolls whole gains by it.
void CudaWriter::openWhile(const Op &Loop, const std::string &Condition) {
  const auto LooksOutside = [&](const Op &O) {
    return llvm::any_of(O.operands(), [&](const Value *V) {
      return !V->isConstant() && !Loop.defines(V);
    });
  };
  if (llvm::any_of(Loop.block(0), LooksOutside) &&
      holds(Loop.block(1), OpKind::Sync))
    line("#pragma unroll 1");
  Statements::openWhile(Loop, Condition);
}

/// Declares a struct, if \p Merge has several values.
std::string CudaWriter::mergedType(const Op &Merge) {
  if (Merge.numResults() == 1)
    return Cuda.typeName(Merge.result()->type());
  const std::string Name = "Parts" + std::to_string(++Structs);
  line("struct {0} {{ {1}};", Name, fieldsFor(Merge.results(), Cuda));
  return Name;
}

void CudaWriter::bindParts(llvm::ArrayRef<Value *> Parts,
                           const std::string &Whole) {
  for (auto [Index, Part] : llvm::enumerate(Parts))
    Cuda.bind(Part, Parts.size() == 1 ? Whole : Whole + "." + fieldName(Index));
}

void CudaWriter::writeMerge(const Op &Merge) {
  const size_t Count = Merge.numResults();
  const std::string Ty = mergedType(Merge);
  const auto Packed = [&](llvm::ArrayRef<Value *> Parts) {
    return Count == 1 ? Cuda(Parts[0]) : Ty + "{" + Cuda.list(Parts) + "}";
  };
  std::string Call;
  if (Merge.Attrs.Role == Role::Grid) {
    Call = formatv("merge_grid(scratch, {0}, {1}",
                   Packed(Merge.operands().take_front(Count)),
                   Packed(Merge.operands().drop_front(Count)));
  } else {
    const std::string Name = Cuda.fresh("merged");
    Call = formatv("const {0} {1} = merge_team({2}", Ty, Name,
                   Packed(Merge.operands()));
    bindParts(Merge.results(), Name);
  }
  const Values Sides = Merge.block().arguments();
  bindParts(llvm::ArrayRef(Sides).take_front(Count), "mine");
  bindParts(llvm::ArrayRef(Sides).drop_front(Count), "other");
  open("{0}, [&]({1} mine, {1} other) -> {1} {{", Call, Ty);
  writeBody(Merge.block());
  line("return {0};", Packed(Merge.block().yield().operands()));
  close(");");
}

void CudaWriter::writeAlloca(const Op &Alloca) {
  const std::optional<Type> Element = Cuda.adoptElementType(Alloca.result());
  const std::string Ty = Element ? Cuda.typeName(*Element) : "char";
  const std::string Name = Cuda.declare(Alloca.result());
  if (!Alloca.operands().empty())
    return line("{0} *const {1} = elements<{0}>(dynamic_shared());", Ty, Name);
  line("alignas(16) {0}{1} {2}[{3}];", isShared(Alloca) ? "__shared__ " : "",
       Ty, Name,
       llvm::divideCeil(std::max<uint64_t>(Alloca.Attrs.Size, 1),
                        Element ? Element->bytes() : 1));
}

void CudaWriter::write(const Op &O) {
  switch (O.Kind) {
  case OpKind::Merge:
    return writeMerge(O);
  case OpKind::Fail:
    line("scratch->failed = {0};", Plan.numberOf(O));
    return line("return;");
  case OpKind::Touch:
    return line("{0}scratch->room<Reach>()[{1}].touch({2});",
                O.operands().size() > 2 ? "if (" + Cuda(O.operand(2)) + ") "
                                        : "",
                O.Attrs.Integers[0], Cuda.list(O.operands().take_front(2)));
  case OpKind::Alloca:
    return writeAlloca(O);
  case OpKind::Multiply: {
    const std::string Name = Cuda.fresh("sums");
    line("const Sums {0} = multiply<{1}>({2});", Name, O.Attrs.Integers[0],
         Cuda.list(O.operands()));
    for (const Value *Sum : O.results())
      Cuda.bind(Sum, formatv("{0}.at[{1}]", Name, Sum->index()));
    return;
  }
  default:
    return Statements::write(O);
  }
}

std::string CudaWriter::launchBounds() const {
  // A block this small can start with all the registers there are.
  constexpr unsigned SmallBlock = 256;
  const Role Shape = Plan.Launch.Attrs.Role;
  if (Shape == Role::Given)
    return Plan.BlockSize <= SmallBlock
               ? ""
               : formatv(" __launch_bounds__({0})", Plan.BlockSize).str();
  // Without a count of blocks, ptxas spills registers to fit more of them.
  // A tile of sums is worth all the registers there are.
  return formatv(
      " __launch_bounds__({0}, {1})", Plan.BlockSize,
      Shape == Role::Blocks ? 1 : std::max(ThreadsToFit / Plan.BlockSize, 1U));
}

std::string CudaWriter::run() {
  line("// {0}", Plan.description());
  open("extern \"C\" __global__ void{0}\n{1}({2}) {{", launchBounds(),
       Plan.Name, parameters());
  if (const Value *Leader = Plan.Launch.block().argument(0);
      !Leader->users().empty()) {
    Cuda.bind(Leader, "leader");
    line("const bool leader = threadIdx.x == 0;");
  }
  writeBody(Plan.Launch.block());
  close();
  return Text;
}

} // namespace

std::string writeCudaKernel(const Kernel &Plan) {
  return CudaWriter(Plan).run();
}

} // namespace cuke::emit
