#include "results/clock_reasons.hpp"

#include <fmt/ranges.h>

#include <utility>
#include <vector>

#include "common/text.hpp"

namespace clgauge {
namespace {

constexpr std::pair<std::uint64_t, std::string_view> kClockReasonNames[] = {
    {clock_reason::kPowerCap, "power cap"},
    {clock_reason::kHeat, "temperature"},
    {clock_reason::kPowerBrake, "power brake"},
    {clock_reason::kHardwareSlowdown, "hardware slowdown"},
    {clock_reason::kClockSetting | clock_reason::kDisplaySetting, "clock setting"},
    {clock_reason::kSyncBoost, "sync boost"}};

}  // namespace

std::string namesOfClockReasons(std::uint64_t reasons) {
  std::vector<std::string_view> names;
  for (const auto& [bits, name] : kClockReasonNames) {
    if ((reasons & bits) != 0) names.push_back(name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::uint64_t clockReasonsNamed(std::string_view names) {
  std::uint64_t reasons = 0;
  for (const std::string& given : split(names, ',')) {
    for (const auto& [bits, name] : kClockReasonNames) {
      if (trimmed(given) == name) reasons |= bits;
    }
  }
  // Both limits on heat have one name, but the hardware's also flags a slowdown.
  if ((reasons & clock_reason::kHardwareSlowdown) == 0) reasons &= ~clock_reason::kHardwareThermal;
  return reasons;
}

}  // namespace clgauge
