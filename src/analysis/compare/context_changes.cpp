#include "analysis/compare/context_changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "common/units.hpp"

namespace clgauge {
namespace {

using Values = std::set<std::string>;
using Facts = std::map<std::string, Values>;

constexpr std::array kLeadingKeys = {"device_name", "driver_version", "platform_name",
                                     "kernel_hash", "timer",          "throttled"};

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

std::string listed(const Values& values) {
  constexpr std::size_t kMostListed = 4;
  if (values.empty()) return "none";
  if (values.size() <= kMostListed) return fmt::format("{}", fmt::join(values, ", "));
  return fmt::format("{} and {} others", *values.begin(), values.size() - 1);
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
      changes.push_back({key, listed(valuesBefore), listed(valuesAfter)});
    } else if (auto change = changeOfReading(key, valuesBefore, valuesAfter)) {
      changes.push_back(std::move(*change));
    }
  }
  const auto rank = [](const ContextChange& change) {
    return std::find(kLeadingKeys.begin(), kLeadingKeys.end(), change.key);
  };
  std::stable_sort(changes.begin(), changes.end(),
                   [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return changes;
}

std::string statisticOf(const Result& run) {
  const std::string statistic = run.fact("statistic");
  return statistic.empty() ? "mean" : statistic;
}

std::vector<std::string> doubtsAbout(const std::vector<Result>& runs, std::string_view side) {
  std::vector<std::string> doubts;
  Facts facts = factsOf(runs);
  for (const char* key : {"device_name", "driver_version", "kernel_hash", "timer"}) {
    if (facts[key].size() < 2) continue;
    doubts.push_back(fmt::format("The {} runs differ in {} ({}), which counts as noise.", side, key,
                                 listed(facts[key])));
  }
  const auto unfinished =
      std::count_if(runs.begin(), runs.end(), [](const Result& run) { return !run.complete; });
  if (unfinished > 0) {
    doubts.push_back(
        fmt::format("{} of {} {} runs did not finish.", unfinished, runs.size(), side));
  }
  const auto warned = std::find_if(runs.begin(), runs.end(),
                                   [](const Result& run) { return !run.fact("warnings").empty(); });
  if (warned != runs.end()) {
    doubts.push_back(fmt::format("A {} run warned: {}", side, warned->fact("warnings")));
  }
  return doubts;
}

}  // namespace clgauge
