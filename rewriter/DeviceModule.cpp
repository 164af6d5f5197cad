#include "rewriter/DeviceModule.h"
#include "rewriter/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuke::rewriter {

static constexpr char BeginSim[] =
#include "sim_begin.inc"
    ;
static constexpr char EndSim[] =
#include "sim_end.inc"
    ;

DeviceModule::DeviceModule(ArrayRef<const GpuCode *> Functions)
    : Needed(!Functions.empty()) {
  for (const GpuCode *Function : Functions) {
    if (Function->Kernels.empty())
      continue;
    if (Source.empty()) {
      Source = Function->CudaSupport;
      OpenClSource = Function->OpenClSupport;
    }
    Source += "\n" + Function->Cuda;
    OpenClSource += "\n" + Function->OpenCl;
    append_range(Kernels, Function->Kernels);
  }
  if (Source.empty())
    Source = "// This file has no CUDA kernels.";
  finishLine(Source);
}

Error DeviceModule::dump(const Options &Opts) const {
  if (Opts.DumpCuda)
    errs() << Source;
  if (Opts.DumpOpenCl)
    errs() << OpenClSource;
  return Opts.CudaFile.empty() ? Error::success()
                               : writeFile(Opts.CudaFile, Source);
}

/// A string literal costs a compiler far less than a list of numbers would. A
/// cubin is mostly zeros, so escapes are as short as they can be.
static std::string literalsFor(ArrayRef<char> Bytes) {
  constexpr size_t LineLength = 120;
  std::string Text = "\"";
  size_t LineStart = 0;
  for (auto [Index, Byte] : enumerate(Bytes)) {
    if (Text.size() - LineStart >= LineLength) {
      Text += "\"\n\"";
      LineStart = Text.size();
    }
    // `?` could start a trigraph.
    if (isPrint(Byte) && Byte != '"' && Byte != '\\' && Byte != '?') {
      Text += Byte;
      continue;
    }
    unsigned Value = static_cast<unsigned char>(Byte);
    bool BeforeDigit = Index + 1 < Bytes.size() && isDigit(Bytes[Index + 1]);
    Text += '\\';
    for (int Shift : {6, 3, 0})
      if (BeforeDigit || Value >> Shift || Shift == 0)
        Text += static_cast<char>('0' + (Value >> Shift & 7));
  }
  return Text + "\"";
}

void DeviceModule::addCuda(ArrayRef<CudaImage> Images) {
  HasImages = true;
  for (const CudaImage &Image : Images) {
    std::string Name = formatv("__cuke_{0}_{1}", Image.IsPtx ? "ptx" : "cubin",
                               Image.Architecture);
    // The driver reads a cubin's ELF headers in place.
    ImageText += "\nalignas(16) static const char " + Name + "[] =\n" +
                 literalsFor(Image.Bytes) + ";\n";
    ImageTable += formatv("    {{{0}, {1}, {2}},\n", Image.Architecture,
                          Image.IsPtx, Name);
  }
}

void DeviceModule::addOpenCl() {
  HasImages = true;
  ImageText += "\nstatic const char __cuke_opencl[] =\n" +
               literalsFor({OpenClSource.data(), OpenClSource.size()}) + ";\n";
  ImageTable += "    {cuke_rt_opencl_source, true, __cuke_opencl},\n";
}

/// No diagnostic pragma stops GCC 12 from warning about these. Their lines
/// stay, so that a debugger shows the right ones.
static std::string withoutUnrollPragmas(StringRef Source) {
  std::string Text;
  for (StringRef Line : split(Source, '\n')) {
    if (!Line.ltrim().starts_with("#pragma unroll"))
      Text += Line;
    Text += '\n';
  }
  return Text;
}

void DeviceModule::addSim(StringRef SourceFile) {
  if (hasKernels()) {
    SimText = std::string("\n") + BeginSim;
    if (!SourceFile.empty())
      SimText += lineDirective(1, SourceFile);
    SimText += withoutUnrollPragmas(Source);
    if (!SourceFile.empty())
      SimText += lineDirective(1, "<cuke>");
    SimText += EndSim;
  }
  SimText += "\nstatic constexpr cuke_rt_sim_kernel __cuke_sim_kernels[] = {\n";
  for (const std::string &Kernel : Kernels)
    SimText += formatv("    __cuke::sim::table_entry<__cuke::sim::{0}>({1}),\n",
                       Kernel, quote(Kernel));
  SimText += "    {}};\n";
}

Error DeviceModule::addTargets(const Options &Opts) {
  if (Opts.Sim)
    addSim(Opts.CudaFile);
  if (Opts.OpenCl)
    addOpenCl();
  if (Opts.Cuda != true)
    return Error::success();
  std::vector<CudaImage> Images;
  if (hasKernels())
    if (Error Failure = compileCuda(Source, Opts).moveInto(Images))
      return Failure;
  addCuda(Images);
  return Error::success();
}

std::string DeviceModule::text() const {
  const std::string Images =
      HasImages ? "\nstatic const cuke_rt_image __cuke_images[] = {\n" +
                      ImageTable + "    {}};\n"
                : "";
  return ImageText + Images + SimText +
         "\nnamespace {\ncuke_rt_module __cuke_module = {" +
         (HasImages ? "__cuke_images, " : "nullptr, ") +
         (SimText.empty() ? "nullptr" : "__cuke_sim_kernels") + "};\n}\n";
}

} // namespace cuke::rewriter
