#include "sensors/nvml.hpp"

#include <algorithm>

namespace clgauge {
namespace {

// The little of NVML's interface that is used. Its enumerations are as wide as int.
constexpr int kSuccess = 0;
constexpr int kMissingFunction = 13;
constexpr int kInsufficientSize = 7;
constexpr int kSmClock = 1;
constexpr int kMemoryClock = 2;
constexpr int kDieSensor = 0;
constexpr unsigned kVirtualGpuGuest = 2;
constexpr int kCorrected = 0;
constexpr int kUncorrected = 1;
constexpr int kSinceDriverLoad = 0;
constexpr int kThermalPolicy = 1;
constexpr unsigned kInstantPowerField = 186;
constexpr int kUnsignedIntType = 1;

using Wide = unsigned long long;

struct FieldValue {
  unsigned field;
  unsigned scope;
  long long timestamp;
  long long latency;
  int type;
  int status;
  alignas(Wide) unsigned value;  // one member of a union of eight bytes
};

struct ViolationTime {
  Wide referenceMicroseconds;
  Wide nanoseconds;
};

struct Utilization {
  unsigned gpu;
  unsigned memory;
};

// Older drivers lack some of the functions.
template <typename... Arguments>
int call(const SharedLibrary& library, const char* name, Arguments... arguments) {
  auto* function = library.find<int(Arguments...)>(name);
  return function == nullptr ? kMissingFunction : function(arguments...);
}

}  // namespace

std::optional<NvmlCard> NvmlCard::open(const DeviceFacts& device) {
  constexpr std::uint32_t kNvidia = 0x10DE;
  if (device.vendorId != kNvidia || device.isCpu()) return std::nullopt;
  const SharedLibrary library("libnvidia-ml.so.1");
  // Only the first start takes time, so the library is left running.
  if (call(library, "nvmlInit_v2") != kSuccess) return std::nullopt;
  void* handle = nullptr;
  const auto find = [&](const char* function, const std::string& key) {
    return call(library, function, key.c_str(), &handle) == kSuccess;
  };
  // Old drivers give no UUID, and a MIG instance may give its own instead of the card's.
  const bool found =
      (!device.uuid.empty() && find("nvmlDeviceGetHandleByUUID", "GPU-" + device.uuid)) ||
      (!device.pciAddress.empty() && find("nvmlDeviceGetHandleByPciBusId_v2", device.pciAddress));
  if (!found) return std::nullopt;
  return NvmlCard(library, handle, device.nvidiaCapability);
}

template <typename Value, typename... Selectors>
std::optional<Value> NvmlCard::ask(const char* function, Selectors... selectors) const {
  Value value{};
  if (call(library_, function, handle_, selectors..., &value) != kSuccess) return std::nullopt;
  return value;
}

template <typename Value, typename... Selectors>
Value NvmlCard::read(const char* function, Selectors... selectors) const {
  return ask<Value>(function, selectors...).value_or(Value{});
}

bool NvmlCard::isPartitioned() const {
  unsigned current = 0;
  unsigned pending = 0;
  const int status = call(library_, "nvmlDeviceGetMigMode", handle_, &current, &pending);
  return (status == kSuccess && current != 0) ||
         read("nvmlDeviceGetVirtualizationMode") == kVirtualGpuGuest;
}

NvmlFacts NvmlCard::facts() const {
  // An overclocked card may run above the maximum that it states.
  const auto highest = [&](int clock) {
    const unsigned stated = read("nvmlDeviceGetMaxClockInfo", clock);
    return stated == 0 ? 0 : std::max(stated, read("nvmlDeviceGetClockInfo", clock));
  };
  return {.cores = read("nvmlDeviceGetNumGpuCores"),
          .maxClockMhz = highest(kSmClock),
          .busBits = read("nvmlDeviceGetMemoryBusWidth"),
          .maxMemoryClockMhz = highest(kMemoryClock),
          .maxLink = {read("nvmlDeviceGetMaxPcieLinkGeneration"),
                      read("nvmlDeviceGetMaxPcieLinkWidth")},
          .cardLinkGeneration = read("nvmlDeviceGetGpuMaxPcieLinkGeneration"),
          .chipToChip = read("nvmlDeviceGetC2cModeInfoV") != 0,
          .partitioned = isPartitioned()};
}

SensorFacts NvmlCard::sensorFacts() const {
  const NvmlFacts card = facts();
  return {.source = "NVML",
          .maxClockMhz = card.maxClockMhz,
          .powerLimitWatts = read("nvmlDeviceGetEnforcedPowerLimit") / 1e3,
          .cardLink = card.chipToChip ? PcieLink{} : card.maxLink,
          .generationAllowsForSlot = true,
          .energyStepSeconds = joules() ? 0.1 : 0,
          .partitioned = card.partitioned};
}

unsigned NvmlCard::milliwatts() const {
  FieldValue power{.field = kInstantPowerField};
  if (call(library_, "nvmlDeviceGetFieldValues", handle_, 1, &power) == kSuccess &&
      power.status == kSuccess && power.type == kUnsignedIntType) {
    return power.value;
  }
  // After the A100 this is a mean over a second, and would be mostly the rows before.
  constexpr std::uint32_t kA100 = 80;
  return capability_ <= kA100 ? read("nvmlDeviceGetPowerUsage") : 0;
}

SensorSample NvmlCard::sample() const {
  const char* reasons = "nvmlDeviceGetCurrentClocksEventReasons";
  if (library_.find<void>(reasons) == nullptr) {
    reasons = "nvmlDeviceGetCurrentClocksThrottleReasons";
  }
  return {.clockMhz = read("nvmlDeviceGetClockInfo", kSmClock),
          .watts = milliwatts() / 1e3,
          .celsius = static_cast<double>(read("nvmlDeviceGetTemperature", kDieSensor)),
          .clockReasons = read<Wide>(reasons)};
}

std::optional<double> NvmlCard::joules() const {
  const auto millijoules = ask<Wide>("nvmlDeviceGetTotalEnergyConsumption");
  if (!millijoules) return std::nullopt;
  return static_cast<double>(*millijoules) / 1e3;
}

PcieLink NvmlCard::currentLink() const {
  return {read("nvmlDeviceGetCurrPcieLinkGeneration"), read("nvmlDeviceGetCurrPcieLinkWidth")};
}

HealthCounts NvmlCard::healthCounts() const {
  const char* eccErrors = "nvmlDeviceGetTotalEccErrors";
  HealthCounts counts{.eccCorrected = ask<Wide>(eccErrors, kCorrected, kSinceDriverLoad),
                      .eccUncorrected = ask<Wide>(eccErrors, kUncorrected, kSinceDriverLoad),
                      .pcieReplays = ask("nvmlDeviceGetPcieReplayCounter")};
  if (const auto heat = ask<ViolationTime>("nvmlDeviceGetViolationStatus", kThermalPolicy)) {
    counts.thermalSlowdownMs = heat->nanoseconds / 1'000'000;
  }
  unsigned afterCorrected = 0;
  unsigned afterUncorrected = 0;
  unsigned pending = 0;
  unsigned failed = 0;
  if (call(library_, "nvmlDeviceGetRemappedRows", handle_, &afterCorrected, &afterUncorrected,
           &pending, &failed) == kSuccess) {
    counts.remappedRows = afterCorrected + afterUncorrected;
    counts.remapsPending = pending;
    counts.remapFailures = failed;
  } else {
    // Before Ampere, a card retires pages instead.
    counts.remapsPending = ask("nvmlDeviceGetRetiredPagesPendingStatus");
  }
  return counts;
}

Count NvmlCard::computeProcesses() const {
  // With no room for the list, whose layout changes between drivers, only the count comes back.
  unsigned count = 0;
  void* const noList = nullptr;
  const int status =
      call(library_, "nvmlDeviceGetComputeRunningProcesses_v3", handle_, &count, noList);
  return status == kSuccess || status == kInsufficientSize ? Count(count) : std::nullopt;
}

Count NvmlCard::busyPercent() const {
  const auto use = ask<Utilization>("nvmlDeviceGetUtilizationRates");
  return use ? Count(use->gpu) : std::nullopt;
}

}  // namespace clgauge
