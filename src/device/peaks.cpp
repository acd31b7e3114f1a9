#include "device/peaks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "device/processor.hpp"

namespace clgauge {
namespace {

// 0 for what no device runs at: drivers report 0, 1, or a figure in another unit.
double plausibleClock(double mhz) { return mhz >= 100 && mhz <= 10'000 ? mhz : 0; }

PeakKind kindOf(bool certain) { return certain ? PeakKind::Hardware : PeakKind::Estimated; }

struct TopClock {
  double mhz = 0;
  bool fromNvml = false;
};

// A GPU is held against the most that it should run at, so that a slow card shows as slow.
TopClock topClockOf(const DeviceFacts& facts, const HardwareFacts& hardware, double measured) {
  constexpr double kNearlyStated = 1.02;
  if (facts.isCpu()) return {measured};  // its driver gives the base clock, or the best core's
  const double stated = hardware.nvml ? plausibleClock(hardware.nvml->maxClockMhz) : 0;
  if (stated > 0 && measured <= stated * kNearlyStated) {
    // The clock moves in steps, and a card may run one above the maximum that NVML goes on stating.
    constexpr double kStepMhz = 15;
    const double steps = std::max(0.0, std::round((measured - stated) / kStepMhz));
    return {stated + steps * kStepMhz, true};
  }
  return {std::max(measured, stated > 0 ? stated : plausibleClock(facts.clockMhz))};
}

// Multiply-adds, or bytes of local memory, of one unit in a cycle.
unsigned rateOf(Resource resource, const UnitRates& rates) {
  switch (resource) {
    case Resource::LocalMemory:
      return rates.localBytes;
    case Resource::Fp32:
      return rates.fp32Lanes;
    case Resource::Fp64:
      return rates.fp64Lanes;
    case Resource::Fp16:
      return rates.fp16Lanes;
    case Resource::Int32:
      return rates.int32Lanes;
    case Resource::Dot8:
      return 4 * rates.dot8Lanes;
    case Resource::MatrixFp16:
      return rates.matrixFp16Lanes;
    case Resource::MatrixTf32:
      return rates.matrixFp16Lanes / 2;
    case Resource::MatrixFp64:
      return rates.matrixFp64Lanes;
    case Resource::Matrix8Bit:
      return 2 * rates.matrixFp16Lanes;
    case Resource::None:
    case Resource::Bus:
    case Resource::BusBothWays:
    case Resource::GlobalMemory:
      break;
  }
  return 0;
}

std::optional<Peak> processorPeak(Resource resource, const Processor& processor, TopClock clock) {
  const bool isMemory = resource == Resource::LocalMemory;
  const unsigned rate = rateOf(resource, processor.rates);
  const double value = clock.mhz * processor.units * rate * (isMemory ? 1 : 2) / 1e3;
  if (value <= 0) return std::nullopt;
  const bool certain = processor.confirmed && clock.fromNvml;
  return Peak{value, kindOf(certain),
              fmt::format("{}{} {} x {} {} at {:.0f} MHz", certain ? "NVML: " : "", processor.units,
                          processor.unitName, rate, isMemory ? "B" : "FMA", clock.mhz)};
}

std::optional<Peak> dramPeak(std::string_view origin, unsigned busBits, unsigned mhz,
                             unsigned transfersPerCycle, PeakKind kind) {
  if (busBits < 32 || busBits > 65'536 || mhz < 100 || mhz > 50'000) return std::nullopt;
  return Peak{busBits / 8.0 * mhz * transfersPerCycle / 1e3, kind,
              fmt::format("{}: {}-bit bus at {} MHz", origin, busBits, mhz)};
}

// amdgpu gives the controller's clock, and only the bus width and the era tell the memory's kind.
unsigned amdTransfersPerCycle(const AmdFacts& amd, unsigned busBits) {
  const bool isHbm = busBits >= 1024;
  if (isHbm) return amd.major == 9 && amd.minor >= 4 ? 4 : 2;  // HBM3; HBM and HBM2
  return amd.major >= 10 ? 16 : 4;                             // GDDR6; GDDR5
}

std::optional<Peak> globalMemoryPeak(const HardwareFacts& hardware) {
  if (const auto& nvml = hardware.nvml; nvml && !nvml->partitioned) {
    // NVML scales the clock of every kind of memory to two transfers a cycle.
    return dramPeak("NVML", nvml->busBits, nvml->maxMemoryClockMhz, 2, PeakKind::Hardware);
  }
  if (const auto& amd = hardware.amd; amd && amd->major >= 7 && amd->major <= 12) {
    const unsigned busBits = 32 * amd->memoryChannels;
    return dramPeak("amdgpu", busBits, hardware.pci.memoryClockMhz,
                    amdTransfersPerCycle(*amd, busBits), PeakKind::Estimated);
  }
  return std::nullopt;
}

std::optional<Peak> linkPeak(std::string_view origin, PcieLink link, PeakKind kind) {
  // Gigatransfers a second, less what the line code takes.
  constexpr std::array kGigabitsPerLane = {2.5 * 8 / 10,     5.0 * 8 / 10,     8.0 * 128 / 130,
                                           16.0 * 128 / 130, 32.0 * 128 / 130, 64.0 * 242 / 256};
  if (!link.known() || link.generation > kGigabitsPerLane.size()) return std::nullopt;
  return Peak{kGigabitsPerLane[link.generation - 1] * link.width / 8, kind,
              fmt::format("{}: PCIe {} x{}", origin, link.generation, link.width)};
}

std::optional<Peak> busPeak(const HardwareFacts& hardware) {
  if (!hardware.nvml) return linkPeak("sysfs", hardware.pci.hostLink, PeakKind::Estimated);
  const NvmlFacts& nvml = *hardware.nvml;
  if (nvml.chipToChip) return std::nullopt;
  // Less than the card's own best may be a hypervisor's fiction, or a side channel beside NVLink.
  const bool isCardsBest = nvml.maxLink == PcieLink{nvml.cardLinkGeneration, 16};
  return linkPeak("NVML", nvml.maxLink, kindOf(isCardsBest));
}

std::optional<Peak> bothWays(std::optional<Peak> oneWay) {
  if (!oneWay) return std::nullopt;
  return Peak{2 * oneWay->value, oneWay->kind, oneWay->source + ", both ways"};
}

}  // namespace

std::optional<Peak> peakOf(Resource resource, const DeviceFacts& facts,
                           const HardwareFacts& hardware, std::optional<double> measuredClockMhz) {
  switch (resource) {
    case Resource::Bus:
      return facts.sharesHostMemory ? std::nullopt : busPeak(hardware);
    case Resource::BusBothWays:
      return facts.sharesHostMemory ? std::nullopt : bothWays(busPeak(hardware));
    case Resource::GlobalMemory:
      return facts.sharesHostMemory ? std::nullopt : globalMemoryPeak(hardware);
    default:
      return processorPeak(
          resource, processorOf(facts, hardware),
          topClockOf(facts, hardware, plausibleClock(measuredClockMhz.value_or(0))));
  }
}

std::optional<unsigned> trustedComputeUnits(const DeviceFacts& facts,
                                            const HardwareFacts& hardware) {
  const Processor processor = processorOf(facts, hardware);
  if (processor.units == 0 || !processor.driverAgrees) return std::nullopt;
  return processor.units;
}

}  // namespace clgauge
