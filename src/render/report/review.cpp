#include "render/report/review.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "analysis/compare/comparison.hpp"
#include "analysis/figures/row_budget.hpp"
#include "render/html/ink.hpp"
#include "render/report/wording.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

// Those of its settings that some set-up of the same name lacks.
std::string ownSettingsOf(const RunGroup& setup, const std::vector<RunGroup>& all) {
  auto settings = settingsOf(*setup.runs.front());
  std::erase_if(settings, [&](const std::string& setting) {
    return std::all_of(all.begin(), all.end(), [&](const RunGroup& other) {
      if (other.fullName() != setup.fullName()) return true;
      const auto theirs = settingsOf(*other.runs.front());
      return std::find(theirs.begin(), theirs.end(), setting) != theirs.end();
    });
  });
  return settings.empty() ? "base settings" : listed(settings, 3);
}

// Adds the trait to the qualifiers of set-ups that still look alike, where they differ in it.
void tellApart(std::vector<RunGroup>& setups,
               const std::function<std::string(const RunGroup&)>& traitOf) {
  std::vector<std::string> traits;
  std::map<std::string, std::set<std::string>> traitsByName;
  for (const RunGroup& setup : setups) {
    traits.push_back(traitOf(setup));
    traitsByName[setup.fullName()].insert(traits.back());
  }
  for (RunGroup& setup : setups) {
    const std::string& trait = traits[setup.index];
    if (trait.empty() || traitsByName[setup.fullName()].size() < 2) continue;
    setup.qualifier += (setup.qualifier.empty() ? "" : ", ") + trait;
  }
}

// The most telling traits come first.
void qualify(std::vector<RunGroup>& setups) {
  tellApart(setups, [](const RunGroup& setup) { return driverNameOf(*setup.runs.front()); });
  tellApart(setups, [&](const RunGroup& setup) { return ownSettingsOf(setup, setups); });
  for (const char* key : {"platform_name", "device_name", "host_name", "device_selector"}) {
    tellApart(setups, [&](const RunGroup& setup) { return setup.runs.front()->result.fact(key); });
  }
  tellApart(setups, [](const RunGroup& setup) { return setup.runs.front()->file; });
}

}  // namespace

std::string RunGroup::fullName() const {
  if (!label.empty()) return label;
  return qualifier.empty() ? name : fmt::format("{} ({})", name, qualifier);
}

Html RunGroup::caption() const {
  if (!label.empty()) return html("{}{}", marker(index), label);
  const Html named = html("{}{}", marker(index), name);
  return qualifier.empty() ? named
                           : named + html(R"( <small class="qualifier">{}</small>)", qualifier);
}

Html RunGroup::absence(const std::string& key) const {
  bool unsupported = false;
  for (const Run* run : runs) {
    for (const Omission& omission : run->result.omitted) {
      if (omission.name != key && RowName::parse(omission.name).summaryKey() != key) continue;
      if (omission.status == OmissionStatus::Failed) return tag("failed", Tone::Bad);
      unsupported = true;
    }
  }
  return unsupported ? tag("unsupported") : html("<small>not measured</small>");
}

bool RunGroup::failedAt(const std::string& row) const {
  return std::any_of(runs.begin(), runs.end(),
                     [&](const Run* run) { return hasFailed(run->result, row); });
}

Review::Review(const std::vector<Run>& all, const std::vector<MetricNote>& notes, const RowLog* log)
    : notes_(notes) {
  for (const MetricNote& note : notes) places_.emplace(note.name, places_.size());
  for (const Run& run : all) {
    runs.push_back(&run);
    metrics.insert(run.result.metrics.begin(), run.result.metrics.end());
  }
  for (const Runs& group : setupsOf(runs)) {
    for (const Run* run : group) setupsByRun_[run] = setups.size();
    setups.push_back(
        {group, setups.size(), deviceNameOf(*group.front()), "", group.front()->label});
  }
  qualify(setups);
  headlines = ordered(headlineMeasures(groups()));
  std::vector<Runs> whole = groups();
  for (Runs& group : whole) {
    std::erase_if(group, [](const Run* run) { return run->rowsLeftOut > 0; });
    runsBehindRows += group.size();
  }
  rows = ordered(rowMeasures(whole));
  // The rounds of `ab` follow one another within minutes, and are no history.
  Runs apart = runs;
  std::erase_if(apart, [](const Run* run) { return run->result.context.contains(kRoundKey); });
  histories = historiesOf(apart);
  if (histories.empty()) return;
  trend = log != nullptr ? findTrend(apart, *log, {}) : findTrend(apart, {});
}

std::vector<Runs> Review::groups() const {
  std::vector<Runs> all;
  all.reserve(setups.size());
  for (const RunGroup& setup : setups) all.push_back(setup.runs);
  return all;
}

bool Review::isLabelled() const {
  return std::any_of(setups.begin(), setups.end(),
                     [](const RunGroup& setup) { return !setup.label.empty(); });
}

std::vector<Measure> Review::featured(const std::vector<Runs>& groups) const {
  auto measures = ordered(headlineMeasures(groups));
  if (!measures.empty()) return measures;
  measures = ordered(rowMeasures(groups));
  measures.resize(std::min(measures.size(), kMostFeaturedRows));
  return measures;
}

std::size_t Review::placeOf(const std::string& key) const {
  const auto found = places_.find(key.substr(0, key.find('/')));
  return found == places_.end() ? notes_.size() : found->second;
}

const MetricNote& Review::noteOn(const std::string& key) const {
  static const MetricNote kUnknown;
  const std::size_t place = placeOf(key);
  return place < notes_.size() ? notes_[place] : kUnknown;
}

std::vector<Measure> Review::ordered(std::vector<Measure> measures) const {
  std::stable_sort(measures.begin(), measures.end(), [&](const Measure& one, const Measure& other) {
    return placeOf(one.key) < placeOf(other.key);
  });
  return measures;
}

}  // namespace clgauge
