#include "peaks/hardware.hpp"

#include <algorithm>

#include "device/opencl.hpp"
#include "system/driver_call.hpp"

namespace clgauge {
namespace {

// Extension queries, which the 1.2 headers may not name.
constexpr cl_device_info kAmdDeviceId = 0x4034;
constexpr cl_device_info kAmdSimdsPerUnit = 0x4040;
constexpr cl_device_info kAmdSimdWidth = 0x4041;
constexpr cl_device_info kAmdMemoryChannels = 0x4044;
constexpr cl_device_info kAmdMajor = 0x404A;
constexpr cl_device_info kIntelSubGroupSizes = 0x4108;
constexpr cl_device_info kIntelIpVersion = 0x4250;
constexpr cl_device_info kIntelDeviceId = 0x4251;
constexpr cl_device_info kIntelSlices = 0x4252;
constexpr cl_device_info kIntelSubSlicesPerSlice = 0x4253;
constexpr cl_device_info kIntelUnitsPerSubSlice = 0x4254;

AmdFacts readAmd(const DeviceQuery& device) {
  return {.major = device.value<cl_uint>(kAmdMajor),
          .simdsPerUnit = device.value<cl_uint>(kAmdSimdsPerUnit),
          .simdWidth = device.value<cl_uint>(kAmdSimdWidth),
          .memoryChannels = device.value<cl_uint>(kAmdMemoryChannels),
          .deviceId = device.value<cl_uint>(kAmdDeviceId)};
}

IntelFacts readIntel(const DeviceQuery& device) {
  const auto sizes = valuesOf<std::size_t>(device.answer(kIntelSubGroupSizes, 0).bytes);
  const std::size_t smallest = sizes.empty() ? 0 : *std::min_element(sizes.begin(), sizes.end());
  return {.slices = device.value<cl_uint>(kIntelSlices),
          .subSlicesPerSlice = device.value<cl_uint>(kIntelSubSlicesPerSlice),
          .unitsPerSubSlice = device.value<cl_uint>(kIntelUnitsPerSubSlice),
          .smallestSubGroup = static_cast<unsigned>(smallest),
          .ipVersion = device.value<cl_uint>(kIntelIpVersion),
          .deviceId = device.value<cl_uint>(kIntelDeviceId)};
}

}  // namespace

HardwareFacts readVendorFacts(const DeviceQuery& device, const DeviceFacts& facts) {
  HardwareFacts hardware;
  if (facts.hasExtension("cl_amd_device_attribute_query")) hardware.amd = readAmd(device);
  if (facts.hasExtension("cl_intel_device_attribute_query")) hardware.intel = readIntel(device);
  return hardware;
}

HardwareFacts readHardware(const Device& device) {
  const DeviceFacts& facts = device.facts;
  if (facts.isCpu())
    return {.cpu = readHostCpu(threadsOfThisProcess()), .hostMemory = readHostMemory()};
  const DriverCall call("reading the device's hardware facts");
  HardwareFacts hardware = readVendorFacts(queryOf(device.id), facts);
  hardware.pci = readPciCard(facts.pciAddress);
  if (const auto card = NvmlCard::open(facts)) hardware.nvml = card->facts();
  return hardware;
}

}  // namespace clgauge
