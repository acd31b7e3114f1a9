#include "device/nvml.hpp"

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
  return NvmlCard(library, handle);
}

template <typename Value, typename... Selectors>
Value NvmlCard::read(const char* function, Selectors... selectors) const {
  Value value{};
  return call(library_, function, handle_, selectors..., &value) == kSuccess ? value : Value{};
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

NvmlSample NvmlCard::sample() const {
  const char* reasons = "nvmlDeviceGetCurrentClocksEventReasons";
  if (library_.find<void>(reasons) == nullptr) {
    reasons = "nvmlDeviceGetCurrentClocksThrottleReasons";
  }
  return {.clockMhz = read("nvmlDeviceGetClockInfo", kSmClock),
          .milliwatts = read("nvmlDeviceGetPowerUsage"),
          .celsius = read("nvmlDeviceGetTemperature", kDieSensor),
          .clockReasons = read<unsigned long long>(reasons)};
}

PcieLink NvmlCard::currentLink() const {
  return {read("nvmlDeviceGetCurrPcieLinkGeneration"), read("nvmlDeviceGetCurrPcieLinkWidth")};
}

unsigned NvmlCard::computeProcesses() const {
  // With no room for the list, whose layout changes between drivers, only the count comes back.
  unsigned count = 0;
  void* const noList = nullptr;
  const int status =
      call(library_, "nvmlDeviceGetComputeRunningProcesses_v3", handle_, &count, noList);
  return status == kInsufficientSize ? count : 0;
}

unsigned NvmlCard::busyPercent() const {
  return read<Utilization>("nvmlDeviceGetUtilizationRates").gpu;
}

}  // namespace clgauge
