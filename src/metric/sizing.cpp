#include "metric/sizing.hpp"

#include <algorithm>
#include <bit>

#include "common/units.hpp"

namespace clgauge {
namespace {

// Counts that no device has are ignored; the floors below give true figures without them.
std::uint32_t plausibleUnits(const DeviceFacts& facts) {
  return facts.computeUnits >= 1 && facts.computeUnits <= 2048 ? facts.computeUnits : 1;
}

std::uint64_t hostShare(std::optional<std::uint64_t> available) {
  constexpr std::uint64_t kForTheCompiler = 384 * kMiB;
  constexpr std::uint64_t kLeast = 16 * kMiB;
  const std::uint64_t room = available.value_or(2 * kGiB);
  return std::max(kLeast, std::min(room / 4 * 3, room - std::min(room, kForTheCompiler)));
}

// Drivers report anything from a twelfth of the last cache to all of it, so a floor comes first.
std::uint64_t wantedWorkingSet(const DeviceFacts& facts) {
  if (!facts.isCpu()) return 4 * kGiB;
  const std::uint64_t byCache = 8 * std::min(facts.cacheBytes, kGiB);
  const std::uint64_t byCores = 32 * kMiB * plausibleUnits(facts);
  return std::clamp(std::max(byCache, byCores), kGiB, 3 * kGiB);
}

std::uint64_t granuleOf(std::uint64_t bytes) { return std::min(kMiB, std::bit_floor(bytes / 8)); }

}  // namespace

MemoryBudget memoryBudget(const DeviceFacts& facts, std::optional<std::uint64_t> availableOnHost,
                          std::optional<std::uint64_t> userCap) {
  const std::uint64_t onDevice = facts.globalMemory == 0 ? kGiB : facts.globalMemory;
  const std::uint64_t host = hostShare(availableOnHost);
  std::uint64_t total = std::min(userCap.value_or(onDevice / 4 * 3), onDevice);
  if (facts.sharesHostMemory) total = std::min(total, host);
  return {.total = total, .host = std::min(total, host)};
}

std::string WorkingSet::label() const {
  const char* remark = mayFitCache ? " (little memory: may fit in cache)"
                       : reduced   ? " (little memory)"
                                   : "";
  return formatByteSize(bytes) + " working set" + remark;
}

WorkingSet workingSet(const DeviceFacts& facts, std::uint64_t budget) {
  std::uint64_t bytes = std::min(wantedWorkingSet(facts), budget - budget / 64);
  if (facts.maxAllocation != 0) bytes = std::min(bytes, facts.maxAllocation);
  if (bytes < 32 * kKiB) return {};
  return workingSetOf(facts, bytes - bytes % granuleOf(bytes));
}

WorkingSet workingSetOf(const DeviceFacts& facts, std::uint64_t bytes) {
  constexpr std::uint64_t kPastAnyCache = 512 * kMiB;
  const bool isShort = bytes + kMiB <= wantedWorkingSet(facts);
  const bool mayFitCache = isShort && (bytes < kPastAnyCache || bytes / 4 < facts.cacheBytes);
  // A driver's cap on one allocation, such as Intel's 4 GiB less 8 KiB, is no lack of memory.
  const bool atTheCap = facts.maxAllocation != 0 && bytes + kMiB > facts.maxAllocation;
  return {.bytes = bytes,
          .granule = granuleOf(bytes),
          .reduced = mayFitCache || (isShort && !atTheCap),
          .mayFitCache = mayFitCache};
}

std::uint32_t groupSizeUpTo(const DeviceFacts& facts, std::uint64_t wanted) {
  const std::uint64_t allowed = std::min<std::uint64_t>(wanted, facts.maxGroupSize);
  return static_cast<std::uint32_t>(std::bit_floor(std::max<std::uint64_t>(allowed, 1)));
}

// NVIDIA's driver states 256 for every kernel, even one that it has compiled for a larger group.
std::size_t kernelGroupLimit(const DeviceFacts& facts, std::size_t stated) {
  const bool saysNothing = stated == 0 || (facts.nvidiaCapability != 0 && stated == 256);
  return saysNothing ? facts.maxGroupSize : stated;
}

// A CPU runs a group's items one after another, so one is enough and keeps its registers. But a
// driver that offers no vectors, such as Rusticl, fills the CPU's lanes with items instead.
std::uint32_t itemsToFillUnit(const DeviceFacts& facts) {
  if (!facts.isCpu()) return 256;
  return facts.nativeFloatWidth > 1 ? 1 : 32;
}

// A core makes two loads a cycle, and on Zen 5 a vector add takes two cycles. A GPU has other
// items.
std::uint32_t sumsToHideAdds(const DeviceFacts& facts) { return facts.isCpu() ? 4 : 1; }

bool suitsBriefLaunches(const DeviceFacts& facts) { return facts.nvidiaCapability == 90; }

Grid fullGrid(const DeviceFacts& facts) {
  // The floor on groups is many waves on any device; a whole number for each unit leaves no tail.
  const std::uint32_t floor = facts.isCpu() ? 1024 : 4096;
  const std::uint32_t wave = 8 * plausibleUnits(facts);
  return {.groupSize = groupSizeUpTo(facts, itemsToFillUnit(facts)),
          .groups = (floor + wave - 1) / wave * wave};
}

}  // namespace clgauge
