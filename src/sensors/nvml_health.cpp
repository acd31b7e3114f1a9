// The numbers of the fields, and the layouts of the structures, are those of nvml.h.
#include <initializer_list>

#include "sensors/nvml_device.hpp"

namespace clgauge {
namespace {

using Wide = NvmlDevice::Wide;

enum HealthField : unsigned {
  PagesRetiredForCorrected = 29,
  PagesRetiredForUncorrected = 30,
  FlitCrcErrorsOfAllLinks = 38,
  DataCrcErrorsOfAllLinks = 45,
  ReplaysOfAllLinks = 52,
  RecoveriesOfAllLinks = 59,
  NumberOfLinks = 91,
  LinkReplays = 161,
  LinkRecoveries = 162,
  LinkCrcErrors = 163,
  LinkPacketErrors = 208,  // this and the next replace those three from Blackwell on
  LinkFailedRecoveries = 214,
  RecoveryAction = 230,
  NanosecondsSlowedByHeat = 269,
};

template <typename Structure>
constexpr unsigned kFirstVersionOf = sizeof(Structure) | 1U << 24U;

Count thermalSlowdownMs(const NvmlDevice& card) {
  struct Violation {
    Wide referenceMicroseconds;
    Wide nanoseconds;
  };
  constexpr int kThermalPolicy = 1;
  Count nanoseconds = card.field(NanosecondsSlowedByHeat);
  // Older drivers lack the field, and CUDA 14 removes the function.
  if (!nanoseconds) {
    const auto time = card.ask<Violation>("nvmlDeviceGetViolationStatus", kThermalPolicy);
    if (time) nanoseconds = time->nanoseconds;
  }
  return nanoseconds ? Count(*nanoseconds / 1'000'000) : std::nullopt;
}

Count sramPastThreshold(const NvmlDevice& card) {
  struct Status {
    unsigned version;
    Wide counts[11];
    unsigned pastThreshold;
  } status{kFirstVersionOf<Status>};
  if (card.call("nvmlDeviceGetSramEccErrorStatus", &status) != NvmlDevice::kSuccess) return {};
  return status.pastThreshold;
}

// Drivers have had this function under two names, with two layouts.
Count unrepairableMemory(const NvmlDevice& card) {
  if (const auto flag = card.ask("nvmlDeviceGetUnrepairableMemoryFlag_v1")) return flag;
  struct Status {
    unsigned version;
    unsigned flag;
  } status{kFirstVersionOf<Status>};
  if (card.call("nvmlDeviceGetUnrepairableMemoryFlag", &status) != NvmlDevice::kSuccess) return {};
  return status.flag;
}

void readRemapping(const NvmlDevice& card, HealthCounts& counts) {
  unsigned afterCorrected = 0;
  unsigned afterUncorrected = 0;
  unsigned pending = 0;
  unsigned failed = 0;
  if (card.call("nvmlDeviceGetRemappedRows", &afterCorrected, &afterUncorrected, &pending,
                &failed) == NvmlDevice::kSuccess) {
    counts.remappedRows = afterCorrected + afterUncorrected;
    counts.uncorrectableRemaps = afterUncorrected;
    counts.remapsPending = pending;
    counts.remapFailures = failed;
  } else {
    counts.remapsPending = card.ask("nvmlDeviceGetRetiredPagesPendingStatus");
  }
  counts.retiredPages = card.sumOf({{PagesRetiredForCorrected}, {PagesRetiredForUncorrected}});
}

void readNvlinks(const NvmlDevice& card, HealthCounts& counts) {
  constexpr unsigned kMostLinks = 36;
  const Count links = card.field(NumberOfLinks);
  std::vector<unsigned> up;
  std::uint64_t down = 0;
  for (unsigned link = 0; link < links.value_or(kMostLinks) && link < kMostLinks; ++link) {
    const auto active = card.ask("nvmlDeviceGetNvLinkState", link);
    if (active == 0U) ++down;
    if (active > 0U) up.push_back(link);
  }
  if (up.empty() && down == 0 && links != 0U) return;
  counts.nvlinksUp = up.size();
  counts.nvlinksDown = down;
  if (up.empty()) return;
  const auto sumOver = [&](std::initializer_list<unsigned> ofEach,
                           const std::vector<NvmlDevice::Field>& olderTotals) {
    std::vector<NvmlDevice::Field> fields;
    for (const unsigned link : up) {
      for (const unsigned number : ofEach) fields.push_back({number, link});
    }
    const Count sum = card.sumOf(fields);
    return sum ? sum : card.sumOf(olderTotals);
  };
  counts.nvlinkErrors = sumOver({LinkReplays, LinkRecoveries, LinkFailedRecoveries},
                                {{ReplaysOfAllLinks}, {RecoveriesOfAllLinks}});
  counts.nvlinkCrcErrors = sumOver({LinkCrcErrors, LinkPacketErrors},
                                   {{FlitCrcErrorsOfAllLinks}, {DataCrcErrorsOfAllLinks}});
}

}  // namespace

HealthCounts healthCountsOf(const NvmlDevice& card) {
  constexpr int kCorrected = 0;
  constexpr int kUncorrected = 1;
  constexpr int kSinceDriverLoad = 0;
  constexpr unsigned kResetAction = 1;
  const char* eccErrors = "nvmlDeviceGetTotalEccErrors";
  HealthCounts counts{.eccCorrected = card.ask<Wide>(eccErrors, kCorrected, kSinceDriverLoad),
                      .eccUncorrected = card.ask<Wide>(eccErrors, kUncorrected, kSinceDriverLoad),
                      .pcieReplays = card.ask("nvmlDeviceGetPcieReplayCounter"),
                      .thermalSlowdownMs = thermalSlowdownMs(card),
                      .unrepairableMemory = unrepairableMemory(card),
                      .sramPastThreshold = sramPastThreshold(card),
                      .recoveryAction = card.field(RecoveryAction)};
  readRemapping(card, counts);
  readNvlinks(card, counts);
  counts.lost = card.distress() == NvmlDevice::kLost ? 1 : 0;
  if (card.distress() == NvmlDevice::kNeedsReset && counts.recoveryAction.value_or(0) == 0) {
    counts.recoveryAction = kResetAction;
  }
  return counts;
}

}  // namespace clgauge
