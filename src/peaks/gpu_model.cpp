#include "peaks/gpu_model.hpp"

#include <fmt/format.h>

namespace clgauge {
namespace {

// The kernel's word comes first, since HSA_OVERRIDE_GFX_VERSION changes the driver's. ROCm and PAL
// use the target as the device's name, and Mesa mentions it there. Older drivers give a code name.
std::string amdTargetOf(const DeviceFacts& facts, const HardwareFacts& hardware) {
  if (const unsigned version = hardware.pci.amdTarget; version != 0) {
    return fmt::format("gfx{}{}{:x}", version / 10'000, version / 100 % 100, version % 100);
  }
  if (const auto start = facts.name.find("gfx"); start != std::string::npos) {
    return facts.name.substr(start);
  }
  const unsigned major = hardware.amd ? hardware.amd->major : 0;
  return major <= 8 ? fmt::format("gfx{}", major) : "";
}

unsigned deviceIdOf(const HardwareFacts& hardware) {
  if (hardware.amd && hardware.amd->deviceId != 0) return hardware.amd->deviceId;
  if (hardware.intel && hardware.intel->deviceId != 0) return hardware.intel->deviceId;
  return hardware.pci.deviceId;
}

// CL_DEVICE_IP_VERSION_INTEL has ten bits of architecture, then eight of release. Older drivers
// give it in another form, and Mesa not at all.
unsigned intelVersionOf(const HardwareFacts& hardware, const Product& product) {
  if (product.graphicsVersion != 0) return product.graphicsVersion;
  const unsigned packed = hardware.intel ? hardware.intel->ipVersion : 0;
  if (packed >> 22U == 0) return intelFamilyOf(deviceIdOf(hardware)).graphicsVersion;
  return (packed >> 22U) * 100 + ((packed >> 14U) & 0xFFU);
}

}  // namespace

GpuModel gpuModelOf(const DeviceFacts& facts, const HardwareFacts& hardware) {
  if (facts.isCpu()) return {};
  const Product product = productOf(facts.vendorId, deviceIdOf(hardware), facts.globalMemory);
  if (facts.nvidiaCapability != 0) return {nvidiaArchitecture(facts.nvidiaCapability), product};
  if (facts.vendorId == kAmdVendor) return {amdArchitecture(amdTargetOf(facts, hardware)), product};
  if (facts.vendorId == kIntelVendor) {
    return {intelArchitecture(intelVersionOf(hardware, product)), product};
  }
  return {.product = product};
}

}  // namespace clgauge
