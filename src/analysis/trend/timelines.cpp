#include "analysis/trend/timelines.hpp"

#include <algorithm>
#include <limits>

#include "analysis/compare/context_changes.hpp"
#include "analysis/trend/shifts.hpp"
#include "analysis/verdict/grouping.hpp"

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

// A host's CPU counts as one device, though a driver may offer it as several, and renumber them.
std::vector<Runs> bySelector(const Runs& device, const Chronology& chronology) {
  std::map<std::string, Runs> selected;
  for (const Run* run : device) selected[run->result.fact("device_selector")].push_back(run);
  std::vector<Runs> parts;
  parts.reserve(selected.size());
  for (const auto& [selector, runs] : selected) parts.push_back(merged({runs}, chronology));
  sortByStart(parts, chronology);
  const bool isCpu = device.front()->result.fact("device_type") == "CPU";
  return isCpu && !followOneAnother(parts) ? parts : std::vector<Runs>{merged(parts, chronology)};
}

std::vector<Runs> timelinesOfModel(const std::vector<Runs>& devices, const Chronology& chronology) {
  std::vector<Runs> timelines;
  std::vector<Runs> rare;
  for (const Runs& device : devices) {
    (device.size() < kLeastSeries ? rare : timelines).push_back(device);
  }
  Runs pool = merged(rare, chronology);
  if (pool.size() < 2 * rare.size()) rare = {std::move(pool)};
  timelines.insert(timelines.end(), rare.begin(), rare.end());
  sortByStart(timelines, chronology);
  return followOneAnother(timelines) ? std::vector<Runs>{merged(timelines, chronology)} : timelines;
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
  for (const Run* run : runs) byStatistic[statisticOf(run->result)].push_back(run);

  std::map<std::vector<std::string>, std::vector<Runs>> devicesByModel;
  for (const auto& [statistic, alike] : byStatistic) {
    for (const Runs& device : devicesOf(alike)) {
      for (Runs& part : bySelector(device, chronology)) {
        const Result& latest = part.back()->result;
        devicesByModel[{statistic, latest.fact("platform_name"), latest.fact("device_name")}]
            .push_back(std::move(part));
      }
    }
  }

  std::vector<Runs> timelines;
  for (const auto& [model, devices] : devicesByModel) {
    const auto ofModel = timelinesOfModel(devices, chronology);
    timelines.insert(timelines.end(), ofModel.begin(), ofModel.end());
  }
  return timelines;
}

}  // namespace clgauge
