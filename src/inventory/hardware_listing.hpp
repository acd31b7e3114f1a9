#pragma once

#include "inventory/inventory.hpp"
#include "peaks/hardware.hpp"

// What `info` adds to a GPU's properties: all else that its peaks rest on, and the peaks. With
// these, a listing is enough to pose the device in a test.
namespace clgauge {

Listing listHardware(const DeviceFacts& facts, HardwareFacts hardware);

// The numbers that come from sysfs and NVML, by their names in a listing.
using NamedFields = std::vector<std::pair<std::string_view, unsigned*>>;
NamedFields fieldsOf(PciCard& card);
NamedFields fieldsOf(NvmlFacts& nvml);

constexpr std::string_view kChipToChipName = "NVML_CHIP_TO_CHIP";
constexpr std::string_view kPartitionedName = "NVML_PARTITIONED";

}  // namespace clgauge
