#include "peaks/peaks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "peaks/memory_peaks.hpp"
#include "peaks/processor.hpp"

namespace clgauge {
namespace {

// 0 for what no device runs at: drivers report 0, 1, or a figure in another unit.
double plausibleClock(double mhz) { return mhz >= 100 && mhz <= 10'000 ? mhz : 0; }

struct TopClock {
  double mhz = 0;
  bool fromNvml = false;
  bool mayBeExceeded = false;
};

// The most that the card should run at, so that a slow card shows as slow.
TopClock nvidiaClock(const DeviceFacts& facts, const HardwareFacts& hardware, double measured) {
  constexpr double kNearlyStated = 1.02;
  const double stated = hardware.nvml ? plausibleClock(hardware.nvml->maxClockMhz) : 0;
  if (stated > 0 && measured <= stated * kNearlyStated) {
    // The clock moves in steps, and a card may run one above the maximum that NVML goes on stating.
    constexpr double kStepMhz = 15;
    const double steps = std::max(0.0, std::round((measured - stated) / kStepMhz));
    return {stated + steps * kStepMhz, true};
  }
  return {std::max(measured, stated > 0 ? stated : plausibleClock(facts.clockMhz))};
}

// Drivers have reported the idle clock, and sysfs a sleeping card's, so the higher one counts. A
// measured clock can raise it, but not stand in for it: a card that is held down would pass.
TopClock otherGpuClock(const DeviceFacts& facts, const HardwareFacts& hardware, double measured) {
  const Architecture architecture = gpuModelOf(facts, hardware).known();
  // On Intel, only Intel's own driver is taken at its word.
  const bool isStated = facts.vendorId != kIntelVendor || hardware.intel;
  const double stated = std::max(isStated ? plausibleClock(facts.clockMhz) : 0,
                                 plausibleClock(hardware.pci.topClockMhz));
  if (stated == 0 || stated < architecture.leastTopMhz) return {};
  return {.mhz = std::max(stated, measured),
          .mayBeExceeded = architecture.gameClock && measured <= stated};
}

// A CPU's driver gives the base clock or the best core's, so the measured one is nearer the truth.
// But a CPU that runs at under half of its rating is held down, and its peak must not follow.
TopClock cpuClock(const DeviceFacts& facts, double measured) {
  // Every core with a known rate reaches this. A driver may give 0, or the slowed clock.
  constexpr double kLeastRatedMhz = 2000;
  const double rated = std::max(plausibleClock(facts.clockMhz), kLeastRatedMhz);
  return {measured > 0 && measured < rated / 2 ? rated : measured};
}

TopClock topClockOf(const DeviceFacts& facts, const HardwareFacts& hardware, double measured) {
  if (facts.isCpu()) return cpuClock(facts, measured);
  if (facts.nvidiaCapability != 0) return nvidiaClock(facts, hardware, measured);
  return otherGpuClock(facts, hardware, measured);
}

// Multiply-adds, or bytes of local memory, of one unit in a cycle.
unsigned rateOf(Resource resource, const UnitRates& rates) {
  switch (resource) {
    case Resource::LocalMemory:
      return rates.localBytes;
    case Resource::LocalMemoryWrites:
      return rates.localWriteBytes != 0 ? rates.localWriteBytes : rates.localBytes;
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

bool isLocalMemory(Resource resource) {
  return resource == Resource::LocalMemory || resource == Resource::LocalMemoryWrites;
}

bool isChecked(Resource resource, Checked checked) {
  const bool isBasic =
      resource == Resource::Fp32 || resource == Resource::Fp64 || isLocalMemory(resource);
  return checked == Checked::Everything || (checked == Checked::Basics && isBasic);
}

std::optional<double> processorPassMark(Resource resource, const Architecture& architecture,
                                        double ratedOverTopClock) {
  if (architecture.boostsByLoad && ratedOverTopClock > 0) {
    // Such a card is sold for its rated clock, and its power limit may hold it below even that.
    return std::clamp(0.7 * ratedOverTopClock, 0.4, 0.7);
  }
  const SustainedShares& shares = architecture.shares;
  const double share = isLocalMemory(resource) ? shares.localMemory : shares.arithmetic;
  return share > 0 ? std::optional(share) : std::nullopt;
}

std::optional<Peak> bothWays(std::optional<Peak> oneWay) {
  if (!oneWay) return std::nullopt;
  return Peak{2 * oneWay->value, oneWay->kind, oneWay->source + ", both ways"};
}

std::optional<Peak> processorPeak(Resource resource, const DeviceFacts& facts,
                                  const HardwareFacts& hardware, double measuredMhz) {
  const Processor processor = processorOf(facts, hardware);
  const TopClock clock = topClockOf(facts, hardware, measuredMhz);
  const bool isMemory = isLocalMemory(resource);
  const unsigned rate = rateOf(resource, processor.rates);
  const double value = clock.mhz * processor.units * rate * (isMemory ? 1 : 2) / 1e3;
  if (value <= 0) return std::nullopt;
  const Architecture architecture = gpuModelOf(facts, hardware).known();
  const bool certain =
      processor.confirmed && clock.fromNvml && isChecked(resource, architecture.checked);
  return Peak{
      value, certain ? PeakKind::Hardware : PeakKind::Estimated,
      fmt::format("{}{} {} x {} {} at {:.0f} MHz{}", certain ? "NVML: " : "", processor.units,
                  processor.unitName, rate, isMemory ? "B" : "FMA", clock.mhz,
                  clock.mayBeExceeded ? ", game clock" : ""),
      processorPassMark(resource, architecture, plausibleClock(facts.clockMhz) / clock.mhz)};
}

}  // namespace

std::optional<Peak> peakOf(Resource resource, const DeviceFacts& facts,
                           const HardwareFacts& hardware, std::optional<double> measuredClockMhz) {
  switch (resource) {
    case Resource::Bus:
      return busPeak(facts, hardware);
    case Resource::BusBothWays:
      return bothWays(busPeak(facts, hardware));
    case Resource::GlobalMemory:
      return globalMemoryPeak(facts, hardware);
    default:
      return processorPeak(resource, facts, hardware, plausibleClock(measuredClockMhz.value_or(0)));
  }
}

std::string whyNoArithmeticPeak(const DeviceFacts& facts, const HardwareFacts& hardware) {
  std::string doubt = processorOf(facts, hardware).doubt;
  if (!doubt.empty() || topClockOf(facts, hardware, 0).mhz > 0) return doubt;
  return fmt::format("the driver's clock of {} MHz is not the card's top clock", facts.clockMhz);
}

std::optional<unsigned> trustedComputeUnits(const DeviceFacts& facts,
                                            const HardwareFacts& hardware) {
  const Processor processor = processorOf(facts, hardware);
  if (processor.units == 0 || !processor.driverAgrees) return std::nullopt;
  return processor.units;
}

}  // namespace clgauge
