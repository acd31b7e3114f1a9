#include "analysis/verdict/grouping.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "analysis/compare/context_changes.hpp"
#include "analysis/verdict/identity.hpp"
#include "common/timestamp.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostRunsApart = 4;
constexpr std::size_t kMostGroups = 6;
constexpr std::size_t kLeastSteps = 3;
constexpr std::size_t kLeastFleet = 5;

std::string driverOf(const Run& run) { return run.result.fact("driver_version"); }

std::string statisticOfRun(const Run& run) { return statisticOf(run.result); }

// A model under two platforms is two, because their drivers differ in speed.
std::pair<std::string, std::string> platformAndModelOf(const Run& run) {
  return {run.result.fact("platform_name"), modelOf(run.result)};
}

Runs oldestFirst(Runs runs) {
  std::stable_sort(runs.begin(), runs.end(),
                   [](const Run* one, const Run* other) { return one->time < other->time; });
  return runs;
}

// The devices of each model, which is what a device's latest run calls it.
std::vector<std::vector<Runs>> devicesByModel(const Runs& runs) {
  std::map<const Run*, Runs> byLatest;
  Runs latest;
  for (Runs& device : devicesOf(runs)) {
    latest.push_back(device.back());
    byLatest[latest.back()] = std::move(device);
  }
  std::vector<std::vector<Runs>> models;
  for (const Runs& model : groupBy(latest, platformAndModelOf)) {
    models.emplace_back();
    for (const Run* run : model) models.back().push_back(std::move(byLatest[run]));
  }
  return models;
}

std::string commonestDriver(const Runs& runs) {
  const auto groups = groupBy(runs, driverOf);
  const auto smaller = [](const Runs& one, const Runs& other) { return one.size() < other.size(); };
  return driverOf(*std::max_element(groups.begin(), groups.end(), smaller)->front());
}

History historyOf(std::vector<Runs> steps, bool daily) {
  History history{std::move(steps), daily};
  std::string driver = commonestDriver(history.steps.front());
  for (std::size_t step = 1; step < history.steps.size(); ++step) {
    const std::string next = commonestDriver(history.steps[step]);
    if (next != driver) history.changes.push_back({step, driver, next});
    driver = next;
  }
  return history;
}

void addHistories(const std::vector<Runs>& devices, std::vector<History>& histories) {
  Runs all;
  std::vector<Runs> repeated;
  std::size_t repeatedRuns = 0;
  for (const Runs& device : devices) {
    all.insert(all.end(), device.begin(), device.end());
    if (device.size() < kLeastSteps) continue;
    repeated.push_back(device);
    repeatedRuns += device.size();
  }
  if (repeated.size() <= kMostGroups && 2 * repeatedRuns >= all.size()) {
    for (const Runs& device : repeated) histories.push_back(historyOf(eachAlone(device), false));
    return;
  }
  auto days = groupBy(oldestFirst(all),
                      [](const Run& run) { return std::floor(*run.time / kSecondsPerDay); });
  if (days.size() >= kLeastSteps) histories.push_back(historyOf(std::move(days), true));
}

std::vector<Runs> unlabelledSetups(const Runs& runs) {
  if (runs.size() <= kMostRunsApart) return eachAlone(runs);
  auto setups = groupBy(runs, [](const Run& run) {
    return std::tuple(platformAndModelOf(run), driverOf(run), settingsOf(run));
  });
  if (setups.size() <= kMostGroups) return setups;
  return groupBy(runs, [](const Run& run) {
    return std::tuple(platformAndModelOf(run), driverOf(run), statisticOfRun(run));
  });
}

}  // namespace

std::vector<Runs> eachAlone(const Runs& runs) {
  return groupBy(runs, [](const Run& run) { return &run; });
}

std::vector<std::string> settingsOf(const Run& run) {
  constexpr std::string_view kPrefix = "env_";
  std::vector<std::string> settings;
  for (const auto& [key, value] : run.result.context) {
    const bool namesCache = key.ends_with("CACHE_DIR") || key.ends_with("CACHE_PATH");
    if (key.starts_with(kPrefix) && !namesCache)
      settings.push_back(key.substr(kPrefix.size()) + '=' + value);
  }
  if (statisticOfRun(run) != "mean") settings.push_back("--statistic=" + statisticOfRun(run));
  return settings;
}

std::vector<Runs> setupsOf(const Runs& runs) {
  std::vector<Runs> setups;
  for (const Runs& series : groupBy(runs, [](const Run& run) { return run.label; })) {
    const auto parts =
        series.front()->label.empty() ? unlabelledSetups(series) : std::vector<Runs>{series};
    setups.insert(setups.end(), parts.begin(), parts.end());
  }
  return setups;
}

std::vector<Runs> devicesOf(const Runs& runs) {
  auto devices = groupBy(runs, [](const Run& run) { return identityOf(run.result); });
  for (Runs& device : devices) device = oldestFirst(std::move(device));
  return devices;
}

Runs latestOfEachDevice(const Runs& runs) {
  Runs latest;
  for (const Runs& device : devicesOf(runs)) latest.push_back(device.back());
  return latest;
}

std::vector<History> historiesOf(const Runs& runs) {
  Runs dated = runs;
  std::erase_if(dated, [](const Run* run) { return !run->time; });
  std::vector<History> histories;
  for (const Runs& alike : groupBy(dated, statisticOfRun)) {
    for (const auto& devices : devicesByModel(alike)) addHistories(devices, histories);
  }
  return histories;
}

std::vector<Runs> fleetsOf(const Runs& runs) {
  std::vector<Runs> fleets;
  for (const auto& devices : devicesByModel(runs)) {
    if (devices.size() < kLeastFleet) continue;
    fleets.emplace_back();
    for (const Runs& device : devices) fleets.back().push_back(device.back());
  }
  return fleets;
}

}  // namespace clgauge
