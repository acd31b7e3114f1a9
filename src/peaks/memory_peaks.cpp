#include "peaks/memory_peaks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "common/text.hpp"
#include "peaks/gpu_model.hpp"

namespace clgauge {
namespace {

bool usesHostMemory(const DeviceFacts& facts, const GpuModel& model) {
  return facts.sharesHostMemory || model.known().integrated;
}

std::optional<Peak> dramPeak(std::string_view origin, unsigned busBits, unsigned mhz,
                             unsigned transfersPerCycle, PeakKind kind) {
  if (busBits < 32 || busBits > 65'536 || mhz < 100 || mhz > 50'000) return std::nullopt;
  return Peak{busBits / 8.0 * mhz * transfersPerCycle / 1e3, kind,
              fmt::format("{}: {}-bit bus at {} MHz", origin, busBits, mhz)};
}

// amdgpu gives the controller's clock, and not the kind of memory.
std::optional<Peak> amdMemoryPeak(const HardwareFacts& hardware, const Architecture& architecture) {
  unsigned transfers = architecture.memoryTransfers;
  if (transfers == 0) return std::nullopt;
  const unsigned channels = hardware.amd ? hardware.amd->memoryChannels : 0;
  const unsigned busBits = channels != 0 ? 32 * channels : hardware.pci.memoryBusBits;
  // Fiji and Navi 12 have HBM, where the other cards of their architectures have GDDR.
  if (busBits >= 1024 && !architecture.name.starts_with("CDNA")) transfers = 2;
  return dramPeak("amdgpu", busBits, hardware.pci.memoryClockMhz, transfers, PeakKind::Estimated);
}

std::optional<Peak> wholeCardsPeak(const HardwareFacts& hardware, const GpuModel& model) {
  if (const auto& nvml = hardware.nvml) {
    if (nvml->partitioned) return std::nullopt;
    // NVML scales the clock of every kind of memory to two transfers a cycle.
    return dramPeak("NVML", nvml->busBits, nvml->maxMemoryClockMhz, 2, PeakKind::Hardware);
  }
  if (auto peak = amdMemoryPeak(hardware, model.known())) return peak;
  const Product& product = model.product;
  if (product.memoryGBps == 0) return std::nullopt;
  return Peak{static_cast<double>(product.memoryGBps), PeakKind::Estimated,
              fmt::format("rating of the {}", product.name)};
}

std::optional<Peak> linkPeak(std::string_view origin, PcieLink link, PeakKind kind) {
  if (bandwidthOf(link) == 0) return std::nullopt;
  return Peak{bandwidthOf(link), kind,
              fmt::format("{}: PCIe {} x{}", origin, link.generation, link.width)};
}

// It judges nothing, since a process may have too few cores to fill the channels.
Peak cpuMemoryPeak(const HostMemory& memory) {
  return {8.0 * memory.channels * memory.megatransfers / 1e3, PeakKind::Estimated,
          fmt::format("SMBIOS: {}{} at {} MT/s", memory.channelsAreNamed ? "" : "up to ",
                      counted(memory.channels, "channel"), memory.megatransfers),
          0};
}

}  // namespace

std::string whyNoCpuMemoryPeak(const DeviceFacts& facts, const HardwareFacts& hardware) {
  // A third of the largest working set, which could then be read faster than the memory allows.
  constexpr std::uint64_t kMostCache = kGiB;
  if (facts.simulated) return "the device is a simulator";
  if (hardware.cpu.virtualMachine) return "a virtual machine hides its memory's channels and speed";
  if (hardware.hostMemory.channels == 0)
    return "the machine doesn't tell its memory's channels and speed";
  if (hardware.hostMemory.lastCacheBytes > kMostCache)
    return "the caches hold much of any working set";
  return {};
}

std::optional<Peak> globalMemoryPeak(const DeviceFacts& facts, const HardwareFacts& hardware) {
  if (facts.isCpu()) {
    if (!whyNoCpuMemoryPeak(facts, hardware).empty()) return std::nullopt;
    return cpuMemoryPeak(hardware.hostMemory);
  }
  const GpuModel model = gpuModelOf(facts, hardware);
  if (usesHostMemory(facts, model)) return std::nullopt;
  auto peak = wholeCardsPeak(hardware, model);
  if (!peak) return std::nullopt;
  // One stack of a GPU Max, or one partition of an MI300X, is a device with a share of the memory.
  // A stack may have some of its units switched off.
  const double whole = model.product.units;
  if (whole == 0 && model.known().splitsMemory) return std::nullopt;
  const double parts = facts.computeUnits == 0 ? 1 : std::round(whole / facts.computeUnits);
  if ((hardware.amd || hardware.intel) && parts > 1) {
    peak->value /= parts;
    peak->source += fmt::format(", 1/{}", parts);
  }
  if (const double share = model.known().shares.globalMemory; share > 0) peak->passMark = share;
  return peak;
}

std::optional<Peak> busPeak(const DeviceFacts& facts, const HardwareFacts& hardware) {
  const GpuModel model = gpuModelOf(facts, hardware);
  if (usesHostMemory(facts, model) || model.product.offPcie) return std::nullopt;
  const PcieLink inSysfs = hardware.pci.hostLink;
  if (!hardware.nvml) return linkPeak("sysfs", inSysfs, PeakKind::Estimated);
  const NvmlFacts& nvml = *hardware.nvml;
  // Older drivers don't tell of NVLink-C2C. From Hopper on, one lane can only be its side channel.
  const bool isSideChannel = facts.nvidiaCapability >= 90 && nvml.maxLink.width == 1;
  if (nvml.chipToChip || isSideChannel) return std::nullopt;
  // NVML's generation allows for the slot, but its width is the card's own.
  if (inSysfs.known() && inSysfs.width < nvml.maxLink.width &&
      bandwidthOf(inSysfs) < bandwidthOf(nvml.maxLink)) {
    return linkPeak("sysfs", inSysfs, PeakKind::Estimated);
  }
  // Less than the card's own best may be a hypervisor's fiction.
  const bool isCardsBest = nvml.maxLink == PcieLink{nvml.cardLinkGeneration, 16};
  return linkPeak("NVML", nvml.maxLink, isCardsBest ? PeakKind::Hardware : PeakKind::Estimated);
}

}  // namespace clgauge
