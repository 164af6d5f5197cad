#include "emit/PlainFunction.h"

#include "emit/Backend.h"
#include "emit/Calls.h"
#include "passes/cpu/Cost.h"
#include "llvm/ADT/StringExtras.h"

using namespace cuke::passes;

namespace cuke::emit {

static bool isBeyondPlainCode(const Op &O) {
  static constexpr OpKind Kinds[] = {
      OpKind::Join,     OpKind::Broadcast, OpKind::Stride, OpKind::Free,
      OpKind::Keep,     OpKind::Update,    OpKind::Scan,   OpKind::Regroups,
      OpKind::Parallel, OpKind::Threads,   OpKind::ForGpu, OpKind::Launch};
  return O.Attrs.Tensor || O.Attrs.Owned || llvm::is_contained(Kinds, O.Kind);
}

PlainFunction::PlainFunction(Function &F)
    : HostFunction(F, Own, "return false;"), Whole(F),
      Own(VectorWidths[0], Declarations) {}

std::string PlainFunction::definition() {
  if (holds(Whole.body(), isBeyondPlainCode))
    return "";
  const std::string Parameters = declareParameters();
  openFunction("bool", F.Name + "(unsigned width, u64 &launches" + Parameters +
                           resultParameters() + ")");
  line("using namespace width{0};", VectorWidths[0]);
  line("u64 launched = 0;");
  writeBodyAndResults();
  line("launches += launched;");
  line("return true;");
  close();
  return "namespace __cuke {\n\n" + llvm::join(Declarations, "") +
         declareCallees(Whole) + Text + "\n} // namespace __cuke\n";
}

const Backend Plain = {"plain", [] { return llvm::ArrayRef<PassInfo>(); },
                       [](Function &F, const EmitOptions &) {
                         return Output{
                             .Host = {.Code = PlainFunction(F).definition()}};
                       }};

} // namespace cuke::emit
