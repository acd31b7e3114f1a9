#include "sensors/nvml.hpp"

#include <algorithm>
#include <array>

namespace clgauge {
namespace {

constexpr int kSmClock = 1;
constexpr int kMemoryClock = 2;
constexpr int kDieSensor = 0;
constexpr unsigned kVirtualGpuGuest = 2;
constexpr unsigned kInstantPowerField = 186;

struct Utilization {
  unsigned gpu;
  unsigned memory;
};

}  // namespace

std::optional<NvmlCard> NvmlCard::open(const DeviceFacts& device) {
  const auto card = NvmlDevice::open(device);
  return card ? std::optional(NvmlCard(*card, device.nvidiaCapability)) : std::nullopt;
}

bool NvmlCard::isPartitioned() const {
  unsigned current = 0;
  unsigned pending = 0;
  const int status = card_.call("nvmlDeviceGetMigMode", &current, &pending);
  return (status == NvmlDevice::kSuccess && current != 0) ||
         card_.read("nvmlDeviceGetVirtualizationMode") == kVirtualGpuGuest;
}

NvmlFacts NvmlCard::facts() const {
  // An overclocked card may run above the maximum that it states.
  const auto highest = [&](int clock) {
    const unsigned stated = card_.read("nvmlDeviceGetMaxClockInfo", clock);
    return stated == 0 ? 0 : std::max(stated, card_.read("nvmlDeviceGetClockInfo", clock));
  };
  return {.cores = card_.read("nvmlDeviceGetNumGpuCores"),
          .maxClockMhz = highest(kSmClock),
          .busBits = card_.read("nvmlDeviceGetMemoryBusWidth"),
          .maxMemoryClockMhz = highest(kMemoryClock),
          .maxLink = {card_.read("nvmlDeviceGetMaxPcieLinkGeneration"),
                      card_.read("nvmlDeviceGetMaxPcieLinkWidth")},
          .cardLinkGeneration = card_.read("nvmlDeviceGetGpuMaxPcieLinkGeneration"),
          .chipToChip = card_.read("nvmlDeviceGetC2cModeInfoV") != 0,
          .partitioned = isPartitioned()};
}

SensorFacts NvmlCard::sensorFacts() const {
  const NvmlFacts card = facts();
  std::array<char, 64> serial{};  // stays empty on a card that has none
  card_.call("nvmlDeviceGetSerial", serial.data(), static_cast<unsigned>(serial.size() - 1));
  return {.source = kNvmlSource,
          .serialNumber = serial.data(),
          .maxClockMhz = card.maxClockMhz,
          .powerLimitWatts = card_.read("nvmlDeviceGetEnforcedPowerLimit") / 1e3,
          .cardLink = card.chipToChip ? PcieLink{} : card.maxLink,
          .generationAllowsForSlot = true,
          .energyStepSeconds = joules() ? 0.1 : 0,
          .partitioned = card.partitioned};
}

unsigned NvmlCard::milliwatts() const {
  if (const Count now = card_.field(kInstantPowerField)) return *now;
  // After the A100 this is a mean over a second, and would be mostly the rows before.
  constexpr std::uint32_t kA100 = 80;
  return capability_ <= kA100 ? card_.read("nvmlDeviceGetPowerUsage") : 0;
}

SensorSample NvmlCard::sample() const {
  auto reasons = card_.ask<NvmlDevice::Wide>("nvmlDeviceGetCurrentClocksEventReasons");
  if (!reasons) reasons = card_.ask<NvmlDevice::Wide>("nvmlDeviceGetCurrentClocksThrottleReasons");
  return {.clockMhz = card_.read("nvmlDeviceGetClockInfo", kSmClock),
          .watts = milliwatts() / 1e3,
          .celsius = static_cast<double>(card_.read("nvmlDeviceGetTemperature", kDieSensor)),
          .clockReasons = reasons.value_or(0)};
}

std::optional<double> NvmlCard::joules() const {
  const auto millijoules = card_.ask<NvmlDevice::Wide>("nvmlDeviceGetTotalEnergyConsumption");
  if (!millijoules) return std::nullopt;
  return static_cast<double>(*millijoules) / 1e3;
}

PcieLink NvmlCard::currentLink() const {
  return {card_.read("nvmlDeviceGetCurrPcieLinkGeneration"),
          card_.read("nvmlDeviceGetCurrPcieLinkWidth")};
}

Count NvmlCard::computeProcesses() const {
  // With no room for the list, whose layout changes between drivers, only the count comes back.
  unsigned count = 0;
  void* const noList = nullptr;
  const int status = card_.call("nvmlDeviceGetComputeRunningProcesses_v3", &count, noList);
  return status == NvmlDevice::kSuccess || status == NvmlDevice::kInsufficientSize ? Count(count)
                                                                                   : std::nullopt;
}

Count NvmlCard::busyPercent() const {
  const auto use = card_.ask<Utilization>("nvmlDeviceGetUtilizationRates");
  return use ? Count(use->gpu) : std::nullopt;
}

}  // namespace clgauge
