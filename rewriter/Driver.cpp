#include "rewriter/Driver.h"
#include "plugin/Attributes.h"
#include "plugin/Kernel.h"
#include "rewriter/CudaImages.h"
#include "rewriter/DeviceModule.h"
#include "rewriter/KernelSchedule.h"
#include "rewriter/Optimizer.h"
#include "rewriter/Recompile.h"
#include "rewriter/Report.h"
#include "rewriter/Splicer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace clang;
using cuke::plugin::Decline;
using cuke::plugin::Kernel;
using cuke::plugin::Region;
using cuke::plugin::Variant;

namespace cuke::rewriter {

static constexpr char LeftAsWritten[] = "left as written";

namespace {
class Driver {
public:
  Driver(CompilerInstance &Compiler, const Options &Opts, Reader For)
      : Compiler(Compiler), Context(Compiler.getASTContext()),
        Sources(Compiler.getSourceManager()), Diags(Compiler.getDiagnostics()),
        Opts(Opts), For(For), Optimize(Opts), Splice(Context) {}

  Rewrite run();

private:
  std::vector<Kernel> lift();
  KernelReport process(const Kernel &K);
  llvm::Expected<OptimizedVariants> optimizeForTargets(const Kernel &K,
                                                       unsigned BlockSize);
  llvm::Expected<OptimizedVariants> optimize(const Kernel &K,
                                             CodeChoices Choices);
  void warnOfLostSchedule(const Kernel &K, const Kernel &Callee);
  std::string buildDeviceModule();
  bool comesFromMainFile(SourceLocation Where) const;
  StringRef whyUntouchable(const Kernel &K) const;
  void explain(const Kernel &K, const Decline &D, KernelReport &Report);
  void reportAsWritten(const Kernel &K, const Variant &V, StringRef Reason,
                       StringRef Remedy, KernelReport &Report) const;
  bool warn(bool Required, SourceRange Where, const Twine &Message);
  std::string labelOf(const Kernel &K, const Variant &V) const;
  ir::Remark remarkAt(SourceLocation Where) const;

