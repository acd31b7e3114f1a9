// Judges rows that hold one load for a long time. Each of their repetitions is a window of time.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "analysis/check/judges.hpp"
#include "common/median.hpp"
#include "results/clock_reasons.hpp"
#include "results/health.hpp"
#include "results/row_name.hpp"
#include "results/windows.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kLeastWindows = 4;
constexpr double kMostLoss = 0.10;
// A CPU's boost ends after some seconds, and the host has other work too.
constexpr double kMostLossOnHost = 0.30;
constexpr double kShareWorthANote = 0.8;

// Of the same load's rate in a short burst. 0 for a load that depends on the host as well.
double leastSustainedShare(const Result& result, const Row& row) {
  return traitsOf(result.metrics, row.name).passMarkOf(briefName(row.name)).value_or(0);
}

// Enough windows that a passing disturbance moves no median.
std::size_t stretchOf(std::size_t windows) { return std::clamp<std::size_t>(windows / 4, 2, 30); }

double medianFrom(const std::vector<double>& values, std::size_t first, std::size_t count) {
  const auto part = std::span(values).subspan(first, count);
  return medianOf({part.begin(), part.end()});
}

// The level at the start, against the lowest that came after it.
struct Fall {
  std::size_t stretch = 0;
  std::size_t from = 0;  // the first window of each of the two stretches
  std::size_t to = 0;

  double before(const std::vector<double>& values) const {
    return medianFrom(values, from, stretch);
  }
  double after(const std::vector<double>& values) const { return medianFrom(values, to, stretch); }
  double loss(const std::vector<double>& values) const {
    return 1 - after(values) / before(values);
  }
};

// A card may take the first stretch to wake up, so the level is the better of the first two.
Fall deepestFall(const std::vector<double>& rates, bool lastOnly) {
  const std::size_t stretch = stretchOf(rates.size());
  const std::size_t last = rates.size() - stretch;
  Fall fall{.stretch = stretch, .to = last};
  if (2 * stretch <= last && medianFrom(rates, stretch, stretch) > fall.before(rates)) {
    fall.from = stretch;
  }
  for (std::size_t first = fall.from + stretch; first < last && !lastOnly; ++first) {
    if (medianFrom(rates, first, stretch) < fall.after(rates)) fall.to = first;
  }
  return fall;
}

// At its power cap a card lowers its clock, and lowers it further as it warms. That is by design
// as long as it draws all that it may, and does as much in each cycle as before.
bool settledAtPowerCap(const Result& result, const Row& row, const Fall& fall) {
  constexpr double kNearLimit = 0.9;
  const std::uint64_t reasons = clockReasonsNamed(row.throttled);
  if ((reasons & ~clock_reason::kPowerCap) != 0) return false;
  const auto watts = perWindow(row, "power_watts");
  const Count limit = healthOf(result).value_or(Health{}).powerLimitWatts;
  const bool atCap = !watts.empty() && limit
                         ? fall.after(watts) >= kNearLimit * static_cast<double>(*limit)
                         : reasons != 0;
  if (!atCap) return false;
  const auto clocks = perWindow(row, "clock_mhz");
  return clocks.empty() || fall.loss(row.samples) - fall.loss(clocks) < kMostLoss;
}

void judgeFall(const Result& result, const Row& row, Judgement& judgement) {
  const std::string name(briefName(row.name));
  const auto times = perWindow(row, kElapsedKey);
  if (times.size() < kLeastWindows) {
    judgement.notes.push_back(
        fmt::format("{} has too few windows to show whether its rate holds", name));
    return;
  }
  // What shares the host with other work may dip and recover through no fault of the device.
  const bool onCpu = result.fact("device_type") == "CPU";
  const bool sharesHost = onCpu || leastSustainedShare(result, row) == 0;
  const Fall fall = deepestFall(row.samples, sharesHost);
  if (!(fall.loss(row.samples) > (sharesHost ? kMostLossOnHost : kMostLoss))) return;
  if (settledAtPowerCap(result, row, fall)) {
    judgement.notes.push_back(fmt::format("{} settled at the power cap, which is normal", name));
    return;
  }
  judgement.findings.push_back(
      {.kind = FindingKind::Degraded,
       .metric = name,
       .message =
           fmt::format("{} sank by {:.0f}%, from {} to {} {}, after {:.0f} s", name,
                       100 * fall.loss(row.samples), formatFigure(fall.before(row.samples)),
                       formatFigure(fall.after(row.samples)), row.unit.name, times.at(fall.to)),
       .row = row.name});
}

// A rate that is low from the first window on shows only against the same load in a short burst.
void judgeAgainstBurst(const Result& result, const Row& row, Judgement& judgement) {
  const std::string name(briefName(row.name));
  const Headline* sustained = result.findHeadline(name);
  const Headline* burst = sustained == nullptr ? nullptr : result.findHeadline(sustained->shareOf);
  if (burst == nullptr) return;
  const double share = row.median / burst->value;
  // Several CPU devices are the same cores, so together each has only a part of them.
  const double least = result.fact("device_type") == "CPU" ? 0 : leastSustainedShare(result, row);
  if (share < least) {
    judgement.findings.push_back(
        {.kind = FindingKind::Degraded,
         .metric = name,
         .message = fmt::format("{} holds {} {}, only {:.0f}% of {} in a short burst", name,
                                formatFigure(row.median), row.unit.name, 100 * share, burst->key),
         .row = row.name});
  } else if (least == 0 && share < kShareWorthANote) {
    judgement.notes.push_back(fmt::format(
        "{} is only {:.0f}% of {}; devices that are loaded together may share a PCIe switch, or "
        "the host's memory",
        name, 100 * share, burst->key));
  }
}

// A pool or a cache grows and then settles. A leak grows through every part of the soak.
void judgeHostMemory(const Row& row, Judgement& judgement) {
  constexpr std::size_t kParts = 4;
  constexpr double kLeastGrowthOfAPart = 256.0 * kKiB;
  const auto bytes = perWindow(row, kHostMemoryKey);
  const auto times = perWindow(row, kElapsedKey);
  if (bytes.size() < kParts || times.empty()) return;
  const std::size_t part = bytes.size() / kParts;
  for (std::size_t first = bytes.size() % kParts + part; first < bytes.size(); first += part) {
    const double growth = medianFrom(bytes, first, part) - medianFrom(bytes, first - part, part);
    if (growth < kLeastGrowthOfAPart) return;
  }
  const std::string name(briefName(row.name));
  judgement.findings.push_back(
      {.kind = FindingKind::Degraded,
       .metric = name,
       .message =
           fmt::format("{} made the host's memory grow without end, by {:.1f} MiB in {:.0f} s",
                       name, (bytes.back() - bytes.front()) / kMiB, times.back() - times.front()),
       .cause = "the driver keeps some memory for every launch",
       .nextStep = "try another version of the driver",
       .row = row.name});
}

}  // namespace

void judgeEndurance(const Result& result, const CheckRules& /*rules*/, Judgement& judgement) {
  for (const Row& row : result.rows) {
    if (!hasWindows(row)) continue;
    judgeFall(result, row, judgement);
    judgeAgainstBurst(result, row, judgement);
    judgeHostMemory(row, judgement);
  }
}

}  // namespace clgauge
