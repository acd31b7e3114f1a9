#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/check/causes.hpp"
#include "analysis/check/judges.hpp"
#include "results/clock_reasons.hpp"
#include "results/health.hpp"
#include "vendors/products.hpp"

namespace clgauge {
namespace {

using Counts = HealthCounts;

constexpr std::uint64_t kMostCorrectedErrors = 100;
constexpr double kMostShareSlowedByHeat = 0.01;
// These are the limits of DCGM, NVIDIA's own health check.
constexpr std::uint64_t kMostReplays = 80;
constexpr std::uint64_t kTooManyRetiredPages = 63;
constexpr std::uint64_t kTooManyUncorrectableRemaps = 512;
constexpr std::uint64_t kTooManyCrcErrorsASecond = 100;

void fail(Judgement& judgement, std::string message, std::string cause, std::string nextStep) {
  judgement.findings.push_back({.kind = FindingKind::Health,
                                .message = std::move(message),
                                .cause = std::move(cause),
                                .nextStep = std::move(nextStep)});
}

void judgeState(const Health& health, Judgement& judgement) {
  constexpr std::uint64_t kRebootAction = 2;
  const Count action = std::max(health.before.recoveryAction, health.after.recoveryAction);
  if (health.before.lost > 0U || health.after.lost > 0U) {
    fail(judgement, "the driver has lost the card", "it has fallen off the bus",
         "restart the node; if it happens again, check the card's seating, power and cooling");
  } else if (action == kRebootAction) {
    fail(judgement, "the driver asks for the node to be restarted", "", "restart the node");
  } else if (action > 0U) {
    fail(judgement, "the driver asks for the card to be recovered", "",
         "stop the card's work, and reset it");
  }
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

void judgeWear(const Health& health, Judgement& judgement) {
  const auto wornOut = [&](std::string how) {
    fail(judgement, std::move(how), "", "replace the card");
  };
  const Count pages = health.latest(&Counts::retiredPages);
  const Count remaps = health.latest(&Counts::uncorrectableRemaps);
  if (health.latest(&Counts::remapFailures) > 0U) {
    wornOut("the card failed to remap bad memory");
  } else if (health.latest(&Counts::unrepairableMemory) > 0U) {
    wornOut("the card has bad memory that can't be repaired");
  } else if (health.latest(&Counts::sramPastThreshold) > 0U) {
    wornOut("the card's SRAM has had more uncorrected errors than NVIDIA allows");
  } else if (pages >= kTooManyRetiredPages) {
    wornOut(fmt::format("the card has retired {} pages of memory", formatCount(pages)));
  } else if (remaps >= kTooManyUncorrectableRemaps) {
    wornOut(
        fmt::format("the card has remapped {} rows after uncorrected errors", formatCount(remaps)));
  } else if (health.latest(&Counts::remapsPending) > 0U) {
    fail(judgement, "bad memory is waiting to be remapped, and stays in use until then", "",
         "reset the card, or restart the node");
  } else if (health.latest(&Counts::remappedRows) > 0U || pages > 0U) {
    judgement.notes.emplace_back("the card has remapped some bad memory, which is out of use");
  }
}

// PCIe allows one wrong bit in 10^12, which is 31 a minute at Gen 5 x16. A link that is unknown
// counts as Gen 3 x16.
double replaysAllowed(const Health& health) {
  const auto generation = health.linkGeneration.value_or(health.allowedGeneration.value_or(3));
  const auto lanes = static_cast<double>(health.linkWidth.value_or(health.cardWidth.value_or(16)));
  const auto steps = static_cast<double>(generation);
  const double gigatransfers = generation <= 2 ? 2.5 * steps : std::exp2(steps);
  const double minutes = std::max(1.0, static_cast<double>(health.seconds.value_or(0)) / 60);
  return std::ceil(gigatransfers * lanes * 60 / 1e3) * minutes;
}

void judgeLink(const Health& health, Judgement& judgement) {
  if (std::string fault = linkFaultOf(health); !fault.empty()) {
    fail(judgement, std::move(fault), "", kLinkStep);
  } else if (std::string doubt = linkDoubtOf(health); !doubt.empty()) {
    judgement.notes.push_back(std::move(doubt));
  }
  const std::uint64_t replays = health.rise(&Counts::pcieReplays).value_or(0);
  if (static_cast<double>(replays) <= replaysAllowed(health)) return;
  if (replays > kMostReplays) {
    fail(judgement, fmt::format("PCIe replays during the run: {}", replays),
         "a poor contact corrupts packets", "reseat the card, and check its riser or cable");
  } else {
    judgement.notes.emplace_back("the link resent more packets than PCIe allows, but still few");
  }
}

void judgeNvlink(const Health& health, Judgement& judgement) {
  constexpr const char* kStep = "reset the card; if it comes back, check the bridge or baseboard";
  // A card without a bridge, in MIG mode or alone in a virtual machine has every link down.
  const bool inUse = health.before.nvlinksUp > 0U || health.after.nvlinksUp > 0U;
  const Count down = std::max(health.before.nvlinksDown, health.after.nvlinksDown);
  if (down > 0U && inUse) {
    fail(judgement, "NVLinks that are down: " + formatCount(down), "", kStep);
  } else if (down > 0U) {
    judgement.notes.emplace_back("no NVLink of the card is up, so none was judged");
  }
  // A run sends nothing over NVLink, so the evidence is what earlier work met.
  if (const Count errors = health.latest(&Counts::nvlinkErrors); errors > 0U) {
    fail(judgement,
         "NVLink replays and recoveries since the driver was loaded: " + formatCount(errors), "",
         kStep);
  }
  const std::uint64_t seconds = std::max<std::uint64_t>(health.seconds.value_or(1), 1);
  if (const Count damaged = health.rise(&Counts::nvlinkCrcErrors);
      damaged >= kTooManyCrcErrorsASecond * seconds) {
    fail(judgement, "damaged NVLink packets during the run: " + formatCount(damaged), "", kStep);
  } else if (health.latest(&Counts::nvlinkCrcErrors) > 0U) {
    judgement.notes.emplace_back("NVLink has had some damaged packets");
  }
}

void judgeSlowdowns(const Result& result, const Health& health, Judgement& judgement) {
  const std::uint64_t usual = usualSlowdownsOf(result.fact("device_name"));
  const auto firstRowWith = [&](bool (*isCause)(std::uint64_t)) {
    return std::ranges::find_if(result.rows, [&](const Row& row) {
      return isCause(clockReasonsNamed(row.throttled) & ~usual);
    });
  };
  const auto slowedMs = static_cast<double>(health.rise(&Counts::thermalSlowdownMs).value_or(0));
  const auto runMs = 1e3 * static_cast<double>(health.seconds.value_or(1));
  if (const auto hot = firstRowWith(isHeat); hot != result.rows.end()) {
    fail(
        judgement,
        fmt::format("heat held the clock down during {}{}", briefName(hot->name), readingsOf(*hot)),
        "", kCoolingStep);
  } else if (!isHeat(usual) && slowedMs > kMostShareSlowedByHeat * runMs) {
    fail(judgement, fmt::format("heat held the clock down for {:.1f} s of the run", slowedMs / 1e3),
         "", kCoolingStep);
  }
  const auto braked = firstRowWith(isBrake);
  if (braked == result.rows.end()) return;
  fail(judgement,
       fmt::format("the hardware braked the card during {} ({})", briefName(braked->name),
                   braked->throttled),
       "the power supply is too weak for the load", kSupplyStep);
}

void noteUnread(const Health& health, Judgement& judgement) {
  std::vector<std::string_view> unread;
  const auto need = [&](std::string_view name, bool wasRead) {
    if (!wasRead) unread.push_back(name);
  };
  const auto has = [&](Count Counts::*counter) { return health.latest(counter).has_value(); };
  const auto hasBoth = [&](Count Counts::*counter) { return health.rise(counter).has_value(); };
  need("ECC errors", hasBoth(&Counts::eccUncorrected) && hasBoth(&Counts::eccCorrected));
  need("remapped rows",
       has(&Counts::remapsPending) && (has(&Counts::remappedRows) || has(&Counts::retiredPages)));
  need("PCIe replays", hasBoth(&Counts::pcieReplays));
  need("the link under load", health.linkWidth.has_value());
  need("thermal slow-downs", hasBoth(&Counts::thermalSlowdownMs));
  if (health.source == kNvmlSource) {
    need("the need for a reset", has(&Counts::recoveryAction));
    need("unrepairable memory", has(&Counts::unrepairableMemory));
    need("SRAM errors", has(&Counts::sramPastThreshold));
    need("NVLink's state", has(&Counts::nvlinksUp));
    need("NVLink's errors",
         has(&Counts::nvlinkErrors) || !(health.latest(&Counts::nvlinksUp) > 0U));
  }
  if (unread.empty()) return;
  judgement.notes.push_back(fmt::format("unread, so not judged: {}", fmt::join(unread, ", ")));
}

}  // namespace

void judgeHealth(const Result& result, const CheckRules& /*rules*/, Judgement& judgement) {
  const auto health = healthOf(result);
  if (!health) return;
  judgeState(*health, judgement);
  judgeEcc(*health, judgement);
  judgeWear(*health, judgement);
  judgeLink(*health, judgement);
  judgeNvlink(*health, judgement);
  judgeSlowdowns(result, *health, judgement);
  if (std::string use = otherUseOf(*health); !use.empty())
    judgement.notes.push_back(std::move(use));
  noteUnread(*health, judgement);
}

}  // namespace clgauge
