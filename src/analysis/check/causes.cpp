#include "analysis/check/causes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/check/judges.hpp"
#include "results/clock_reasons.hpp"
#include "results/health.hpp"

namespace clgauge {
namespace {

struct Advice {
  std::string cause;
  std::string nextStep;
};

Advice adviceOnSlowness(const Result& result, const Health& health, const Row& row) {
  const std::uint64_t reasons = clockReasonsNamed(row.throttled);
  if (traitsOf(result.metrics, row.name).crossesBus) {
    if (std::string fault = linkFaultOf(health); !fault.empty()) return {fault, kLinkStep};
    if (std::string doubt = linkDoubtOf(health); !doubt.empty()) return {doubt, kLinkStep};
  }
  if (isHeat(reasons)) return {"heat held the clock down" + readingsOf(row), kCoolingStep};
  if (isBrake(reasons)) return {"the hardware braked the card", kSupplyStep};
  if ((reasons & clock_reason::kClockSetting) != 0) {
    return {"a setting holds the clock down" + readingsOf(row),
            "restore the card's default clocks"};
  }
  if (std::string use = otherUseOf(health); !use.empty()) {
    return {use, "stop that work, and measure again"};
  }
  if ((reasons & clock_reason::kPowerCap) != 0) {
    const std::string limit =
        health.powerLimitWatts ? fmt::format(" of {} W", *health.powerLimitWatts) : "";
    return {fmt::format("the power limit{} held the clock down{}", limit, readingsOf(row)),
            "see whether that limit has been lowered"};
  }
  return {"", "measure again on an idle machine, and then in another slot or node"};
}

Advice adviceOnFailure(const Result& result, const Health& health, const std::string& row) {
  if (health.rise(&HealthCounts::eccUncorrected) > 0U) {
    return {"the uncorrected ECC errors of this run", "take the card out of service"};
  }
  if (row.starts_with("user_") || row.starts_with("build_")) {
    return {"", "check your kernel and its description; if they are right, try another driver"};
  }
  return {"", fmt::format(
                  "run --device={} --benchmark_filter={} a few times; a fault that comes and goes "
                  "suggests the hardware, and a steady one the driver",
                  result.fact("device_selector"), briefName(row))};
}

bool metMemoryFault(const Result& result, const std::string& row) {
  return std::ranges::any_of(result.omitted, [&](const Omission& omission) {
    return omission.name == row && omission.code == ReasonCode::MemoryFault;
  });
}

}  // namespace

bool isHeat(std::uint64_t reasons) { return (reasons & clock_reason::kHeat) != 0; }

// The hardware also flags a slowdown when it brakes for heat.
bool isBrake(std::uint64_t reasons) {
  return (reasons & clock_reason::kPowerBrake) != 0 ||
         ((reasons & clock_reason::kHardwareSlowdown) != 0 && !isHeat(reasons));
}

std::string readingsOf(const Row& row) {
  std::vector<std::string> parts;
  if (const auto clocks = row.counters.find("clock_mhz"); clocks != row.counters.end()) {
    parts.push_back(fmt::format("down to {:.0f} MHz", std::ranges::min(clocks->second)));
  }
  if (const auto heat = row.counters.find("temperature_celsius"); heat != row.counters.end()) {
    parts.push_back(fmt::format("at up to {:.0f} °C", std::ranges::max(heat->second)));
  }
  return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
}

void explainFindings(const Result& result, const CheckRules& /*rules*/, Judgement& judgement) {
  if (judgement.findings.empty()) return;
  const Health health = healthOf(result).value_or(Health{});
  for (Finding& finding : judgement.findings) {
    if (finding.row.empty() || !finding.nextStep.empty()) continue;
    Advice advice;
    if (const Row* row = result.findRow(finding.row); row != nullptr) {
      advice = adviceOnSlowness(result, health, *row);
    } else if (metMemoryFault(result, finding.row)) {
      finding.kind = FindingKind::Memory;
      advice.nextStep =
          "take the device out of service; if the same offsets fail after a reset, replace it";
    } else if (finding.kind == FindingKind::Failed) {
      advice = adviceOnFailure(result, health, finding.row);
    }
    finding.cause = std::move(advice.cause);
    finding.nextStep = std::move(advice.nextStep);
  }
}

}  // namespace clgauge
