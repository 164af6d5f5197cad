#include "emit/gpu/Wrapper.h"

#include "emit/Calls.h"
#include "emit/HostFunction.h"
#include "passes/analysis/Alias.h"
#include "passes/cpu/Cost.h"
#include "passes/gpu/Forecast.h"
#include "passes/gpu/Inspectors.h"

using namespace cuke::passes;
using llvm::formatv;

namespace cuke::emit {
namespace {

constexpr char WrapperSupport[] =
#include "WrapperSupportText.inc"
    ;

constexpr llvm::StringLiteral GiveUp = "return session.close(false);";

class WrapperExpressions : public Expressions {
public:
  WrapperExpressions() : Expressions(VectorWidths[0], NoDeclarations) {}

  std::string spell(const Op &O) override {
    if (!O.is(OpKind::Resident))
      return Expressions::spell(O);
    if (O.Attrs.Tensor)
      return "cuke_rt_tensor_is_on_device(" + list(O.operands()) + ")";
    return O.operands().empty()
               ? "resident != nullptr"
               : "note_resident(resident, " + list(O.operands()) + ")";
  }

private:
  std::set<std::string> NoDeclarations;
};

class ForecastWriter : public HostFunction {
public:
  explicit ForecastWriter(const Function &Forecast)
      : HostFunction(Forecast, Own, "return;") {}

  std::string run() {
    open("CUKE_INLINE void\n{0}(const void *&resident, "
         "cuke_rt_estimate &estimate{1}) {{",
         F.Name, declareParameters());
    line("using namespace width{0};", VectorWidths[0]);
    if (writeBody(F.body()))
      line("estimate = {{{0}};", Spell.list(F.body().yield().operands()));
    close();
    return Text;
  }

private:
  WrapperExpressions Own;
};

/// Whether the host's own loads and stores are all that use \p Pointer.
bool staysOnHost(const Value *Pointer) {
  return llvm::all_of(Pointer->users(), [&](const Op *User) {
    if (User->is(OpKind::Offset))
      return staysOnHost(User->result());
    return isAccess(*User) && addressOf(*User) == Pointer &&
           llvm::count(User->operands(), Pointer) == 1;
  });
}

bool isInLaunch(const Op &O) {
  const Op *Outer = O.parentOp();
  return Outer && (Outer->is(OpKind::Launch) || isInLaunch(*Outer));
}

/// Whether the bytes of the host's \p Access may be on a device.
bool needsWindow(const Op &Access) {
  const Value *Base = baseOf(addressOf(Access));
  return !definedBy(Base, OpKind::Table) &&
         !(definedBy(Base, OpKind::Alloca) && staysOnHost(Base));
}

std::string flagsOf(const Op &Need) {
  const Role Use = Need.Attrs.Role;
  const std::string Flags = Use == Role::Reads    ? "cuke_rt_reads"
                            : Use == Role::Writes ? "cuke_rt_writes"
                            : Use == Role::MayWrite
                                ? "cuke_rt_reads | cuke_rt_may_write"
                                : "cuke_rt_avoids";
  return Need.Attrs.Apart ? Flags + " | cuke_rt_apart" : Flags;
}

llvm::StringRef shapeOf(const Op &Launch) {
  return Launch.Attrs.Role == Role::Grid     ? "cuke_rt_threads"
         : Launch.Attrs.Role == Role::Given  ? "cuke_rt_as_given"
         : Launch.Attrs.Role == Role::Blocks ? "cuke_rt_blocks"
         : Launch.Attrs.Role == Role::Teams  ? "cuke_rt_teams"
                                             : "cuke_rt_teams_if_few";
}

class WrapperWriter : public HostFunction {
public:
  WrapperWriter(Function &F, llvm::ArrayRef<Kernel> Kernels)
      : HostFunction(F, Own, GiveUp.str()), Body(F.body()), Kernels(Kernels) {}
  std::string run(llvm::StringRef Forecast);

private:
  void write(const Op &O) override;
  void writeAccess(const Op &Access);
  void useTensor(const std::string &Elements, llvm::StringRef How);
  void writeTensorError(const Op &Fail);
  void writeNeed(const Op &Need);
  void writeLaunch(const Kernel &Plan);
  std::string declareAssertions(const Kernel &Plan);

