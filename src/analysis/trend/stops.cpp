#include "analysis/trend/stops.hpp"

#include <algorithm>

#include "analysis/trend/timelines.hpp"
#include "analysis/verdict/identity.hpp"
#include "common/median.hpp"

namespace clgauge {
namespace {

// How long a timeline may be silent while others go on. The first is in its usual gaps between
// runs, and the others are in its longest, which allows for weekends.
constexpr double kSilenceIfReplaced = 0.75;
constexpr double kSilenceOnALiveHost = 1.5;
constexpr double kSilenceOfAHost = 2.5;

// What was measured after a timeline's last run.
struct Aftermath {
  double seconds = 0;
  bool sameDevice = false;  // in another timeline, such as one of another statistic
  bool sameHost = false;
  // By a device that was not being measured before.
  bool replacedByCpu = false;
  bool replacedByCard = false;
};

Aftermath aftermathOf(const Runs& timeline, const std::vector<Runs>& all, double usualGap) {
  const Run& last = *timeline.back();
  const bool anyHostWillDo = !isOfOneHost(timeline);
  Aftermath after;
  for (const Runs& other : all) {
    const Run& latest = *other.back();
    if (latest.time <= last.time) continue;
    after.seconds = std::max(after.seconds, latest.time.value_or(0) - last.time.value_or(0));
    after.sameDevice |= std::ranges::count(other, &last) > 0 ||
                        identityOf(latest.result) == identityOf(last.result);
    if (!anyHostWillDo && latest.result.fact("host_name") != last.result.fact("host_name"))
      continue;
    after.sameHost = true;
    const bool ranBeside = std::ranges::any_of(other, [&](const Run* run) {
      return run->time <= last.time && run->time > last.time.value_or(0) - usualGap;
    });
    if (!ranBeside) (isOfCpu(latest.result) ? after.replacedByCpu : after.replacedByCard) = true;
  }
  return after;
}

}  // namespace

TimelineState stateOf(const Runs& timeline, const std::vector<Runs>& all, std::size_t recent) {
  std::vector<double> gaps = gapsBetween(timeline);
  // A timeline of one run has no habit of its own.
  for (auto other = all.begin(); gaps.empty() && other != all.end(); ++other) {
    gaps = gapsBetween(*other);
  }
  std::erase(gaps, 0);
  if (gaps.empty() || !timeline.back()->time) return TimelineState::Current;
  const double usual = medianOf(gaps);
  const Aftermath after = aftermathOf(timeline, all, usual);
  const double allowed =
      after.replacedByCpu || after.replacedByCard
          ? kSilenceIfReplaced * usual
          : std::ranges::max(gaps) * (after.sameHost ? kSilenceOnALiveHost : kSilenceOfAHost);
  if (after.seconds <= allowed) return TimelineState::Current;

  const bool onCpu = isOfCpu(timeline.back()->result);
  const bool fellToCpu = !onCpu && after.replacedByCpu && !after.replacedByCard;
  const bool wasPassing = timeline.size() == 1 || !isOfOneHost(timeline);
  if (after.sameDevice || (onCpu && after.replacedByCard) || (wasPassing && !fellToCpu)) {
    return TimelineState::Superseded;
  }
  // A host that runs without its card stays a failure, however long it does.
  const bool cardIsMissing = !onCpu && after.sameHost && !after.replacedByCard;
  return cardIsMissing || after.seconds <= allowed + static_cast<double>(recent) * usual
             ? TimelineState::JustStopped
             : TimelineState::LongStopped;
}

}  // namespace clgauge
