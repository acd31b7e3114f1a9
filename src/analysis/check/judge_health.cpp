#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/check/causes.hpp"
#include "analysis/check/judges.hpp"
#include "results/health.hpp"

namespace clgauge {
namespace {

using Counts = HealthCounts;

constexpr std::uint64_t kMostCorrectedErrors = 100;
// A sound link replays a packet now and then. A finding needs more than both of these.
constexpr std::uint64_t kMostReplays = 80;
constexpr double kMostReplaysPerMinute = 8;
constexpr double kMostShareSlowedByHeat = 0.01;

void fail(Judgement& judgement, std::string message, std::string cause, std::string nextStep) {
  judgement.findings.push_back({.kind = FindingKind::Health,
                                .message = std::move(message),
                                .cause = std::move(cause),
                                .nextStep = std::move(nextStep)});
}

void judgeEcc(const Health& health, Judgement& judgement) {
  if (const Count errors = health.rise(&Counts::eccUncorrected); errors > 0U) {
    fail(judgement, "uncorrected ECC errors during the run: " + formatCount(errors),
         "the card's memory is failing", "take the card out of service");
  } else if (const Count earlier = health.latest(&Counts::eccUncorrected); earlier > 0U) {
    fail(judgement, "uncorrected ECC errors since the driver was loaded: " + formatCount(earlier),
         "", "reset the card, and then test its memory");
  }
  if (const Count errors = health.rise(&Counts::eccCorrected); errors > kMostCorrectedErrors) {
    fail(judgement, "corrected ECC errors during the run: " + formatCount(errors),
         "the card's memory is weak", "reset the card, and replace it if the errors come back");
  } else if (errors > 0U) {
    judgement.notes.emplace_back("ECC corrected a few errors during the run");
  }
}

void judgeRemapping(const Health& health, Judgement& judgement) {
  if (health.latest(&Counts::remapFailures) > 0U) {
    fail(judgement, "the card failed to remap bad memory", "", "replace the card");
  } else if (health.latest(&Counts::remapsPending) > 0U) {
    fail(judgement, "bad memory is waiting to be remapped, and stays in use until then", "",
         "reset the card, or restart the node");
  } else if (health.latest(&Counts::remappedRows) > 0U) {
    judgement.notes.emplace_back("the card has remapped some bad memory, which is out of use");
  }
}

void judgeLink(const Health& health, Judgement& judgement) {
  if (std::string fault = linkFaultOf(health); !fault.empty()) {
    fail(judgement, std::move(fault), "", kLinkStep);
  } else if (std::string doubt = linkDoubtOf(health); !doubt.empty()) {
    judgement.notes.push_back(std::move(doubt));
  }
  const std::uint64_t replays = health.rise(&Counts::pcieReplays).value_or(0);
  const double minutes = static_cast<double>(health.seconds.value_or(0)) / 60;
  if (replays > kMostReplays && static_cast<double>(replays) > kMostReplaysPerMinute * minutes) {
    fail(judgement, fmt::format("PCIe replays during the run: {}", replays),
         "a poor contact corrupts packets", "reseat the card, and check its riser or cable");
  }
}

void judgeSlowdowns(const Result& result, const Health& health, Judgement& judgement) {
  const auto hot = std::find_if(result.rows.begin(), result.rows.end(), wasHeldByHeat);
  const auto slowedMs = static_cast<double>(health.rise(&Counts::thermalSlowdownMs).value_or(0));
  const auto runMs = 1e3 * static_cast<double>(health.seconds.value_or(1));
  if (hot != result.rows.end()) {
    fail(
        judgement,
        fmt::format("heat held the clock down during {}{}", briefName(hot->name), readingsOf(*hot)),
        "", kCoolingStep);
  } else if (slowedMs > kMostShareSlowedByHeat * runMs) {
    fail(judgement, fmt::format("heat held the clock down for {:.1f} s of the run", slowedMs / 1e3),
         "", kCoolingStep);
  }
  const auto braked = std::find_if(result.rows.begin(), result.rows.end(), wasBraked);
  if (braked == result.rows.end()) return;
  fail(judgement,
       fmt::format("the hardware braked the card during {} ({})", briefName(braked->name),
                   braked->throttled),
       "the power supply is too weak for the load", kSupplyStep);
}

void noteUnknowns(const Health& health, Judgement& judgement) {
  std::vector<std::string_view> unknown;
  for (const auto& [name, count] :
       {std::pair("ECC errors", health.rise(&Counts::eccUncorrected)),
        std::pair("remapped rows", health.latest(&Counts::remapsPending)),
        std::pair("PCIe replays", health.rise(&Counts::pcieReplays)),
        std::pair("the link under load", health.linkWidth),
        std::pair("thermal slow-downs", health.rise(&Counts::thermalSlowdownMs))}) {
    if (!count) unknown.emplace_back(name);
  }
  if (unknown.empty()) return;
  judgement.notes.push_back(fmt::format("unknown, so not judged: {}", fmt::join(unknown, ", ")));
}

}  // namespace

void judgeHealth(const Result& result, const CheckRules& /*rules*/, Judgement& judgement) {
  const auto health = healthOf(result);
  if (!health) return;
  judgeEcc(*health, judgement);
  judgeRemapping(*health, judgement);
  judgeLink(*health, judgement);
  judgeSlowdowns(result, *health, judgement);
  if (std::string use = otherUseOf(*health); !use.empty())
    judgement.notes.push_back(std::move(use));
  noteUnknowns(*health, judgement);
}

}  // namespace clgauge
