#include "emit/gpu/Kernel.h"

#include "passes/gpu/Inspectors.h"
#include "passes/threads/Threads.h"
#include "llvm/Support/FormatVariadic.h"

using namespace cuke::passes;

namespace cuke::emit {

Kernel::Kernel(Op &Launch, std::string Name, unsigned BlockSize)
    : Launch(Launch), Name(std::move(Name)),
      BlockSize(Launch.Attrs.Role == Role::Given
                    ? Grid{Launch}.threadsPerBlock().value_or(MaxBlockThreads)
                : Launch.Attrs.Role == Role::Blocks ? ThreadsInWholeBlock
                                                    : BlockSize),
      Fails(collect(Launch, OpKind::Fail)) {
  Launch.block().walk([&](const Op &O) {
    if (isShared(O)) // Its size is part of the launch.
      return;
    for (Value *Operand : O.operands())
      if (!Operand->isConstant() && !Launch.defines(Operand) &&
          !llvm::is_contained(Scalars, Operand))
        Scalars.push_back(Operand);
  });
}

std::string fieldName(size_t Index) { return "part" + std::to_string(Index); }

std::string fieldsFor(llvm::ArrayRef<Value *> Parts, const Expressions &Spell) {
  std::string Fields;
  for (auto [Index, Part] : llvm::enumerate(Parts))
    Fields += Spell.typeName(Part->type()) + " " + fieldName(Index) + "; ";
  return Fields;
}

bool isOnlyRead(const Value *Array) {
  return llvm::all_of(Array->users(), [](const Op *Address) {
    return llvm::all_of(Address->result()->users(), [](const Op *Access) {
      return Access->is(OpKind::Load);
    });
  });
}

std::string Kernel::description() const {
  return llvm::formatv(
      isInspector(Launch) ? "Finds which bytes the loop at line {0} will use."
      : Launch.Attrs.Role == Role::Given ? "The launch at line {0}."
                                         : "The loop at line {0}.",
      Launch.Loc.Line);
}

std::vector<Kernel> planKernels(Function &F, unsigned BlockSize) {
  std::vector<Kernel> Kernels;
  unsigned Nests = 0, Inspectors = 0;
  for (Op *Launch : collect(F.body(), OpKind::Launch))
    Kernels.emplace_back(
        *Launch,
        isInspector(*Launch)
            ? llvm::formatv("{0}_inspector{1}", F.Name, ++Inspectors)
            : llvm::formatv("{0}_nest{1}", F.Name, ++Nests),
        BlockSize);
  return Kernels;
}

} // namespace cuke::emit