  CompilerInstance &Compiler;
  ASTContext &Context;
  const SourceManager &Sources;
  DiagnosticsEngine &Diags;
  const Options &Opts;
  Reader For;
  Optimizer Optimize;
  Splicer Splice;
  std::set<std::pair<SourceLocation, std::string>> Warned;
};
} // namespace

/// Returns whether the message was shown, and so whether notes may follow.
static bool show(DiagnosticsEngine &Diags, bool Required, SourceRange Where,
                 const std::string &Message) {
  // Clang does not apply -w to a plugin's diagnostics.
  if (!Required && Diags.getDiagnosticOptions().IgnoreWarnings)
    return false;
  auto Level = Required ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning;
  Diags.Report(Where.getBegin(), Diags.getCustomDiagID(Level, "cuke: %0"))
      << Message << Where;
  return true;
}

void diagnose(DiagnosticsEngine &Diags, bool Required, llvm::Error Cause) {
  if (Cause)
    show(Diags, Required, {}, toString(std::move(Cause)));
}

bool Driver::warn(bool Required, SourceRange Where, const Twine &Message) {
  return Warned.emplace(Where.getBegin(), Message.str()).second &&
         show(Diags, Required, Where, Message.str());
}

ir::Remark Driver::remarkAt(SourceLocation Where) const {
  PresumedLoc Place = Sources.getPresumedLoc(Where);
  if (Place.isInvalid())
    return {};
  return {Place.getFilename(), Place.getLine(), Place.getColumn()};
}

std::string Driver::labelOf(const Kernel &K, const Variant &V) const {
  std::string Label;
  llvm::raw_string_ostream OS(Label);
  if (K.Instantiations.size() > 1)
    V.Instantiation->getNameForDiagnostic(OS, Context.getPrintingPolicy(),
                                          /*Qualified=*/true);
  return Label;
}

std::vector<Kernel> Driver::lift() {
  // No attribute was spelled, so there is no need to search.
  if (!Context.getExternalSource() &&
      Context.Idents.find("cuke") == Context.Idents.end())
    return {};

  plugin::checkAttributes(Context);
  if (Diags.hasErrorOccurred())
    return {};

  std::vector<Kernel> Kernels;
  bool StrictAliasing = !Compiler.getCodeGenOpts().RelaxedAliasing;
  llvm::CrashRecoveryContext::Enable();
  if (!llvm::CrashRecoveryContext().RunSafely([&] {
        Kernels = plugin::liftKernels(Context, StrictAliasing, Opts.Checked);
      }))
    // It is not known whether a kernel has [[cuke::require]].
    warn(Context.Idents.find("require") != Context.Idents.end(), {},
         "kernels left as written: cuke crashed while reading them; this is a "
         "fault in cuke, please report it");
  return Kernels;
}

bool Driver::comesFromMainFile(SourceLocation Where) const {
  while (Where.isValid() && !Sources.isWrittenInMainFile(Where))
    Where = Sources.getIncludeLoc(Sources.getFileID(Where));
  return Where.isValid();
}

/// Why nothing at all can be spliced into \p K, and a remedy; or else empty.
StringRef Driver::whyUntouchable(const Kernel &K) const {
  if (!Context.getLangOpts().CPlusPlus17)
    return "generated code needs C++17; compile with -std=c++17 or later";
  if (For == Reader::AnyCompiler && K.BodyStart.isValid() &&
      !comesFromMainFile(K.BodyStart))
    return "its header comes from the command line, which cuke-rewrite cannot "
           "change; use #include in place of -include or a precompiled header";
  return "";
}

llvm::Expected<OptimizedVariants> Driver::optimize(const Kernel &K,
                                                   CodeChoices Choices) {
  Choices.SourceLines = Compiler.getCodeGenOpts().getDebugInfo() >
                            llvm::codegenoptions::LocTrackingOnly ||
                        !Context.getLangOpts().Sanitize.empty();
  OptimizedVariants Results;
  for (const Region &R : K.Regions)
    for (const Variant &V : R.Variants) {
      V.Code->Tuned =
          Opts.Tune || plugin::hasMark(*K.Definition, plugin::Mark::Tune);
      llvm::Expected<const Optimized &> Result =
          Optimize.optimize(*V.Code, K.Definition->getNameAsString(), Choices);
      if (!Result)
        return Result.takeError();
      Results[&V] = &*Result;
    }
  return Results;
}

llvm::Expected<OptimizedVariants>
Driver::optimizeForTargets(const Kernel &K, unsigned BlockSize) {
  if (StringRef Cause = whyUntouchable(K); !Cause.empty())
    return llvm::createStringError(Cause);
  if (!Opts.hasDeviceTarget())
    return optimize(K, {});

  llvm::Expected<OptimizedVariants> Results = optimize(
      K, {/*Gpu=*/true, BlockSize ? BlockSize : Opts.BlockSize, Opts.OpenCl});
  if (Results)
    return Results;
  // A target that is on by default must not cost the user the CPU code.
  std::string Cause = toString(Results.takeError());
  llvm::Expected<OptimizedVariants> ForCpu = optimize(K, {});
  if (ForCpu)
    warn(/*Required=*/false, K.Definition->getLocation(),
         "kernel '" + K.Definition->getNameAsString() +
             "' has no GPU code: " + Cause);
  return ForCpu;
}

static std::string joined(StringRef Reason, StringRef Remedy) {
  return Remedy.empty() ? Reason.str() : (Reason + "; " + Remedy).str();
}

void Driver::explain(const Kernel &K, const Decline &D, KernelReport &Report) {
  ir::Remark Line = remarkAt(D.Loop);
  Line.Outcome = LeftAsWritten;
  Line.Detail = D.Reason;
  Line.Remedy = D.Remedy;
  Report.add(Line);

  if (D.Quiet || !warn(K.Required, D.Construct.isValid() ? D.Construct : D.Loop,
                       (D.IsLaunch ? "launch" : "loop") +
                           (" left as written: " + joined(D.Reason, D.Remedy))))
    return;
  for (const Decline::Note &Note : D.Notes)
    Diags.Report(Note.Where,
                 Diags.getCustomDiagID(DiagnosticsEngine::Note, "%0"))
        << Note.Text;
}

void Driver::reportAsWritten(const Kernel &K, const Variant &V,
                             StringRef Reason, StringRef Remedy,
                             KernelReport &Report) const {
  V.Code->body().walk([&](ir::Op &O) {
    if (O.isLoop() && O.Loc.Line != 0)
      Report.add({V.Code->Files[O.Loc.File], O.Loc.Line, O.Loc.Column,
                  LeftAsWritten, Reason.str(), Remedy.str()},
                 labelOf(K, V));
  });
}

KernelReport Driver::process(const Kernel &K) {
  KernelReport Report;
  ir::Remark Place = remarkAt(K.Definition->getLocation());
  Report.Name = K.Definition->getNameAsString();
  Report.File = Place.File;
  Report.Line = Place.Line;
  Report.Column = Place.Column;
  if (const ir::Remark End = remarkAt(K.Definition->getEndLoc());
      End.File == Place.File)
    Report.LastLine = End.Line;
  Report.Instantiated = !K.Instantiations.empty();
  for (const Decline &D : K.Declines)
    explain(K, D, Report);

  KernelSchedule Schedule(K, Diags);
  if (!Schedule.handOut())
    return Report;
  llvm::Expected<OptimizedVariants> Results =
      optimizeForTargets(K, Schedule.blockSize());
  if (!Results) {
    std::string Cause = toString(Results.takeError());
    warn(K.Required, K.Definition->getLocation(),
         "kernel '" + Report.Name + "' left as written: " + Cause);
    auto [Reason, Remedy] = StringRef(Cause).rsplit("; ");
    for (const Region &R : K.Regions)
      for (const Variant &V : R.Variants)
        reportAsWritten(K, V, Reason, Remedy, Report);
    if (whyUntouchable(K).empty())
      Splice.add(K, OptimizedVariants());
    return Report;
  }

  for (const Unspliced &Failure : Splice.add(K, *Results)) {
    warn(K.Required, Failure.Where,
         "loop left as written: " + joined(Failure.Reason, Failure.Remedy));
    reportAsWritten(K, *Failure.What, Failure.Reason, Failure.Remedy, Report);
    Results->erase(Failure.What);
  }
  bool HasGpuCode = false;
  for (const Region &R : K.Regions)
    for (const Variant &V : R.Variants)
      if (const Optimized *Result = Results->lookup(&V)) {
        HasGpuCode |= Result->Gpu && !Result->Gpu->Kernels.empty();
        std::vector<ir::Remark> Lines = Result->Remarks;
        Schedule.gather(Lines, labelOf(K, V));
        for (const ir::Remark &Line : Lines)
          Report.add(Line, labelOf(K, V));
        Report.addCode(*Result, labelOf(K, V));
      }
  Schedule.describe(Report, HasGpuCode);
  return Report;
}

/// The loops of a kernel that another inlines follow that one's schedule.
void Driver::warnOfLostSchedule(const Kernel &K, const Kernel &Callee) {
  if (plugin::hasMark(*K.Definition, plugin::Mark::Schedule))
    return;
  std::string Name = Callee.Definition->getNameAsString();
  for (StringRef Loop : K.LoopNames)
    if (Loop.starts_with(Name + "::")) {
      warn(/*Required=*/false, K.Definition->getLocation(),
           "this kernel takes in the loops of '" + Name +
               "', but not its schedule; give this kernel a schedule, in which "
               "they have names such as " +
               Loop);
      return;
    }
}

/// Empty if nothing needs it.
std::string Driver::buildDeviceModule() {
  DeviceModule Module(Splice.gpuCode());
  diagnose(Diags, /*Required=*/true, Module.dump(Opts));
  if (!Module.isNeeded() || Diags.hasErrorOccurred() ||
      (For == Reader::SameCompiler && !generatesCode(Compiler)))
    return "";

  llvm::Error Failure = Module.addTargets(Opts);
  if (Failure.isA<UnknownArchitecture>())
    diagnose(Diags, /*Required=*/true, std::move(Failure));
  else if (Failure)
    warn(/*Required=*/false, {},
         "this file has no CUDA code: " + toString(std::move(Failure)));
  return Module.text();
}

static llvm::Error checkIsNoInput(const SourceManager &Sources,
                                  StringRef Output) {
  llvm::sys::fs::UniqueID Identity;
  if (llvm::sys::fs::getUniqueID(Output, Identity))
    return llvm::Error::success();
  for (const auto &File :
       llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
    if (File.first.getUniqueID() == Identity)
      return llvm::createStringError("the output '" + Output +
                                     "' is the input '" + File.first.getName() +
                                     "'; choose another name");
  return llvm::Error::success();
}

Rewrite Driver::run() {
  for (const std::string &Output : {Opts.ReportFile, Opts.CudaFile})
    diagnose(Diags, /*Required=*/true, checkIsNoInput(Sources, Output));
  if (Diags.hasErrorOccurred())
    return {};
  std::vector<Kernel> Kernels = lift();
  std::vector<const Kernel *> Scheduled;
  for (const Kernel &K : Kernels)
    if (!plugin::scheduleOf(*K.Definition).Requests.empty())
      Scheduled.push_back(&K);
  std::vector<KernelReport> Reports;
  Reports.reserve(Kernels.size());
  for (const Kernel &K : Kernels) {
    Reports.push_back(process(K));
    for (const Kernel *Callee : Scheduled)
      warnOfLostSchedule(K, *Callee);
  }
  diagnose(Diags, /*Required=*/true, emitReport(Reports, Opts));
  if (Kernels.empty())
    return {};
  std::string Module = buildDeviceModule();
  return Diags.hasErrorOccurred() ? Rewrite() : Splice.finish(Module);
}

Rewrite optimizeKernels(CompilerInstance &Compiler, const Options &Opts,
                        Reader For) {
  if (Compiler.getDiagnostics().hasErrorOccurred() ||
      !Compiler.getLangOpts().CPlusPlus)
    return {};
  return Driver(Compiler, Opts, For).run();
}

} // namespace cuke::rewriter
