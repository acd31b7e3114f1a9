#include "analysis/trend/stops.hpp"

#include <algorithm>
#include <map>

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

// The timelines, sorted so that each of a large fleet's need only look at its neighbours.
class Surroundings {
 public:
  explicit Surroundings(const std::vector<Runs>& timelines) {
    for (const Runs& timeline : timelines) {
      all_.push_back(&timeline);
      newest_ = std::max(newest_, timeline.back()->time.value_or(0));
      if (someGaps_.empty()) someGaps_ = gapsBetween(timeline);
      (isOfOneHost(timeline) ? byHost_[hostOf(timeline)] : pools_).push_back(&timeline);
    }
  }

  // A timeline of one run has no habit of its own, and takes another's.
  std::vector<double> gapsOf(const Runs& timeline) const {
    const std::vector<double> own = gapsBetween(timeline);
    return own.empty() ? someGaps_ : own;
  }

  Aftermath aftermathOf(const Runs& timeline, double usualGap) const;

 private:
  using Timelines = std::vector<const Runs*>;

  static std::string hostOf(const Runs& runs) { return runs.back()->result.fact("host_name"); }

  // Those that may hold a run of its host.
  Timelines neighboursOf(const Runs& timeline) const {
    if (!isOfOneHost(timeline)) return all_;
    Timelines neighbours = byHost_.at(hostOf(timeline));
    neighbours.insert(neighbours.end(), pools_.begin(), pools_.end());
    return neighbours;
  }

  Timelines all_;
  Timelines pools_;  // of several hosts
  std::map<std::string, Timelines> byHost_;
  double newest_ = 0;
  std::vector<double> someGaps_;
};

Aftermath Surroundings::aftermathOf(const Runs& timeline, double usualGap) const {
  const Run& last = *timeline.back();
  const bool anyHostWillDo = !isOfOneHost(timeline);
  Aftermath after{.seconds = newest_ - last.time.value_or(0)};
  for (const Runs* neighbour : neighboursOf(timeline)) {
    const Runs& other = *neighbour;
    const Run& latest = *other.back();
    if (latest.time <= last.time) continue;
    after.sameDevice |= std::ranges::count(other, &last) > 0 ||
                        identityOf(latest.result) == identityOf(last.result);
    if (!anyHostWillDo && hostOf(other) != hostOf(timeline)) continue;
    after.sameHost = true;
    const bool ranBeside = std::ranges::any_of(other, [&](const Run* run) {
      return run->time <= last.time && run->time > last.time.value_or(0) - usualGap;
    });
    if (!ranBeside) (isOfCpu(latest.result) ? after.replacedByCpu : after.replacedByCard) = true;
  }
  return after;
}

TimelineState stateOf(const Runs& timeline, const Surroundings& others, std::size_t recent) {
  std::vector<double> gaps = others.gapsOf(timeline);
  std::erase(gaps, 0);
  if (gaps.empty() || !timeline.back()->time) return TimelineState::Current;
  const double usual = medianOf(gaps);
  const Aftermath after = others.aftermathOf(timeline, usual);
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

}  // namespace

std::vector<TimelineState> statesOf(const std::vector<Runs>& timelines, std::size_t recent) {
  const Surroundings surroundings(timelines);
  std::vector<TimelineState> states;
  states.reserve(timelines.size());
  for (const Runs& timeline : timelines) states.push_back(stateOf(timeline, surroundings, recent));
  return states;
}

}  // namespace clgauge
