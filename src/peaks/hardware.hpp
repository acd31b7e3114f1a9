#pragma once

#include <optional>

#include "device/discovery.hpp"
#include "device/pci_card.hpp"
#include "device/reported.hpp"
#include "sensors/nvml.hpp"

namespace clgauge {

// From cl_amd_device_attribute_query.
struct AmdFacts {
  unsigned major = 0;  // of the graphics architecture: 9 for gfx942
  unsigned simdsPerUnit = 0;
  unsigned simdWidth = 0;
  unsigned memoryChannels = 0;
  unsigned deviceId = 0;
};

// From cl_intel_device_attribute_query and cl_intel_required_subgroup_size.
struct IntelFacts {
  unsigned slices = 0;
  unsigned subSlicesPerSlice = 0;
  unsigned unitsPerSubSlice = 0;
  unsigned smallestSubGroup = 0;
  unsigned ipVersion = 0;
  unsigned deviceId = 0;
};

// What can be read about a device beyond its DeviceFacts, as it was read. Zero means unknown.
struct HardwareFacts {
  std::optional<NvmlFacts> nvml;
  std::optional<AmdFacts> amd;
  std::optional<IntelFacts> intel;
  PciCard pci;
  HostCpu cpu;  // these two only for a CPU device
  HostMemory hostMemory;
};

// Only what AMD's and Intel's own queries give.
HardwareFacts readVendorFacts(const DeviceQuery& device, const DeviceFacts& facts);

// Call it from a thread that is not pinned: it counts the CPUs that the caller may use.
HardwareFacts readHardware(const Device& device);

}  // namespace clgauge
