#include "analysis/trend/timelines.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "analysis/compare/context_changes.hpp"
#include "analysis/trend/shifts.hpp"
#include "analysis/verdict/grouping.hpp"
#include "analysis/verdict/identity.hpp"
#include "common/median.hpp"

namespace clgauge {
namespace {

void sortByStart(std::vector<Runs>& timelines, const Chronology& chronology) {
  std::sort(timelines.begin(), timelines.end(), [&](const Runs& one, const Runs& other) {
    return chronology.isBefore(one.front(), other.front());
  });
}

Runs merged(const std::vector<Runs>& timelines, const Chronology& chronology) {
  Runs all;
  for (const Runs& runs : timelines) all.insert(all.end(), runs.begin(), runs.end());
  std::sort(all.begin(), all.end(),
            [&](const Run* one, const Run* other) { return chronology.isBefore(one, other); });
  return all;
}

// `timelines` are sorted by their start.
bool followOneAnother(const std::vector<Runs>& timelines) {
  const auto overlap = [](const Runs& earlier, const Runs& later) {
    const auto end = earlier.back()->time;
    const auto start = later.front()->time;
    return !end || !start || *start <= *end;
  };
  return std::adjacent_find(timelines.begin(), timelines.end(), overlap) == timelines.end();
}

// One device has a timeline for each platform that serves it side by side. One platform that
// follows another is a change of driver. A launcher may renumber a card that has a UUID.
std::vector<Runs> byPlatform(const Runs& device, const Chronology& chronology) {
  std::vector<Runs> parts = groupBy(merged({device}, chronology), [](const Run& run) {
    const bool numberMatters = isOfCpu(run.result) || run.result.fact("device_uuid").empty();
    return std::pair(run.result.fact("platform_name"),
                     numberMatters ? run.result.fact("device_selector") : "");
  });
  return followOneAnother(parts) ? std::vector<Runs>{merged(parts, chronology)} : parts;
}

// A fleet is measured in rounds, so most of its runs come right after another. A pool's don't.
bool takeTurns(const Runs& runs) {
  constexpr std::size_t kLeastHosts = 3;
  constexpr double kEvenEnough = 0.25;
  const auto hosts = groupBy(runs, [](const Run& run) { return run.result.fact("host_name"); });
  const std::vector<double> gaps = gapsBetween(runs);
  if (hosts.size() < kLeastHosts || gaps.size() + 1 < runs.size()) return false;
  const double mean =
      std::accumulate(gaps.begin(), gaps.end(), 0.0) / static_cast<double>(gaps.size());
  return medianOf(gaps) > kEvenEnough * mean;
}

std::vector<Runs> timelinesOfModel(std::vector<Runs> devices, const Chronology& chronology) {
  sortByStart(devices, chronology);
  Runs all = merged(devices, chronology);
  if (followOneAnother(devices)) return {all};
  const bool eachSeenOnce = all.size() < 2 * devices.size();
  if (!eachSeenOnce && !takeTurns(all)) return devices;
  std::erase_if(devices, [](const Runs& device) { return device.size() < kLeastSeries; });
  devices.insert(devices.begin(), std::move(all));
  return devices;
}

// A run that died before it reached a device may not say which, nor with what statistic.
bool diedEarly(const Run* run) {
  const Result& result = run->result;
  return !result.complete && !result.context.contains("timer") && run->rowsMeasured() == 0;
}

// It counts against every timeline that it could belong to. False if there is none.
bool addDeadRun(const Run* dead, std::vector<Runs>& timelines, const Chronology& chronology) {
  bool added = false;
  for (Runs& timeline : timelines) {
    const Result& live = (*std::find_if_not(timeline.rbegin(), timeline.rend(), diedEarly))->result;
    const auto agrees = [&](const char* key) {
      return dead->result.fact(key).empty() || dead->result.fact(key) == live.fact(key);
    };
    if (!agrees("device_name") || !agrees("device_selector")) continue;
    if (!agrees("host_name") && isOfOneHost(timeline)) continue;
    const auto later = [&](const Run* other) { return chronology.isBefore(dead, other); };
    timeline.insert(std::find_if(timeline.begin(), timeline.end(), later), dead);
    added = true;
  }
  return added;
}

}  // namespace

Chronology::Chronology(const Runs& runs) {
  double time = -std::numeric_limits<double>::infinity();
  for (const Run* run : runs) {
    time = run->time.value_or(time);
    places_.emplace(run, std::pair(time, places_.size()));
  }
}

std::vector<Runs> timelinesOf(const Runs& runs) {
  const Chronology chronology(runs);
  std::map<std::string, Runs> byStatistic;
  Runs dead;
  for (const Run* run : runs)
    (diedEarly(run) ? dead : byStatistic[statisticOf(run->result)]).push_back(run);

  std::map<std::vector<std::string>, std::vector<Runs>> devicesByModel;
  for (const auto& [statistic, alike] : byStatistic) {
    for (const Runs& device : devicesOf(alike)) {
      for (Runs& part : byPlatform(device, chronology)) {
        const Result& latest = part.back()->result;
        devicesByModel[{statistic, latest.fact("platform_name"), modelOf(latest)}].push_back(
            std::move(part));
      }
    }
  }

  std::vector<Runs> timelines;
  for (const auto& [model, devices] : devicesByModel) {
    const auto ofModel = timelinesOfModel(devices, chronology);
    timelines.insert(timelines.end(), ofModel.begin(), ofModel.end());
  }
  Runs strays;
  for (const Run* run : dead) {
    if (!addDeadRun(run, timelines, chronology)) strays.push_back(run);
  }
  for (Runs& device : devicesOf(strays)) timelines.push_back(std::move(device));
  return timelines;
}

bool isOfOneHost(const Runs& runs) {
  const std::string host = runs.front()->result.fact("host_name");
  return std::ranges::all_of(runs,
                             [&](const Run* run) { return run->result.fact("host_name") == host; });
}

std::vector<double> gapsBetween(const Runs& runs) {
  std::vector<double> gaps;
  std::optional<double> previous;
  for (const Run* run : runs) {
    if (!run->time) continue;
    if (previous) gaps.push_back(*run->time - *previous);
    previous = run->time;
  }
  return gaps;
}

}  // namespace clgauge
