#include "emit/opencl/Requirements.h"

#include "passes/analysis/Alias.h"

using namespace cuke::passes;

namespace cuke::emit {

std::optional<llvm::StringRef> addressSpaceOf(Value *Base) {
  if (const Block *Taker = Base->argumentOf();
      Taker && Taker->parent()->is(OpKind::Launch))
    return "global";
  if (definedBy(Base, OpKind::Table))
    return "constant";
  if (leadsOnlyTo(Base, isShared))
    return "local";
  if (leadsOnlyTo(Base, std::not_fn(isShared)))
    return "private";
  return std::nullopt;
}

std::optional<std::string> whyNotInOpenCl(const Kernel &Plan) {
  // A device need take no more than 1024 bytes. An array is a buffer and an
  // offset, and three words are the runtime's.
  constexpr size_t MaxWords = 1024 / 8 - 3;
  if (const size_t Words = 2 * Plan.arrays().size() + Plan.Scalars.size();
      Words > MaxWords)
    return "its arguments take " + std::to_string(Words) +
           " words, and OpenCL has room for " + std::to_string(MaxWords);
  if (const auto Calls = collect(Plan.Launch, OpKind::Call); !Calls.empty())
    return "'" + calleeOf(*Calls.front()).Name.str() +
           "' has only a CUDA version";
  for (const Op *Access : collect(Plan.Launch, isAccessOrUpdate)) {
    const auto Space = addressSpaceOf(baseOf(addressOf(*Access)));
    const std::string Line = std::to_string(Access->Loc.Line);
    if (!Space)
      return "the pointer at line " + Line +
             " may lead to shared memory or to a thread's own";
    if (Space == "private" && !isAccess(*Access))
      return "the atomic at line " + Line + " is on a thread's own memory";
  }
  return std::nullopt;
}

llvm::SmallVector<llvm::StringRef> featuresOf(const Kernel &Plan) {
  const auto Any = [&](auto Wanted) {
    return holds(Plan.Launch.block(), Wanted);
  };
  const auto Handles = [&](Type Ty) {
    return Any([&](const Op &O) {
      return llvm::is_contained(typesOf(O.operands()), Ty) ||
             llvm::is_contained(typesOf(O.results()), Ty);
    });
  };
  llvm::SmallVector<llvm::StringRef> Features;
  if (Handles(Scalar::F64))
    Features.push_back("doubles");
  if (Handles(Scalar::F32))
    Features.push_back("denormals");
  if (Any([](const Op &O) {
        return (O.is(OpKind::Div) ||
                (O.is(OpKind::Math) && O.Attrs.Callee == MathFn::Sqrt)) &&
               O.result()->type() == Scalar::F32;
      }))
    Features.push_back("exact_division");
  if (Any([](const Op &O) {
        return O.is(OpKind::Touch) || (isAccessOrUpdate(O) && !isAccess(O) &&
                                       accessedType(O).bits() == 64);
      }))
    Features.push_back("wide_atomics");
  return Features;
}

} // namespace cuke::emit
