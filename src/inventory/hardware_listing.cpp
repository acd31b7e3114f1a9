#include "inventory/hardware_listing.hpp"

#include <fmt/format.h>

#include <cmath>

#include "peaks/gpu_model.hpp"
#include "peaks/memory_peaks.hpp"
#include "peaks/peaks.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kSystemGroup = "From the system";
constexpr std::string_view kPeaksGroup = "Theoretical peaks";

constexpr std::pair<std::string_view, Resource> kListedPeaks[] = {
    {"PEAK_FP32_GFLOPS", Resource::Fp32},
    {"PEAK_FP64_GFLOPS", Resource::Fp64},
    {"PEAK_LOCAL_MEMORY_GBPS", Resource::LocalMemory},
    {"PEAK_GLOBAL_MEMORY_GBPS", Resource::GlobalMemory},
    {"PEAK_BUS_GBPS", Resource::Bus}};

void addKnown(const NamedFields& fields, Listing& listing) {
  for (const auto& [name, field] : fields) {
    if (*field == 0) continue;
    const std::string shown =
        name.ends_with("_ID") ? fmt::format("{:#x}", *field) : std::to_string(*field);
    listing.push_back({kSystemGroup, name, PropertyValue{std::uint64_t{*field}, shown}});
  }
}

void addPeaks(const DeviceFacts& facts, const HardwareFacts& hardware, Listing& listing) {
  const auto addText = [&](std::string_view name, const std::string& text) {
    if (!text.empty()) listing.push_back({kPeaksGroup, name, PropertyValue{text, text}});
  };
  const Architecture architecture = gpuModelOf(facts, hardware).known();
  addText("PEAK_ARCHITECTURE", std::string(architecture.name));
  addText("PEAK_RATES_FROM", std::string(architecture.source));
  // A CPU's other peaks need a measured clock.
  addText("PEAK_MISSING_BECAUSE", facts.isCpu() ? whyNoCpuMemoryPeak(facts, hardware)
                                                : whyNoArithmeticPeak(facts, hardware));
  for (const auto& [name, resource] : kListedPeaks) {
    const auto peak = peakOf(resource, facts, hardware, std::nullopt);
    if (!peak) continue;
    const auto whole = static_cast<std::uint64_t>(std::llround(peak->value));
    const std::string shown = fmt::format("{}, {} ({})", whole, nameOf(peak->kind), peak->source);
    listing.push_back({kPeaksGroup, name, PropertyValue{whole, shown}});
  }
}

}  // namespace

NamedFields fieldsOf(PciCard& card) {
  return {{"SYSFS_DEVICE_ID", &card.deviceId},
          {"SYSFS_TOP_CLOCK_MHZ", &card.topClockMhz},
          {"SYSFS_MEMORY_CLOCK_MHZ", &card.memoryClockMhz},
          {"SYSFS_PCIE_GENERATION", &card.hostLink.generation},
          {"SYSFS_PCIE_WIDTH", &card.hostLink.width},
          {"KFD_TARGET_VERSION", &card.amdTarget},
          {"KFD_COMPUTE_UNITS", &card.amdComputeUnits},
          {"KFD_MEMORY_BUS_BITS", &card.memoryBusBits}};
}

NamedFields fieldsOf(NvmlFacts& nvml) {
  return {{"NVML_CORES", &nvml.cores},
          {"NVML_TOP_CLOCK_MHZ", &nvml.maxClockMhz},
          {"NVML_MEMORY_BUS_BITS", &nvml.busBits},
          {"NVML_MEMORY_CLOCK_MHZ", &nvml.maxMemoryClockMhz},
          {"NVML_PCIE_GENERATION", &nvml.maxLink.generation},
          {"NVML_PCIE_WIDTH", &nvml.maxLink.width},
          {"NVML_CARD_PCIE_GENERATION", &nvml.cardLinkGeneration}};
}

Listing listHardware(const DeviceFacts& facts, HardwareFacts hardware) {
  Listing listing;
  addKnown(fieldsOf(hardware.pci), listing);
  if (auto& nvml = hardware.nvml) {
    addKnown(fieldsOf(*nvml), listing);
    for (const auto& [name, holds] : {std::pair(kChipToChipName, nvml->chipToChip),
                                      std::pair(kPartitionedName, nvml->partitioned)}) {
      listing.push_back({kSystemGroup, name, PropertyValue{holds, holds ? "yes" : "no"}});
    }
  }
  addPeaks(facts, hardware, listing);
  return listing;
}

}  // namespace clgauge
