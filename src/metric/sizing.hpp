#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "device/facts.hpp"

// How much to allocate and launch: pure functions of what a device reports.
namespace clgauge {

// The bytes that a row may hold at once.
struct MemoryBudget {
  std::uint64_t total = 0;
  std::uint64_t host = 0;  // the part of that which may be host memory
};

MemoryBudget memoryBudget(const DeviceFacts& facts, std::optional<std::uint64_t> availableOnHost,
                          std::optional<std::uint64_t> userCap);

// Data that is read or written once a pass, far past the last cache where memory allows.
struct WorkingSet {
  std::uint64_t bytes = 0;
  std::uint64_t granule = 0;  // a power of two that divides `bytes`: the largest possible tile
  bool reduced = false;       // smaller than wanted, for lack of memory
  bool mayFitCache = false;

  std::string label() const;
};

// Leaves a little of `budget` for results. `bytes` is 0 if nothing useful fits.
WorkingSet workingSet(const DeviceFacts& facts, std::uint64_t budget);

// For data whose size something else has settled.
WorkingSet workingSetOf(const DeviceFacts& facts, std::uint64_t bytes);

// The largest power of two up to `wanted` that the device allows in a work-group.
std::uint32_t groupSizeUpTo(const DeviceFacts& facts, std::uint64_t wanted);

// The largest group that a kernel allows, given its CL_KERNEL_WORK_GROUP_SIZE (0 if unknown).
std::size_t kernelGroupLimit(const DeviceFacts& facts, std::size_t stated);

// The work-items that a group needs to use all of a compute unit's lanes.
std::uint32_t itemsToFillUnit(const DeviceFacts& facts);

// The running sums that a work-item needs for its loads, and not its adds, to set the rate.
std::uint32_t sumsToHideAdds(const DeviceFacts& facts);

// Whether a launch of 5 ms that fills the device is known to show its rate. An H100 loses 0.1% to
// the start of such a launch. A slower device makes fewer trips in that time, and would lose more.
bool suitsBriefLaunches(const DeviceFacts& facts);

// A launch that keeps every unit busy with a kernel that touches no global memory.
struct Grid {
  std::uint32_t groupSize = 1;
  std::uint32_t groups = 1;

  std::uint64_t items() const { return std::uint64_t{groupSize} * groups; }
};
Grid fullGrid(const DeviceFacts& facts);

}  // namespace clgauge
