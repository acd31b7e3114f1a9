#include "supervisor/run_context.hpp"

#include <algorithm>
#include <array>

#include "common/text.hpp"
#include "device/device_context.hpp"
#include "device/kernel_files.hpp"
#include "device/selection.hpp"
#include "system/process.hpp"

namespace clgauge {
namespace {

bool isDriverSetting(const std::string& name) {
  constexpr std::array kPrefixes = {"POCL_",
                                    "OCL_",
                                    "OPENCL_",
                                    "CL_CONFIG_",
                                    "CUDA_",
                                    "__NV_",
                                    "AMD_OCL_",
                                    "GPU_",
                                    "HSA_",
                                    "ROC_",
                                    "ROCR_",
                                    "IGC_",
                                    "NEOReadDebugKeys",
                                    "ZE_",
                                    "RUSTICL_",
                                    "LP_",
                                    "GALLIUM_",
                                    "OCLGRIND_",
                                    "CLVK_"};
  constexpr std::array kSecrets = {"token", "secret", "passw", "credential", "_key"};
  return std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [&](const char* prefix) { return name.starts_with(prefix); }) &&
         std::none_of(kSecrets.begin(), kSecrets.end(),
                      [&](const char* word) { return containsIgnoringCase(name, word); });
}

}  // namespace

Context runContext(const DeviceFacts& facts,
                   const std::map<std::string, std::string>& environment) {
  Context context = {
      {"clgauge_format", std::string(kFormatVersion)},
      {"clgauge_version", std::string(programVersion())},
      {"kernel_hash", std::string(kernelHash())},
      {"compiler_options", kCompilerOptions},
      {"platform_name", facts.platformName},
      {"platform_version", facts.platformVersion},
      {"device_name", facts.name},
      {"device_vendor", facts.vendor},
      {"device_type", std::string(nameOf(facts.type))},
      {"device_version", facts.version},
      {"device_selector", facts.selector()},
      {"driver_version", facts.driverVersion},
      {"reported_compute_units", std::to_string(facts.computeUnits)},
      {"reported_clock_mhz", std::to_string(facts.clockMhz)},
  };
  if (!facts.uuid.empty()) context["device_uuid"] = facts.uuid;
  if (!facts.pciAddress.empty()) context["pci_address"] = facts.pciAddress;
  if (const auto rank = launcherRank(environment)) context["rank"] = std::to_string(rank->global);
  for (const auto& [name, value] : environment) {
    if (isDriverSetting(name)) context["env_" + printable(name)] = printable(value);
  }
  return context;
}

Context unfinishedContext(const DeviceFacts& earlier) {
  Context context = runContext(earlier, ownEnvironment());
  std::erase_if(context, [&](const auto& entry) {
    const auto& [key, value] = entry;
    return value.empty() || key.starts_with("reported_") ||
           (earlier.name.empty() && key.starts_with("device_"));
  });
  return context;
}

}  // namespace clgauge
