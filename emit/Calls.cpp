#include "emit/Calls.h"

#include "emit/cuda/CudaExpressions.h"
#include "passes/analysis/Effects.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace cuke::passes;

namespace cuke::emit {

static std::string hashOfCallee(const Op &Call) {
  return llvm::utohexstr(llvm::xxh3_64bits(Call.Attrs.Text),
                         /*LowerCase=*/true);
}

std::string hostNameOf(const Op &Call) {
  return "host_call_" + hashOfCallee(Call);
}

std::string deviceNameOf(const Op &Call) {
  return "device_call_" + hashOfCallee(Call);
}

std::string declareCallees(Function &F) {
  std::set<std::string> Declarations;
  for (const Op *Call : collect(F.body(), OpKind::Call)) {
    llvm::SmallVector<llvm::StringRef> Types;
    for (const Value *Operand : Call->operands())
      Types.push_back(nameOf(Operand->type().Element));
    Declarations.insert(llvm::formatv(
        "{0} {1}({2}) noexcept __asm__({3});\n",
        nameOf(Call->result()->type().Element), hostNameOf(*Call),
        llvm::join(Types, ", "), stringLiteral(calleeOf(*Call).Symbol)));
  }
  return llvm::join(Declarations, "");
}

std::string defineCudaCallees(Op &Launch) {
  const CudaExpressions Cuda(Launch);
  std::set<std::string> Definitions;
  for (const Op *Call : collect(Launch, OpKind::Call)) {
    const ExternalFunction Callee = calleeOf(*Call);
    llvm::SmallVector<llvm::StringRef> Names;
    Callee.CudaParameters.split(Names, ',');
    llvm::SmallVector<std::string> Parameters;
    for (auto [Operand, Name] : llvm::zip(Call->operands(), Names))
      Parameters.push_back(Cuda.typeName(Operand->type()) + " " + Name.str());
    // Other kernels of the file may call it too.
    Definitions.insert(llvm::formatv(
        "#ifndef HAS_{0}\n#define HAS_{0}\n__device__ inline {1} {0}({2}) "
        "{{\n{3}\n}\n#endif\n\n",
        deviceNameOf(*Call), Cuda.typeName(Call->result()->type()),
        llvm::join(Parameters, ", "), Callee.CudaBody.value_or("")));
  }
  return llvm::join(Definitions, "");
}

} // namespace cuke::emit
