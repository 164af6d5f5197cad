#include "emit/cpu/SizeClass.h"

#include "emit/HostFunction.h"
#include "ir/Parser.h"
#include "passes/cpu/Cost.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace cuke::passes;

namespace cuke::emit {
namespace {

using ValueSet = llvm::SmallPtrSet<const Value *, 16>;

bool isAddress(const Value *V) {
  const Op *Cast = definedBy(V, OpKind::Cast);
  return Cast && Cast->operand(0)->type() == Scalar::Ptr;
}

/// The parameters, loads and distances between pointers that counts depend on.
ValueSet findSizes(Function &F) {
  Values Pending;
  F.body().walk([&](const Op &O) {
    if (O.isCounted())
      Pending.push_back(O.operand(0));
  });
  ValueSet Seen, Sizes;
  while (!Pending.empty()) {
    const Value *V = Pending.pop_back_val();
    if (V->isConstant() || !V->type().isInteger() || !Seen.insert(V).second)
      continue;
    const Op *From = V->definition();
    if (!From || From->is(OpKind::Load) ||
        (From->is(OpKind::Sub) && llvm::all_of(From->operands(), isAddress))) {
      Sizes.insert(V);
      continue;
    }
    llvm::append_range(Pending, From->operands());
    for (const Block &Arm : From->blocks())
      llvm::append_range(Pending, Arm.yield().operands());
  }
  return Sizes;
}

void abandonAtFirstEffect(Function &F, Block &Body) {
  for (Op &O : Body) {
    if (O.is(OpKind::If) || O.is(OpKind::Try)) {
      for (Block &Arm : O.blocks())
        abandonAtFirstEffect(F, Arm);
    } else if (O.numBlocks() || hasSideEffects(O) || &O == &F.body().yield()) {
      if (O.is(OpKind::Alloca) || O.is(OpKind::Assume))
        continue;
      Builder(F, &O).create(OpKind::Abandon, {});
      return;
    }
  }
}

class SizeWriter : public HostFunction {
public:
  SizeWriter(const Function &F, ValueSet Sizes,
             std::set<std::string> &Declarations)
      : HostFunction(F, Own, "return size;"),
        Own(VectorWidths[0], Declarations), Sizes(std::move(Sizes)) {}

  std::string function() {
    const std::string Parameters = declareParameters();
    open("inline u64 {0}_size({1}) {{", F.Name,
         llvm::StringRef(Parameters).ltrim(", "));
    line("using namespace width{0};", VectorWidths[0]);
    line("u64 size = 0;");
    note(F.body().arguments());
    writeBody(F.body());
    close();
    return Text;
  }

private:
  void note(llvm::ArrayRef<Value *> Defined) {
    for (const Value *V : Defined)
      if (Sizes.contains(V))
        line("size = classify(size, {0});", Spell(V));
  }

  void write(const Op &O) override {
    if (O.is(OpKind::Alloca) && !O.operands().empty())
      return define(O.result(), "nullptr", /*Constant=*/true);
    if (O.is(OpKind::Try)) {
      declareResults(O);
      open("{{");
      writeBody(O.block(), O.results());
      return close();
    }
    HostFunction::write(O);
    // Trials have no device to fetch from.
    fetchIfTensor(O);
    note(O.results());
  }

  Expressions Own;
  const ValueSet Sizes;
};

} // namespace

std::string sizeClassFunction(const Function &F,
                              std::set<std::string> &Declarations) {
  const std::unique_ptr<Function> Start = copyOf(F);
  ValueSet Sizes = findSizes(*Start);
  abandonAtFirstEffect(*Start, Start->body());
  return SizeWriter(*Start, std::move(Sizes), Declarations).function();
}

} // namespace cuke::emit
