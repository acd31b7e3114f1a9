#include "analysis/context_changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "results/median.hpp"
#include "results/text.hpp"

namespace clgauge {
namespace {

using Values = std::set<std::string>;
using Facts = std::map<std::string, Values>;

constexpr std::array kLeadingKeys = {"device_name", "driver_version", "platform_name",
                                     "kernel_hash", "timer",          "throttled"};

bool variesAnyway(std::string_view key) {
  return key == "date" || key == "executable" || key == "mhz_per_cpu" || key == "warnings";
}

Facts factsOf(const std::vector<Result>& runs) {
  Facts facts;
  for (const Result& run : runs) {
    for (const auto& [key, value] : run.context) {
      if (!variesAnyway(key)) facts[key].insert(value);
    }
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

double typical(const Values& values) {
  std::vector<double> numbers;
  for (const auto& value : values) {
    numbers.push_back(parseNumber(value.substr(0, value.find(' '))).value_or(0));
  }
  return medianOf(numbers);
}

// Readings never repeat exactly.
bool isSameReading(std::string_view key, const Values& before, const Values& after) {
  constexpr double kTolerance = 0.05;
  return (key == "measured_clock_mhz" || key == "max_memory") &&
         std::abs(typical(after) - typical(before)) < kTolerance * typical(before);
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
    if (valuesBefore == valuesAfter || isSameReading(key, valuesBefore, valuesAfter)) continue;
    changes.push_back({key, listed(valuesBefore), listed(valuesAfter)});
  }
  const auto rank = [](const ContextChange& change) {
    return std::find(kLeadingKeys.begin(), kLeadingKeys.end(), change.key);
  };
  std::stable_sort(changes.begin(), changes.end(),
                   [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return changes;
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
