#include "results/health.hpp"

#include <fmt/format.h>

#include <charconv>

namespace clgauge {
namespace {

constexpr const char* kSourceKey = "health_source";
constexpr const char* kSerialKey = "serial_number";

constexpr std::pair<const char*, Count HealthCounts::*> kCounters[] = {
    {"ecc_corrected", &HealthCounts::eccCorrected},
    {"ecc_uncorrected", &HealthCounts::eccUncorrected},
    {"remapped_rows", &HealthCounts::remappedRows},
    {"remaps_pending", &HealthCounts::remapsPending},
    {"remap_failures", &HealthCounts::remapFailures},
    {"pcie_replays", &HealthCounts::pcieReplays},
    {"thermal_slowdown_ms", &HealthCounts::thermalSlowdownMs},
    {"uncorrectable_remaps", &HealthCounts::uncorrectableRemaps},
    {"retired_pages", &HealthCounts::retiredPages},
    {"unrepairable_memory", &HealthCounts::unrepairableMemory},
    {"sram_past_threshold", &HealthCounts::sramPastThreshold},
    {"lost", &HealthCounts::lost},
    {"recovery_action", &HealthCounts::recoveryAction},
    {"nvlinks_up", &HealthCounts::nvlinksUp},
    {"nvlinks_down", &HealthCounts::nvlinksDown},
    {"nvlink_errors", &HealthCounts::nvlinkErrors},
    {"nvlink_crc_errors", &HealthCounts::nvlinkCrcErrors}};

constexpr std::pair<const char*, Count Health::*> kReadings[] = {
    {"health_seconds", &Health::seconds},
    {"health_other_processes", &Health::otherProcesses},
    {"health_busy_percent", &Health::busyPercent},
    {"power_limit_watts", &Health::powerLimitWatts},
    {"pcie_generation", &Health::linkGeneration},
    {"pcie_width", &Health::linkWidth},
    {"pcie_allowed_generation", &Health::allowedGeneration},
    {"pcie_allowed_width", &Health::allowedWidth},
    {"pcie_card_width", &Health::cardWidth}};

// Calls `visit` with the key of each count, and the count.
template <typename AnyHealth, typename Visit>
void forEachCount(AnyHealth& health, Visit visit) {
  for (const auto& [name, counter] : kCounters) {
    visit(fmt::format("health_{}_before", name), health.before.*counter);
    visit(fmt::format("health_{}_after", name), health.after.*counter);
  }
  for (const auto& [key, reading] : kReadings) visit(key, health.*reading);
}

Count parseCount(const std::string& text) {
  std::uint64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc() && stop == end ? Count(value) : std::nullopt;
}

}  // namespace

Count Health::rise(Count HealthCounts::*counter) const {
  const Count first = before.*counter;
  const Count last = after.*counter;
  // A count that fell was cleared meanwhile, so what it missed is unknown.
  if (!first || !last || *last < *first) return std::nullopt;
  return *last - *first;
}

Count Health::latest(Count HealthCounts::*counter) const {
  return after.*counter ? after.*counter : before.*counter;
}

std::string formatCount(const Count& count) { return count ? std::to_string(*count) : "unknown"; }

std::string otherUseOf(const Health& health) {
  if (const std::uint64_t others = health.otherProcesses.value_or(0); others != 0) {
    const std::string busy =
        health.busyPercent ? fmt::format(" ({}% busy)", *health.busyPercent) : "";
    return fmt::format("the device is in use by {} other {}{}", others,
                       others == 1 ? "process" : "processes", busy);
  }
  // Graphics work, and work in another container, comes with no process.
  if (health.busyPercent < kBusyPercent) return {};
  return fmt::format("the device is already {}% busy", formatCount(health.busyPercent));
}

std::string linkFaultOf(const Health& health) {
  if (!health.linkGeneration || !health.linkWidth) return {};
  if (health.linkGeneration >= health.allowedGeneration &&
      health.linkWidth >= health.allowedWidth) {
    return {};
  }
  return fmt::format("the link ran at PCIe {} x{} under load, below its maximum of PCIe {} x{}",
                     *health.linkGeneration, *health.linkWidth,
                     formatCount(health.allowedGeneration),
                     formatCount(health.allowedWidth ? health.allowedWidth : health.cardWidth));
}

std::string linkDoubtOf(const Health& health) {
  if (!health.linkWidth || health.allowedWidth || health.linkWidth >= health.cardWidth) return {};
  return fmt::format(
      "the link ran at PCIe {} x{} under load, and the card has x{}; the slot's width can't be "
      "read here, and may be the reason",
      formatCount(health.linkGeneration), *health.linkWidth, formatCount(health.cardWidth));
}

void addHealth(Context& context, const Health& health) {
  context[kSourceKey] = health.source;
  if (!health.serialNumber.empty()) context[kSerialKey] = health.serialNumber;
  forEachCount(health, [&](const std::string& key, const Count& count) {
    context[key] = formatCount(count);
  });
}

std::optional<Health> healthOf(const Result& result) {
  Health health{.source = result.fact(kSourceKey), .serialNumber = result.fact(kSerialKey)};
  if (health.source.empty()) return std::nullopt;
  forEachCount(health,
               [&](const std::string& key, Count& count) { count = parseCount(result.fact(key)); });
  return health;
}

}  // namespace clgauge
