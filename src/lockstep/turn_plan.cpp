#include "lockstep/turn_plan.hpp"

#include <algorithm>

#include "metric/sizing.hpp"

namespace clgauge {
namespace {

// A's launch as B would make it. Nothing if B has other kernels, or is so much faster or slower
// that no one launch is short for both and fills both.
std::optional<Launch> sameLaunch(const Sizing& a, const Sizing& b) {
  constexpr double kLargestFactor = 16;
  Launch launch = a.launch;
  if (a.work != b.work || launch.groups > b.maxGroups || launch.trips > b.maxTrips) {
    return std::nullopt;
  }
  const double factor = (b.seconds / b.workOf(b.launch)) / (a.seconds / a.workOf(a.launch));
  const bool canBeSized = b.maxGroups > 1 || b.maxTrips > 1;
  if (canBeSized && (factor > kLargestFactor || factor < 1 / kLargestFactor)) return std::nullopt;
  if (a.variants.size() < 2 && b.variants.size() < 2) return launch;
  if (launch.variant >= a.variants.size()) return std::nullopt;
  const auto variant = std::find(b.variants.begin(), b.variants.end(), a.variants[launch.variant]);
  if (variant == b.variants.end()) return std::nullopt;
  launch.variant = static_cast<std::size_t>(variant - b.variants.begin());
  return launch;
}

// Two drivers may know one card by different names, so only its own identity tells it apart.
bool shareMemory(const DeviceFacts& a, const DeviceFacts& b) {
  if (a.sharesHostMemory || b.sharesHostMemory) return a.sharesHostMemory == b.sharesHostMemory;
  return a.uuid.empty() || b.uuid.empty() || a.uuid == b.uuid;
}

}  // namespace

TurnPlan planTurns(const Survey& a, const Survey& b, std::optional<std::uint64_t> hostMemory) {
  const std::uint64_t room = std::max(memoryBudget(a.device, hostMemory, std::nullopt).total,
                                      memoryBudget(b.device, hostMemory, std::nullopt).total);
  const bool onHost = a.device.isCpu() && b.device.isCpu();
  TurnPlan plan;
  for (const std::string& name : a.rows) {
    if (!a.sizings.contains(name) || !b.sizings.contains(name)) continue;
    const Sizing& ofA = a.sizings.at(name);
    const Sizing& ofB = b.sizings.at(name);
    if (!ofA.takesTurns || !ofB.takesTurns) {
      plan.leftOut["each measurement needs a process to itself"].push_back(name);
    } else if ((ofA.spins && b.device.isCpu()) || (ofB.spins && a.device.isCpu())) {
      plan.leftOut["a driver's idle threads spin, and would slow the other side"].push_back(name);
    } else if (shareMemory(a.device, b.device) && ofA.heldBytes + ofB.heldBytes > room) {
      plan.leftOut["there is too little memory for both sides at once (see --max_memory)"]
          .push_back(name);
    } else {
      const auto same = sameLaunch(ofA, ofB);
      if (!same) plan.unequal.push_back(name);
      const bool touches = onHost && ofA.keptBytes == ofB.keptBytes;
      plan.rows.push_back(
          {name, ofA.launch, same.value_or(ofB.launch), touches ? ofA.keptBytes : 0, ofA.isCostly});
    }
  }
  return plan;
}

}  // namespace clgauge
