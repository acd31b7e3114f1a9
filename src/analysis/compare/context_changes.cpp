#include "analysis/compare/context_changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "common/text.hpp"
#include "common/units.hpp"

namespace clgauge {
namespace {

using Values = std::set<std::string>;
using Facts = std::map<std::string, Values>;

// What says which device, driver and kernels a run is of. A user's kernel has user_NAME_hash.
constexpr std::array kDefiningKeys = {"device_name",   "driver_version", "driver_build_id",
                                      "platform_name", "kernel_hash",    "timer"};

std::size_t rankOfKey(std::string_view key) {
  const std::size_t rank = std::ranges::find(kDefiningKeys, key) - kDefiningKeys.begin();
  if (rank < kDefiningKeys.size() || key.ends_with("_hash")) return rank;
  return rank + (key == "driver_library" || key == "throttled" ? 1 : 2);
}

bool variesAnyway(std::string_view key) {
  return key == "date" || key == "executable" || key == "mhz_per_cpu" || key == "warnings" ||
         key.starts_with("health_");
}

Facts factsOf(const std::vector<Result>& runs) {
  Facts facts;
  for (const Result& run : runs) {
    for (const auto& [key, value] : run.context) {
      if (!variesAnyway(key)) facts[key].insert(value);
    }
    facts["statistic"].insert(statisticOf(run));
    for (const Row& row : run.rows) {
      if (!row.throttled.empty()) facts["throttled"].insert(row.throttled);
    }
  }
  return facts;
}

std::string valuesText(const Values& values) {
  constexpr std::size_t kMostListed = 4;
  return values.empty() ? "none" : listed({values.begin(), values.end()}, kMostListed);
}

// Of a plain number, or of a size such as "2 GiB".
double amountOf(const std::string& reading) {
  return static_cast<double>(parseByteSize(reading).value_or(0));
}

std::string middleOf(const Values& readings) {
  if (readings.empty()) return "none";
  std::vector<std::string> sorted(readings.begin(), readings.end());
  std::sort(sorted.begin(), sorted.end(),
            [](const auto& a, const auto& b) { return amountOf(a) < amountOf(b); });
  return sorted[sorted.size() / 2];
}

// Readings never repeat exactly, so a side is known by its middle one.
bool isReading(std::string_view key) { return key == "measured_clock_mhz" || key == "max_memory"; }

std::optional<ContextChange> changeOfReading(const std::string& key, const Values& before,
                                             const Values& after) {
  constexpr double kTolerance = 0.05;
  const std::string middleBefore = middleOf(before);
  const std::string middleAfter = middleOf(after);
  const double shift = std::abs(amountOf(middleAfter) - amountOf(middleBefore));
  if (shift < kTolerance * amountOf(middleBefore)) return std::nullopt;
  return ContextChange{key, middleBefore, middleAfter};
}

}  // namespace

std::string describe(const ContextChange& change) {
  return fmt::format("{}: {} -> {}", change.key, change.before, change.after);
}

std::vector<ContextChange> contextChanges(const std::vector<Result>& before,
                                          const std::vector<Result>& after) {
  Facts factsBefore = factsOf(before);
  Facts factsAfter = factsOf(after);
  for (const auto& fact : factsAfter) factsBefore.try_emplace(fact.first);

  std::vector<ContextChange> changes;
  for (const auto& [key, valuesBefore] : factsBefore) {
    const Values& valuesAfter = factsAfter[key];
    if (valuesBefore == valuesAfter) continue;
    if (!isReading(key)) {
      changes.push_back({key, valuesText(valuesBefore), valuesText(valuesAfter)});
    } else if (auto change = changeOfReading(key, valuesBefore, valuesAfter)) {
      changes.push_back(std::move(*change));
    }
  }
  std::ranges::stable_sort(changes, {}, [](const auto& change) { return rankOfKey(change.key); });
  return changes;
}

std::string statisticOf(const Result& run) {
  const std::string statistic = run.fact("statistic");
  return statistic.empty() ? "mean" : statistic;
}

std::vector<std::string> mixedFactsOf(const std::vector<Result>& runs) {
  std::vector<std::string> mixed;
  for (const auto& [key, values] : factsOf(runs)) {
    if (values.size() < 2 || rankOfKey(key) > kDefiningKeys.size()) continue;
    mixed.push_back(fmt::format("{} ({})", key, valuesText(values)));
  }
  return mixed;
}

void addDoubtsAbout(const std::vector<Result>& runs, std::string_view side,
                    std::vector<std::string>& notes) {
  for (const std::string& fact : mixedFactsOf(runs)) {
    notes.push_back(fmt::format("The {} runs differ in {}.", side, fact));
  }
  if (const auto unfinished = std::ranges::count(runs, false, &Result::complete); unfinished > 0) {
    notes.push_back(fmt::format("{} of {} {} runs did not finish.", unfinished, runs.size(), side));
  }
  std::set<std::string> warnings;
  for (const Result& run : runs) {
    for (const Warning& warning : run.warnings) warnings.insert(warning.text);
  }
  if (warnings.empty()) return;
  notes.push_back(fmt::format("A {} run warned: {}", side, valuesText(warnings)));
}

}  // namespace clgauge
