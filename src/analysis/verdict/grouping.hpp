#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/figures/measures.hpp"

// Which of a heap of runs belong side by side, which follow one another, and which form a fleet.
namespace clgauge {

// The runs that share a key, in order of first appearance.
template <typename KeyOf>
std::vector<Runs> groupBy(const Runs& runs, KeyOf keyOf) {
  std::vector<Runs> groups;
  std::map<decltype(keyOf(*runs.front())), std::size_t> places;
  for (const Run* run : runs) {
    const auto [place, isNew] = places.try_emplace(keyOf(*run), groups.size());
    if (isNew) groups.emplace_back();
    groups[place->second].push_back(run);
  }
  return groups;
}

std::vector<Runs> eachAlone(const Runs& runs);

// The driver's settings from the environment, as "NAME=value", and a --statistic that was chosen.
std::vector<std::string> settingsOf(const Run& run);

// The runs of each label. Of those with none, each alone if there are few; otherwise the runs of
// each model and driver together, kept apart by their settings unless that makes too many groups.
std::vector<Runs> setupsOf(const Runs& runs);

// The runs of each physical device, oldest first.
std::vector<Runs> devicesOf(const Runs& runs);
Runs latestOfEachDevice(const Runs& runs);

struct DriverChange {
  std::size_t step = 0;  // the first with the new driver
  std::string from;
  std::string to;
};

struct History {
  std::vector<Runs> steps;  // oldest first: one run each, or a day's runs where `daily`
  bool daily = false;
  std::vector<DriverChange> changes;

  double timeOf(std::size_t step) const { return *steps[step].front()->time; }

  // The first step and the end of those under one driver; era N follows the Nth change.
  std::pair<std::size_t, std::size_t> stepsOfEra(std::size_t era) const {
    return {era == 0 ? 0 : changes[era - 1].step,
            era < changes.size() ? changes[era].step : steps.size()};
  }
};

// One for each device and statistic with three dated runs or more. A model whose runs come from
// many devices, as in a fleet or a pool of CI runners, has one history by day instead.
std::vector<History> historiesOf(const Runs& runs);

// For each model with five devices or more, every device's latest run.
std::vector<Runs> fleetsOf(const Runs& runs);

}  // namespace clgauge