  WrapperExpressions Own;
  Block &Body;
  llvm::ArrayRef<Kernel> Kernels;
  unsigned Windows = 0, Temporaries = 0;
};

void WrapperWriter::writeAccess(const Op &Access) {
  declareResults(Access);
  const Value *Mask = maskOf(Access);
  line("if ({0}!session.{1}<{2}>({3}, {4}, {5}))",
       Mask ? Spell.term(Mask) + " && " : "", nameOf(Access.Kind),
       Spell.typeName(accessedType(Access)), Windows++,
       Spell(addressOf(Access)),
       Spell(Access.numResults() ? Access.result() : Access.operand(0)));
  line("  {0}", GiveUp);
}

void WrapperWriter::writeNeed(const Op &Need) {
  const auto Rest = Need.operands().drop_front();
  line("session.{0}({1}, {2}{3}{4});", nameOf(Need.Kind),
       Spell(Need.operand(0)), flagsOf(Need), Rest.empty() ? "" : ", ",
       Spell.list(Rest));
}

std::string WrapperWriter::declareAssertions(const Kernel &Plan) {
  if (Plan.Fails.empty())
    return "nullptr";
  const std::string Name = Spell.fresh("assertions");
  open("static constexpr cuke_rt_assertion {0}[] = {{", Name);
  for (const Op *Fail : Plan.Fails)
    line("{{{0}},", assertionOf(*Fail).value_or(""));
  close(";");
  return Name;
}

void WrapperWriter::writeLaunch(const Kernel &Plan) {
  Op &Launch = Plan.Launch;
  const std::string Merged = Launch.numResults() ? Spell.fresh("merged") : "";
  if (!Merged.empty())
    line("struct alignas(8) {{ {0}} {1};", fieldsFor(Launch.results(), Spell),
         Merged);
  const std::string Assertions = declareAssertions(Plan);
  const std::string Name = Spell.fresh("kernel"), Step = Spell.fresh("step");
  line("static constexpr cuke_rt_kernel {0} = "
       "{{\"{1}\", {2}, {3}, {4}, {5}, {6}, {7}, {8}};",
       Name, Plan.Name, shapeOf(Launch), Plan.BlockSize,
       Plan.arrays().size() + Plan.Scalars.size(), Plan.arrays().size(),
       Merged.empty() ? "0" : "sizeof " + Merged, isInspector(Launch),
       Assertions);

  Values Arguments(Launch.operands());
  Arguments.append(Plan.Scalars);
  line("const cuke_rt_step {0} = session.launch({1}, {2}, {3});", Step, Name,
       Merged.empty() ? "nullptr" : "&" + Merged, Spell.list(Arguments));
  line("if ({0} == cuke_rt_stop)", Step);
  line("  {0}", GiveUp);
  line("if ({0} == cuke_rt_run_on_host)", Step);
  line("  {0}", Abandon);
  for (auto [Index, Result] : llvm::enumerate(Launch.results()))
    Spell.bind(Result, Merged + "." + fieldName(Index));
}

void WrapperWriter::useTensor(const std::string &Elements,
                              llvm::StringRef How) {
  line("if (!session.use_tensor({0}, {1}))", Elements, How);
  line("  {0}", GiveUp);
}

/// The CPU cannot start afresh, if the device has changed a tensor of its own.
void WrapperWriter::writeTensorError(const Op &Fail) {
  useTensor("nullptr", "cuke_rt_tensors_unwind");
  line(
      "if (const auto outcome = session.close(true); outcome != cuke_rt_done)");
  line("  return outcome;");
  HostFunction::write(Fail);
}

void WrapperWriter::write(const Op &O) {
  if (isAccess(O)) {
    needsWindow(O) ? writeAccess(O) : HostFunction::write(O);
    if (O.Attrs.Tensor && O.is(OpKind::Load))
      useTensor(Spell(O.result()), "cuke_rt_tensor_loaded");
    else if (O.Attrs.Tensor && !definedBy(baseOf(addressOf(O)), OpKind::Alloca))
      useTensor(Spell(O.operand(0)), "cuke_rt_tensor_handed_over");
    return;
  }
  switch (O.Kind) {
  case OpKind::Free:
    return useTensor(Spell(O.operand(0)), "cuke_rt_tensor_freed");
  case OpKind::Alloca:
    if (O.operands().empty())
      return;
    if (O.Attrs.Owned)
      line("const ptr {0} = session.new_tensor({1});",
           Spell.declare(O.result()), Spell(O.operand(0)));
    else
      line("const ptr {0} = session.temporary({1}, {2});",
           Spell.declare(O.result()), Temporaries++, Spell(O.operand(0)));
    line("if (!{0})", Spell(O.result()));
    return line("  {0}", GiveUp);
  case OpKind::Fail:
    if (!O.operands().empty())
      return writeTensorError(O);
    // The CPU will come to the same point, and throw with no session open.
    return O.Attrs.Throws ? line("{0}", GiveUp) : HostFunction::write(O);
  case OpKind::Need:
  case OpKind::Reach:
    return writeNeed(O);
  case OpKind::Launch:
    return writeLaunch(*llvm::find_if(
        Kernels, [&](const Kernel &Plan) { return &Plan.Launch == &O; }));
  case OpKind::Try:
    line("session.begin_nest();");
    [[fallthrough]];
  default:
    return HostFunction::write(O);
  }
}

std::string WrapperWriter::run(llvm::StringRef Forecast) {
  const std::string Parameters = declareParameters();
  openFunction("cuke_rt_outcome", F.Name + "_device(cuke_rt_call &call" +
                                      Parameters + resultParameters() + ")");
  line("using namespace width{0};", VectorWidths[0]);
  line("const void *resident = nullptr;");
  line("cuke_rt_estimate estimate = {{};");
  line("{0}(resident, estimate{1}{2});", Forecast,
       Parameters.empty() ? "" : ", ", Spell.list(Body.arguments()));
  if (Kernels.empty()) {
    line("if (!resident)");
    line("  return cuke_rt_use_cpu;");
  }

  const auto OnHost = [&](auto Wanted) {
    return collect(Body,
                   [&](const Op &O) { return Wanted(O) && !isInLaunch(O); });
  };
  // The session may write to a local until it is closed.
  for (const Op *Local : OnHost([](const Op &O) {
         return O.is(OpKind::Alloca) && O.operands().empty();
       }))
    HostFunction::write(*Local);
  line("device_session<{0}> session;", OnHost([](const Op &O) {
                                         return isAccess(O) && needsWindow(O);
                                       }).size());
  line("if (!session.open(call, resident, estimate))");
  line("  return session.refusal;");
  writeBodyAndResults();
  line("return session.close(true);");
  close();
  return Text;
}

} // namespace

Source writeWrapper(Function &F, llvm::ArrayRef<Kernel> Kernels) {
  const std::unique_ptr<Function> Forecast = buildForecast(F);
  if (Kernels.empty() && !holds(Forecast->body(), OpKind::Resident))
    return {WrapperSupport, ""};
  return {WrapperSupport, "namespace __cuke {\n\n" + declareCallees(F) +
                              ForecastWriter(*Forecast).run() + "\n" +
                              WrapperWriter(F, Kernels).run(Forecast->Name) +
                              "\n} // namespace __cuke\n"};
}

} // namespace cuke::emit
