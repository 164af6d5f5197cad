#include "rewriter/Report.h"
#include "rewriter/ReportPage.h"
#include "rewriter/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cuke::rewriter {

void KernelReport::add(const ir::Remark &R, StringRef Instantiation) {
  auto Known = find_if(Entries, [&](const Entry &E) { return E.What == R; });
  Entry &E = Known == Entries.end() ? Entries.emplace_back(Entry{R}) : *Known;
  if (!Instantiation.empty() && !is_contained(E.Instantiations, Instantiation))
    E.Instantiations.emplace_back(Instantiation);
}

std::vector<ir::Remark> KernelReport::loops() const {
  auto Place = [&](const ir::Remark &R) {
    return std::tuple(R.File != File, StringRef(R.File), R.Line, R.Column);
  };
  auto Sorted = to_vector(make_pointer_range(Entries));
  sort(Sorted, [&](const Entry *A, const Entry *B) {
    return std::pair(Place(A->What), A) < std::pair(Place(B->What), B);
  });
  std::vector<ir::Remark> Loops;
  for (const Entry &E : make_pointee_range(Sorted)) {
    ir::Remark &R = Loops.emplace_back(E.What);
    bool Disputed = any_of(Entries, [&](const Entry &Other) {
      return Place(Other.What) == Place(R) &&
             Other.Instantiations != E.Instantiations;
    });
    if (Disputed && !E.Instantiations.empty())
      R.Detail = "in " + join(E.Instantiations, " and ") +
                 (R.Detail.empty() ? "" : ", " + R.Detail);
  }
  return Loops;
}

void KernelReport::addCode(const Optimized &Result, StringRef Instantiation) {
  if (!is_contained(make_first_range(Code), &Result))
    Code.emplace_back(&Result, Instantiation);
}

std::vector<std::pair<std::string, StringRef>> KernelReport::listings() const {
  std::vector<std::pair<std::string, StringRef>> All;
  for (const auto &[Result, Instantiation] : Code) {
    std::string Of = Instantiation.empty() ? "" : " for " + Instantiation;
    if (Code.size() > 1 && !Result->Remarks.empty())
      Of += ", from line " + utostr(Result->Remarks.front().Line);
    const auto Add = [&](const char *What, StringRef Text) {
      if (!Text.empty())
        All.emplace_back(What + Of, Text);
    };
    Add("Generated C++", Result->Code);
    if (Result->Gpu && !Result->Gpu->Kernels.empty()) {
      Add("Generated CUDA", Result->Gpu->Cuda);
      Add("Generated OpenCL C", Result->Gpu->OpenCl);
      Add("Launch wrapper", Result->Gpu->Wrapper);
    }
  }
  return All;
}

static void printText(const KernelReport &Kernel, raw_ostream &OS) {
  std::vector<ir::Remark> Loops = Kernel.loops();
  if (Loops.empty())
    Loops.push_back({Kernel.File, Kernel.Line, Kernel.Column,
                     Kernel.Instantiated ? "no loops" : "never instantiated"});
  for (const ir::Remark &R : Loops) {
    OS << R.File << ':' << R.Line << ':' << R.Column
       << ": remark: cuke: " << Kernel.Name << ": " << R.Outcome;
    if (!R.Detail.empty())
      OS << ": " << R.Detail;
    if (!R.Remedy.empty())
      OS << "; " << R.Remedy;
    OS << '\n';
  }
  if (Kernel.Schedule)
    OS << Kernel.File << ':' << Kernel.Line << ':' << Kernel.Column
       << ": note: cuke: " << Kernel.Name << ": [[cuke::schedule(\""
       << *Kernel.Schedule << "\")]]"
       << (Kernel.ScheduleDetail.empty() ? "" : "; ") << Kernel.ScheduleDetail
       << '\n';
}

/// A path need not be UTF-8, but JSON must be.
static void printField(json::OStream &J, StringRef Key, StringRef Text) {
  J.attribute(Key, json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
}

static void printJSON(const ir::Remark &R, json::OStream &J) {
  printField(J, "file", R.File);
  J.attribute("line", R.Line);
  J.attribute("column", R.Column);
  printField(J, "outcome", R.Outcome);
  printField(J, "detail", R.Detail);
  printField(J, "remedy", R.Remedy);
}

static void printJSON(const KernelReport &Kernel, json::OStream &J) {
  printField(J, "name", Kernel.Name);
  printField(J, "file", Kernel.File);
  J.attribute("line", Kernel.Line);
  if (Kernel.Schedule)
    printField(J, "schedule", *Kernel.Schedule);
  J.attributeArray("loops", [&] {
    for (const ir::Remark &R : Kernel.loops())
      J.object([&] { printJSON(R, J); });
  });
}

Error emitReport(ArrayRef<KernelReport> Kernels, const Options &Opts) {
  if (Opts.PrintReport)
    for (const KernelReport &Kernel : Kernels)
      printText(Kernel, errs());
  if (Opts.ReportFile.empty())
    return Error::success();
  if (StringRef(Opts.ReportFile).ends_with(".html"))
    return writeFile(Opts.ReportFile, reportPage(Kernels));

  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream J(OS, /*IndentSize=*/2);
  J.object([&] {
    J.attributeArray("kernels", [&] {
      for (const KernelReport &Kernel : Kernels)
        J.object([&] { printJSON(Kernel, J); });
    });
  });
  OS << '\n';
  return writeFile(Opts.ReportFile, Text);
}

} // namespace cuke::rewriter
