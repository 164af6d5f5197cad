#include "runtime/opencl/Device.h"

#include "runtime/Environment.h"
#include "runtime/Ranks.h"
#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace cuke::runtime::opencl {
namespace {

Device deviceOf(PlatformId Vendor, DeviceId Id) {
  const auto Text = [&](unsigned Which) {
    return infoOf<std::string>(api().GetDeviceInfo, Id, Which);
  };
  const auto Number = [&](unsigned Which) {
    return infoOf<uint64_t>(api().GetDeviceInfo, Id, Which);
  };
  const std::string Extensions = " " + Text(DeviceExtensions) + " ";
  const auto Has = [&](const std::string &Extension) {
    return Extensions.find(" " + Extension + " ") != std::string::npos;
  };
  const Bits Floats = Number(FloatSupport);
  const auto VendorName =
      infoOf<std::string>(api().GetPlatformInfo, Vendor, PlatformName);
  return {
      .Id = Id,
      .Name = VendorName + ": " + Text(DeviceName),
      .Version = Text(DeviceVersion) + " " + Text(DriverVersion),
      .IsCpu = (Number(DeviceType) & (TypeCpu | TypeGpu)) == TypeCpu &&
               !isOn("CUKE_OPENCL_AS_GPU"),
      .Cores = infoOf<unsigned>(api().GetDeviceInfo, Id, ComputeUnits),
      .GlobalBytes = Number(GlobalMemory),
      .LocalBytes = Number(LocalMemory),
      .Features = {{"doubles", "doubles", Has("cl_khr_fp64")},
                   {"denormals", "denormal floats", (Floats & Denormals) != 0},
                   // Oclgrind does not say so, but divides as its host does.
                   {"exact_division", "exact division of floats",
                    Floats & ExactDivision || VendorName == "Oclgrind"},
                   {"wide_atomics", "64-bit atomics",
                    Has("cl_khr_int64_base_atomics") &&
                        Has("cl_khr_int64_extended_atomics")}},
      .DividesExactly = (Floats & ExactDivision) != 0};
}

/// What \p List gives, or nothing if it fails, as it does when there is none.
template <typename Id, typename... Of>
std::vector<Id> idsFrom(auto List, Of... Whose) {
  unsigned Count = 0;
  if (List(Whose..., 0, nullptr, &Count) != 0 || Count == 0)
    return {};
  std::vector<Id> Ids(Count);
  check(List(Whose..., Count, Ids.data(), nullptr), "list OpenCL's devices");
  return Ids;
}

} // namespace

std::vector<Device> listDevices() {
  const auto Vendors = idsFrom<PlatformId>(api().GetPlatformIDs);
  if (Vendors.empty())
    throw faultOf(PlatformNotFound,
                  "find an OpenCL platform; install the OpenCL driver of your "
                  "GPU, or PoCL for the CPU");
  std::vector<Device> All;
  for (PlatformId Vendor : Vendors)
    for (DeviceId Id : idsFrom<DeviceId>(api().GetDeviceIDs, Vendor,
                                         TypeCpu | TypeGpu | TypeAccelerator))
      All.push_back(deviceOf(Vendor, Id));
  if (All.empty())
    throw faultOf(DeviceNotFound, "find a device on any OpenCL platform");
  return All;
}

std::string describe(const std::vector<Device> &All) {
  std::string Text;
  for (const Device &Each : All) {
    Text += (Text.empty() ? "" : "\n") + std::to_string(&Each - All.data()) +
            ": " + Each.Name + (Each.IsCpu ? " (CPU, " : " (GPU, ") +
            std::to_string(Each.GlobalBytes >> 20) + " MiB";
    for (const Feature &Optional : Each.Features)
      if (!Optional.IsPresent)
        Text += std::string(", no ") + Optional.Description;
    Text += ")";
  }
  return Text;
}

Device chooseDevice(bool MayBeCpu) {
  const std::vector<Device> All = listDevices();
  const char *Named = std::getenv("CUKE_OPENCL_DEVICE");
  if (!Named || !*Named) {
    std::vector<Device> Gpus = All;
    std::erase_if(Gpus, [](const Device &Each) { return Each.IsCpu; });
    if (Gpus.empty() && !MayBeCpu)
      throw faultOf(DeviceNotFound, "find a GPU among OpenCL's devices");
    return Gpus.empty()
               ? All.front()
               : Gpus[LocalRank::ofThisProcess().choiceAmong(Gpus.size())];
  }
  const bool IsNumber = !Named[std::strspn(Named, "0123456789")];
  for (const Device &Each : All)
    if (IsNumber ? Named == std::to_string(&Each - All.data())
                 : strcasestr(Each.Name.c_str(), Named) != nullptr)
      return Each;
  throw faultOf(DeviceNotFound,
                lasting(std::string("find the device CUKE_OPENCL_DEVICE=") +
                        Named + " among these"),
                lasting(describe(All)));
}

} // namespace cuke::runtime::opencl
