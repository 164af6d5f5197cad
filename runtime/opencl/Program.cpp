#include "runtime/opencl/Program.h"

#include "runtime/CacheFile.h"

namespace cuke::runtime::opencl {
namespace {

/// The contents are the driver's binary.
constexpr unsigned ProgramCacheVersion = 1;

std::string optionsFor(const Device &For) {
  std::string Options = "-cl-std=CL1.2 -w";
  if (For.DividesExactly)
    Options += " -cl-fp32-correctly-rounded-divide-sqrt";
  for (const Feature &Each : For.Features)
    Options +=
        std::string(" -Dhas_") + Each.Word + (Each.IsPresent ? "=1" : "=0");
  return Options + (For.IsCpu ? " -Druns_on_cpu=1" : " -Druns_on_cpu=0");
}

Status buildFor(const Device &For, ProgramId Program) {
  return api().BuildProgram(Program, 1, &For.Id, optionsFor(For).c_str(),
                            nullptr, nullptr);
}

/// Null if the driver will not have it.
ProgramId fromBinary(ContextId In, const Device &For,
                     const std::string &Binary) {
  const size_t Size = Binary.size();
  const auto *Bytes = reinterpret_cast<const unsigned char *>(Binary.data());
  Status Code = 0;
  ProgramId Program = api().CreateProgramWithBinary(In, 1, &For.Id, &Size,
                                                    &Bytes, nullptr, &Code);
  if (Code != 0)
    return nullptr;
  if (buildFor(For, Program) == 0)
    return Program;
  api().ReleaseProgram(Program);
  return nullptr;
}

ProgramId fromSource(ContextId In, const Device &For, const char *Source) {
  Status Code = 0;
  ProgramId Program =
      api().CreateProgramWithSource(In, 1, &Source, nullptr, &Code);
  check(Code, "create its OpenCL program");
  Code = buildFor(For, Program);
  if (Code == 0)
    return Program;
  const auto Log =
      infoOf<std::string>(api().GetProgramBuildInfo, Program, For.Id, BuildLog);
  api().ReleaseProgram(Program);
  throw faultOf(Code, lasting("build its OpenCL code for " + For.Name),
                lasting(Log));
}

void keepBinary(ProgramId Program, const CacheFile &Into) {
  size_t Size = 0;
  if (api().GetProgramInfo(Program, BinarySizes, sizeof Size, &Size, nullptr) ||
      Size == 0)
    return;
  std::string Binary(Size, '\0');
  char *Bytes = Binary.data();
  if (api().GetProgramInfo(Program, Binaries, sizeof Bytes,
                           static_cast<void *>(&Bytes), nullptr) == 0)
    Into.write(Binary);
}

} // namespace

ProgramId buildProgram(ContextId In, const Device &For, const char *Source) {
  const CacheFile Cached("opencl", ProgramCacheVersion,
                         For.Name + "\n" + For.Version + "\n" +
                             optionsFor(For) + "\n" + Source);
  if (const std::optional<std::string> Binary = Cached.read())
    if (ProgramId Program = fromBinary(In, For, *Binary))
      return Program;
  ProgramId Program = fromSource(In, For, Source);
  if (Cached.isEnabled()) // A binary may take the driver long to make.
    keepBinary(Program, Cached);
  return Program;
}

std::unique_ptr<KernelSet> findKernels(ProgramId In, const Device &For,
                                       const std::string &Name) {
  const auto Names =
      ";" + infoOf<std::string>(api().GetProgramInfo, In, KernelNames) + ";";
  const auto Has = [&](const std::string &Suffix) {
    return Names.find(";" + Name + Suffix + ";") != std::string::npos;
  };
  for (const Feature &Each : For.Features)
    if (Has(std::string("_needs_") + Each.Word))
      throw device::Fault{
          cuda::Result::NoBinaryForGpu,
          lasting("run on " + For.Name + ", which has no " + Each.Description)};
  if (!Has(""))
    return nullptr;

  auto Set = std::make_unique<KernelSet>();
  const auto Create = [&](const char *Suffix) -> KernelId {
    if (!Has(Suffix))
      return nullptr;
    Status Code = 0;
    KernelId Made = api().CreateKernel(In, (Name + Suffix).c_str(), &Code);
    check(Code, "load its code on the device");
    const auto Ask = api().GetKernelWorkGroupInfo;
    Set->GroupLimit = std::min(
        Set->GroupLimit, infoOf<size_t>(Ask, Made, For.Id, KernelGroupSize));
    Set->LocalBytes =
        std::max(Set->LocalBytes,
                 infoOf<uint64_t>(Ask, Made, For.Id, KernelLocalMemory));
    return Made;
  };
  Set->Main = Create("");
  Set->InTeams = Create("_in_teams");
  Set->Finish = Create("_finish");
  return Set;
}

} // namespace cuke::runtime::opencl
