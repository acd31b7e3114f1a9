#include "device/hardware.hpp"

#include <algorithm>

#include "device/device_query.hpp"
#include "system/watchdog.hpp"

namespace clgauge {
namespace {

// Extension queries, which the 1.2 headers may not name.
constexpr cl_device_info kAmdSimdsPerUnit = 0x4040;
constexpr cl_device_info kAmdSimdWidth = 0x4041;
constexpr cl_device_info kAmdMemoryChannels = 0x4044;
constexpr cl_device_info kAmdLocalBanks = 0x4048;
constexpr cl_device_info kAmdMajor = 0x404A;
constexpr cl_device_info kAmdMinor = 0x404B;
constexpr cl_device_info kIntelSubGroupSizes = 0x4108;
constexpr cl_device_info kIntelSlices = 0x4252;
constexpr cl_device_info kIntelSubSlicesPerSlice = 0x4253;
constexpr cl_device_info kIntelUnitsPerSubSlice = 0x4254;

AmdFacts readAmd(cl_device_id device) {
  return {.major = queryValue<cl_uint>(device, kAmdMajor),
          .minor = queryValue<cl_uint>(device, kAmdMinor),
          .simdsPerUnit = queryValue<cl_uint>(device, kAmdSimdsPerUnit),
          .simdWidth = queryValue<cl_uint>(device, kAmdSimdWidth),
          .localBanks = queryValue<cl_uint>(device, kAmdLocalBanks),
          .memoryChannels = queryValue<cl_uint>(device, kAmdMemoryChannels)};
}

IntelFacts readIntel(cl_device_id device) {
  const auto sizes = valuesOf<std::size_t>(ask(clGetDeviceInfo, device, kIntelSubGroupSizes).bytes);
  const std::size_t smallest = sizes.empty() ? 0 : *std::min_element(sizes.begin(), sizes.end());
  return {.slices = queryValue<cl_uint>(device, kIntelSlices),
          .subSlicesPerSlice = queryValue<cl_uint>(device, kIntelSubSlicesPerSlice),
          .unitsPerSubSlice = queryValue<cl_uint>(device, kIntelUnitsPerSubSlice),
          .smallestSubGroup = static_cast<unsigned>(smallest)};
}

}  // namespace

HardwareFacts readHardware(const Device& device) {
  const DeviceFacts& facts = device.facts;
  if (facts.isCpu()) return {.cpu = readHostCpu(threadsOfThisProcess())};
  const DriverCall call("reading the device's hardware facts");
  HardwareFacts hardware{.pci = readPciCard(facts.pciAddress)};
  if (const auto card = NvmlCard::open(facts)) hardware.nvml = card->facts();
  if (facts.hasExtension("cl_amd_device_attribute_query")) hardware.amd = readAmd(device.id);
  if (facts.hasExtension("cl_intel_device_attribute_query")) hardware.intel = readIntel(device.id);
  return hardware;
}

}  // namespace clgauge
