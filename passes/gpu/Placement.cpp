#include "passes/gpu/Placement.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/gpu/Footprints.h"

namespace cuke::passes {

/// The driver sets this much aside for each of some 250,000 threads.
static constexpr uint64_t MaxLocalBytes = 4096;
/// CUDA passes 4 KiB, and each takes up to 8 bytes.
static constexpr size_t MaxKernelArguments = 256;

/// Whether CUDA promises the function to within 4 ULP.
static bool isAccurateOnDevice(MathFn Callee, Type Ty) {
  if (infoOf(Callee).Class == MathClass::Complex)
    return Callee == MathFn::CmulRe || Callee == MathFn::CmulIm;
  return Callee != MathFn::Tgamma && Callee != MathFn::Lgamma &&
         (Callee != MathFn::Erfc || Ty == Scalar::F32);
}

static std::optional<Obstacle> checkMath(const Function &F, const Op &Call) {
  const MathFn Callee = Call.Attrs.Callee;
  const std::string Name = quoted(infoOf(Callee).Name.split('_').first, "");
  if (F.Strict && maySetErrno(Callee))
    return Obstacle{"the kernel is strict, and a GPU's " + Name +
                        " sets no errno and may round differently",
                    "remove [[cuke::strict]] to allow that"};
  if (!isAccurateOnDevice(Callee, Call.result()->type()))
    return Obstacle{"a GPU has no " + Name + " that is within 4 ULP", ""};
  return std::nullopt;
}

static std::optional<Obstacle> checkAccess(const Op &Access, const Op &Root) {
  const std::string Name = quoted(Access.Attrs.Text, "an array");
  if (Root.defines(baseOf(addressOf(Access))) && !isPrivate(Access, Root))
    return Obstacle{"it reaches " + Name +
                        " through a pointer that changes in the loop",
                    "keep the rows in one array"};
  if (Access.is(OpKind::Atomic) && accessedType(Access).bytes() < 4)
    return Obstacle{"a GPU has no atomics for the narrow elements of " + Name,
                    "use 32 bits"};
  if (Access.is(OpKind::Update) && !keepsAlignment(Access))
    return Obstacle{"the elements of " + Name + " may be out of alignment", ""};
  return std::nullopt;
}

static std::optional<Obstacle> checkOp(const Function &F, const Op &O,
                                       const Op &Root) {
  const auto IsLong = [](Value *V) { return V->type() == Scalar::LongDouble; };
  if (llvm::any_of(O.operands(), IsLong) || llvm::any_of(O.results(), IsLong))
    return Obstacle{"a GPU has no long double", "use double"};
  if (O.is(OpKind::Alloca) && !O.operands().empty() && !isShared(O))
    return Obstacle{"each iteration allocates " +
                        quoted(O.result()->Name, "a vector"),
                    "use an array of a fixed size"};
  if (O.is(OpKind::Call) && !calleeOf(O).CudaBody)
    return Obstacle{quoted(calleeOf(O).Name, "") + " has no CUDA version",
                    "give its body in [[cuke::pure(\"return ...;\")]]"};
  if (O.is(OpKind::Math))
    return checkMath(F, O);
  if (isAccessOrUpdate(O))
    return checkAccess(O, Root);
  return std::nullopt;
}

std::optional<Obstacle> findUnsupported(const Function &F, Op &Root) {
  std::optional<Obstacle> Why;
  uint64_t LocalBytes = 0;
  Root.walk([&](const Op &O) {
    if (O.is(OpKind::Alloca) && !isShared(O))
      LocalBytes += O.Attrs.Size;
    if (!Why)
      Why = checkOp(F, O, Root);
  });
  if (LocalBytes > MaxLocalBytes)
    return Obstacle{"its local arrays take " + std::to_string(LocalBytes) +
                        " bytes, and a thread may have " +
                        std::to_string(MaxLocalBytes),
                    "make them smaller"};
  if (const size_t Count = capturesOf(Root).size(); Count > MaxKernelArguments)
    return Obstacle{"it uses " + std::to_string(Count) +
                        " values from outside, and a launch may pass " +
                        std::to_string(MaxKernelArguments),
                    "split the loop"};
  return Why;
}

bool keepsAlignment(const Op &Access) {
  const unsigned Size = accessedType(Access).bytes();
  Atoms Table;
  const Polynomial Offset = IndexForms(Table).offsetOf(addressOf(Access));
  return Size == 1 || (!Access.Attrs.MayAlias && Offset.isValid() &&
                       Offset.content() % Size == 0);
}

} // namespace cuke::passes
