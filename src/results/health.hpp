#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "results/result.hpp"

// What a card said of its own state around a run, and how that travels in a result's context.
namespace clgauge {

// Nothing where it could not be read, which is never the same as zero.
using Count = std::optional<std::uint64_t>;

// Counts since the driver was loaded; those of remapping, over the card's life.
struct HealthCounts {
  Count eccCorrected;
  Count eccUncorrected;
  Count remappedRows;   // rows or pages of memory that were taken out of use
  Count remapsPending;  // those that stay in use until the card is reset
  Count remapFailures;
  Count pcieReplays;
  Count thermalSlowdownMs;
  Count uncorrectableRemaps;  // those of the remapped rows that followed an uncorrected error
  Count retiredPages;         // before Ampere, a card retires pages and remaps no rows
  Count unrepairableMemory;   // this and the next two are 0 or 1
  Count sramPastThreshold;
  Count lost;            // the card has fallen off the bus
  Count recoveryAction;  // what the driver asks for, such as a reset; 0 for nothing
  Count nvlinksUp;
  Count nvlinksDown;
  Count nvlinkErrors;     // replays and recoveries
  Count nvlinkCrcErrors;  // damaged packets, which a sound link has now and then

  bool operator==(const HealthCounts&) const = default;
};

struct Health {
  std::string source;  // "NVML", a kernel driver's name, or "none"
  std::string serialNumber;
  HealthCounts before;
  HealthCounts after;
  Count seconds;         // between the two
  Count otherProcesses;  // this and the next are from before the run
  Count busyPercent;
  Count powerLimitWatts;
  Count linkGeneration;  // this and the next are the best seen under load
  Count linkWidth;
  Count allowedGeneration;  // this and the next are what both the card and its slot can do
  Count allowedWidth;
  Count cardWidth;

  // How much a count rose during the run.
  Count rise(Count HealthCounts::*counter) const;
  // The later of its two readings that is known.
  Count latest(Count HealthCounts::*counter) const;
  bool operator==(const Health&) const = default;
};

// The number, or "unknown".
std::string formatCount(const Count& count);

constexpr const char* kNvmlSource = "NVML";

// A card that is at least this busy before a run has another user.
constexpr std::uint64_t kBusyPercent = 10;

constexpr const char* kLinkStep = "check the card's seating, its riser and the slot's settings";

// Each says what is wrong, or is empty. A link that is narrower than its card is only a doubt
// while the slot's width is unknown.
std::string otherUseOf(const Health& health);
std::string linkFaultOf(const Health& health);
std::string linkDoubtOf(const Health& health);

void addHealth(Context& context, const Health& health);

// Nothing for a CPU's result, or one of a release that read no health.
std::optional<Health> healthOf(const Result& result);

}  // namespace clgauge
